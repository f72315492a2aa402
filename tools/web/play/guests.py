"""The engines and bots of the command line. The page knows them only by their names."""

import sys
from collections.abc import Sequence
from pathlib import PurePath
from typing import NamedTuple

from notation import VARIANTS, Board, Variant, get_variant
from notation.records.headers import variant_named

from ...engines import EngineClient, open_engine
from ...engines.bots import BotClient
from ...errors import MatchError, MissingVariantError
from ...players.player import GameView, play_reply
from ...players.spec import EngineSpec
from ...players.time_control import Clock, TimeControl
from .messages import Message, RefusalError, board_of, number, words
from .thinking import LONGEST_SEARCH, MOST_LINES, MOVE_SECONDS, Steering, clock_of, lines_data

OWN_NAME = "Yokai"
# The page keeps the game's clocks. This only ends the wait for a guest that hangs.
_LATE_SECONDS = 5
_LONGEST_NAME = 100


class Guest(NamedTuple):
    spec: EngineSpec
    variants: dict[str, Variant]
    """What it plays on each size of board."""
    analyses: bool


def meet_guests(specs: Sequence[EngineSpec]) -> dict[str, Guest]:
    """Starts each, to learn its name and boards. Raises `EngineError` if one has none."""
    guests: dict[str, Guest] = {}
    for spec in specs:
        name, guest = _meet(spec)
        if spec.command and name == " ".join(spec.command):
            name = PurePath(spec.command[0]).stem  # A command line may hold a secret.
        name = name[:_LONGEST_NAME]
        names = (name, *(f"{name} ({count})" for count in range(2, len(specs) + 2)))
        guests[next(each for each in names if each != OWN_NAME and each not in guests)] = guest
    return guests


def _meet(spec: EngineSpec) -> tuple[str, Guest]:
    """The page referees, so an engine that counts repetitions in another way will do."""
    named = variant_named(spec.variant or "")
    variants: dict[str, Variant] = {}
    for variant in [named] if named else VARIANTS.values():
        if str(variant.grid) not in variants:
            try:
                with open_engine(spec, variant) as player:
                    name, analyses = player.name, not isinstance(player, BotClient)
                variants[str(variant.grid)] = variant
            except MissingVariantError as error:
                refusal = error
    if not variants:
        raise refusal
    return name, Guest(spec, variants, analyses)


class GuestRoom:
    """One tab's guest, of which one runs at a time. It takes one question at a time."""

    def __init__(self, guests: dict[str, Guest]) -> None:
        self._guests = guests
        self._spec: EngineSpec | None = None
        self._player: EngineClient | None = None
        self._game: GameView | None = None

    def answer(self, question: Message, steering: Steering) -> Message:
        guest = self._guests.get(words(question, "engine"))
        size = str(get_variant(words(question, "variant")).grid)
        if not guest or size not in guest.variants:
            raise RefusalError("the command line of yokai gui names no such engine for this board")
        board = board_of({**question, "variant": guest.variants[size].name})
        try:
            player = self._seat(guest.spec, board.variant)
            if question.get("ask") == "move":
                return self._move(player, board, question, steering)
            if question.get("ask") == "analyse" and guest.analyses:
                return self._analyse(player, board, question, steering)
            raise RefusalError("this engine cannot answer such a question")
        except MatchError as error:
            self.close()
            if not steering.is_stopped:
                print(error, file=sys.stderr)  # Not for the page: it may quote a path or a secret.
            raise RefusalError("the engine has failed, and the terminal says why") from None

    def close(self) -> None:
        player, self._player, self._game = self._player, None, None
        if player:
            player.close()

    def _seat(self, spec: EngineSpec, variant: Variant) -> EngineClient:
        if not self._player or (self._spec, self._player.variant) != (spec, variant):
            self.close()
            self._spec, self._player = spec, open_engine(spec, variant)
        return self._player

    def _move(
        self, player: EngineClient, board: Board, question: Message, steering: Steering
    ) -> Message:
        limits = [player.limit or TimeControl(movetime=MOVE_SECONDS)] * 2
        if (clock := clock_of(question)) and not player.limit:
            limits = [TimeControl(time=max(time, 0.01), increment=clock[2]) for time in clock[:2]]
        clocks = [Clock(limit, _LATE_SECONDS) for limit in limits]
        steering.on_stop(player.abort)
        if (game := self._game) and _continues(game, board):
            game.moves += board.move_stack[len(game.moves) :]
            game.clocks = clocks
        else:
            game = self._game = GameView(board, board.turn, clocks)
            player.new_game(game)
        reply = player.choose_move(game)
        steering.on_stop(lambda: None)
        if steering.is_stopped:
            self.close()
        if reply.move is None:
            return {"move": None}
        game.moves.append(move := play_reply(board, player.name, reply))
        return {"move": move.usi()}

    def _analyse(
        self, engine: EngineClient, board: Board, question: Message, steering: Steering
    ) -> Message:
        limit = TimeControl(movetime=number(question, "seconds", 0.001, LONGEST_SEARCH))
        count = int(number(question, "count", 1, MOST_LINES)) if engine.has_option("MultiPV") else 1
        self._game = None
        with engine.analysis(board, limit, multipv=count) as analysis:
            steering.on_stop(analysis.stop)
            for _ in analysis:
                steering.report({"lines": lines_data(analysis.lines)})
        return {"lines": lines_data(analysis.lines)}


def _continues(game: GameView, board: Board) -> bool:
    is_alike = (game.start, game.side) == (board.root().sfen(), board.turn)
    return is_alike and board.move_stack[:-1] == game.moves
