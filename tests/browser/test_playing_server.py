"""What only `yokai gui` offers: other engines, the 3x4 table, and a server that may go away."""

import os

from playwright.sync_api import expect
from support import scripted
from support.benchmarks import load_benchmark
from support.playing import Keyboard, visit
from support.solved import table_home  # noqa: F401

gui = load_benchmark("pages/gui_delay").gui
MARKUP = "<b>Bold</b> & " + "long " * 12 + "name"


def test_a_whole_game_against_a_bot(new_page, tmp_path):
    bot = tmp_path / "first.py"
    bot.write_text("def choose(board):\n    return board.legal_moves[0]\n")
    with gui(str(bot)) as address:
        person = visit(new_page, address)
        person.awaits_turn()
        person.start(opponent="guest first", side="1")
        game = person.play_out("yokai3x4")
        person.reads("You win!")
    while game.move_stack:
        move = game.pop()
        assert game.turn or move == game.legal_moves[0]


def test_an_engine_that_fails_loses_no_game(new_page):
    with gui(scripted.argument(MARKUP, fault="crash", at=2, script="2c2b 1a2b")) as address:
        person = visit(new_page, address)
        person.awaits_turn()
        person.start(opponent=f"guest {MARKUP}", clock="20+10")
        person.move("2c2b", "1d1c")
        person.reads(f"{MARKUP} has stopped working")
        assert person.page.evaluate("document.documentElement.scrollWidth") == 390
        clock, board = (
            person.page.locator(each).first.bounding_box() for each in (".badge", ".board")
        )
        assert clock["y"] + clock["height"] <= board["y"]
        person.press("Try again")
        person.awaits_turn()
        person.move(person.game("yokai3x4").legal_moves[0].usi())
        person.press("Go on against Yokai")
        person.awaits_turn()
        assert len(person.game("yokai3x4").move_stack) == 6
        person.reads("Yokai, level 2")


def test_a_game_goes_on_when_the_server_is_back(new_page):
    with gui() as address:
        person = visit(new_page, address)
        person.awaits_turn()
    expect(person.page.locator(".banner")).to_contain_text("The connection is lost")
    person.move("2c2b")
    with gui("--port", address.rstrip("/").rpartition(":")[2]):
        person.awaits_turn()
        assert len(person.game("yokai3x4").move_stack) == 2
        expect(person.page.locator(".banner")).to_be_hidden()


def test_another_engine_analyses(new_page):
    with gui(scripted.argument("Guest", score="cp 123")) as address:
        page = visit(new_page, f"{address}#view=analyse", Keyboard).page
        page.locator(".engine select").select_option("Guest")
        expect(page.locator(".lines .value")).to_have_text(["+1.23"])


def test_solving_shows_progress_and_then_each_moves_value(new_page, table_home, tmp_path):  # noqa: F811
    """The solver's work is replaced by a link to a table, once the test has seen the progress."""
    (tmp_path / "sitecustomize.py").write_text(f"""import importlib, os, time
def solve(path, threads, progress):
    progress(0.5)
    while not path.with_name("seen").exists():
        time.sleep(0.05)
    path.symlink_to(os.path.join({str(table_home)!r}, path.name))
importlib.import_module("usi_engine.perfect.solve").solve = solve
""")
    paths = {"YOKAI_HOME": str(tmp_path), "PYTHONPATH": str(tmp_path)}
    with gui(environment={**os.environ, **paths}) as address:
        person = visit(new_page, f"{address}#variant=yokai3x4")
        page = person.page
        person.press("Solve the small board")
        expect(page.locator(".solver progress")).to_have_attribute("value", "0.5")
        (tmp_path / "seen").touch()
        values = ["Loses in 78"] * 3 + ["Loses in 76"]
        expect(page.locator(".lines .value")).to_have_text(values)
        expect(page.locator(".solver")).to_be_hidden()
