import random

import pytest
from support.solved import reference_rows

from notation import Board
from usi_engine.core.solver.audit import first_wrong
from usi_engine.core.solver.reader import TABLE_SIZE
from usi_engine.perfect import Value


def test_every_reference_row_matches(table):
    rows = reference_rows()
    assert len(rows) > 500
    for row in rows:
        probe = table.probe(Board("yokai3x4", row["sfen"]))
        assert (probe.result, str(probe.plies or "-")) == (row["result"], row["plies"]), row
        assert {move.usi() for move in probe.best_moves} == set(row["best"].split()), row


def test_the_start_is_lost_in_78(table):
    probe = table.probe(Board("dobutsu"))
    assert (probe.result, probe.plies) == ("loss", 78)
    assert [value.plies for value in probe.moves.values()] == [78, 78, 78, 76]


def random_set_up(chance):
    """Any placing of the eight pieces, whether or not play could reach it."""
    cells, reserve = ["1"] * 12, ""
    for piece, square in zip("LlGGEECC", chance.sample(range(12), 8), strict=True):
        letter = piece if piece in "Ll" else chance.choice([piece, piece.lower()])
        if piece not in "Ll" and chance.random() < 0.25:
            reserve += letter
        else:
            cells[square] = "+" * (piece == "C" and chance.random() < 0.3) + letter
    ranks = "/".join("".join(cells[row : row + 3]) for row in range(0, 12, 3))
    ranks = ranks.replace("111", "3").replace("11", "2")
    return Board("dobutsu", f"{ranks} {chance.choice('bw')} {reserve or '-'} 1")


def test_moves_and_their_values_agree_with_the_rules(table):
    chance, seen = random.Random(1), set()
    for _ in range(800):
        board = random_set_up(chance)
        mover, probe = board.turn, table.probe(board)
        assert sorted(probe.moves, key=str) == sorted(board.legal_moves, key=str), board.sfen()
        for move, value in probe.moves.items():
            board.push(move)
            if outcome := board.outcome():
                result = {mover: "win", None: "draw", mover.opponent: "loss"}[outcome.winner]
                seen.add((result, outcome.reason))
                plies = 0
            else:
                result, plies, _ = table.probe(board)
                result = {"win": "loss", "draw": "draw", "loss": "win"}[result]
            board.pop()
            assert value == Value(result, None if result == "draw" else plies + 1), (board, move)
    assert seen >= {("win", "capture"), ("win", "try"), ("loss", "try")}


def test_a_move_that_leaves_both_tries_standing_draws(table):
    board = Board("dobutsu", "1L1/1g1/1G1/1l1 b 2E2C 1")
    assert table.probe(board).moves[board.parse_usi("2c2b")] == ("draw", None)
    board.push_usi("2c2b")
    assert table.probe(board) == ("draw", None, {})


@pytest.mark.parametrize("sfen", ["lEG/EGL/1CC/3 b - 1", "1EG/EGL/lCC/3 b - 1"])
def test_having_no_move_loses(table, sfen):
    assert table.probe(Board("dobutsu", sfen)) == ("loss", 0, {})


@pytest.mark.parametrize("board", [Board("dobutsu", "g2/2L/l2/3 b - 1"), Board("yokai5x6")])
def test_other_positions_are_refused(table, board):
    assert not table.covers(board)
    with pytest.raises(ValueError, match="all eight pieces"):
        table.probe(board)


def test_slices_from_all_over_the_table_verify(table):
    plies = table._file.read_all()
    for start in range(0, TABLE_SIZE - 10_000, 1_000_003):
        assert first_wrong(plies, start, start + 10_000) is None
