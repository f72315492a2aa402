"""The rulebook, case by case."""

import pytest

from notation import Board, IllegalMoveError, Move, Outcome, Side


def played(variant, moves, sfen=None):
    board = Board(variant, sfen)
    for move in moves.split():
        board.push_usi(move)
    return board


def listed(board):
    return [move.usi() for move in board.legal_moves]


def test_3x4_allows_two_kodama_on_a_file():
    assert played("dobutsu", "2c2b 3a3b C*2c").sfen() == "1le/gC1/1C1/ELG w - 4"


def test_a_3x4_kodama_may_be_dropped_on_the_far_rank_but_promotes_when_it_steps_there():
    board = played("dobutsu", "2c2b 2a3b")
    assert len(listed(board)) == 11
    assert {"C*2a", "2b2a+"} <= set(listed(board))
    assert "2b2a" not in listed(board)


@pytest.mark.parametrize(
    ("variant", "sfen"), [("dobutsu", "l2/1C1/3/2L b -"), ("gorogoro", "k4/3P1/5/5/5/K4 b -")]
)
def test_a_forced_promotion_may_be_left_unwritten(variant, sfen):
    board = Board(variant, sfen)
    assert board.parse_usi("2b2a").usi() == "2b2a+"
    board.push(Move.from_usi("2b2a", variant))
    assert board.peek().promotion


@pytest.mark.parametrize(
    ("sfen", "moves", "outcome"),
    [
        ("g2/2L/l2/3 b - 1", "1b1a", Outcome(Side.FIRST, "try")),
        ("g2/2L/l2/3 b - 1", "1b2a", None),
        ("g2/2L/l2/3 b - 1", "1b2a 3a2a", Outcome(Side.SECOND, "capture")),
        ("g2/2L/l2/3 b - 1", "1b2a 3c3d", Outcome(Side.SECOND, "try")),
        ("g2/2L/l2/3 b - 1", "1b2a 3a3b", Outcome(Side.FIRST, "try")),
        ("gL1/3/3/lG1 w - 1", "3d2d", Outcome(Side.SECOND, "try")),
        ("1L1/1g1/3/l2 w - 1", "", Outcome(Side.SECOND, "try")),
        ("L2/3/3/2l b - 1", "", Outcome(None, "try")),
    ],
)
def test_capture_and_try(sfen, moves, outcome):
    board = played("dobutsu", moves, sfen)
    assert board.outcome() == outcome
    assert bool(board.legal_moves) == (outcome is None)


def test_a_side_with_no_move_loses():
    assert Board("gorogoro", "4k/2G2/4G/5/5/K4 w - 1").outcome() == Outcome(Side.FIRST, "no_moves")


@pytest.mark.parametrize(
    ("variant", "sfen", "cycle", "rounds", "outcome"),
    [
        ("dobutsu", None, "1d1c 3a3b 1c1d 3b3a", 2, (None, "repetition")),
        ("yokai3x4", None, "1d1c 3a3b 1c1d 3b3a", 2, (None, "repetition")),
        ("gorogoro", None, "3f3e 3a3b 3e3f 3b3a", 3, (None, "repetition")),
        ("gorogoro", "4k/5/3S1/5/5/K4 b -", "2c1b 1a2b 1b2c 2b1a", 3, (1, "perpetual_check")),
        ("yokai5x6", "4k/5/3S1/5/5/K4 b -", "2c1b 1a2b 1b2c 2b1a", 2, (None, "repetition")),
        ("gorogoro", "4k/4S/5/5/5/K4 w -", "1a2b 1b2c 2b1a 2c1b", 3, (1, "perpetual_check")),
        ("gorogoro", "4k/5/5/1s3/5/K4 w -", "4d5e 5f4e 5e4d 4e5f", 3, (0, "perpetual_check")),
    ],
)
def test_repetition_ends_the_game_and_not_a_ply_sooner(variant, sfen, cycle, rounds, outcome):
    board = Board(variant, sfen)
    for move in cycle.split() * rounds:
        assert board.outcome() is None
        board.push_usi(move)
    assert board.outcome() == outcome
    board.push_usi(cycle.split()[0])
    board.pop()
    board.pop()
    assert board.outcome() is None


def test_one_quiet_move_since_the_first_occurrence_makes_it_a_draw():
    moves = "5f5e 1a2a 5e5f 2a1a " + "2c1b 1a2b 1b2c 2b1a " * 2
    assert played("gorogoro", moves, "4k/5/3S1/5/5/K4 b -").outcome() == (None, "repetition")


def test_a_position_is_the_same_however_it_was_reached():
    board = played("dobutsu", "2c2b 2a2b C*2c 2b2a 1d1c C*2b")
    assert board == Board("dobutsu", "gle/1c1/1CG/EL1 b - 7")
    assert board._position.key() == board.copy(stack=False)._position.key()


@pytest.mark.parametrize("last_rank", ["K4", "5"])
def test_a_kodama_may_not_be_dropped_to_mate(last_rank):
    board = Board("gorogoro", f"4k/2S2/4G/5/5/{last_rank} b P 1")
    assert len(listed(board)) == (38 if last_rank == "K4" else 36)
    assert "P*1b" not in listed(board)
    with pytest.raises(IllegalMoveError, match="to give checkmate"):
        board.push_usi("P*1b")


def test_a_kodama_may_step_to_mate():
    board = played("gorogoro", "1c1b", "4k/2S2/3GP/5/5/K4 b - 1")
    assert board.is_checkmate()
    assert (board.outcome(), board.result()) == (Outcome(Side.FIRST, "checkmate"), "1-0")


def test_an_oni_may_promote_on_leaving_the_zone():
    board = Board("gorogoro", "k4/4S/5/5/5/K4 b - 1")
    assert board.legal_moves.count() == 9
    for text in ("1b2c", "1b2c+"):
        assert text in listed(board)
        assert board.is_legal(Move.from_usi(text))


def test_two_checks_leave_only_the_koropokkuru_to_move():
    board = Board("gorogoro", "2k2/1S1S1/s4/5/5/K4 w g 1")
    assert sorted(listed(board)) == ["3a2b", "3a3b", "3a4b"]


@pytest.mark.parametrize(
    ("move", "cause"),
    [
        ("3c3b", "no piece on that square"),
        ("1a1b", "opponent's"),
        ("2d2e", "does not step that way"),
        ("5f5e", "own oni is in the way"),
        ("2d2c+", "cannot promote"),
        ("5f4f", "in check"),
        ("G*3c", "no kirin in reserve"),
        ("K*3c", "no koropokkuru in reserve"),
        ("P*1a", "empty square"),
        ("P*3a", "last rank"),
        ("P*2c", "already has a kodama on that file"),
    ],
)
def test_an_illegal_move_names_its_cause_and_changes_nothing(move, cause):
    sfen = "4k/5/5/3P1/S1s2/K4 b P 1"
    board = Board("gorogoro", sfen)
    with pytest.raises(IllegalMoveError, match=cause):
        board.push_usi(move)
    assert (board.sfen(), board.move_stack) == (sfen, [])
