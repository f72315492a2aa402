"""Building a game by hand, and drawing it."""

import copy
import pickle
import random
from itertools import cycle, islice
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


def long_line(plies):
    node = Game("dobutsu")
    for move in islice(cycle(["1d1c", "3a3b", "1c1d", "3b3a"]), plies):
        node = node.add_variation(move)
    return node


def test_each_added_move_is_played_once(monkeypatch):
    played, play = [], Board._play
    monkeypatch.setattr(Board, "_play", lambda board, move: played.append(0) or play(board, move))
    assert long_line(3000).move.usi() == "3b3a"
    assert len(played) == 3000


def test_moves_may_be_added_anywhere_in_any_order_and_after_an_error():
    generator, nodes = random.Random(1), [Game("gorogoro")]
    for _ in range(300):
        node = generator.choice(nodes[-5:] + nodes[::20])
        if moves := node.board().legal_moves:
            nodes.append(node.add_variation(generator.choice(moves).usi()))
        if generator.random() < 0.1:
            with pytest.raises(IllegalMoveError):
                node.add_line([*moves[:1], "1a5f"])


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda node: pickle.loads(pickle.dumps(node))])
def test_the_last_node_of_a_long_game_is_copied_with_its_game(clone):
    node = long_line(3000).parent.add_variation("3b3c", comment="aside")
    twin = clone(node)
    assert (twin.comment, twin.board()) == ("aside", node.board())
    assert [child.move.usi() for child in twin.parent.variations] == ["3b3a", "3b3c"]
    twin.add_variation("2d3c")
    assert node.variations == []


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
