"""Board against reference counts, against itself, and against Fairy-Stockfish's rules."""

import itertools
import random

import pytest
from support.perft_table import perft_rows
from support.random_games import random_board

from notation import VARIANTS, Board, IllegalMoveError, Move

SHALLOW_ROWS = [row for row in perft_rows() if row[3] < 150_000]


def perft(board, depth):
    if depth == 1:
        return len(board.legal_moves)
    leaves = 0
    for move in board.legal_moves:
        board.push(move)
        leaves += perft(board, depth - 1)
        board.pop()
    return leaves


@pytest.mark.parametrize(("variant", "sfen", "depth", "leaves"), SHALLOW_ROWS)
def test_perft(variant, sfen, depth, leaves):
    board = Board(variant, sfen)
    assert perft(board, depth) == leaves
    assert board.sfen() == sfen


@pytest.mark.parametrize("variant", VARIANTS.values())
def test_the_single_move_test_agrees_with_the_list(variant):
    squares, grid = variant.grid.squares, variant.grid
    steps = itertools.product(squares, squares, (False, True), [None], [grid])
    drops = itertools.product([None], squares, (False, True), variant.piece_types, [grid])
    every_move = [Move(*fields) for fields in itertools.chain(steps, drops)]
    for seed in range(30):
        board = random_board(random.Random(seed), variant, 3 * seed)
        assert sorted(filter(board.is_legal, every_move), key=str) == sorted(
            board.legal_moves, key=str
        )


@pytest.mark.parametrize(("variant", "games"), [("dobutsu", 25), ("gorogoro", 8)])
def test_random_games_agree_with_pyffish(variant, games):
    pyffish = pytest.importorskip("pyffish")
    for seed in range(games):
        generator, board = random.Random(seed), Board(variant)
        fen = pyffish.start_fen(variant)
        while board.ply() < 120:
            theirs = set(pyffish.legal_moves(variant, fen, []))
            ours = {move.uci() for move in board.legal_moves}
            if not ours:
                value = pyffish.game_result(variant, fen, [])
                winner = None if value == 0 else board.turn if value > 0 else board.turn.opponent
                assert (theirs, board.outcome().winner) == (set(), winner), fen
                break
            assert Board(variant, fen).sfen() == board.sfen()
            assert ours <= theirs, fen
            # pyffish lists a mating kodama drop, and then scores it as a loss.
            for extra in theirs - ours:
                assert not pyffish.legal_moves(variant, fen, [extra])
                with pytest.raises(IllegalMoveError, match="to give checkmate"):
                    board.parse_uci(extra)
            board.push(generator.choice(board.legal_moves))
            fen = pyffish.get_fen(variant, fen, [board.peek().uci()])
