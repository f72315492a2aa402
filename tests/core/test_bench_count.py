"""The search's fingerprint. Change it only in a commit that means to change the search."""

from usi_engine.bench import DEPTH, run_bench
from usi_engine.search import Control

NODES = 513_727


def test_the_search_is_unchanged():
    assert sum(nodes for _, nodes in run_bench(DEPTH, Control())) == NODES
