"""Gives each round of a tournament its opening, the same one on every run."""

import hashlib
import random
from collections.abc import Iterable
from itertools import islice

from notation import Board, NotationError, Variant

from .errors import MatchError
from .journal import Journal
from .openings import format_opening, generate_openings, parse_opening

_BATCH = 16


class FixedBook:
    """The user's openings, used in turn and again from the top when they run out."""

    def __init__(
        self, boards: Iterable[Board], variant: Variant, max_plies: int, shuffle_seed: int | None
    ) -> None:
        self._variant = variant
        self._lines = []
        for number, board in enumerate(boards, 1):
            if board.variant is not variant:
                raise MatchError(f"opening {number} is for {board.variant}, not {variant}")
            if outcome := board.outcome():
                raise MatchError(f"opening {number} is a finished game ({outcome.reason})")
            if len(board.move_stack) >= max_plies:
                raise MatchError(f"opening {number} already reaches the cap of {max_plies} plies")
            self._lines.append(format_opening(board))
        if not self._lines:
            raise MatchError("the list of openings is empty")
        if shuffle_seed is not None:
            # Unlike `shuffle`, `random` gives the same numbers in every version of Python.
            chance = random.Random(shuffle_seed)
            self._lines.sort(key=lambda _: chance.random())
        digest = hashlib.sha256("\n".join(self._lines).encode()).hexdigest()
        self.fingerprint = f"{len(self._lines)} openings, {digest[:16]}"

    def opening(self, round_number: int) -> Board:
        return parse_opening(self._lines[(round_number - 1) % len(self._lines)], self._variant)

    def close(self) -> None:
        """There is nothing to release."""


class GeneratedBook:
    """Level openings, made as they are needed and stored before use.

    Another release would judge them otherwise, so only the stored ones can be relied on.
    """

    def __init__(self, journal: Journal, variant: Variant, seed: int, rounds: int) -> None:
        self._journal, self._variant, self._rounds = journal, variant, rounds
        self._lines = [line.decode(errors="replace").strip() for _, line in journal.lines()]
        stored = map(self._stored, range(len(self._lines)))
        self._source = generate_openings(variant, seed=seed, after=stored)

    def opening(self, round_number: int) -> Board:
        if round_number > len(self._lines):
            wanted = min(round_number + _BATCH, self._rounds) - len(self._lines)
            lines = [format_opening(board) for board in islice(self._source, wanted)]
            self._journal.append("".join(f"{line}\n" for line in lines).encode())
            self._lines += lines
        return self._stored(round_number - 1)

    def close(self) -> None:
        self._source.close()

    def _stored(self, index: int) -> Board:
        try:
            return parse_opening(self._lines[index], self._variant)
        except NotationError as error:
            raise MatchError(f"{self._journal.path}, line {index + 1}: {error}") from None
