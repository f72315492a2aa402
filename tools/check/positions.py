"""The positions that the checks use, for each board. Moves are in USI."""

from collections.abc import Mapping
from typing import NamedTuple

from notation import get_variant


class Case(NamedTuple):
    sfen: str | None = None
    moves: str = ""


class Book(NamedTuple):
    opening: Case
    """Three plies, with a capture and a drop; the second player is to move."""
    set_up: Case
    """With both reserves filled, and no legal move in common with the start."""
    promotion: Case
    """The best move is a kodama's promotion on the last rank."""
    win_in_one: Case
    winning_move: str
    win_in_three: Case
    rules: Mapping[str, Case]
    """By the rule that an engine must know in order to answer."""


_SMALL = Book(
    opening=Case(moves="2c2b 2a2b C*2c"),
    set_up=Case("l2/1+c1/3/G1L w GEec 12"),
    promotion=Case("g1l/C2/3/1L1 b - 1"),
    win_in_one=Case("l2/2L/3/3 b - 1"),
    winning_move="1b1a",
    win_in_three=Case("3/l2/2L/3 b - 1"),
    rules={
        "two kodama may share a file": Case(moves="2c2b 3a3b C*2c"),
        "a kodama may be dropped on the far rank": Case(moves="2c2b 2a3b C*2a"),
        "a kodama promotes on the far rank": Case(moves="2c2b 2a3b 2b2a+"),
        "a koropokkuru may step into attack": Case(moves="2d1c 3a3b 1c1b"),
    },
)
_LARGE = Book(
    opening=Case(moves="3d3c 2c2d P*2c"),
    set_up=Case("1k3/1+p3/5/3S1/2+P2/G3K w GS2Pgsp 12"),
    promotion=Case("g3k/P4/5/5/5/K4 b - 1"),
    win_in_one=Case("4k/5/4P/5/5/K4 b G 1"),
    winning_move="G*1b",
    win_in_three=Case("5/4k/5/4P/5/K4 b 2G 1"),
    rules={
        "a kodama may not be dropped to give mate": Case("4k/2S2/p3G/5/5/K4 b P 1"),
        "a kodama may promote in the zone": Case(moves="4d4c 2c2d 4c4b+"),
        "a kodama may decline to promote": Case(moves="4d4c 2c2d 4c4b"),
        "a check must be answered": Case("4k/5/5/5/g4/K1G2 b S 1"),
    },
)
BOOKS = {get_variant("dobutsu").grid: _SMALL, get_variant("gorogoro").grid: _LARGE}
