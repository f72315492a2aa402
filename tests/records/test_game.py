"""Building a game by hand, and drawing it."""

from xml.etree import ElementTree

import pytest

from notation import VARIANTS, Board, Game, IllegalMoveError, MalformedError, Piece, Side
from notation.svg import board_svg, piece_drawing, sheet_svg

SVG = "{http://www.w3.org/2000/svg}"


def test_a_game_from_a_board_has_its_start_moves_and_result():
    board = Board("dobutsu", "g2/2L/l2/3 b - 1")
    board.push_usi("1b1a")
    game = Game.from_board(board, headers={"White": "A"})
    assert (game.board(), game.end().board()) == (board.root(), board)
    assert game.headers == {"White": "A", "Result": "1-0"}
    with pytest.raises(MalformedError, match="unknown result"):
        game.result = "won"


def test_a_line_with_an_illegal_move_adds_nothing():
    game = Game("dobutsu")
    with pytest.raises(IllegalMoveError):
        game.add_line(["2c2b", "1a1b"])
    assert game.variations == []


@pytest.mark.parametrize("variant", VARIANTS.values())
def test_a_piece_has_a_dot_for_each_step_and_faces_the_opponent(variant):
    for kind in variant.piece_types:
        first, second = (piece_drawing(Piece(kind, side)) for side in Side)
        dots = [
            (round((int(dot.get("cx")) - 50) / 33), round((int(dot.get("cy")) - 50) / 33))
            for dot in ElementTree.fromstring(first).iter("circle")
        ]
        assert dots == list(kind.steps)
        assert ("rotate" in first, "rotate" in second) == (False, True)
        assert "rotate" in piece_drawing(Piece(kind, Side.FIRST), flipped=True)


@pytest.mark.parametrize("order", [1, -1])
def test_the_picture_holds_each_piece_in_its_place(order):
    board = Board("dobutsu", "1l+C/3/3/1L1 b - 1")
    picture = ElementTree.fromstring(board_svg(board, flipped=order < 0, size=180))
    places = {
        group.findtext(f"{SVG}g/{SVG}title"): group.get("transform")
        for group in picture.findall(f"{SVG}g")
    }
    corner = "translate(230 110)" if order > 0 else "translate(30 410)"
    assert places["kodama samurai, first player"].startswith(corner)
    assert picture.get("width") == "180"


def test_jupyter_shows_boards_and_games_with_their_reserves():
    game = Game(sfen="4k/5/5/5/5/K4 b 3P 1")
    assert "×3" in game.board()._repr_svg_()
    game.add_variation("P*3c")
    assert "×2" in game._repr_svg_()


def test_a_caption_stays_text():
    picture = ElementTree.fromstring(sheet_svg([("<b>&\0", Board())]))
    assert "<b>& " in [text.text for text in picture.iter(f"{SVG}text")]
