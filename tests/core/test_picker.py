"""The move picker and the exchange evaluation, against `Board`."""

import random

import pytest
from support.core import random_positions, worker_for

from notation import Board
from usi_engine.search import Control, Searcher
from usi_engine.translation import translation_for


def picked(board, table_move=None, killer=None, surprise_limit=127):
    translation = translation_for(board.variant)
    hints = [translation.encode(move) if move else 0 for move in (table_move, killer)]
    return list(map(translation.decode, worker_for(board).picked_moves(*hints, surprise_limit)))


def declines_a_kodamas_promotion(board, move):
    is_kodama = not move.drop and board.piece_at(move.from_square).symbol().upper() == "P"
    return is_kodama and not move.promotion and board.is_legal(move._replace(promotion=True))


@pytest.mark.parametrize("surprise_limit", [0, 20, 127])
def test_each_useful_move_comes_once_whatever_the_hints(surprise_limit):
    generator, seen = random.Random(1), [None]
    for board in random_positions(generator, "gorogoro", games=4):
        useful = [
            move for move in board.legal_moves if not declines_a_kodamas_promotion(board, move)
        ]
        seen += useful[:4]
        hints = [generator.choice(seen), generator.choice(seen)]
        moves = picked(board, *hints, surprise_limit)
        assert len(moves) == len(set(moves))
        assert set(useful) <= set(moves) <= set(board.legal_moves), board.sfen()
        assert set(moves) - set(useful) <= set(hints)


def test_the_stages_come_in_order():
    board = Board("gorogoro", "k3g/4p/1g1pS/1P3/5/K4 b P 1")
    moves = [move.usi() for move in picked(board, board.parse_usi("5f5e"), board.parse_usi("P*1e"))]
    assert moves[:3] == ["5f5e", "4d4c", "P*1e"]
    assert set(moves[-2:]) == {"1c1b", "1c1b+"}


def test_the_policy_puts_the_searchs_choice_early():
    searcher, board, places, counts = Searcher("gorogoro"), Board("gorogoro"), [], []
    while len(board.move_stack) < 50 and not board.is_game_over():
        best = searcher.search(board, Control(), nodes=2000)[0].pv[0]
        moves = picked(board)
        if best in moves and not board.piece_at(best.to_square):
            places.append(moves.index(best))
            counts.append(len(moves))
        board.push(best)
    assert sum(places) < sum(counts) / 4


@pytest.mark.parametrize(
    ("sfen", "move", "gain"),
    [
        ("k4/5/2g2/2P2/5/K4 b - 1", "3d3c", 360),  # a free kirin
        ("k4/2p2/2g2/2P2/5/K4 b - 1", "3d3c", 260),  # a kirin for a kodama
        ("k4/2p2/2s2/2G2/5/K4 b - 1", "3d3c", -60),
        ("k4/2p2/2s2/1SG2/5/K4 b - 1", "3d3c", 40),  # and the kodama is taken back
        ("k4/2p2/5/5/5/K4 b G 1", "G*3c", -360),
        ("k4/2g2/5/2P2/5/K4 b S 1", "S*3c", 0),  # the kirin does better not to take
        ("5/2k2/2p2/1SG2/5/K4 b - 1", "3d3c", 100),  # the koropokkuru may not recapture
        ("k4/5/2P2/5/5/K4 b - 1", "3c3b+", 130),
    ],
)
def test_an_exchange_has_its_value(sfen, move, gain):
    board = Board("gorogoro", sfen)
    worker, code = worker_for(board), translation_for(board.variant).encode(board.parse_usi(move))
    assert worker.exchange_reaches(code, gain)
    assert not worker.exchange_reaches(code, gain + 1)
