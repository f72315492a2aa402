"""Positions and moves as text, and Board as an object."""

import copy
import dataclasses
import pickle
import random
import subprocess
import sys

import pytest
from support.random_games import random_board

import notation
from notation import (
    VARIANTS,
    Board,
    IllegalMoveError,
    ImpossiblePositionError,
    MalformedError,
    Move,
    PieceType,
    Side,
    has_lishogi_letters,
    variant_for_position,
)


@pytest.mark.parametrize(
    "text",
    [
        "1l+C/3/3/1L1 w G2Ec 2",
        "\ufeff 1l+C/3/3/1L1\tw  cEGE 2\r\n",
        "1k+P/3/3/1K1 w R2Bp 2",
        "1lH/3/3/1L1[GEEc] b 0 1",
        "1l+C/3/3/1L1[cEEG] b - 1",
        "1l+C/3/3/1L1[GEEc] b - - 0 1",
        "1l+C/3/3/1L1[GEEc] b",
    ],
)
def test_every_dialect_gives_the_same_position(text):
    board = Board(variant_for_position(text), text)
    assert board.sfen() == "1l+C/3/3/1L1 w G2Ec 2"
    assert board.sfen(lishogi=True) == "1k+P/3/3/1K1 w R2Bp 2"
    assert board.fen() == "1l+C/3/3/1L1[GEEc] b 0 1"


@pytest.mark.parametrize("tail", [" b -", " b", "[] w 0 1", "[-] w - 1", " w 0 1", " w - - 0 1"])
def test_tails(tail):
    assert Board("dobutsu", "gle/1c1/1C1/ELG" + tail) == Board("dobutsu")


@pytest.mark.parametrize("reserve", ["2GS3P2p", "GGSPPPpp", "2G3PS2p"])
def test_reserves_are_read_in_any_order(reserve):
    assert Board(sfen=f"4k/5/5/5/5/K4 b {reserve}").sfen() == "4k/5/5/5/5/K4 b 2GS3P2p 1"


def test_lishogi_letters_are_noticed_on_3x4_only():
    small, large = VARIANTS["dobutsu"], VARIANTS["gorogoro"]
    assert has_lishogi_letters("rkb/1p1/1P1/BKR b - 1", small)
    assert has_lishogi_letters("B*2c", small)
    assert not any(has_lishogi_letters(text, small) for text in (small.start_sfen, "2c2b", "C*2b"))
    assert not has_lishogi_letters(large.start_sfen, large)
    assert Move.from_usi("G*2b", small).usi(lishogi=True) == "R*2b"
    assert Move.from_usi("G*2b", large).usi(lishogi=True) == "G*2b"


@pytest.mark.parametrize(
    ("sfen", "error", "cause"),
    [
        ("", MalformedError, "expected an SFEN"),
        ("gle/1c1/1C1/ELG b - 1", MalformedError, "board size: 4 ranks"),
        ("4k/5/6/5/5/K4 b - 1", MalformedError, "board size: rank '6'"),
        ("4k/5/4R/5/5/K4 b - 1", MalformedError, "unknown piece letter 'R'"),
        ("4k/5/4+G/5/5/K4 b - 1", MalformedError, r"unknown piece letter '\+G'"),
        ("4k/5/5/5/5/K4", MalformedError, "side to move"),
        ("4k/5/5/5/5/K4 b P2 1", MalformedError, "malformed reserve"),
        ("4k/5/5/5/5/K4[P w 0 1", MalformedError, "closing"),
        ("4k/5/5/5/5/K4 b - one", MalformedError, "move number"),
        ("4k/5/5/5/5/K4 b " + "P" * 500, MalformedError, "at most 400"),
        ("4k/5/4+S/5/5/K4 b 2S2s 1", ImpossiblePositionError, "too many oni"),
        ("4k/5/5/5/5/k4 b - 1", ImpossiblePositionError, "more than one koropokkuru"),
        ("4k/5/5/5/5/5 b K 1", ImpossiblePositionError, "koropokkuru cannot be in a reserve"),
        ("4k/5/5/5/5/K4 b +P 1", ImpossiblePositionError, "samurai cannot be in a reserve"),
        ("5/5/5/5/5/5 b - 1", ImpossiblePositionError, "neither side"),
        ("4k/5/5/5/5/K3p b - 1", ImpossiblePositionError, "last rank, at 1f"),
        ("4k/5/2P2/2P2/5/K4 b - 1", ImpossiblePositionError, "two kodama on file 3"),
        ("4k/4G/5/5/5/K4 b - 1", ImpossiblePositionError, "stands in check"),
    ],
)
def test_a_bad_position_names_its_cause(sfen, error, cause):
    with pytest.raises(error, match=cause):
        Board("gorogoro", sfen)


@pytest.mark.parametrize("text", ["", "2c", "2c2b++", "4c4b", "S*2b", "C*2b+", "b2b3"])
def test_malformed_moves(text):
    with pytest.raises(MalformedError):
        Board("dobutsu").parse_usi(text)


def test_moves_that_fit_no_board_are_refused():
    board = Board("dobutsu")
    move = board.legal_moves[0]
    wrong = {"to_square": 99}, {"from_square": None}, {"from_square": -2}
    for stray in [Move.from_usi("3d3c"), *(move._replace(**field) for field in wrong)]:
        with pytest.raises(IllegalMoveError):
            board.push(stray)


def test_uci_squares_and_xboards_equals_sign():
    board = Board("gorogoro", "k4/5/4P/5/5/K4 b G 1")
    assert [board.parse_uci(text).usi() for text in ("e4e5=", "e4e5+", "G@a2")] == [
        "1c1b",
        "1c1b+",
        "G*5e",
    ]


@pytest.mark.parametrize("variant", VARIANTS)
def test_pop_restores_every_position(variant):
    for seed in range(10):
        played, board, before = random_board(random.Random(seed), variant, 80), Board(variant), []
        for move in played.move_stack:
            before.append(board.copy(stack=False))
            board.push(move)
            assert Board(variant, board.fen()) == board
        while before:
            board.pop()
            assert (board, board.legal_moves) == (before[-1], before.pop().legal_moves)
        with pytest.raises(IndexError):
            board.pop()


@pytest.mark.parametrize(
    "clone", [Board.copy, copy.copy, copy.deepcopy, lambda b: pickle.loads(pickle.dumps(b))]
)
def test_a_copy_has_the_history_and_goes_its_own_way(clone):
    board = Board("dobutsu")
    for move in ["2c2b", "2a2b", "C*2c", "2b2a", "1d1c", "3a3b", "1c1d", "3b3a"]:
        board.push_usi(move)
    other = clone(board)
    assert (other.move_stack, other.root()) == (board.move_stack, Board("dobutsu"))
    assert other.is_repetition(2)
    other.pop()
    assert (len(board.move_stack), board.turn) == (8, Side.FIRST)


def test_the_diagram():
    board = Board("dobutsu", "1l+C/3/3/1L1 w G2Ec 2")
    assert str(board).splitlines() == [
        "Second player's reserve: c",
        "    3  2  1",
        " +----------+",
        " |  .  l +C | a",
        " |  .  .  . | b",
        " |  .  .  . | c",
        " |  .  L  . | d",
        " +----------+",
        "First player's reserve: G E E",
        "The second player is to move.",
        "C kodama, E kitsune, G tanuki, L koropokkuru, +C kodama samurai",
    ]
    assert board.diagram(flipped=True).splitlines()[6] == " | +C  l  . | a"


def test_an_unknown_variant_lists_the_known_ones():
    with pytest.raises(MalformedError, match="yokai3x4, dobutsu, yokai5x6, gorogoro"):
        Board("chess")


def test_the_rules_load_without_the_records_and_every_public_name_exists():
    code = "import sys, notation; notation.Board(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "notation.board" in loaded
    assert not {"notation.records", "notation.spelling", "notation.svg"} & set(loaded)
    assert all(getattr(notation, name) for name in notation.__all__)


def test_the_koropokkuru_is_found_until_it_is_captured():
    board = Board("dobutsu")
    assert (board.king(Side.FIRST), board.king(Side.SECOND)) == (10, 1)
    for text in ("2c2b", "3a3b", "2b2a+"):
        board.push_usi(text)
    assert board.king(Side.SECOND) is None


def test_a_check_is_foreseen_and_the_board_stays_as_it_was():
    board = Board("dobutsu")
    assert [move.usi() for move in board.legal_moves if board.gives_check(move)] == ["2c2b"]
    assert board == Board("dobutsu")
    with pytest.raises(IllegalMoveError):
        board.gives_check(Move.from_usi("2c2a", "dobutsu"))


def test_a_variation_is_numbered_from_either_side():
    board = Board("dobutsu")
    moves = [Move.from_usi(text, "dobutsu") for text in ("2c2b", "1a2b", "C*2c")]
    assert board.variation_san(moves) == "1. Cxb3 Exb3 2. C@b2"
    board.push(moves[0])
    assert board.variation_san(moves[1:]) == "1...Exb3 2. C@b2"
    with pytest.raises(IllegalMoveError):
        board.variation_san(moves)


def test_a_mirror_has_the_mirrored_moves_and_history():
    board = Board("dobutsu")
    for text in ["1d1c", "3a3b", "1c1d", "3b3a", "2c2b", "1a2b"]:
        board.push_usi(text)
    twin = board.mirror()
    assert twin.sfen() == "1lg/1e1/3/GLE b Cc 7"
    assert set(twin.legal_moves) == {move.mirror() for move in board.legal_moves}
    assert twin.move_stack[0].usi() == "3d3c"
    assert twin.mirror() == board


def test_a_variant_with_a_knight_is_refused():
    variant = VARIANTS["gorogoro"]
    knight = PieceType("N", "knight", "knight", ((-1, -2), (1, -2)))
    with pytest.raises(MalformedError, match=r"knight .* next to its own"):
        dataclasses.replace(variant, piece_types=(*variant.piece_types, knight))
