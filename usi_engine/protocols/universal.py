"""The Universal Shogi and Chess Interfaces, which differ only in their words."""

import re
from abc import abstractmethod
from collections.abc import Callable
from typing import ClassVar

from notation import Board, Move, NotationError, Side
from notation.errors import quoted

from .. import bench
from ..limits import Limit
from ..options import Option, parse_integer
from ..search import MAX_DEPTH
from .answers import Refusal, Search
from .go import Go
from .jobs import Job, Task
from .measurements import Bench, Perft
from .position import Game, split_position
from .session import (
    PIECE_LETTERS,
    VARIANT,
    CommandError,
    Context,
    Session,
    one_line,
    split_word,
)

_VALUE = re.compile(r"\svalue(?:\s|$)")
_NO_POSITION = "there is no position, since the last one was refused"
_HELP = """\
usi | uci | xboard      choose the protocol, and list the options
setoption name NAME value VALUE
setoption name Variant value yokai3x4 | yokai5x6 | dobutsu | gorogoro
position startpos | sfen SFEN | fen FEN  [moves MOVE...]
go [depth N] [nodes N] [movetime MS] [infinite] [ponder] [searchmoves MOVE...]
   [btime MS] [wtime MS] [binc MS] [winc MS] [byoyomi MS] [movestogo N]
go mate MS|infinite     solve a mating problem (UCI: go mate MOVES)
go perft N              count the move sequences of N plies
stop                    answer now
d                       show the position
eval                    show the network's score
bench [DEPTH]           a fixed search, with a repeatable node count
isready, {protocol}newgame, ponderhit, help, quit"""


class UniversalSession(Session):
    """The commands that USI and UCI share. Subclasses supply the dialect."""

    protocol: ClassVar[str]
    # The letter in `btime` or `wtime` of each side.
    clock_letters: ClassVar[dict[Side, str]]
    no_move: ClassVar[str]
    # The type under which an option that names a file is listed.
    file_kind: ClassVar[str]

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        # None after a refused position, so that no move comes from a half-applied one.
        self._game: Game | None = Game(self.variant_for(), None, self.push)
        self.commands = {
            self.protocol: self._greet,
            f"{self.protocol}newgame": lambda _: self.queue.when_free(self.engine.new_game),
            "isready": self._isready,
            "setoption": self._setoption,
            "position": self._position,
            "go": self._go,
            "stop": lambda _: self.queue.stop(),
            "ponderhit": self._ponderhit,
            "debug": lambda _: None,
            "register": lambda _: None,
            "d": self._display,
            "eval": self._evaluate,
            "bench": self._bench,
            "help": lambda _: self.write(_HELP.format(protocol=self.protocol)),
        }

    # The dialect

    @staticmethod
    @abstractmethod
    def push(board: Board, word: str, /) -> Move:
        """Play the move that `word` spells."""

    @staticmethod
    @abstractmethod
    def parse(board: Board, word: str, /) -> Move:
        """The legal move that `word` spells."""

    @abstractmethod
    def speller(self, game: Game) -> Callable[[Move], str]:
        """How moves are written for this game."""

    @abstractmethod
    def option_name(self, option: Option) -> str | None:
        """The name under which an option is listed, if it is."""

    @abstractmethod
    def job_for(self, go: Go, game: Game) -> Job:
        """The search that `go` asks for."""

    def refusal_for(self, go: Go) -> str:
        """The answer to `go` when there is no position."""
        return f"bestmove {self.no_move}"

    # Reading

    def handle(self, line: str) -> None:
        word, rest = split_word(line)
        if word not in self.commands:
            self.tell(f"unknown command {quoted(word)}: try help")
            # Both specifications say to skip unknown words and obey what follows them.
            found = next((w for w in re.finditer(r"\S+", rest) if w[0] in self.commands), None)
            if found is None:
                return
            word, rest = split_word(rest[found.start() :])
        self.commands[word](rest)

    def tell(self, message: str) -> None:
        self.write(f"info string {one_line(message)}")

    def refuse(self, line: str, cause: str) -> None:
        self.tell(cause)
        if split_word(line)[0] == "position":
            self._game = None

    def limit_for(self, go: Go, mate: int | None = None) -> Limit:
        """The limits in `go`, with clocks as the client sent them."""
        first, second = (self.clock_letters[side] for side in Side)
        limit = Limit(
            time=go.seconds("movetime"),
            depth=go.count("depth"),
            nodes=go.count("nodes"),
            mate=mate,
            first_clock=self.clock(go, first),
            second_clock=self.clock(go, second),
            first_increment=go.seconds(f"{first}inc"),
            second_increment=go.seconds(f"{second}inc"),
            byoyomi=go.seconds("byoyomi"),
            remaining_moves=go.count("movestogo") if go.numbers.get("movestogo") else None,
        )
        # A client whose only limit was unreadable will never send `stop`.
        if go.faulty and limit.is_endless() and not go.words & {"infinite", "ponder"}:
            return Limit(depth=1)
        return limit

    def clock(self, go: Go, letter: str) -> float | None:
        """What the side with this letter may spend on its move."""
        return go.seconds(f"{letter}time")

    def search_for(self, go: Go, game: Game, limit: Limit, kind: type[Search] = Search) -> Search:
        """A search of the game's position that answers in this dialect."""
        moves, spell = self._root_moves(go, game.board), self.speller(game)
        return kind(
            self, go, game.board, limit, root_moves=moves, spell=spell, no_move=self.no_move
        )

    def uses_lishogi_letters(self, game: Game) -> bool:
        letters = self.value_of(PIECE_LETTERS)
        return game.lishogi if letters == "auto" else letters == "lishogi"

    def _root_moves(self, go: Go, board: Board) -> list[Move] | None:
        """The legal ones among `searchmoves`, if there are any."""
        moves = []
        for word in dict.fromkeys(go.searchmoves):
            try:
                moves.append(self.parse(board, word))
            except NotationError as error:
                self.tell(f"searchmoves: {error}")
        return moves or None

    # Commands

    def _greet(self, _: str) -> None:
        rows = [f"id name {self.persona.name}", f"id author {self.persona.author}"]
        for option in self.persona.options:
            if name := self.option_name(option):
                kind = self.file_kind if option.kind == "file" else option.kind
                rows.append(f"option name {name} type {kind}{_range(option)}")
        self.write("\n".join([*rows, f"{self.protocol}ok"]))

    def _isready(self, _: str) -> None:
        # During a search the answer is due at once, and the preparing has to wait.
        if all(isinstance(job, Task) for job in self.queue.jobs):
            self.queue.wait()
        variant = self._game.board.variant if self._game else self.variant_for()
        try:
            self.prepare(variant, libraries=False)
        finally:
            self.write("readyok")
        self.prepare(variant)

    def _setoption(self, text: str) -> None:
        word, rest = split_word(text)
        if word != "name":
            raise CommandError("expected setoption name NAME value VALUE")
        before = self.settings.get(VARIANT)
        name, *value = _VALUE.split(rest, maxsplit=1)
        self.set_option(name, value[0] if value else None)
        if self.settings.get(VARIANT) != before:
            self._game = Game(self.variant_for(), None, self.push)

    def _position(self, text: str) -> None:
        game, self._game = self._game, None
        start, moves = split_position(text)
        # A search that is under way still reads the old board.
        if game is None or game.start != start or self.queue.jobs:
            game = Game(self.variant_for(start), start, self.push)
        try:
            game.follow(moves)
        except CommandError as error:
            # The likeliest cause is a move meant for the other board.
            raise CommandError(f"{error} (the variant is {game.board.variant})") from None
        self._game = game

    def _go(self, text: str) -> None:
        go = Go(text, self.tell)
        job: Job
        if "perft" in go.words:
            depth = _depth("perft", go.numbers.get("perft"), least=0)
            game = self._require_game()
            job = Perft(self, game.board, depth, self.speller(game))
        elif self._game is None:
            self.tell(_NO_POSITION)
            job = Refusal(self, self.refusal_for(go), go)
        else:
            job = self.job_for(go, self._game)
        self._submit(job)

    def _submit(self, job: Job) -> None:
        self.queue.interrupt(lambda earlier: earlier.endless)
        self.queue.submit(job)

    def _ponderhit(self, text: str) -> None:
        clock = Go(text, self.tell)
        for job in self.queue.jobs:
            if isinstance(job, Search | Refusal) and job.pondering:
                job.go.take_times(clock)
                job.hit(self.limit_for(job.go))

    def _display(self, _: str) -> None:
        game = self._require_game()
        board, outcome = game.board, game.board.outcome()
        rows = [
            str(board),
            f"Variant: {board.variant}",
            f"Sfen: {board.sfen(lishogi=self.uses_lishogi_letters(game))}",
            f"Fen: {board.fen()}",
            " ".join(["Legal moves:", *map(self.speller(game), board.legal_moves)]),
        ]
        if outcome:
            rows.append(f"Result: {outcome.result()} ({outcome.reason})")
        self.write("\n".join(rows))

    def _evaluate(self, _: str) -> None:
        board = self._require_game().board

        def show() -> None:
            score = self.engine_for(board).evaluate(board)
            self.write(f"Evaluation: {score:+d} centipawns for the side to move")

        self.queue.when_free(show)

    def _bench(self, text: str) -> None:
        depth = _depth("bench", parse_integer(text), least=1) if text else bench.DEPTH
        self._submit(Bench(self, depth))

    def _require_game(self) -> Game:
        if self._game is None:
            raise CommandError(_NO_POSITION)
        return self._game


def _depth(command: str, number: float | None, least: int) -> int:
    if number is None or not least <= number <= MAX_DEPTH:
        raise CommandError(f"{command} takes a depth from {least} to {MAX_DEPTH}")
    return int(number)


def _range(option: Option) -> str:
    """What follows an option's type in its listing."""
    match option.kind:
        case "button":
            return ""
        case "check":
            return f" default {str(option.default).lower()}"
        case "spin":
            return f" default {option.default} min {option.low} max {option.high}"
    choices = "".join(f" var {choice}" for choice in option.choices)
    return f" default {option.default or '<empty>'}{choices}"
