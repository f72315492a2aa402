import json
import re
from xml.etree import ElementTree

import pytest

from notation import VARIANTS, Evaluation, Game
from yokai_tools.viewer import write_games_page
from yokai_tools.viewer.pieces import piece_id, sprite

MARKUP = '</script><img src=x onerror="alert(1)"><!-- & 鬼'


def games_in(path):
    return json.loads(re.search(r'id="data-games">(.*?)</script>', path.read_text("utf-8"))[1])


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=str)
def test_each_piece_has_its_character_and_an_arrow_for_each_step(variant):
    drawing = ElementTree.fromstring(sprite(variant.piece_types))
    by_id = {element.get("id"): element for element in drawing.iter()}
    assert all(use.get("href")[1:] in by_id for use in drawing.iter("use"))
    for kind in variant.piece_types:
        arrows = [path.get("transform") for path in by_id[piece_id(kind)].iter("path")]
        places = [map(float, re.findall(r"-?[\d.]+", arrow)[:2]) for arrow in arrows]
        assert sorted((round(x / 36), round(y / 36)) for x, y in places) == sorted(kind.steps)


def test_a_page_holds_the_whole_tree_and_text_stays_text(tmp_path):
    game = Game("dobutsu", headers={"White": MARKUP, "Event": MARKUP, "Date": "????.??.??"})
    played = game.add_variation("1d1c", comment=MARKUP)
    played.nags, played.evaluation = (4,), Evaluation(None, -6, 9)
    game.add_line(["2c2b", "1a2b"])
    write_games_page(tmp_path / "game.html", [game], summary=[MARKUP])

    page = (tmp_path / "game.html").read_text("utf-8")
    assert not re.search(r"<img|<!--|src=\"|@import|url\(", page)
    [data] = games_in(tmp_path / "game.html")
    assert (data["players"], data["about"]) == ([MARKUP, "Second player"], [MARKUP])
    notes = {"comment": MARKUP, "nags": [4], "score": {"mate": -6}, "depth": 9}
    assert data["nodes"][1:] == [
        {"parent": 0, "move": "1d1c", **notes},
        {"parent": 0, "move": "2c2b"},
        {"parent": 2, "move": "1a2b"},
    ]


def test_a_long_game_needs_no_recursion(tmp_path):
    game = Game("dobutsu")
    game.add_line(["1d1c", "3a3b", "1c1d", "3b3a"] * 750)
    write_games_page(tmp_path / "long.html", [game])
    assert len(games_in(tmp_path / "long.html")[0]["nodes"]) == 3001


def test_no_games_make_no_page(tmp_path):
    with pytest.raises(ValueError, match="at least one game"):
        write_games_page(tmp_path / "empty.html", [])
    assert not list(tmp_path.iterdir())
