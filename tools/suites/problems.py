"""Test positions, and what counts as solving one."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from notation import Board, Game, Move, NotationError, Score

from ..engines import MatchError

SHIPPED = Path(__file__).parent
_LARGEST = 5_000_000
_MOST_POSITIONS = 100_000


class Problem(NamedTuple):
    number: int
    name: str
    board: Board
    best_moves: tuple[Move, ...]
    avoided_moves: tuple[Move, ...]
    mate_in_moves: int | None

    def is_solved_by(self, move: Move | None, score: Score | None) -> bool:
        """Every demand must be met. A mate must be announced, and be no longer than is asked."""
        if move is None or move in self.avoided_moves:
            return False
        if self.best_moves and move not in self.best_moves:
            return False
        if self.mate_in_moves is None:
            return True
        return score is not None and score >= Score.from_mate_in_moves(self.mate_in_moves)


def find_suite(name: str) -> str:
    """A file of the user's comes before one of ours."""
    if name == "-" or os.path.exists(name):
        if name != "-" and (size := os.path.getsize(name)) > _LARGEST:
            raise MatchError(f"{name} has {size:,} bytes, and a suite has at most {_LARGEST:,}")
        return name
    ours = {path.stem: path for path in sorted(SHIPPED.glob("*.epd"))}
    if found := ours.get(name.removesuffix(".epd")):
        return str(found)
    raise MatchError(f"{name}: No such file, and none of our suites: {', '.join(ours)}")


def problems_of(games: Iterable[Game], source: str) -> list[Problem]:
    """All are read before any is tried, so that a bad one costs no time."""
    problems = []
    for number, game in enumerate(games, 1):
        if number > _MOST_POSITIONS:
            raise MatchError(f"{source}: a suite has at most {_MOST_POSITIONS:,} positions")
        try:
            problems.append(_problem(number, game))
        except (MatchError, NotationError) as error:
            raise MatchError(f"{source}, position {number}: {error}") from None
    if not problems:
        raise MatchError(f"{source} holds no position")
    return problems


def _problem(number: int, game: Game) -> Problem:
    board, operations = game.end().board(), game.operations
    mate = " ".join(operations["dm"]) if "dm" in operations else None
    if mate is not None and not (mate.isdecimal() and len(mate) < 5 and int(mate)):
        raise MatchError(f"dm takes a number of moves from 1, not {mate!r}")
    best, avoided = (tuple(game.operation_moves(opcode)) for opcode in ("bm", "am"))
    if not (best or avoided or mate):
        raise MatchError("it has no bm, am or dm")
    if not board.legal_moves:
        raise MatchError("the game is over")
    name = " ".join(operations.get("id", ())) or str(number)
    return Problem(number, name, board, best, avoided, int(mate) if mate else None)
