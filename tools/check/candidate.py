"""The engine under test, reached through the match runner's clients.

The clients forgive what a match can survive. What they forgive is judged here, from their log.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain, takewhile
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

from notation import Board, Move, NotationError, Variant

from ..match import EngineSpec, Limit, Reply
from ..match.connect import new_client
from ..match.errors import ForfeitError
from ..match.limits import Clock
from ..match.pipes import Pipes
from ..match.quirks import Quirks
from .positions import BOOKS, Case

_LOG_LINE = re.compile(r"\S+ \S+ the engine \[\d+\] ([<>]) (.*)")
# A clock, because every engine obeys one; a short one, because most checks need just any move.
QUICK = Limit(time=1)
# How long a held answer is watched for coming too early.
HOLD_SECONDS = 0.2


class FaultError(Exception):
    """The engine broke the protocol. The message says how."""


class AdviceError(Exception):
    """The engine keeps to the protocol, but some real client would stumble."""


class NotApplicableError(Exception):
    """The engine does not offer what the check needs."""


class Patience(NamedTuple):
    """Seconds to wait for an answer that is due at once, and by which a clock may be overrun."""

    timeout: float
    margin: float


class Candidate:
    """One engine, protocol and variant. After a fault, `start` gives it a new process."""

    def __init__(self, spec: EngineSpec, variant: Variant, patience: Patience, log: Path) -> None:
        settings = replace(spec, name="the engine", timeout=patience.timeout, ponder=False)
        self.client = new_client(settings, variant, log)
        self.protocol = self.client.spec.protocol or ""
        self.variant, self.patience = variant, patience
        self.book = BOOKS[variant.grid]
        self._log, self._read = log, 0
        self._exchange: list[str] = []

    @property
    def pipes(self) -> Pipes:
        return self.client._pipes

    @property
    def identity(self) -> str:
        return self.client._identity

    def feature(self, name: str) -> str | None:
        """What an XBoard engine declared."""
        features: dict[str, str] = getattr(self.client, "_features", {})
        return features.get(name)

    def start(self) -> None:
        self.client._start()
        # A known engine's faults are worked round in a match, and must show here.
        self.client._quirks = Quirks()

    def stop(self) -> None:
        self.client._stop()

    # The log.

    def exchange(self) -> list[str]:
        """The lines since `forget`, as they were: `< ` was sent to the engine, and `> ` heard."""
        if self._log.exists():
            with self._log.open("rb") as log:
                log.seek(self._read)
                text = log.read().rpartition(b"\n")
            self._read += len(text[0] + text[1])
            found = map(_LOG_LINE.fullmatch, text[0].decode(errors="replace").split("\n"))
            self._exchange += (f"{line[1]} {line[2]}" for line in found if line)
        return self._exchange

    def forget(self) -> None:
        self.exchange().clear()

    def heard(self, word: str = "") -> list[str]:
        """The engine's lines since `forget`, or those that begin with `word`."""
        lines = (line[2:] for line in self.exchange() if line[0] == ">")
        return [line for line in lines if not word or line.split()[:1] == [word]]

    # Talking.

    def send(self, *commands: str) -> None:
        self.pipes.send("\n".join(commands))

    def listen(self, seconds: float) -> Iterator[str]:
        deadline = perf_counter() + seconds
        while (line := self.pipes.read_line(deadline)) is not None:
            yield line

    def expect(self, wanted: Callable[[str], object], what: str) -> str:
        for line in self.listen(self.patience.timeout):
            if wanted(line):
                return line
        raise FaultError(f"no {what} in {self.patience.timeout:g} s")

    def answer(self, after: str) -> str:
        """The next move line, which is due now."""
        return self.expect(self.is_answer, f"{self.answer_word} after {after}")

    def keep_silent(self, when: str) -> None:
        """First makes sure that the engine has read its input, or a slow one would pass."""
        lines: list[str] = []
        if self.protocol != "xboard":
            self.send("isready")
            lines += takewhile("readyok".__ne__, self.listen(self.patience.timeout))
        if any(map(self.is_answer, chain(lines, self.listen(HOLD_SECONDS)))):
            raise FaultError(f"it gave a {self.answer_word} {when}")

    @property
    def answer_word(self) -> str:
        return "move" if self.protocol == "xboard" else "bestmove"

    def is_answer(self, line: str) -> bool:
        return line.split()[:1] == [self.answer_word]

    def synchronise(self) -> None:
        self.client._synchronise()

    # Playing.

    def board(self, case: Case) -> Board:
        board = Board(self.variant, case.sfen)
        if case.sfen and self.protocol == "xboard" and self.feature("setboard") != "1":
            raise NotApplicableError("it has no setboard")
        for move in case.moves.split():
            board.push_usi(move)
        return board

    def spell(self, move: Move) -> str:
        return move.usi() if self.protocol == "usi" else move.uci()

    def parse(self, board: Board, text: str) -> Move:
        return board.parse_usi(text) if self.protocol == "usi" else board.parse_uci(text)

    def begin(self, board: Board, limit: Limit = QUICK) -> None:
        """Starts a new game from the board's first position."""
        self.client._set_root(board, limit)

    def think(self, board: Board, limit: Limit = QUICK, opponent: Limit | None = None) -> Reply:
        """One search in the present game, which must give one answer, in time and well spelt."""
        limits = (limit, opponent or limit)[:: -1 if board.turn else 1]
        clocks = [Clock(each, self.patience.margin) for each in limits]
        earlier = len(self.heard(self.answer_word))
        try:
            reply = self.client._search(board, clocks, None)
        except ForfeitError as error:
            if error.reason == "crash":
                raise
            raise FaultError(f"{error} ({limit}, at {board.sfen()})") from None
        self.synchronise()
        answers = self.heard(self.answer_word)[earlier:]
        if len(answers) > 1:
            raise FaultError(f"it gave {len(answers)} answers to one search")
        if reply.move:
            self.legal_answer(board, answers[0])
        return reply

    def play(self, board: Board, limit: Limit = QUICK, opponent: Limit | None = None) -> Reply:
        """A new game and one search, in a position that is no reason to resign."""
        self.begin(board, limit)
        reply = self.think(board, limit, opponent)
        if reply.move is None:
            raise FaultError(f"it resigned or gave no move at {board.sfen()}")
        return reply

    def legal_answer(self, board: Board, line: str) -> Move:
        text = [*line.split(), ""][1]
        try:
            move = self.parse(board, text)
        except NotationError as error:
            raise FaultError(f"{error}, at {board.sfen()}") from None
        if text != self.spell(move):
            raise FaultError(f"it wrote {text} for {self.spell(move)}, which some clients forfeit")
        return move
