"""Games and lessons on the playing page. Nothing here needs a server behind it."""

import re

import pytest
from playwright.sync_api import expect
from support.playing import Finger, Keyboard, visit

from notation import Board, Side
from yokai_tools.web.play.lessons import lessons

ENDINGS = {
    "capture": "has been captured",
    "try": "far rank",
    "checkmate": "Checkmate",
    "repetition": "same position",
    "no_moves": "no move left",
}


def after(variant, *moves):
    board = Board(variant)
    for move in moves:
        board.push_usi(move)
    return board.sfen()


@pytest.mark.parametrize("kind", [Finger, Keyboard])
@pytest.mark.parametrize("variant", ["yokai3x4", "yokai5x6"])
def test_a_whole_game(new_page, address, kind, variant):
    person, side = visit(new_page, address, kind), Side(kind is Keyboard)
    person.start(variant=variant, level="0", side=str(side.value))
    winner, reason = person.play_out(variant).outcome()
    person.reads({side: "You win!", side.opponent: "Yokai wins", None: "It is a draw"}[winner])
    person.reads(ENDINGS[reason])
    assert person.page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_two_people_play_review_and_go_on_from_the_turning_point(new_page, address):
    person = visit(new_page, address)
    person.start(opponent="friend")
    person.move("2c2b")
    person.reads("Blue to moveYour koropokkuru is attacked!")
    person.move("3a3b", "2b2a+")
    person.reads("Red wins")
    person.press("Review the game")
    person.reads("The turning point")
    person.reads("This move lets the opponent capture the koropokkuru at once.")
    person.sees(after("yokai3x4", "2c2b", "3a3b"))
    expect(person.page.locator(".graph .blunder").first).to_be_visible()
    person.press("Show me why")
    person.sees(after("yokai3x4", "2c2b", "3a3b", "2b2a+"))
    person.press("A better move")
    person.reads("This was better. Blue:")
    person.press("Play on from here")
    person.sees(after("yokai3x4", "2c2b"))
    person.move("1a2b")
    person.reads("Red to move")


def test_a_piece_can_be_dragged_and_an_illegal_step_is_explained(new_page, address):
    person = visit(new_page, address, Keyboard)
    person.start(opponent="friend")

    def drag(source, target):
        assert person.awaits_turn()
        person.page.drag_and_drop(source, f'[data-square="{target}"]')

    drag('[data-square="2c"]', "1b")
    person.reads("Not there: the kodama does not step that way.")
    drag('[data-square="2c"]', "2b")
    drag('[data-square="1a"]', "2b")
    drag('[data-place="C"]', "3c")
    person.sees(after("yokai3x4", "2c2b", "1a2b", "C*3c"))


def test_a_hint_taking_back_and_resigning(new_page, address):
    person = visit(new_page, address)
    person.awaits_turn()
    person.press("Hint")
    person.reads("Try this. Red:")
    expect(person.page.locator(".arrow")).to_have_count(1)
    person.move("2c2b")
    person.awaits_turn()
    person.press("Take back")
    person.sees(after("yokai3x4"))
    person.press("Resign")
    person.press("Keep playing")
    person.move("1d1c")
    person.awaits_turn()
    person.press("Resign")
    person.press("Resign")
    person.reads("Yokai winsYou have resigned.")
    person.page.reload()
    person.reads("You have resigned.")


def test_a_reload_a_new_tab_and_a_link_lose_no_game(new_page, address):
    person = visit(new_page, address)
    person.start(variant="yokai5x6", side="1")
    person.move("4a4b")
    person.awaits_turn()
    game = person.game("yokai5x6")
    reply = re.escape(game.peek().usi().replace("+", "%2B"))
    expect(person.page).to_have_url(re.compile(f"moves=.*,4a4b,{reply}$"))
    person.page.reload()
    assert person.awaits_turn() and person.game("yokai5x6").move_stack == game.move_stack
    other = Finger(person.page.context.new_page())
    other.page.goto(f"{address}#view=play&variant=yokai3x4&moves=2c2b")
    other.sees(after("yokai3x4", "2c2b"))
    other.page.get_by_role("link", name="Play").tap()
    other.sees(game.sfen())
    other.start(variant="yokai3x4", side="0", opponent="friend")
    other.move("1d1c")
    person.page.reload()
    person.sees(game.sfen())
    third = Finger(person.page.context.new_page())
    third.page.goto(address)
    third.sees(after("yokai3x4", "1d1c"))


def test_a_reload_that_overtakes_the_address_shows_the_game(new_page, address):
    person = visit(new_page, address)
    person.start(opponent="friend")
    person.move("2c2b", "2a3b")
    expect(person.page).to_have_url(re.compile("moves=2c2b,2a3b$"))
    # What Chromium makes of an entry that is replaced during its reload.
    stale = "#view=play&variant=yokai3x4&moves=2c2b"
    person.page.evaluate(
        f"history.replaceState(null, '', '{stale}'); history.replaceState = Object"
    )
    person.page.reload()
    expect(person.page.locator("nav [aria-current=page]")).to_have_text("Play")
    person.sees(after("yokai3x4", "2c2b", "2a3b"))


def test_a_link_that_did_not_load_opens_on_a_reload(new_page, address):
    person = Finger(new_page(locale="en-GB"))
    person.page.route(address, lambda route: route.fulfill(status=503, body="Not yet"), times=1)
    person.page.goto(f"{address}#view=play&variant=yokai3x4&moves=2c2b")
    person.page.reload()
    person.sees(after("yokai3x4", "2c2b"))


def test_a_game_stored_in_version_1_opens_and_a_damaged_one_is_passed_over(new_page, address):
    stored = """{"version": 1, "value": {"variant": "yokai3x4", "sfen": "gle/1c1/1C1/ELG b - 1",
        "moves": ["2c2b"], "conceded": null, "began": 0, "clocks": [[60, 60], [62, 60]],
        "clock": [62, 60], "settings": {"opponent": "friend", "guest": "", "level": 2, "side": 0,
        "clock": [60, 2]}}}"""
    for text, moves in ((stored, ["2c2b"]), (stored.replace("2c2b", "9z9z"), [])):
        origin = {"origin": address, "localStorage": [{"name": "yokai-game", "value": text}]}
        person = visit(new_page, address, storage_state={"cookies": [], "origins": [origin]})
        assert person.awaits_turn()
        person.sees(after("yokai3x4", *moves))


def test_the_clock_runs_from_the_first_move_and_ends_the_game(new_page, address):
    person = visit(new_page, "about:blank")
    person.page.clock.install()
    person.page.goto(address)
    person.start(opponent="friend", clock="1+2")
    person.page.clock.fast_forward(100_000)
    person.move("2c2b")
    person.awaits_turn()
    expect(person.page.locator(".side0 [role=timer]")).to_have_text("1:02")
    person.page.clock.fast_forward(61_000)
    person.reads("Red winsBlue has run out of time.")
    person.press("Take back")
    expect(person.page.locator("[role=timer]")).to_have_text(["1:00", "1:00"])


def test_each_rule_is_explained_once_when_it_first_matters(new_page, address):
    person = visit(new_page, address)
    person.start(opponent="friend")
    moves, tip = ["2c2b", "2a3b", "2d1c", "3b3c", "2b2a+"], person.page.locator(".coach h3")
    titles = ["How to win", "Look out!", "Captured pieces", "Follow the arrows", "The try"]
    for move, title in zip(moves, titles, strict=True):
        expect(tip).to_contain_text(title)
        person.move(move)
    expect(tip).to_have_text("Promotion")
    person.page.reload()
    person.start(opponent="friend")
    person.awaits_turn()
    expect(tip).to_have_count(0)


def test_a_phone_shows_the_first_tip_without_scrolling(new_page, address):
    page = visit(new_page, address, locale="fr").page
    expect(page.locator(".coach p")).to_be_in_viewport(ratio=1)


def test_the_lessons_in_french_lead_to_a_game(new_page, address):
    person = visit(new_page, address, locale="fr-CA")
    person.reads("À toi de jouer")
    person.page.get_by_role("link", name="Apprendre").tap()
    for lesson in lessons():
        if lesson["name"] == "win":
            person.move("1d1c")
            person.reads("Pas tout à fait")
        person.move(lesson["solutions"][0])
        person.reads("Bravo")
        person.activate(person.page.locator(".lesson .primary"))
    person.press("Commencer")
    person.reads("À toi de jouer")
    person.press("Switch to English")
    person.reads("Your move")


def test_both_languages_have_the_same_words(new_page, address):
    shape = """(words) => JSON.stringify(words, (key, value) =>
        (typeof value === "object" ? value : typeof value))"""
    page = visit(new_page, address).page
    assert page.evaluate(f"({shape})(ENGLISH)") == page.evaluate(f"({shape})(FRENCH)")
