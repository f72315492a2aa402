"""The pages that open from the disk: the report."""

import pytest
from playwright.sync_api import expect
from support.watched import MARKUP

from notation import Board
from notation.score import encode_score
from yokai_tools.match import load_results, report


@pytest.fixture
def address(finished):
    return (finished[0] / "report.html").as_uri()


def test_the_keyboard_walks_through_the_referees_positions(page, finished, address):
    game = finished[1][1]
    assert "*" in "".join(game.moves) and "+" in "".join(game.moves)
    page.emulate_media(reduced_motion="reduce")
    page.goto(f"{address}#game=2&ply=0")
    board, sfen = Board(game.variant, game.sfen), page.locator(".sfen")
    expect(sfen).to_have_text(board.sfen())
    for move in game.moves:
        board.push_usi(move)
        page.keyboard.press("ArrowRight")
        shown = page.evaluate(
            "['.sfen', '.check'].map(s => document.querySelector(s)?.textContent)"
        )
        assert shown == [board.sfen(), "" if board.is_check() else None]
    drawn = page.locator(".board .piece").evaluate_all(
        "all => all.map(piece => [piece.dataset.piece, piece.getCTM().f, piece.getCTM().e])"
    )
    by_square = [piece.symbol() for piece in board.piece_map().values()]
    assert [piece for piece, *_ in sorted(drawn, key=lambda each: each[1:])] == by_square

    page.keyboard.press("ArrowLeft")
    expect(page).to_have_url(f"{address}#game=2&ply={len(game.moves) - 1}")
    page.keyboard.press("Home")
    expect(sfen).to_have_text(game.sfen)
    corner = page.locator(".board [data-piece=K]")
    below = corner.bounding_box()["y"]
    page.keyboard.press("f")
    assert corner.bounding_box()["y"] < below
    page.keyboard.press("]")
    expect(page.locator(".game-heading")).to_contain_text("Game 3")


def test_every_game_is_unpacked_as_it_was_recorded(page, finished, tmp_path, monkeypatch):
    folder, games = finished
    monkeypatch.setattr(report, "_BLOCK_GAMES", 2)
    monkeypatch.setattr(report, "_GAMES_WITH_EFFORT", 4)
    report.write_page(tmp_path / "report.html", load_results(folder))
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator(".game-list li")).to_have_count(6)
    for number, game in enumerate(games, 1):
        found = page.evaluate(f"archive.load({number})")
        assert found["moves"] == list(game.moves)
        assert found["scores"] == list(map(encode_score, game.scores))
        assert found["depths"] == list(game.depths if number <= 4 else ())
        assert found["times"] == pytest.approx(game.times if number <= 4 else (), abs=0.00051)


def test_games_are_filtered_and_names_stay_text(page, finished, address):
    def listed(keep):
        numbers = [str(number) for number, game in enumerate(finished[1], 1) if keep(game)]
        assert 0 < len(numbers) < len(finished[1])
        expect(page.locator(".game-list a > :first-child")).to_have_text(numbers)

    page.goto(address)
    expect(page.locator(".standings")).to_contain_text(MARKUP)
    page.get_by_role("link", name="Games").click()
    page.get_by_label("Engine").select_option(label=MARKUP)
    listed(lambda game: MARKUP in (game.first, game.second))
    page.get_by_label("Engine").select_option("quitter")
    page.get_by_label("Result", exact=True).select_option("lost")
    listed(lambda game: "quitter" in (game.first, game.second) and game.points("quitter") == 0)
    page.get_by_label("Engine").select_option(index=0)
    page.get_by_label("Ending").select_option("resign")
    listed(lambda game: game.reason == "resign")
    expect(page.locator(".game-heading")).to_contain_text(f"{MARKUP} won · resign")
    expect(page.locator("img")).to_have_count(0)
