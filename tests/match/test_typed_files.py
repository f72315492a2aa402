"""Openings and tournament files as people type them, and a record that somebody has edited."""

import json
import shutil
from pathlib import Path

import pytest

from yokai_tools.match import Follower, MatchError, Sprt, Tournament, read_openings
from yokai_tools.match.plan.config import read_config

OPENINGS = ["3d3c 2c2d", "2d2c 3c3d", "3f3e 3a3b"]


def openings_in(text, folder):
    (folder / "book.txt").write_text(text, encoding="utf-8")
    boards = read_openings(folder / "book.txt")
    return [" ".join(move.usi() for move in board.move_stack) for board in boards]


@pytest.mark.parametrize("title", ["", "My openings\n\n# to do: 4d4c\n"])
@pytest.mark.parametrize(
    "line",
    [
        "{n}. {0} {1}",
        "{n}.{0} {1}",
        "{n}) {0} {1}",
        "({n}) {0}, {1}",
        "{n}\t{0} {1}",
        "{n} - {0} {1}",
        "- {0} {1}",
        "Main line: {0} {1}",
        "Sharp:{0} {1}  # good",
        "定跡{n}：{0} {1}",
        "{n}. Line {n} - position startpos moves {0} {1}",
        "{n}. sfen sgkgs/5/1ppp1/1PPP1/5/SGKGS b - 1 moves {0} {1}",
        "A0{n}\t{0} {1}",
        'Main line,"{0} {1}"',
        "1. {0} 2. {1}",
        "Main line: 1. {0} {1}",
        "Line {n}:\n{0} {1}",
        "{n}. Line {n}:\n  {0} {1}\n",
    ],
)
def test_every_opening_of_a_labelled_list_is_read(title, line, tmp_path):
    lines = (line.format(*moves.split(), n=n) for n, moves in enumerate(OPENINGS, 1))
    assert openings_in(title + "\n".join(lines), tmp_path) == OPENINGS


def test_a_label_may_stand_on_any_line(tmp_path):
    assert openings_in("Main line: 3d3c 2c2d\n2d2c 3c3d\n3f3e 3a3b", tmp_path) == OPENINGS
    assert openings_in("3f3e\n" * 150 + "Last one: 3d3c", tmp_path)[149:] == ["3f3e", "3d3c"]


@pytest.mark.parametrize(
    "text",
    [
        "1. 3f3e 3a3b\n2. 3e2e 3b2b",
        "1. 3f3e 3a3b\n2. 1f1e 1a1b *",
        '[Event "x"]\n1. 3f3e 3a3b\n2. 1f1e 1a1b',
    ],
)
def test_the_numbered_moves_of_one_game_stay_one_opening(text, tmp_path):
    assert [len(opening.split()) for opening in openings_in(text, tmp_path)] == [4]


def test_lines_that_could_be_either_are_a_list_with_a_warning(tmp_path, caplog):
    assert openings_in("1. 3f3e 3a3b\n2. 1f1e 1a1b", tmp_path) == ["3f3e 3a3b", "1f1e 1a1b"]
    assert "end them in * if they are one game" in caplog.text


@pytest.mark.parametrize(
    "text", ["1. 3d3c\n2. 2d2c\n3. 3f3a", "a: 3d3c\nb: 2d2c\nc: 3f3a", "3d3c\n2d2c\n3d3x, 2d2c"]
)
def test_a_mistake_in_a_list_is_refused_with_its_line(text, tmp_path):
    with pytest.raises(MatchError, match=r"book\.txt, line 3"):
        openings_in(text, tmp_path)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (r'cmd = "C:\tools\new.exe"', "backslash"),
        (r'cmd = "C:\Users\me\e.exe"', "backslash"),
        (r'dir = "C:\engines\"', "backslash"),
        (r'options = { EvalFile = ".\best.bin" }', "backslash"),
        ("name = “new”", "curly quote"),
        ('name = "new”', "curly quote"),
        ('name\xa0= "“new”"', "no-break"),
        ("options = { Contempt = \u22125 }", "dash"),
        ('name = "“new”" x  # “', "not valid TOML"),
    ],
)
def test_a_slip_in_a_tournament_file_is_named(line, cause, tmp_path):
    (tmp_path / "cup.toml").write_text(f"[[engine]]\n{line}\n", encoding="utf-8")
    with pytest.raises(MatchError, match=cause) as refusal:
        read_config(tmp_path / "cup.toml", ())
    assert "line 2" in str(refusal.value)


def test_a_backslash_that_is_meant_stays(tmp_path):
    line = r"""env = { A = 'C:\new', B = "C:\\new\\", C = "caf\u00e9 \"x\"" }  # "C:\new" """
    (tmp_path / "cup.toml").write_text(f"[[engine]]\n{line}\n")
    [engine] = read_config(tmp_path / "cup.toml", ()).engines
    assert engine.environment == {"A": r"C:\new", "B": "C:\\new\\", "C": 'café "x"'}


@pytest.mark.parametrize("sprt", [(0, 50), [0.0, 50], "0,50", "elo0=0 elo1=50"])
def test_an_sprt_is_taken_as_on_the_command_line(sprt):
    assert Tournament(sprt=sprt) == Tournament(sprt=Sprt(0, 50))
    assert Tournament(sprt=sprt).conditions(None)["sprt"]["elo1"] == 50


@pytest.mark.parametrize("sprt", [5, (5,), (50, 0), "none"])
def test_another_sprt_is_refused(sprt):
    with pytest.raises(MatchError):
        Tournament(sprt=sprt)


@pytest.fixture
def record(out):
    """The games.jsonl of a folder with four games."""
    return shutil.copytree(Path(__file__).with_name("folder_version_1"), out) / "games.jsonl"


@pytest.mark.parametrize("edit", ["first", "last", "all", "replaced", "remove", "swapped"])
def test_a_follower_reads_an_edited_record_again(record, edit):
    lines = record.read_bytes().splitlines(keepends=True)
    record.write_bytes(b"".join(lines[:3]))
    follower = Follower(record.parent)
    assert len(follower.poll()) == 3
    rounds = [json.loads(line)["round"] for line in lines]
    kept = {"first": [1, 2], "last": [0, 1], "replaced": [1, 2, 3], "swapped": [1, 0, 2]}.get(
        edit, []
    )
    record.write_bytes(b"".join(lines[index] for index in kept))
    if edit == "remove":
        record.unlink()
    assert [game.round for game in follower.poll()] == [rounds[index] for index in kept]
    assert (follower.generation, follower.results.games) == (1, len(kept))
    assert follower.poll() == []


@pytest.mark.parametrize(
    "damage",
    [
        {"reason": None},
        {"times": [None, "fast"]},
        {"times": [float("nan")]},
        {"moves": ["9z9z"]},
        {"moves": "3d3c"},
        {"scores": [{"mate": "3"}]},
        {"depths": [[1]]},
        {"limits": ["nodes=1"]},
        {"round": True},
        {"opening_plies": -1},
        {"sfen": "nowhere"},
        {"variant": "chess"},
    ],
)
def test_a_damaged_field_is_refused_with_its_line(record, damage, yokai, tmp_path):
    lines = record.read_text().splitlines()
    lines[1] = json.dumps(json.loads(lines[1]) | damage)
    record.write_text("\n".join(lines) + "\n")
    result = yokai("results", record.parent, "--out", tmp_path / "report.html")
    assert result.exit_code == 1 and "games.jsonl, line 2: " in result.stderr


@pytest.mark.parametrize("text", ["version = 1\n[defaults]\n", "Version = 1\nengine = []\n"])
def test_a_tournament_file_of_bare_headings_is_empty(yokai, tmp_path, out, text):
    (path := tmp_path / "event.toml").write_text(text)
    result = yokai("match", "--config", path, "--out", out, "--nodes", 1, "--rounds", 1)
    assert result.exit_code == 2 and "is empty" in result.stderr
