"""The live page tells the match's true state, from its start to after its server has gone."""

import os
import shutil

import pytest
from playwright.sync_api import expect
from support import scripted
from support.staged import LONG_NAMES, StagedMatch

from notation import Board
from yokai_tools.live import watching
from yokai_tools.match import GameRules, Sprt, TimeControl, Tournament, run_tournament

HIDE = """() => {
    Object.defineProperty(document, "hidden", { value: true, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""


def test_hidden_tabs_learn_the_end_and_the_way_to_the_report(page, tmp_path):
    match = StagedMatch(tmp_path, ["a", "b"], rounds=99, sprt=Sprt(0, 100)).play(2)
    # More than a browser has connections for.
    tabs = [page, *(page.context.new_page() for _ in range(6))]
    with watching(tmp_path, port=0) as address, match.running():
        for tab in tabs:
            tab.goto(address)
            expect(tab.locator("#played")).to_have_text("2 of at most 198 games")
            tab.evaluate(HIDE)
        match.play()
    for tab in tabs:
        expect(tab.locator("#state")).to_have_text("Finished")
        expect(tab.locator("#headlines")).to_contain_text("H1 accepted")
    page.locator("#latest a").first.click()
    expect(page.locator("#games-view .empty")).to_contain_text(
        f"report.html#game={len(match.games)}"
    )


def test_a_killed_match_that_took_its_server_along_is_stopped(page, tmp_path):
    match = StagedMatch(tmp_path, ["a", "b"]).play(1)
    with match.running(), watching(tmp_path, port=0) as address:
        match.show((2, 1, 1, 0))
        page.goto(address)
        expect(page.locator("#state")).to_have_text("Live")
    expect(page.locator("#idle")).to_contain_text("yokai watch")
    expect(page.locator("#state")).to_have_text("Stopped")


def test_a_games_last_move_and_result_stay_for_a_moment(page, tmp_path):
    match = StagedMatch(tmp_path, ["a", "b"])
    with watching(tmp_path, port=0) as address, match.running():
        page.clock.install(time=0)
        page.goto(address)
        match.show((1, 1, 0, 1))
        heading = page.locator(".game h2")
        expect(heading).to_have_text("Round 1")
        page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 5)
        match.play(1).show((2, 1, 1, 0))
        scripted.wait_until(lambda: page.evaluate("state.games.has(2) && state.results.games"))
        for _ in range(2):
            page.clock.run_for(1000)
            expect(heading).to_have_text("1–0resign")
            final = match.games[0].board().sfen()
            expect(page.locator(".game .board")).to_have_attribute("data-sfen", final)
        page.clock.run_for(1000)
        expect(page.locator(".game .seat .name")).to_have_text(["a", "b"])


def test_a_match_is_starting_until_its_first_game(page, tmp_path):
    engines, rules = [scripted.spec("a"), scripted.spec("b")], GameRules(max_plies=2)
    tournament = Tournament(
        engines, limit=TimeControl(nodes=1), rounds=1, openings=[Board()], rules=rules
    )
    state = page.locator("#state")
    with watching(tmp_path, port=0) as address:
        page.goto(address)
        expect(state).to_have_text("Waiting")
        run_tournament(
            tournament, tmp_path, on_start=lambda _: expect(state).to_have_text("Starting")
        )
        expect(state).to_have_text("Finished")


def test_the_time_left_does_not_grow_and_a_killed_match_is_stopped(page, tmp_path):
    match = StagedMatch(tmp_path, ["a", "b"], rounds=2).play(1)
    with watching(tmp_path, port=0) as address:
        with match.running():
            match.show((2, 1, 1, 0))
            page.goto(address)
            expect(page.locator("#time-left")).to_contain_text("left")
            now, later = page.evaluate("[0, 600].map(s => (state.skew += s, secondsLeft(4)))")
            assert 0 < later <= now
        match.show((2, 1, 1, 0))
        os.utime(tmp_path / "playing.json", (1, 1))
        expect(page.locator("#state")).to_have_text("Stopped")
        expect(page.locator("#time-left")).to_have_text("")


def test_the_list_of_games_follows_a_disqualification_and_a_new_match(page, tmp_path):
    match = StagedMatch(tmp_path / "match", ["a", "b", "c"]).play()
    with watching(match.folder, port=0) as address:
        page.goto(f"{address}#game=5&ply=99")
        offered = page.get_by_label("Engine").locator("option")
        expect(offered).to_have_text(["Any engine", "a", "b", "c"])
        match.disqualify("a")
        expect(offered).to_have_text(["Any engine", "a (not counted)", "b", "c"])
        expect(page.locator(".sfen")).to_have_text(match.games[4].board().sfen())
        shutil.rmtree(match.folder)
        StagedMatch(match.folder, ["b", "d"]).play()
        expect(offered).to_have_text(["Any engine", "b", "d"])
        expect(page.locator("#games-view .empty")).to_contain_text("no game 5")


@pytest.mark.parametrize("names", [["a", "b"], LONG_NAMES[:2]], ids=["short", "long"])
def test_two_boards_fit_a_laptops_screen(new_page, tmp_path, names):
    match, page = StagedMatch(tmp_path, names), new_page(viewport={"width": 1280, "height": 800})
    with watching(tmp_path, port=0) as address, match.running():
        match.show((1, 1, 0, 1), (2, 1, 1, 0))
        page.goto(address)
        expect(page.locator(".game .table")).to_have_count(2)
        for board in page.locator(".game .table").all():
            expect(board).to_be_in_viewport(ratio=1)
