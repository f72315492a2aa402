"""Bots, which are only ever asked for a move: Python files and functions, and `proto=json`."""

import json
import os
import re
import shlex
from abc import abstractmethod
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from time import perf_counter

from notation import Board, Move, NotationError, Side, Variant

from ..bots.calling import RESIGN
from ..bots.host import FAULT, READY, WHERE
from ..errors import BreachError, EngineError, ForfeitError
from ..players.player import GameView
from ..players.replies import Identity, Reply
from ..players.spec import PYTHON, EngineSpec, find_script
from ..players.time_control import Clock, TimeControl
from ..values import command_line, printable
from .client import EngineClient, startup_seconds
from .search import Watch, lines_of_search

JSON_VERSION = 1
UNTIMED_SECONDS = 1.0
"""What a bot is told to use where no clock runs."""
_SAFE_SHARE = 0.8
_MOVES_TO_PLAN_FOR = 25
_LONGEST_ANSWER = 200
_WHERE_SECONDS = 2
_usi = cache(Move.usi)


def safe_seconds(clock: Clock) -> float:
    """A time that a bot can spend on every move of a game, with some to spare."""
    if not clock.is_running:
        return _SAFE_SHARE * clock.limit.movetime or UNTIMED_SECONDS
    share = clock.remaining / min(clock.moves_to_go or _MOVES_TO_PLAN_FOR, _MOVES_TO_PLAN_FOR)
    return _SAFE_SHARE * (share + clock.increment + clock.limit.byoyomi)


class BotClient(EngineClient):
    """The first line of a fault is for anyone. The others are for the bot's author."""

    _notation = "USI"

    def __init__(
        self, spec: EngineSpec, variant: Variant, log: str | os.PathLike[str] | None = None
    ) -> None:
        super().__init__(spec, variant, log)
        file = spec.command[0] if spec.protocol == PYTHON else find_script(spec)
        self.identity = Identity(printable(Path(file).stem))

    @abstractmethod
    def _ask(self, game: GameView, seconds: float) -> None: ...

    @abstractmethod
    def _read_answer(self, game: GameView, text: str) -> Move: ...

    def _search(self, game: GameView, watch: Watch | None) -> Reply:
        clock, pipes = game.clocks[game.side], self._pipes
        seconds = UNTIMED_SECONDS if watch and watch.endless else round(safe_seconds(clock), 4)
        try:
            self._ask(game, seconds)
            text = next(filter(None, lines_of_search(pipes, self.spec, clock, None, None)))
            if clock.allowance is not None and pipes.seconds > clock.allowance:
                used = f"{pipes.seconds:.3f} s of {clock.allowance:.3f} s"
                raise ForfeitError("time", f"{self.name} used {used}")
            move = None if text == RESIGN else self._read_answer(game, text)
        except ForfeitError as error:
            lines = [self._explained(error), *self._whereabouts(game, seconds)]
            raise ForfeitError(error.reason, "\n".join(lines)) from None
        return Reply(move, seconds=pipes.seconds, pv=(move,) if move else (), text=text)

    def _fault(self, reason: str, explanation: str) -> ForfeitError:
        what = "crashed" if reason == "crash" else "answered with no legal move"
        return ForfeitError(reason, f"{self.name} {what}\n{explanation}")

    def _explained(self, error: ForfeitError) -> str:
        """A process that ends unasked may have said why."""
        if error.reason == "crash" and "\n" not in str(error):
            error = self._fault("crash", f"{self._pipes.last_errors}\n{error}".strip())
        return "\n".join(map(printable, str(error).splitlines()))

    def _whereabouts(self, game: GameView, seconds: float) -> list[str]:
        lines = [f"Position: {game.board.sfen()}"]
        if self.spec.function:
            return lines
        words = ["yokai", "bot", "call", self._words(), "--variant", self.variant.name]
        if game.start != Board(self.variant).sfen():
            words += ["--sfen", game.start]
        if game.moves:
            words += ["--moves", " ".join(map(_usi, game.moves))]
        words += ["--seconds", f"{seconds:f}".rstrip("0").rstrip(".")]
        return [*lines, f"To see it again: {printable(command_line(*words))}"]

    def _words(self) -> str:
        """Variables are left out, as they may hold secrets."""
        spec = self.spec
        if spec.protocol == PYTHON and len(spec.command) == 1 and not spec.directory:
            return spec.command[0]
        folder = [f"dir={spec.directory}"] if spec.directory else []
        return shlex.join([*spec.command, f"proto={spec.protocol}", *folder])

    def _stop(self, farewell: str = "") -> None:
        """The end of its input is all the farewell that a bot gets."""
        if farewell and self.connection:
            self.connection.close_input()
            self.connection.exits_within(1)
        super()._stop()

    def _begin_game(self, root: Board, limit: TimeControl) -> None:
        if not self._pipes.alive:
            self.start()


class PythonClient(BotClient):
    """Talks to `bots.host`, which checks the move and explains a fault."""

    def _handshake(self) -> None:
        try:
            if self.spec.function:
                self._pipes.send(self.spec.function.line)
            if (line := next(self._lines_until_ready())) != READY:
                raise self._reported_fault(line)
        except BreachError:
            raise
        except ForfeitError as error:
            explanation = self._explained(error).partition("\n")[2] or error
            raise EngineError(f"{self.name} could not be loaded\n{explanation}") from None

    def _ask(self, game: GameView, seconds: float) -> None:
        question = [self.variant.name, game.start, list(map(_usi, game.moves)), seconds]
        self._pipes.send(json.dumps(question), is_question=True)

    def _read_answer(self, game: GameView, text: str) -> Move:
        if text.startswith(FAULT):
            raise self._reported_fault(text)
        return self._read_move(text)

    def _reported_fault(self, line: str) -> ForfeitError:
        reason, explanation = _read_fault(line)
        return self._fault(reason if reason == "illegal_move" else "crash", explanation)

    def _explained(self, error: ForfeitError) -> str:
        """One that has neither answered nor ended is asked where it is."""
        if WHERE and "\n" not in str(error) and self._pipes.alive:
            self._pipes.warden().signal(WHERE)
            with suppress(ForfeitError):
                line = self._pipes.read_line(perf_counter() + _WHERE_SECONDS) or ""
                if line.startswith(FAULT):
                    error = ForfeitError(error.reason, f"{error}\n{_read_fault(line)[1]}")
        return super()._explained(error)


def _read_fault(line: str) -> tuple[str, str]:
    reason, _, explanation = line.removeprefix(FAULT).partition(" ")
    with suppress(ValueError, RecursionError):
        explanation = str(json.loads(explanation))
    return reason, explanation


class JsonClient(BotClient):
    """A program in any language: one line of JSON in, one move out."""

    def _handshake(self) -> None:
        self._is_new = True

    def _ask(self, game: GameView, seconds: float) -> None:
        question = json_question(game.board, game.start, seconds)
        self._pipes.send(question, is_question=True)
        if self._is_new:
            self._is_new = False
            self._pipes.time_from_reading(question, startup_seconds(self.spec))

    def _read_answer(self, game: GameView, text: str) -> Move:
        try:
            return game.board.parse_usi(text.strip('"'))
        except NotationError as error:
            explanation = (
                f"It answered {text[:_LONGEST_ANSWER]!r}: {error}\n"
                "Only the move goes to standard output; print all else to standard error."
            )
            raise self._fault("illegal_move", explanation) from None


def json_question(board: Board, start: str, seconds: float) -> str:
    sfen = board.sfen()
    reserves = {
        side.name.lower(): {kind.letter: n for kind, n in board.reserve(side).items()}
        for side in Side
    }
    return json.dumps(
        {
            "version": JSON_VERSION,
            "variant": board.variant.name,
            "sfen": sfen,
            "turn": board.turn.name.lower(),
            "rows": list(map(_squares_of, sfen.partition(" ")[0].split("/"))),
            "reserves": reserves,
            "start": start,
            "moves": list(map(_usi, board.move_stack)),
            "legal": list(map(_usi, board.legal_moves)),
            "seconds": seconds,
        }
    )


@lru_cache(4096)
def _squares_of(rank: str) -> list[str]:
    """An SFEN's rank as one text for each square, which is empty if the square is."""
    found = re.findall(r"\+?\D|\d", rank)
    return [square for each in found for square in ([""] * int(each) if each.isdigit() else [each])]
