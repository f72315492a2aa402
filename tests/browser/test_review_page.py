"""The page that `yokai analyse` writes."""

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect
from support.watched import MARKUP

from notation import Board, Game, write_games
from yokai_tools.cli import main

# Whoever moves can mate at once: the first player by G*1b, and the second by G*5e.
EITHER_MATES = "4k/5/4P/p4/5/K4 b Gg 1"


def analyse(folder, *words):
    arguments = ["analyse", *map(str, words), "--depth", "3", "--out", str(folder / "x.html")]
    assert CliRunner().invoke(main, arguments).exit_code == 0
    return (folder / "x.html").as_uri()


def sfen_after(*moves, start=EITHER_MATES):
    board = Board(sfen=start)
    for move in moves:
        board.push_usi(move)
    return board.sfen()


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    """The first game's author praises a blunder, and the second's blames a mate."""
    folder = tmp_path_factory.mktemp("review")
    praised = Game(sfen=EITHER_MATES, headers={"White": MARKUP, "Black": "Bartholomew " * 8})
    praised.add_variation("G*5a", comment=MARKUP).nags = (1,)
    for move in ("G*4a", "G*1b"):
        praised.add_variation(move)
    blamed = Game(sfen=EITHER_MATES.replace(" b ", " w "))
    blamed.add_line(["G*5a", "G*1b"]).nags = (4,)
    write_games(folder / "x.pgn", [praised, blamed])
    return analyse(folder, folder / "x.pgn")


def counted(page):
    return [int(text.split()[1]) for text in page.locator(".tally button").all_text_contents()]


def test_the_review_judges_and_not_the_author(page, address):
    page.goto(address)
    assert counted(page) == [0, 0, 1, 0, 0, 0]
    expect(page.locator(".graph .blunder")).to_have_count(1)
    page.keyboard.press("m")
    expect(page.locator(".move-note")).to_contain_text("G*5a??−M2")
    expect(page.locator(".board .hint")).to_be_visible()
    expect(page.locator(".moves .comment")).to_contain_text(MARKUP)
    page.get_by_role("button", name="Better:").click()
    expect(page.locator(".sfen")).to_have_text(sfen_after("G*1b"))
    page.keyboard.press("ArrowUp")
    expect(page.locator(".sfen")).to_have_text(sfen_after("G*4a"))
    page.keyboard.press("]")
    expect(page.locator(".moves")).to_contain_text("G*1b??")
    assert counted(page) == [0, 0, 0, 0, 0, 1]


def test_the_punishment_is_shown_although_the_game_ends_before_it(page, address):
    page.set_viewport_size({"width": 390, "height": 500})
    page.goto(f"{address}#game=1&ply=1")
    expect(page.locator(".reason")).to_contain_text("lets the opponent give checkmate at once.")
    page.keyboard.press("End")
    expect(page.locator(".sfen")).to_have_text(sfen_after("G*5a"))
    page.get_by_role("button", name="Show why").click()
    expect(page.locator(".board")).to_be_in_viewport(ratio=0.9)
    expect(page.locator(".sfen")).to_have_text(sfen_after("G*5a", "G*5e"))
    link = page.get_by_role("link", name="Link to this position").evaluate("link => link.href")
    page.goto("about:blank")
    page.goto(link)
    expect(page.locator(".sfen")).to_have_text(sfen_after("G*5a", "G*5e"))


def test_a_turning_point_is_a_link_with_the_pages_one_sign(page, address):
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(address)
    turn = page.locator(".summary p", has_text="second player's turning point")
    expect(turn).to_contain_text("(+M2)")
    turn.get_by_role("link").click()
    expect(page.locator(".moves [aria-current]")).to_have_text("1G*5a??+M2")
    expect(page.locator(".board")).to_be_in_viewport()
    expect(page.get_by_text("Scores are from the first player's view")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_a_position_shows_its_lines_and_scores(page, tmp_path):
    page.goto(analyse(tmp_path, EITHER_MATES))
    choices = page.locator(".choices .move")
    expect(choices).to_have_count(3)
    expect(choices.first).to_contain_text("G*1b+M1")
    choices.nth(1).click()
    expect(page.locator(".moves .move").nth(1)).to_be_visible()


def test_a_book_move_is_shown_as_the_opening_and_not_blamed(page, tmp_path):
    game = Game(sfen=EITHER_MATES)
    game.add_variation("G*5a", comment="book").add_variation("G*5e")
    write_games(tmp_path / "x.pgn", [game])
    page.goto(analyse(tmp_path, tmp_path / "x.pgn"))
    expect(page.locator(".moves")).to_have_text("1G*5aopening2G*5e−M1")
