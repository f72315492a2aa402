"""The transposition table by itself, and what one search leaves in it for the next."""

import pytest
from support.core import play

from notation import Board
from usi_engine.core.search.transposition import TranspositionTable
from usi_engine.search import Control, Score, Searcher

UPPER, LOWER, EXACT = 1, 2, 3
MATE = 30000
KEY, OTHERS = 0x1234_5678_9ABC_DEF0, [number << 20 for number in range(1, 4)]


@pytest.fixture
def bucket():
    """A table of one bucket, which has room for three."""
    return TranspositionTable(32)


@pytest.mark.parametrize("entry", [(4095, -10000, 127, UPPER), (1, 0, 0, LOWER), (77, 9, 3, EXACT)])
def test_an_entry_is_found_by_its_key_alone(bucket, entry):
    assert bucket.read(KEY, 0) is None
    bucket.write(KEY, 5, *entry)
    assert bucket.read(KEY, 9) == entry
    assert bucket.read(OTHERS[0], 9) is None


@pytest.mark.parametrize("sign", [1, -1])
def test_a_mate_keeps_its_distance_from_the_position(bucket, sign):
    bucket.write(KEY, 4, 1, sign * (MATE - 7), 5, EXACT)
    assert bucket.read(KEY, 10)[1] == sign * (MATE - 13)


def test_a_far_shallower_bound_does_not_replace_an_entry(bucket):
    bucket.write(KEY, 0, 11, 50, 10, LOWER)
    bucket.write(KEY, 0, 22, 60, 2, LOWER)
    assert bucket.read(KEY, 0) == (11, 50, 10, LOWER)
    bucket.write(KEY, 0, 0, 70, 9, UPPER)
    assert bucket.read(KEY, 0) == (11, 70, 9, UPPER)


@pytest.mark.parametrize(("searches", "lost"), [(0, 1), (3, 0)])
def test_the_shallowest_entry_gives_way_unless_another_is_old(bucket, searches, lost):
    bucket.write(OTHERS[0], 0, 1, 0, 9, EXACT)
    for _ in range(searches):
        bucket.start_search()
    bucket.write(OTHERS[1], 0, 1, 0, 2, EXACT)
    bucket.write(OTHERS[2], 0, 1, 0, 5, EXACT)
    bucket.write(KEY, 0, 1, 0, 1, EXACT)
    assert [key for key in [*OTHERS, KEY] if bucket.read(key, 0) is None] == [OTHERS[lost]]


def test_clearing_empties_it_and_touching_does_not(bucket):
    bucket.write(KEY, 0, 1, 2, 3, EXACT)
    bucket.touch()
    assert (bucket.read(KEY, 0), bucket.permille_full()) == ((1, 2, 3, EXACT), 333)
    bucket.clear()
    assert (bucket.read(KEY, 0), bucket.permille_full()) == (None, 0)
    bucket.write(OTHERS[0], 0, 1, 2, 3, EXACT)
    assert bucket.read(KEY, 0) is None


@pytest.mark.parametrize("first_plies", [6, 7, 8, 9, 10, 11])
def test_a_perpetual_check_in_one_game_does_not_poison_another(first_plies):
    start, cycle = "3g1/1G+P1g/k4/s2p1/S1K1S/1G3 b 4Ps 45", ["4b5b", "5c4c", "5b4b", "4c5c"] * 3
    deep, shallow = (play(Board("gorogoro", start), " ".join(cycle[:n])) for n in (first_plies, 2))
    searcher = Searcher("gorogoro")
    searcher.search(deep, Control(), depth=14)
    assert searcher.search(shallow, Control(), depth=12)[0].score == Score.from_mate(3)
