import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from support.watched import MARKUP, stalled_match, watch

from notation import Board, read_games

SCRIPTS = {
    "yokai3x4": ["2c2b", "1a2b", "1d1c", "C*1b"],
    "yokai5x6": ["3d3c", "2c2d", "3c3b+", "3a3b"],
}


def sfen_after(variant, moves):
    board = Board(variant)
    for move in moves:
        board.push_usi(move)
    return board.sfen()


@pytest.mark.parametrize("variant", SCRIPTS)
def test_a_running_match_is_followed_to_its_end(page, tmp_path, variant):
    folder, script = tmp_path / "match", SCRIPTS[variant]
    with stalled_match(folder, variant, script, MARKUP) as gate, watch(folder) as address:
        page.goto(address)
        card = page.locator(".game")
        expect(card.locator(".board")).to_have_attribute(
            "data-sfen", sfen_after(variant, script[:2])
        )
        expect(page.locator("#state")).to_have_text("Live")
        expect(card.locator(".seat .name")).to_have_text(["b", MARKUP])
        expect(card.locator(".side0 .reserve .piece")).to_have_count(1)
        expect(card.locator(".mind .score")).to_have_text(["−0.75", "+1.50"])
        expect(card.locator(".mind.side1 .pv")).to_contain_text(script[1])
        expect(card.locator(".graph .point")).to_have_count(2)
        expect(page.locator("#upcoming .name")).to_have_text(["b", MARKUP])

        waiting, running = card.locator(".badge").all()
        expect(running).to_have_text(re.compile(r"9:\d\d"))
        stopped = waiting.text_content()
        expect(running).not_to_have_text(running.text_content())
        assert waiting.text_content() == stopped

        page.keyboard.press("f")
        expect(card.locator(".seat .name")).to_have_text([MARKUP, "b"])

        gate.touch()
        expect(page.locator("#state")).to_have_text("Finished")
        expect(page.locator("#beside tbody tr td:nth-child(3)")).to_have_text(["2", "2"])
        page.locator("#latest a").first.click()
        page.locator("#replay .board").wait_for()
        page.keyboard.press("End")
        expect(page.locator(".sfen")).to_have_text(sfen_after(variant, script))
        expect(page.locator("h1")).to_have_text(f"{MARKUP} vs b")
        expect(page.locator("img")).to_have_count(0)


def test_the_page_survives_a_restart_of_the_server(page, tmp_path):
    folder = tmp_path / "match"
    with stalled_match(folder, "yokai3x4", SCRIPTS["yokai3x4"]):
        with watch(folder) as address:
            page.goto(address)
            expect(page.locator("#played")).to_have_text("0 of 2 games")
        expect(page.locator("#state")).to_have_text("Reconnecting")
    with watch(folder, urlsplit(address).port):
        expect(page.locator("#state")).to_have_text("Finished")
        expect(page.locator("#latest li")).to_have_count(2)
        expect(page.locator(".game")).to_have_count(0)


def test_a_finished_game_is_linked_to_and_downloaded(page, finished):
    folder, games = finished
    game = games[1]
    with watch(folder) as address:
        page.goto(f"{address}#game=2&ply=7")
        expect(page.locator(".sfen")).to_have_text(sfen_after(game.variant, game.moves[:7]))
        for name in ("PGN", "KIF"):
            with page.expect_download() as download:
                page.get_by_role("link", name=name).click()
            assert download.value.suggested_filename == f"game-2.{name.lower()}"
            [saved] = read_games(download.value.path())
            assert tuple(move.usi() for move in saved.mainline_moves()) == game.moves

        page.set_viewport_size({"width": 360, "height": 700})
        for view in ("Live", "Results", "Games"):
            page.get_by_role("link", name=view, exact=True).click()
            expect(page.locator(f"#{view.lower()}-view")).to_be_visible()
            assert page.evaluate("document.documentElement.scrollWidth") == 360
