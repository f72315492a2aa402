import html
import re
import shutil
import subprocess

import pytest
from support import scripted

from notation import Board, read_games
from yokai_tools.match import GameRules, Limit, Sprt, Tournament, run_tournament

AWKWARD = '</script><img src=x onerror="document.body.remove()"> <!-- & 鬼 \\'


@pytest.fixture(scope="module")
def match(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    tournament = Tournament(
        [scripted.spec(AWKWARD, seed=1, score="mate -4"), scripted.spec("plain", seed=2)],
        limit=Limit(nodes=1),
        rounds=1,
        openings=[Board()],
        sprt=Sprt(),
        rules=GameRules(max_plies=60),
    )
    return folder, run_tournament(tournament, folder)


def test_the_page_is_self_contained_and_names_stay_text(match):
    page = (match[0] / "report.html").read_text(encoding="utf-8")
    for heading in ("Standings", "Ratings", "Crosstable", "SPRT", "How games ended", "Games"):
        assert f"<h2>{heading}</h2>" in page
    assert f"<td>{html.escape(AWKWARD)}</td>" in page
    assert not re.search(r"<img|<!--|https?:|url\(|@import", page)


def test_names_survive_in_the_pgn(match):
    assert next(read_games(match[0] / "games.pgn")).headers["White"] == AWKWARD


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_a_browser_replays_a_game_to_the_referees_position(match, tmp_path):
    folder, results = match
    game = list(results.records())[1]
    assert "*" in "".join(game.moves) and "+" in "".join(game.moves)
    flags = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking"]
    address = f"{(folder / 'report.html').as_uri()}#game=2&ply=999"
    command = ["chromium", *flags, f"--user-data-dir={tmp_path}", "--dump-dom", address]
    page = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120).stdout
    assert f'<code id="sfen">{game.board().sfen()}</code>' in page
    assert "<img" not in re.sub(r'"[^"]*"', "", page)
