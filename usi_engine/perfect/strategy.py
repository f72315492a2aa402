"""The second player's win from the start, small enough to ship.

It has one quickest move for each position that the defence can bring about, until the win is
within `SHORT_PLIES`. From there every line is tried.
"""

import struct
import zlib
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple, Self

from notation import Board

from ..core.solver.moves import WIN_SCORE, folded, is_decided_within, successors_of
from ..search import Line
from .course import Course
from .lines import Step, line_of
from .positions import SOLVED, position_of
from .storage import TableError, cause_of
from .table import Table

SHIPPED_STRATEGY = Path(__file__).parents[1] / "strategies" / "3x4.strategy"
SHORT_PLIES = 7

_SIGNATURE = b"yokaiwin"
_VERSION = 1
_HEADER = _SIGNATURE + struct.pack("<I", _VERSION)
# Each ply of a win makes the tree below it about this much larger, up to a point.
_GROWTH = 1.2
_GROWING_PLIES = 30


class Win(NamedTuple):
    plies: int
    step: Step


class Strategy:
    """For each folded position, in order: the plies to the end, and which move to make.

    A move is told by its place among the folded positions that the moves lead to.
    """

    def __init__(self, positions: Sequence[int], plies: bytes, choices: bytes) -> None:
        self.positions, self._plies, self._choices = positions, plies, choices

    @classmethod
    def read(cls, path: Path = SHIPPED_STRATEGY) -> Self:
        """Raises `TableError` if the file cannot be used."""
        try:
            data = path.read_bytes()
            if not data.startswith(_HEADER):
                raise ValueError(f"it is not a strategy of version {_VERSION}")
            planes = zlib.decompress(data[len(_HEADER) :])
            count = len(planes) // 10
            gaps = bytearray(8 * count)
            for byte in range(8):
                gaps[byte::8] = planes[byte * count : (byte + 1) * count]
        except (OSError, ValueError, zlib.error) as error:
            raise TableError(f"cannot read the 3x4 strategy {path}: {cause_of(error)}") from None
        positions = list(accumulate(struct.unpack(f"<{count}Q", gaps)))
        return cls(positions, planes[8 * count : 9 * count], planes[9 * count :])

    def to_bytes(self) -> bytes:
        gaps = [after - before for before, after in pairwise([0, *self.positions])]
        packed = struct.pack(f"<{len(gaps)}Q", *gaps)
        # Bytes of one significance compress best together.
        planes = [packed[byte::8] for byte in range(8)]
        return _HEADER + zlib.compress(b"".join([*planes, self._plies, self._choices]), 9)

    @classmethod
    def from_table(cls, table: Table) -> Self:
        """Among equally quick moves it takes the one that seems to add the fewest positions."""
        entries: dict[int, tuple[int, int]] = {}
        waiting: defaultdict[int, list[int]] = defaultdict(list)

        def new_wins(lost: int) -> list[tuple[int, int]]:
            wins = ((after, WIN_SCORE + score - 1) for _, after, score in table._reader.moves(lost))
            return [win for win in wins if win[1] > SHORT_PLIES and folded(win[0]) not in entries]

        def growth(lost: int) -> float:
            return sum(round(_GROWTH ** min(plies, _GROWING_PLIES)) for _, plies in new_wins(lost))

        def defend(lost: int) -> None:
            for won, plies in new_wins(lost):
                entries[folded(won)] = plies, 0
                waiting[plies].append(won)

        defend(position_of(Board(SOLVED)))
        for plies in range(max(waiting), SHORT_PLIES, -1):
            for won in waiting[plies]:
                moves = table._reader.moves(won)
                best = min((to for _, to, score in moves if score == WIN_SCORE - plies), key=growth)
                entries[folded(won)] = plies, [to for _, to in _ranked(won)].index(best)
                defend(best)
        positions = sorted(entries)
        return cls(positions, *map(bytes, zip(*map(entries.get, positions), strict=True)))

    def stored_win(self, position: int) -> Win | None:
        key = folded(position)
        index = bisect_left(self.positions, key)
        if index == len(self.positions) or self.positions[index] != key:
            return None
        return Win(self._plies[index], _ranked(position)[self._choices[index]])

    def line(self, course: Course, *, hurried: bool) -> Line | None:
        """The quickest win, if the game is within the strategy and no repetition is at hand."""
        position = course.positions[-1]
        win = self.stored_win(position)
        # Trying every line takes too long to be done for any game that has not just left the file.
        if not win and any(map(self.stored_win, course.positions[-3 : -SHORT_PLIES - 3 : -2])):
            win = short_win(position)
        if not win:
            return None
        after = win.step[1]
        if course.drawn & {after, *(reply for _, reply in successors_of(after))}:
            return None
        steps = [win.step] if hurried else list(self._steps(win))
        return line_of(course, WIN_SCORE - win.plies, steps)

    def _steps(self, win: Win) -> Iterator[Step]:
        """The win against the longest defence."""
        yield win.step
        for plies in range(win.plies - 2, 0, -2):
            find = self.stored_win if plies > SHORT_PLIES else short_win
            for reply in successors_of(win.step[1]):
                found = find(reply[1])
                if found and found.plies == plies:
                    win = found
                    yield from (reply, win.step)
                    break


def short_win(position: int) -> Win | None:
    """The quickest win within `SHORT_PLIES`, in a game that is not over."""
    steps = successors_of(position)
    for plies in range(1, SHORT_PLIES + 1, 2):
        for step in steps:
            if is_decided_within(step[1], plies - 1, False):
                return Win(plies, step)
    return None


def _ranked(position: int) -> list[Step]:
    """The moves in an order that a mirror image shares."""
    return sorted(successors_of(position), key=lambda step: folded(step[1]))
