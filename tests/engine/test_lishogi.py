"""What lishogi and its bot need."""

import subprocess
import sys
from pathlib import Path

import pytest
from support.conversation import principal_variation
from support.solved import table_home  # noqa: F401

from usi_engine import Engine

DOBUTSU = "setoption name USI_Variant value dobutsu"
LETTERS = "setoption name Piece_Letters value"
GIRAFFE_IN_HAND = "position startpos moves 1d1c 3a3b 1c1d 2b2c 3d2c 1a2b 2c3b 2a3b"


@pytest.mark.parametrize(
    ("letters", "drop"), [("auto", "G*2c"), ("standard", "G*2c"), ("lishogi", "R*2c")]
)
def test_a_position_that_shows_no_letters(engine, table_home, letters, drop):  # noqa: F811
    engine.sync(DOBUTSU, f"setoption name Table_Path value {table_home}", f"{LETTERS} {letters}")
    *_, info, answer = engine.answer(GIRAFFE_IN_HAND, "go btime 1000 wtime 1000")
    assert answer.split()[1] == principal_variation(info)[0] == drop


@pytest.mark.parametrize(("letters", "ours"), [("standard", "GEC"), ("lishogi", "RBP")])
@pytest.mark.parametrize("sfen", ["1l1/3/3/1L1 b GEC 1", "1k1/3/3/1K1 b RBP 1"])
def test_the_option_governs_every_move_and_both_sets_are_read(engine, letters, ours, sfen):
    engine.sync(DOBUTSU, "setoption name Use_Table value false", f"{LETTERS} {letters}")
    lines = engine.answer(f"position sfen {sfen}", "d", "go depth 5 searchmoves C*1c B*1c")
    engine.send("go perft 1")
    lines += engine.until("Nodes searched") + engine.answer("go mate 1000")
    assert {word[0] for line in lines for word in line.split() if word[1:2] == "*"} == set(ours)


def test_the_letters_in_uci_and_on_the_large_board(engine):
    engine.sync(f"{LETTERS} lishogi")
    assert engine.best("position sfen 4k/5/4P/5/5/K4 b G 1", "go depth 2") == "G*1b"
    position = "position fen 1l1/3/3/1L1[G] w 0 1"
    assert engine.best("uci", position, "go depth 1 searchmoves G@a2") == "R@a2"


@pytest.mark.parametrize(("given", "level"), [(-9, 0), (25, 20)])
def test_a_level_out_of_range_is_clamped_with_a_note(engine, given, level):
    [note] = engine.sync(f"setoption name Skill_Level value {given}")
    assert note.startswith("info string Skill_Level") and note.endswith(f"taken as {level}")
    notes = []
    clamped = Engine(options={"Skill_Level": given}, on_message=notes.append)
    assert (clamped.options["Skill_Level"], [f"info string {notes[0]}"]) == (level, [note])


@pytest.mark.parametrize(("options", "refused"), [([], False), (["Piece_Letters=auto"], True)])
def test_the_example_plays_the_mock_server_and_needs_its_letters(options, refused):
    words = [f"--option={option}" for option in ("Skill_Level=-9", "Seed=1", *options)]
    result = subprocess.run(
        [sys.executable, "-m", "benchmarks.lishogi", "--games=4", "--lag=-60", *words],
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
    )
    assert result.returncode == refused, result.stderr
    assert "4 games" in result.stdout and (" 0 refused" not in result.stdout) == refused
    assert refused or " 0 drops" not in result.stdout
