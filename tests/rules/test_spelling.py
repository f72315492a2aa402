"""Single moves in every notation."""

import random

import pytest
from support.random_games import random_board

from notation import (
    MOVE_NOTATIONS,
    AmbiguousMoveError,
    Board,
    IllegalMoveError,
    MalformedError,
    format_move,
    parse_move,
)

TWO_ONI = "k4/2p2/1S1S1/5/5/K4 b GS 1"


def test_one_move_in_every_notation():
    board = Board(sfen=TWO_ONI)
    move = board.parse_usi("2c3b")
    assert {name: format_move(board, move, name) for name in MOVE_NOTATIONS} == {
        "usi": "2c3b",
        "uci": "d4c5",
        "san": "Sdxc5=",
        "western": "S23x32=",
        "japanese": "３二銀右不成",
        "english": "oni from 2c to 3b, captures the kodama, does not promote",
        "french": "oni de 2c en 3b, capture le kodama, sans promotion",
    }


@pytest.mark.parametrize("variant", ["yokai3x4", "yokai5x6"])
def test_every_legal_move_reads_back(variant):
    for seed in range(40):
        board = random_board(random.Random(seed), variant, 2 * seed)
        for move in board.legal_moves:
            for name in MOVE_NOTATIONS:
                text = format_move(board, move, name)
                assert parse_move(board, text, name) == parse_move(board, text) == move, text


def test_western_notation_agrees_with_pyffish():
    pyffish = pytest.importorskip("pyffish")
    for seed in range(5):
        moves = random_board(random.Random(seed), "gorogoro", 80).move_stack
        board = Board("gorogoro")
        texts = [move.uci() for move in moves]
        style = pyffish.NOTATION_SHOGI_HODGES_NUMBER
        theirs = pyffish.get_san_moves("gorogoro", board.fen(), texts, False, style)
        for move, text in zip(moves, theirs, strict=True):
            assert parse_move(board, text) == move
            # pyffish also gives the origin where a kirin and a promoted piece could both move.
            ours = format_move(board, move, "western")
            assert ours == text or (len(text) - len(ours) == 2 and text.startswith(("G", "+")))
            board.push(move)


@pytest.mark.parametrize(
    ("sfen", "move", "text"),
    [
        ("k4/5/5/1GGG1/5/K4 b -", "4d3c", "３三金左"),
        ("k4/5/5/1GGG1/5/K4 b -", "3d3c", "３三金直"),
        ("k4/5/1G3/2G2/5/K4 b -", "3d3c", "３三金上"),
        ("k4/5/1G3/2G2/5/K4 b -", "4c3c", "３三金寄"),
        ("k4/2G2/5/2G2/5/K4 b -", "3b3c", "３三金引"),
        ("k4/3S1/5/1S1S1/5/K4 b -", "2d3c", "３三銀右上"),
        ("k4/1g1g1/5/5/5/K4 w -", "4b3c", "３三金右"),
        (TWO_ONI, "S*3d", "３四銀打"),
        (TWO_ONI, "G*3d", "３四金"),
        (TWO_ONI, "2c1b+", "１二銀成"),
    ],
)
def test_japanese_tells_pieces_apart_from_the_movers_side(sfen, move, text):
    board = Board(sfen=sfen)
    assert format_move(board, board.parse_usi(move), "japanese") == text
    assert parse_move(board, text).usi() == move


@pytest.mark.parametrize(
    ("text", "move"),
    [
        ("S-1b+", "2c1b+"),
        ("S12", "2c1b"),
        ("G'33", "G*3c"),
        (" ２Ｃ１Ｂ ", "2c1b"),
        ("se5+!", "2c1b+"),
        ("Se5=G", "2c1b+"),
        ("D4E5", "2c1b"),
        ("▲32銀左成", "4c3b+"),
        ("Kirin 3c", "G*3c"),
        ("oni to 1b and promote", "2c1b+"),
        ("oni parachute en 3d", "S*3d"),
    ],
)
def test_moves_as_people_type_them(text, move):
    assert parse_move(Board(sfen=TWO_ONI), text).usi() == move


@pytest.mark.parametrize(
    ("error", "texts"),
    [
        (AmbiguousMoveError, ["Sxc5", "Sx32", "３二銀", "oni to 3b"]),
        (IllegalMoveError, ["Gc3", "P*33", "Sx12", "３二銀引", "kodama to 3c", "Ka2+"]),
        (MalformedError, ["", "hello", "Qc3", "S-77", "３二桂", "tanuki to 2b", "Sh1", "a" * 300]),
    ],
)
def test_malformed_illegal_and_ambiguous_are_told_apart(error, texts):
    for text in texts:
        with pytest.raises(error):
            parse_move(Board(sfen=TWO_ONI), text)


def test_san_on_the_board():
    board = Board(sfen="4k/5/4P/5/5/K4 b G 1")
    assert board.san(board.parse_usi("G*1b")) == "G@e5#"
    board.push_san("G@e5#")
    with pytest.raises(IllegalMoveError):
        board.san(board.peek())
