"""The core's rules against the reference counts and against `notation.Board`."""

import random

import pytest
from support.core import random_positions, worker_for
from support.perft_table import perft_rows

from notation import VARIANTS, Board
from usi_engine.search import Searcher
from usi_engine.translation import translation_for


@pytest.mark.parametrize(("variant", "sfen", "depth", "leaves"), perft_rows())
def test_perft(variant, sfen, depth, leaves):
    assert sum(Searcher(variant).perft(Board(variant, sfen), depth).values()) == leaves


@pytest.mark.parametrize("variant", VARIANTS)
def test_core_and_board_agree_on_random_games(variant):
    searcher = Searcher(variant)
    for board in random_positions(random.Random(variant), variant, games=15):
        replies = {}
        for move in board.legal_moves:
            board.push(move)
            replies[move] = len(board.legal_moves)
            board.pop()
        assert searcher.perft(board, 2) == replies, board.sfen()


@pytest.mark.parametrize(
    ("sfen", "count"),
    [
        ("4k/2S2/4G/5/5/K4 b P 1", 38),
        ("4k/2S2/4G/5/5/5 b P 1", 36),
        ("k4/4S/5/5/5/K4 b - 1", 9),
        ("4k/5/5/5/gs3/K4 b G 1", 1),
    ],
)
def test_set_up_positions(sfen, count):
    board = Board("gorogoro", sfen)
    assert set(Searcher("gorogoro").perft(board, 1)) == set(board.legal_moves)
    assert len(board.legal_moves) == count


def test_a_key_depends_on_the_position_and_not_on_the_way_there():
    board = Board("dobutsu")
    for move in ["2c2b", "2a2b", "C*2c", "2b2a", "1d1c", "C*2b"]:
        board.push_usi(move)
    assert worker_for(board).key() == worker_for(Board("dobutsu", "gle/1c1/1CG/EL1 b - 7")).key()


@pytest.mark.parametrize("variant", ["dobutsu", "gorogoro"])
def test_keys_tell_positions_apart(variant):
    worker = worker_for(Board(variant))
    keys = {}
    for board in random_positions(random.Random(1), variant, games=40):
        if not board.legal_moves:
            continue
        translation_for(board.variant).load(board, worker)
        played = worker.key()
        translation_for(board.variant).load(board.copy(stack=False), worker)
        assert worker.key() == played
        keys[board.sfen().rpartition(" ")[0]] = played
    assert len(set(keys.values())) == len(keys)
