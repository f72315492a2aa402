"""The analysis board, its records and its editor. Nothing here needs a server behind it."""

import re

from playwright.sync_api import expect
from support.playing import Keyboard, visit

from notation import Board, format_game, parse_games

MARKUP = "<img src=x onerror=alert(1)> Hélène"
RECORD = f"""[Event "Club"]
[White "{MARKUP}"]
[Black "{"Barthélémy-" * 12}"]
[Variant "dobutsu"]
[Result "*"]

1. Cxb3 $1 {{<b>bold</b>}} (1. Gc2 Ga3) 1... Exb3 {{+0.31/12 2s}} *
"""


def test_lines_arrows_the_book_and_a_tree_that_outlives_a_reload(new_page, address):
    person = visit(new_page, f"{address}#view=analyse", Keyboard)
    page = person.page
    expect(page.locator(".lines button")).to_have_count(3)
    expect(page.locator(".best .arrow")).to_have_count(1)
    expect(page.get_by_role("meter")).to_have_attribute("aria-valuenow", re.compile(r"\d+"))
    page.get_by_role("switch").uncheck()
    expect(page.locator(".arrow")).to_have_count(0)
    page.get_by_role("switch").check()
    page.locator(".book button", has_text="3d3c").click()
    page.get_by_role("switch").uncheck()
    person.move("2c2d", "3c3b+")
    expect(page).to_have_url(f"{address}#view=analyse&variant=yokai5x6&moves=3d3c,2c2d,3c3b%2B")
    person.press("Previous move")
    person.move("3c3b")
    expect(page.locator(".side-line")).to_have_text("33c3b")
    person.press("Make main line")
    page.reload()
    expect(page.locator(".side-line")).to_have_text("33c3b+")
    person.press("Delete from here")
    expect(page.locator(".moves .move > span")).to_have_text(["3d3c", "2c2d", "3c3b+"])
    page.keyboard.press("Home")
    person.sees(Board("yokai5x6").sfen())


def test_an_address_gives_a_position_in_which_a_mate_is_found(new_page, address):
    person = visit(new_page, f"{address}#variant=yokai5x6&sfen=5/4k/5/4P/5/K4_b_2G_1")
    person.sees("5/4k/5/4P/5/K4 b 2G 1")
    person.awaits_turn()
    person.press("Find a mate")
    person.reads("Mate in 2.")
    person.press("Last move")
    person.reads("Red wins. Checkmate")
    person.page.goto(f"{address}#variant=yokai3x4&moves=2c2b,2c2b")
    person.reads("The address does not hold a game: illegal move 2c2b")


def test_a_record_is_opened_as_text_and_saved_whole(new_page, address):
    person = visit(new_page, f"{address}#view=analyse")
    page, [game] = person.page, parse_games(RECORD)
    person.press("Open")
    page.locator("textarea").fill("1. Cxb3 Cxb3")
    person.press("Open")
    expect(page.get_by_role("alert")).to_contain_text("This cannot be read: the text, line 1")
    two = {"name": "a.pgn", "mimeType": "text/plain", "buffer": (RECORD * 2).encode("cp1252")}
    page.locator("[type=file]").set_input_files(two)
    page.locator(".games button").last.tap()
    person.sees(game.end().board().sfen())
    expect(page.locator(".side0 .name")).to_have_text(MARKUP)
    person.reads("<b>bold</b>")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    person.press("Save")
    for name in ("PGN", "KIF"):
        with page.expect_download() as download:
            person.press(f"Save as {name}")
        assert download.value.path().read_text("utf-8") == format_game(game, name.lower())


def test_the_editor_says_what_is_impossible_in_french(new_page, address):
    person = visit(new_page, f"{address}#view=analyse", locale="fr")
    page = person.page
    person.press("Composer")
    person.reads("Cette position est jouable.")
    person.square("5c")
    person.reads("il y a 7 kodama, mais la boîte n'en contient que 6")
    person.press("Vider")
    expect(page).to_have_url(f"{address}#view=editor")
    page.reload()
    person.reads("aucun des deux joueurs n'a de koropokkuru")
    page.get_by_role("radio", name="Koropokkuru bleu").tap()
    person.square("1a")
    page.get_by_label("Réserves, Kirin rouge").fill("2")
    person.reads("Cette position est jouable.")
    person.press("Analyser")
    expect(page).to_have_url(f"{address}#view=analyse&variant=yokai5x6&sfen=4k/5/5/5/5/5_b_2G_1")
    person.press("Composer")
    page.get_by_label("Position (SFEN)").fill("l2/3/3/1L1[C] b 0 1")
    page.keyboard.press("Enter")
    person.sees("l2/3/3/1L1 w C 1")
    person.press("Jouer d'ici")
    person.press("Commencer")
    person.reads("À toi de jouer")
    person.sees("l2/3/3/1L1 w C 1")
