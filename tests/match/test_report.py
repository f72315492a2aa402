import re

import pytest
from markupsafe import escape
from support import scripted

from notation import Board, read_games
from yokai_tools.match import GameRules, Sprt, TimeControl, Tournament, run_tournament

AWKWARD = '</script><img src=x onerror="document.body.remove()"> <!-- & 鬼 \\'


@pytest.fixture(scope="module")
def match(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    tournament = Tournament(
        [scripted.spec(AWKWARD, seed=1, score="mate -4"), scripted.spec("plain", seed=2)],
        limit=TimeControl(nodes=1),
        rounds=1,
        openings=[Board()],
        sprt=Sprt(),
        rules=GameRules(max_plies=60),
    )
    return folder, run_tournament(tournament, folder)


def test_the_page_is_self_contained_and_names_stay_text(match):
    page = (match[0] / "report.html").read_text(encoding="utf-8")
    for heading in ("Standings", "Crosstable", "SPRT", "How games ended", "Engines"):
        assert f"<h2>{heading}</h2>" in page
    assert f">{escape(AWKWARD)}</th>" in page
    assert not re.search(r"<img|<!--|(src|href)=\"http|url\(|@import", page)


def test_names_survive_in_the_pgn(match):
    assert next(read_games(match[0] / "games.pgn")).headers["White"] == AWKWARD


def test_a_knockout_has_a_bracket_with_its_bye_and_its_winner(tmp_path):
    engines = [scripted.spec(name, seed=name) for name in "abc"]
    tournament = Tournament(
        engines,
        variant="dobutsu",
        format="knockout",
        limit=TimeControl(nodes=1),
        rounds=1,
        openings=[Board("dobutsu")],
    )
    champion = run_tournament(tournament, tmp_path).standings()[0].name
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    winners = re.findall(r'<p class="winner">.*?"name">(\w)<', page)
    assert (len(winners), winners[0], winners[-1]) == (3, "a", champion)
    assert "<small>bye</small>" in page and "<h3>Final</h3>" in page
