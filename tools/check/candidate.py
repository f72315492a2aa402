"""The engine under test, reached through the match runner's clients.

The clients forgive what a match can survive. What they forgive is judged here, from their log.
"""

from collections.abc import Callable
from dataclasses import replace
from itertools import chain, takewhile
from pathlib import Path
from typing import NamedTuple

from notation import Board, Move, NotationError, Variant
from notation.board import board_from_usi

from ..engines import EngineSpec, Reply, TimeControl
from ..engines.driver import EngineDriver
from ..errors import ForfeitError
from ..players.time_control import Clock
from .positions import BOOKS, Case

# A clock, because every engine obeys one; a short one, because most checks need just any move.
QUICK = TimeControl(time=1)
# How long a held answer is watched for coming too early.
HOLD_SECONDS = 0.2


class ViolationError(Exception):
    """The engine broke the protocol. The message says how."""


class AdviceError(Exception):
    """The engine keeps to the protocol, but some real client would stumble."""


class NotApplicableError(Exception):
    """The engine does not offer what the check needs."""


class Patience(NamedTuple):
    """Seconds to wait for an answer that is due at once, and by which a clock may be overrun."""

    timeout: float
    margin: float


class Candidate(EngineDriver):
    """One engine, protocol and variant. After a fault, `start` gives it a new process."""

    def __init__(self, spec: EngineSpec, variant: Variant, patience: Patience, log: Path) -> None:
        super().__init__(replace(spec, timeout=patience.timeout), variant, log)
        self.patience = patience
        self.book = BOOKS[variant.grid]

    def heard(self, word: str) -> list[str]:
        """The engine's lines since `forget` that begin with `word`."""
        lines = (line[2:] for line in self.exchange() if line[0] == ">")
        return [line for line in lines if line.split()[:1] == [word]]

    # Talking.

    def send(self, *commands: str) -> None:
        self.pipes.send("\n".join(commands))

    def expect(self, wanted: Callable[[str], object], what: str) -> str:
        for line in self.pipes.lines_within(self.patience.timeout):
            if wanted(line):
                return line
        raise ViolationError(f"no {what} in {self.patience.timeout:g} s")

    def answer(self, after: str) -> str:
        """The next move line, which is due now."""
        return self.expect(self.is_answer, f"{self.answer_word} after {after}")

    def keep_silent(self, when: str) -> None:
        """First makes sure that the engine has read its input, or a slow one would pass."""
        lines: list[str] = []
        if self.protocol != "xboard":
            self.send("isready")
            lines += takewhile("readyok".__ne__, self.pipes.lines_within(self.patience.timeout))
        if any(map(self.is_answer, chain(lines, self.pipes.lines_within(HOLD_SECONDS)))):
            raise ViolationError(f"it gave a {self.answer_word} {when}")

    @property
    def answer_word(self) -> str:
        return "move" if self.protocol == "xboard" else "bestmove"

    def is_answer(self, line: str) -> bool:
        return line.split()[:1] == [self.answer_word]

    # Playing.

    def board(self, case: Case) -> Board:
        if case.sfen and self.protocol == "xboard" and self.feature("setboard") != "1":
            raise NotApplicableError("it has no setboard")
        return board_from_usi(self.variant, case.sfen, case.moves.split())

    def spell(self, move: Move) -> str:
        return move.usi() if self.protocol == "usi" else move.uci()

    def parse(self, board: Board, text: str) -> Move:
        return board.parse_usi(text) if self.protocol == "usi" else board.parse_uci(text)

    def think(
        self, board: Board, limit: TimeControl = QUICK, opponent: TimeControl | None = None
    ) -> Reply:
        """One search in the present game, which must give one answer, in time and well spelt."""
        limits = (limit, opponent or limit)[:: -1 if board.turn else 1]
        clocks = [Clock(each, self.patience.margin) for each in limits]
        earlier = len(self.heard(self.answer_word))
        try:
            reply = self.search(board, clocks)
        except ForfeitError as error:
            if error.reason == "crash":
                raise
            raise ViolationError(f"{error} ({limit}, at {board.sfen()})") from None
        self.synchronise()
        answers = self.heard(self.answer_word)[earlier:]
        if len(answers) > 1:
            raise ViolationError(f"it gave {len(answers)} answers to one search")
        if reply.move:
            self.legal_answer(board, answers[0])
        return reply

    def play(
        self, board: Board, limit: TimeControl = QUICK, opponent: TimeControl | None = None
    ) -> Reply:
        """A new game and one search, in a position that is no reason to resign."""
        self.begin_game(board, limit)
        reply = self.think(board, limit, opponent)
        if reply.move is None:
            raise ViolationError(f"it resigned or gave no move at {board.sfen()}")
        return reply

    def legal_answer(self, board: Board, line: str) -> Move:
        text = [*line.split(), ""][1]
        try:
            move = self.parse(board, text)
        except NotationError as error:
            raise ViolationError(f"{error}, at {board.sfen()}") from None
        if text != self.spell(move):
            fault = f"it wrote {text} for {self.spell(move)}, which some clients forfeit"
            raise ViolationError(fault)
        return move
