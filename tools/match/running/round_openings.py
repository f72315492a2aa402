"""Gives each round of a tournament its opening, the same one on every run."""

import hashlib
import logging
import os
import random
from collections.abc import Generator, Iterable
from itertools import islice

from notation import Board, NotationError, get_variant

from ...errors import MatchError, writing_to
from ..field.digests import file_digest
from ..plan.openings import (
    DEFAULT_PLIES,
    LARGE_FILE,
    format_opening,
    generate_openings,
    parse_opening,
    read_openings,
)
from ..plan.tournament import Tournament
from ..store.journal import Journal

_log = logging.getLogger(__name__)
_BATCH = 8
_LARGEST_TO_SHUFFLE = 2_000_000
_MANY_ROUNDS = 100
READ_WHOLE = " openings, "
"""In the fingerprint of a book of which every opening was read."""


class FixedBook:
    """The user's openings, used in turn and again from the top when they run out.

    A large file is read as it is needed, unless it is to be read `whole`.
    """

    def __init__(self, tournament: Tournament, *, whole: bool = False) -> None:
        self._variant, self._lines = get_variant(tournament.variant), list[str]()
        given = [tournament.start_board()] if tournament.openings is None else tournament.openings
        boards: Iterable[Board]
        if isinstance(given, str | os.PathLike):
            path, reading = os.fspath(given), getattr(given, "reading", {})
            boards = read_openings(path, self._variant, **reading)
        else:
            path, boards = "", given
        size = os.path.getsize(path) if os.path.isfile(path) and not whole else 0
        if tournament.shuffle and size > _LARGEST_TO_SHUFFLE:
            raise MatchError(
                f"{path} has {size:,} bytes, and the limit for shuffling is "
                f"{_LARGEST_TO_SHUFFLE:,}. Shuffle the file itself, or use a part of it"
            )
        positions: set[str] = set()
        self._unread = self._read(boards, tournament, positions)
        self._is_read = size <= LARGE_FILE or tournament.shuffle
        if not self._is_read:
            self.fingerprint = f"{size} bytes, {file_digest(path)}"
            self.opening(1)
            return
        self._lines += self._unread
        if not self._lines:
            raise MatchError("the list of openings is empty")
        _warn_of_repeats(len(self._lines), len(positions), tournament)
        if tournament.shuffle:
            # Unlike `shuffle`, `random` gives the same numbers in every version of Python.
            chance = random.Random(tournament.seed)
            self._lines.sort(key=lambda _: chance.random())
        digest = hashlib.sha256("\n".join(self._lines).encode()).hexdigest()
        self.fingerprint = f"{len(self._lines)}{READ_WHOLE}{digest[:16]}"

    def opening(self, round_number: int) -> Board:
        if (wanted := round_number - len(self._lines)) > 0:
            self._lines += islice(self._unread, wanted)
            self._is_read |= round_number > len(self._lines)
        return parse_opening(self._lines[(round_number - 1) % len(self._lines)], self._variant)

    def is_spent_after(self, rounds: int) -> bool:
        """Whether so many rounds in a row have had every opening, or very many."""
        return rounds >= (len(self._lines) if self._is_read else _MANY_ROUNDS)

    def close(self) -> None:
        self._unread.close()

    def _read(
        self, boards: Iterable[Board], tournament: Tournament, positions: set[str]
    ) -> Generator[str, None, None]:
        cut, cap = tournament.opening_plies, tournament.rules.max_plies
        for number, board in enumerate(boards, 1):
            if board.variant is not self._variant:
                raise MatchError(f"opening {number} is for {board.variant}, not {self._variant}")
            if cut is not None and len(board.move_stack) > cut:
                board = board.copy()
                while len(board.move_stack) > cut:
                    board.pop()
            if board.is_game_over() or len(board.move_stack) >= cap:
                fault = (
                    "is a finished game"
                    if board.is_game_over()
                    else f"reaches the cap of {cap} plies"
                )
                raise MatchError(f"opening {number} {fault}; remove it, or set the opening plies")
            positions.add(board.sfen().rpartition(" ")[0])
            yield format_opening(board)


class GeneratedBook:
    """Random openings, made as they are needed and stored before use.

    Another release would judge them otherwise, so only the stored ones can be relied on.
    """

    def __init__(self, journal: Journal, tournament: Tournament) -> None:
        self._journal, self._rounds = journal, tournament.schedule().last_round
        self._variant = get_variant(tournament.variant)
        journal.mend()
        self._lines = [line.decode(errors="replace").strip() for _, line in journal.lines()]
        self._source = generate_openings(
            self._variant,
            seed=tournament.seed,
            plies=tournament.opening_plies or DEFAULT_PLIES,
            after=map(self._stored, range(len(self._lines))),
            start=tournament.start,
            telling=tournament.start is None,
        )

    def opening(self, round_number: int) -> Board:
        if round_number > len(self._lines):
            wanted = min(round_number + _BATCH, self._rounds) - len(self._lines)
            lines = [format_opening(board) for board in islice(self._source, wanted)]
            with writing_to(self._journal.path):
                self._journal.append("".join(f"{line}\n" for line in lines).encode())
            self._lines += lines
        return self._stored(round_number - 1)

    def is_spent_after(self, rounds: int) -> bool:
        return True

    def close(self) -> None:
        self._source.close()

    def _stored(self, index: int) -> Board:
        try:
            return parse_opening(self._lines[index], self._variant)
        except NotationError as error:
            raise MatchError(f"{self._journal.path}, line {index + 1}: {error}") from None


Book = FixedBook | GeneratedBook


def _warn_of_repeats(openings: int, positions: int, tournament: Tournament) -> None:
    """Games that repeat each other take time and tell nothing."""
    if repeats := openings - positions:
        _log.warning("warning: %d of the %d openings repeat an earlier position", repeats, openings)
    rounds = sum(stage.rounds or 0 for stage in tournament.planned_stages())
    if rounds > openings:
        _log.info("There are %d rounds but only %d openings, so they will repeat", rounds, openings)
