"""No command destroys what it reads, or chokes on a huge input."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from support import scripted
from support.scripted_match import YOKAI

from yokai_tools.cli import main

GAME = '[White "a"]\n[Black "b"]\n[Result "1-0"]\n\n% a note\n1. Ge2 Gd5 1-0\n'
BUILD = ("book", "build", "x.db", "--nodes", 100, "--concurrency", 1, "--positions")


def yokai(*words):
    return CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "words",
    [
        "convert x.pgn --to usi --out x.pgn",
        "convert x.pgn --to usi --out link.pgn",
        "convert old --to usi --out old/games.jsonl",
        "results g.html --out g.html",
        "convert g.html --to usi --out ./g.html",
        "openings --start x.pgn --out x.pgn",
        "openings --judge cmd=./judge --out judge",
        "book export x.pgn --out x.pgn",
        "match --openings x.pgn --log x.pgn",
        "match --config cup.toml",
        "match --out old --log old/games.jsonl",
        "train export old --out old/model.npz",
    ],
)
def test_an_input_is_never_the_output(words):
    shutil.copytree(Path(__file__).parent / "match" / "folder_version_1", "old")
    for name in ("x.pgn", "g.html", "old/model.npz", "judge"):
        Path(name).write_text(GAME)
    Path("judge").chmod(0o755)
    Path("link.pgn").hardlink_to("x.pgn")
    Path("cup.toml").write_text('log = "cup.toml"\nnodes = 1\nrounds = 1')
    before = {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}
    if "judge" in words and sys.platform == "win32":
        pytest.skip("it is no program there")
    result = yokai(*words.split())
    assert result.exit_code == 2 and "is an input" in result.stderr
    assert before == {path: path.read_bytes() for path in before}


def test_standard_input_is_an_input_but_any_other_file_is_replaced():
    for name in ("x.pgn", "y.usi"):
        Path(name).write_text(GAME)
    with open("x.pgn") as stream:
        command = [*YOKAI, "convert", "-", "--to", "usi", "--out", "x.pgn"]
        assert subprocess.run(command, stdin=stream, capture_output=True).returncode == 2
    assert yokai("convert", "x.pgn", "--out", "y.usi").exit_code == 0
    assert Path("y.usi").read_text().startswith("position")


def test_a_book_keeps_its_notes_or_is_left_alone():
    yokai(*BUILD, 1)
    head, rules, sfen, nodes, move, *rest = Path("x.db").read_text().splitlines()
    lines = [head, "# my note", rules, sfen, nodes, move, "// on the start", *rest]
    Path("x.db").write_text("\n".join(lines))
    assert yokai(*BUILD, 2).exit_code == 0
    grown = Path("x.db").read_text()
    assert grown.count("sfen") == 2 and "# my note\nsfen" in grown
    assert grown[grown.index(sfen) :].splitlines()[2] == "// on the start"
    Path("x.db").write_text(edited := grown.replace(move, f"{move} # the best"))
    assert "would lose" in yokai(*BUILD, 3).stderr and Path("x.db").read_text() == edited


@pytest.mark.parametrize(
    ("words", "line", "times", "cause"),
    [
        ("match --config x", "", 1, "is empty"),
        ("match --config x", "# to do\n", 1, "is empty"),
        ("match --config x", "a.", 40_000, "at most 20 parts"),
        ("match --config x", "[[stage]]\n", 20_000, "at most"),
        ("match --openings x --shuffle", "3d3c\n", 2_000_000, "limit for shuffling"),
        ("book show --book x", "3d3c none 0 0 1\n", 1_300_000, "at most 20,000,000"),
        ("suite x", "3d3c\n", 1_300_000, "at most 5,000,000"),
    ],
)
def test_an_empty_or_huge_file_is_refused(words, line, times, cause):
    Path("x").write_text(line * times)
    brief = ["--nodes", 1, "--rounds", 1] * words.startswith("match")
    result = yokai(*words.split(), *brief)
    assert result.exit_code and cause in result.stderr


def test_of_a_large_file_of_openings_only_those_are_read_that_are_played():
    Path("x").write_text("3d3c\n2d2c\n" * 60_000 + "9z9z\n")
    engines = scripted.argument("a"), scripted.argument("b")
    words = ["--openings", "x", "--encoding", "utf-8", "--nodes", 1, "--max-plies", 2, "--json"]
    for rounds in (1, 2):
        assert json.loads(yokai("match", *engines, *words, "--rounds", rounds).stdout)["games"]
    games = Path("yokai-match/games.jsonl").read_text().splitlines()
    assert [json.loads(game)["moves"][0] for game in games] == ["3d3c", "3d3c", "2d2c", "2d2c"]
