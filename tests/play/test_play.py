import shlex
import sys

import pytest
from click.testing import CliRunner
from support.solved import YOKAI

from notation import read_games
from yokai_tools.cli import main

MATE_IN_ONE = "4k/5/4P/5/5/K4 b G 1"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("YOKAI_HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)


def play(typed, *words):
    arguments = ["play", "--time", "0.05", *words]
    result = CliRunner().invoke(main, arguments, input=typed.replace("; ", "\n") + "\n")
    assert result.exit_code == 0, result.output
    return result.stdout


def saved(name="game.pgn"):
    (game,) = read_games(name)
    return game


def moves(name="game.pgn"):
    return [move.usi() for move in saved(name).mainline_moves()]


def test_the_engine_answers_and_the_game_is_saved():
    text = play("kodama to 3c; save game")
    assert "You play: kodama from 3d to 3c, captures the kodama (3d3c)" in text
    assert f"({moves()[1]})" in text.partition("The engine plays")[2]
    assert (saved().headers["White"], saved().headers["Black"]) == (
        "Player",
        "yokai-engine, level 4",
    )
    assert "To come back" not in text


def test_as_second_player_the_engine_opens_and_undo_keeps_its_move():
    text = play("undo; save game.kif", "--side", "second", "--variant", "yokai3x4")
    assert "no move to take back" in text and len(moves("game.kif")) == 1
    assert "1  2  3" in text


def test_undo_takes_back_the_reply_too():
    play("3d3c; undo; 2d2c; save game.pgn")
    assert moves()[0] == "2d2c" and len(moves()) == 2


def test_a_hint_a_win_and_its_undoing():
    text = play("hint; G*1b; 5f5e; hint; save won; undo; save game", MATE_IN_ONE)
    assert "wins in 1" in text and "You win!" in text and text.count("The game is over.") == 2
    assert saved("won.pgn").result == "1-0" and moves() == []


@pytest.mark.parametrize(
    ("typed", "played"),
    [("4c4b; ", "4c4b+"), ("4c4b; what; n", "4c4b"), ("4c4b=", "4c4b"), ("4c4b+", "4c4b+")],
)
def test_a_choice_of_promotion_is_asked_for(typed, played):
    play(f"{typed}; save game", "4d4c 2c2d", "--side", "both")
    assert moves()[2:] == [played]


def test_an_unsaved_game_can_be_taken_up_again():
    text = play("3d3c; 2c2d", "--side", "both", "--variant", "gorogoro")
    play("save game", *shlex.split(text.splitlines()[-1])[2:])
    assert moves() == ["3d3c", "2c2d"] and saved().variant.name == "gorogoro"


def test_a_saved_game_is_resumed_and_replaced_only_on_request():
    play("3d3c; save game", "--side", "both")
    play("2c2d; save game; ", "game.pgn", "--side", "both")
    assert moves() == ["3d3c"]
    play("2c2d; save game; y; 2f2e; save", "game.pgn", "--side", "both")
    assert moves() == ["3d3c", "2c2d", "2f2e"]


def test_resigning_and_starting_again():
    play("3d3c; new; n; resign; save lost; new; save game")
    assert saved("lost.pgn").result == "0-1" and len(moves("lost.pgn")) == 2
    assert (saved().result, moves()) == ("*", [])


def test_a_seed_repeats_the_game():
    games = {play("", "--side", "second", "--level", "0", "--seed", seed) for seed in "77712345"}
    assert 1 < len(games) <= 6


def test_help_rules_and_moves():
    text = play("\ufeff HELP \r; rules; moves; level 9", "--variant", "dobutsu")
    assert "save FILE" in text and "tanuki         forward, sideways, back" in text
    assert "koropokkuru on 2d  2d3c 2d1c" in text and "The level is 9." in text


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("[/red]banana", "[/red]banana"),
        ("3f3d", "illegal move"),
        ("kirin to 3e", "ambiguous"),
        ("level 21", "level takes a whole number from 0 to 20"),
        ("save", "Name a file"),
        ("save game.doc", "Not saved"),
        ("save no/folder/game.pgn", "Not saved"),
        ("undo 3", "by itself"),
    ],
)
def test_a_slip_is_explained_and_the_game_goes_on(typed, cause):
    assert cause in play(f"{typed}; 3d3c; save game")
    assert len(moves()) == 2


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_in_a_terminal_it_has_colour_and_ctrl_c_ends_a_long_search(monkeypatch):
    import pexpect

    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.delenv("NO_COLOR", raising=False)
    words = [*YOKAI[1:], "play", "--level", "20", "--time", "3000"]
    child = pexpect.spawn(YOKAI[0], words, encoding="utf-8", timeout=60)
    child.expect_exact("Your move> ")
    assert "48;5;" in child.before or "48;2;" in child.before
    child.sendline("3d3c")
    child.expect_exact("You play")
    child.sendintr()
    child.expect_exact('"position startpos moves 3d3c"')
    child.expect(pexpect.EOF)
    child.close()
    assert child.exitstatus == 0


def test_a_lost_game_ends_with_its_turning_point_and_review_lists_the_faults():
    text = play("review; G*5a; review", "4k/5/4P/p4/5/K4 b Gg 1", "--level", "20")
    before, _, end = text.partition("The engine wins.")
    assert "no mistake in your moves" in before
    assert "The turning point was move 1, kirin dropped on 5a (G*5a): blunder." in end
    assert "Move 1, kirin" in end and end.count("Better was kirin dropped on 1b") == 2
    assert end.count("This move lets the opponent give checkmate at once.") == 2
