"""A fixed piece of search, whose node count changes only when the search or a network does."""

from collections.abc import Iterator

from notation import Board

from .engine import Engine
from .limits import Limit
from .search import Control

DEPTH = 10

# By variant: openings, middle games with full reserves, and attacks on the koropokkuru.
POSITIONS = {
    "gorogoro": ("sgkgs/5/1ppp1/1PPP1/5/SGKGS b - 1",),
    "dobutsu": ("gle/1c1/1C1/ELG b - 1",),
}


def run_bench(depth: int, control: Control) -> Iterator[tuple[Board, int]]:
    """Search each position with default settings, and give it with the nodes that it took."""
    for variant, sfens in POSITIONS.items():
        engine = Engine(variant, {"Use_Table": False})
        for sfen in sfens:
            board = Board(variant, sfen)
            engine.new_game()
            yield board, engine.analyse(board, Limit(depth=depth), control=control)[0].nodes
