import csv
import json
import random
from pathlib import Path

import pytest
from click.testing import CliRunner

from notation import get_variant, read_games
from yokai_tools.cli import main
from yokai_tools.grading import grade_entrants, stored_grades
from yokai_tools.grading.estimate import Estimate
from yokai_tools.match import MatchError, TimeControl

RESIGNS = "def choose(board):\n    return 'resign'\n"
SLOW = TimeControl(movetime=20)


class EnoughError(Exception):
    pass


def graded(entrants, folder, games=None, variant="gorogoro"):
    """The games of one run, which is cut short after so many."""
    played = []

    def note(game, _):
        played.append(game)
        if len(played) == games:
            raise EnoughError

    try:
        grade_entrants(entrants, folder, variant=variant, limit=SLOW, on_game=note)
    except EnoughError:
        assert games
    return played


@pytest.mark.parametrize(("variant", "elo"), [("gorogoro", 180), ("dobutsu", 75)])
def test_simulated_entrants_are_found(variant, elo):
    chance, grades = random.Random(1), []
    for level in range(21):
        estimate = Estimate(get_variant(variant))
        while not estimate.is_settled():
            odds = 10 ** ((estimate.opponent - level) * elo / 400)
            estimate.add(estimate.opponent, float(chance.random() < 1 / (1 + odds)))
        grades.append(estimate.grade("x"))
    assert all(abs(grade.level - level) <= 2 for level, grade in enumerate(grades))
    assert sum(grade.low <= level <= grade.high for level, grade in enumerate(grades)) >= 18


def test_a_grading_resumes_and_an_edited_bot_starts_afresh():
    Path("=sum.py").write_text(RESIGNS)
    assert len(graded(["=sum.py"], "out", 3)) == 3
    assert not stored_grades("out")[0].finished
    with Path("out/games.jsonl").open("a") as torn:
        torn.write('{"version":1,"var')
    assert len(graded(["./=sum.py"], "out")) == 9
    with Path("out/marks.csv").open(encoding="utf-8-sig", newline="") as marks:
        (row,) = csv.DictReader(marks)
    assert (row["name"], row["level"], row["games"], row["finished"]) == ("'=sum", "0", "12", "yes")
    Path("=sum.py").write_text(RESIGNS + "# edited\n")
    graded(["=sum.py"], "out", 1)
    assert [grade.games for grade in stored_grades("out")] == [1]
    assert len(list(read_games("out/games.pgn"))) == 13
    with pytest.raises(MatchError, match="holds grades for gorogoro"):
        graded(["=sum.py"], "out", variant="dobutsu")


def test_games_depend_on_no_other_entrant():
    for folder, text in ("a", RESIGNS), ("b", "def choose(board): return board.legal_moves[0]"):
        Path(folder).mkdir()
        Path(folder, "bot.py").write_text(text)
    alone = graded(["b/bot.py"], "alone", 2)
    second = graded(["a/bot.py", "b/bot.py"], "both", 14)[12:]
    assert [game.moves for game in alone] == [game.moves for game in second]
    assert [(game.first, game.second) for game in second] == [
        ("bot #2", "level 10"),
        ("level 10", "bot #2"),
    ]


def test_the_command_grades_what_it_can_and_explains_the_rest():
    Path("broken.py").write_text("def choose(board)")
    Path("crash.py").write_text(
        "def choose(board):\n    return 1 / 0 if len(board.move_stack) else 'resign'"
    )
    words = ["bot", "grade", "broken.py", "crash.py", "--movetime", "20", "--json"]
    result = CliRunner().invoke(main, words)
    broken, crash = json.loads(result.stdout)["bots"]
    assert result.exit_code == 1 and "SyntaxError" in result.stderr
    assert (broken["name"], broken["level"], broken["range"]) == ("broken", None, None)
    assert (crash["level"], crash["range"][0], crash["faults"]) == (0, 0, 6)
    assert result.stderr.count("ZeroDivisionError") == 1


def test_another_folders_games_are_left_alone():
    Path("games.jsonl").write_text("precious")
    with pytest.raises(MatchError, match="not from a grading"):
        graded(["depth=1"], ".")
    assert Path("games.jsonl").read_text() == "precious"


def test_a_bots_own_notes_are_no_change():
    Path("notes.txt").write_text("from a trial")
    thought = "print(1, file=open(NOTES, 'a'))\n    return"
    Path("bot.py").write_text("NOTES = 'notes.txt'\n" + RESIGNS.replace("return", thought))
    for _ in range(2):
        graded(["bot.py"], "out", 3)
    assert [grade.games for grade in stored_grades("out")] == [6]


@pytest.mark.parametrize("names", [["twin", "twin"], ["level 3"]])
def test_a_name_that_is_taken_is_refused(names):
    Path("bot.py").write_text(RESIGNS)
    with pytest.raises(MatchError, match=f"are named '{names[0]}'"):
        graded([f"bot.py name='{name}'" for name in names], "grades")
