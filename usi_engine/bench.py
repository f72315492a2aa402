"""A fixed piece of search, whose node count changes only when the search or a network does."""

from collections.abc import Iterator

from notation import Board

from .engine import Engine
from .limits import Limit
from .search import Control

DEPTH = 13

# By variant: the start, and open positions from the engine's own games.
POSITIONS = {
    "gorogoro": (
        "sgkgs/5/1ppp1/1PPP1/5/SGKGS b - 1",
        "s2gs/1kg2/2p2/2PG1/5/S1KGS w 2P2p 8",
        "s3s/2kg1/5/1P3/2K1S/S2G1 w G2Pg3p 20",
        "4s/sk1gg/5/5/2GGS/S3K b 3P3p 25",
        "5/sk1g1/3s1/5/S1KS1/G2P1 b G2Pg3p 31",
        "2k1s/2gs1/ps3/1pp2/5/SG1KG b G3P 37",
        "2k1g/3s1/sg3/2PP1/GKGSS/5 w P3p 44",
        "s1g2/1g1ks/1pPp1/2G2/3KS/SG3 b 3P 21",
    ),
    "dobutsu": (
        "gle/1c1/1C1/ELG b - 1",
        "1l1/geG/1E1/CL1 w c 8",
        "1l1/g1c/eL1/E1G b C 13",
    ),
}


def run_bench(depth: int, control: Control) -> Iterator[tuple[Board, int]]:
    """Search each position with default settings, and give it with the nodes that it took."""
    for variant, sfens in POSITIONS.items():
        engine = Engine(variant, {"Use_Table": False})
        for sfen in sfens:
            board = Board(variant, sfen)
            engine.new_game()
            yield board, engine.analyse(board, Limit(depth=depth), control=control)[0].nodes
