"""A report tells the match's true state, and hands out its games."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect
from support import staged
from support.staged import StagedMatch, random_game

from notation import Score, format_game, parse_games, read_games
from yokai_tools.match import Sprt, read_results, report
from yokai_tools.match.results.results import Recorded


@pytest.fixture(scope="module")
def match(tmp_path_factory):
    return StagedMatch(tmp_path_factory.mktemp("match"), ["a", "b", "c"]).play()


def facts(game):
    notes = [(node.move, node.evaluation, node.is_book) for node in game.mainline()]
    seconds = [node.seconds for node in game.mainline()]
    return {"Termination": "", **game.headers}, game.board().sfen(), notes, seconds


@pytest.mark.parametrize("variant", ["yokai5x6", "yokai3x4"])
def test_a_download_reads_as_the_record_that_python_writes(page, match, tmp_path, variant):
    games = [replace(random_game(seed, 150, variant), round=seed + 1) for seed in range(4)]
    mated = (*games[0].scores[:-2], Score(mate=-2), Score(mate=1))
    games[0] = replace(games[0], scores=mated, first='鬼 "a" \\')
    games[1] = replace(games[1], sfen=replace(games[1], moves=games[1].moves[:3]).board().sfen())
    later = {name: getattr(games[1], name)[3:] for name in ("moves", "scores", "depths", "times")}
    games[1] = replace(games[1], opening_plies=0, **later)
    results = read_results(match.folder)
    results.variant, results.recorded = variant, lambda: (Recorded(g, True) for g in games)
    report.write_page(tmp_path / "report.html", results)
    for number, game in enumerate(games, 1):
        page.goto(f"{(tmp_path / 'report.html').as_uri()}#game={number}")
        expect(page.locator(".game-heading")).to_contain_text(f"Game {number}")
        for name in ("pgn", "kif"):
            with page.expect_download() as download:
                page.get_by_role("link", name=name.upper()).click()
            assert download.value.suggested_filename == f"game-{number}.{name}"
            [saved] = read_games(download.value.path())
            [written] = parse_games(format_game(game.game(), name))
            headers, *rest = facts(saved)
            wanted, *wanted_rest = facts(written)
            assert (headers, rest, saved.doubts) == (wanted, wanted_rest, written.doubts)


@pytest.mark.parametrize("is_pooled", [False, True])
def test_a_disqualified_engines_games_keep_their_numbers(page, tmp_path, is_pooled):
    match = StagedMatch(tmp_path / "match", ["a", "b", "c"]).play()
    match.disqualify("a")
    if is_pooled:
        other = StagedMatch(tmp_path / "other", ["b", "d"]).play()
        report.write_page(match.folder / "report.html", read_results([match.folder, other.folder]))
    page.goto(f"{match.report}#game=5&ply=99")
    expect(page.locator(".sfen")).to_have_text(match.games[4].board().sfen())
    expect(page.locator(".remark")).to_have_count(0)
    expect(page.locator(".game-list li")).to_have_count(8 if is_pooled else 6)
    struck = page.locator(".game-list a", has_text="not counted")
    expect(struck.locator("> :first-child")).to_have_text(["1", "2", "3", "4"])
    struck.first.click()
    expect(page.locator(".game-heading")).to_contain_text("not counted")
    expect(page.get_by_label("Engine").locator("option").nth(1)).to_have_text("a (not counted)")


def test_a_rating_stands_beside_its_group_if_some_engines_never_met(page, match, tmp_path):
    other = StagedMatch(tmp_path, ["d", "e"]).play()
    report.write_page(tmp_path / "report.html", read_results([match.folder, other.folder]))
    page.goto(other.report)
    groups = page.locator(".standings [data-label=Group]:has(+ [data-label=Rating])")
    expect(groups).to_have_text(["1", "1", "1", "2", "2"])


def test_a_stopped_match_says_how_far_it_came(page, tmp_path):
    match = StagedMatch(tmp_path, ["a", "b"], rounds=5).play(3)
    page.goto(match.report)
    expect(page.get_by_role("heading", name="Unfinished: 3 of 10 games")).to_be_visible()
    match.play()
    page.reload()
    assert "Unfinished" not in page.inner_text("body")


@pytest.mark.parametrize(
    ("winner", "rounds", "verdict"),
    [(min, 99, "passed: H1"), (max, 99, "failed: H0"), (min, 1, "undecided")],
)
def test_an_sprts_verdict_is_the_headline(page, tmp_path, winner, rounds, verdict):
    match = StagedMatch(tmp_path, ["a", "b"], rounds=rounds, sprt=Sprt(0, 100)).play(winner=winner)
    page.goto(match.report)
    first = page.locator("#results-view h2").first
    expect(first).to_contain_text(f"SPRT {verdict}")
    assert first.evaluate("it => parseFloat(getComputedStyle(it).fontSize)") > 20


@pytest.mark.parametrize(
    ("changes", "why"),
    [({"reason": "crash"}, "b crashed in round 1"), ({}, "repeat earlier ones")],
)
def test_an_undecided_sprt_says_why(page, tmp_path, monkeypatch, changes, why):
    game = replace(random_game(0), result="1-0", **changes)
    monkeypatch.setattr(staged, "random_game", lambda seed: game)
    match = StagedMatch(tmp_path, ["a", "b"], rounds=99, sprt=Sprt()).play(80, lambda *_: None)
    page.goto(match.report)
    expect(page.locator(".headline h2")).to_have_text("SPRT undecided")
    expect(page.locator(".headline p")).to_contain_text(why)


def test_the_address_names_the_game_on_the_board(page, match):
    page.clock.install()
    page.goto(f"{match.report}#game=2")
    expect(page.locator(".game-heading")).to_contain_text("Game 2")
    # The next game is slow to load.
    page.evaluate("""() => {
        const load = archive.load;
        archive.load = (n) => new Promise((done) => setTimeout(done, 2000)).then(() => load(n));
    }""")
    for key in ("End", "]", "ArrowLeft", "]"):
        page.keyboard.press(key)
    page.clock.run_for(3000)
    expect(page.locator(".game-heading")).to_contain_text("Game 4")
    page.clock.run_for(1000)
    assert page.url.endswith("#game=4")


def test_after_a_filter_the_arrow_keys_move_the_replay(page, match):
    page.goto(f"{match.report}#game=1&ply=0")
    engine = page.get_by_label("Engine")
    expect(page.locator(".sfen")).to_have_text(match.games[0].sfen)
    engine.press("ArrowDown")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".moves [aria-current]")).to_contain_text(match.games[0].moves[0])
    engine.dispatch_event("pointerdown")
    engine.focus()
    engine.select_option("b")
    for key in ("ArrowDown", "ArrowRight"):
        page.keyboard.press(key)
    expect(page.locator(".moves [aria-current]")).to_contain_text(match.games[0].moves[1])
    expect(engine).to_have_value("b")


def test_no_board_is_shown_for_a_game_that_is_not_there(page, match):
    page.goto(f"{match.report}#game=2")
    board, message = page.locator(".board"), page.locator(".empty")
    expect(board).to_be_visible()
    for _ in range(2):
        page.get_by_label("Result", exact=True).select_option("1/2-1/2")
        expect(message).to_have_text("No game fits these filters.")
        expect(board).to_be_hidden()
        page.get_by_label("Result", exact=True).select_option(index=0)
        expect(board).to_be_visible()
    page.get_by_label("Game number").fill("999")
    page.keyboard.press("Enter")
    expect(message).to_have_text("This match has no game 999. The last is game 6.")
    expect(board).to_be_hidden()
