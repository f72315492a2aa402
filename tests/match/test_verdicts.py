"""What a script reads of a match or of stored games must be true."""

import csv
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import scripted
from support.scripted_match import stored_games

A, LOSER = scripted.argument("a"), scripted.argument("loser", "option.Resigns=true")
SPRT = ("--sprt", "0,100")


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def match(yokai, book):
    usual = ["--openings", book, "--out", "out", "--nodes", 10, "--max-plies", 6, "--json"]
    return lambda *words: yokai("match", *usual, *words)


def pgn(*games):
    tags = '[Event "Club"]\n[Variant "gorogoro"]\n[White "{}"]\n[Black "{}"]\n[Result "{}"]\n\n'
    return "".join(f"{tags.format(*game[:3])}{' '.join(game[:1:-1])}\n\n" for game in games)


def summary(yokai, *words):
    return json.loads(yokai("results", *words, "--json").stdout)


@pytest.mark.parametrize("lines", ["2f1e 2a2b 3d3c 2c2d", "1f1e 1a1b 5f5e\n5f5e 1a1b 1f1e"])
def test_an_sprt_that_gets_only_repeats_stops_undecided(match, book, lines):
    book.write_text(lines)
    for _ in range(2):
        result = match(A, LOSER, *SPRT)
        found = json.loads(result.stdout)
        assert (result.exit_code, found["games"], found["sprt"]["reason"]) == (4, 22, "repeats")
    [pairing] = found["pairings"]
    assert (pairing["pairs"], pairing["repeated_pairs"]) == ([0, 0, 0, 0, 1], 10)
    assert pairing["los"] == pytest.approx(0.68, abs=0.01)


def test_repeated_single_games_shrink_no_error(yokai):
    games = [("a", "b", "1-0", "1. Kc2"), ("a", "b", "0-1", "1. Se2"), ("a", "c", "1-0", "1. Kc2")]
    errors = []
    for times in (1, 20):
        Path("x.pgn").write_text(pgn(*games * times))
        found = summary(yokai, "x.pgn")
        errors.append({row["name"]: row["error"] for row in found["standings"]})
        errors[-1]["a vs b"] = found["pairings"][0]["error"]
    assert errors[0] == pytest.approx(errors[1])


@pytest.mark.parametrize(
    ("fault", "words"), [("crash", "crashed"), ("illegal", "illegal move"), ("silent", "stalled")]
)
def test_an_sprt_stops_at_a_fault_and_stays_stopped(match, yokai, fault, words):
    frail = scripted.argument("frail", "timeout=0.5" * (fault == "silent"), fault=fault)
    for _ in range(2):
        result = match(A, frail, *SPRT)
        assert (result.exit_code, len(stored_games(Path("out")))) == (1, 1)
        assert words in result.stderr and json.loads(result.stdout)["sprt"]["reason"] == "fault"
    assert yokai("results", "out/games.pgn", *SPRT).exit_code == 1
    assert yokai("results", "out/games.pgn", *SPRT, "--keep-going").exit_code == 4
    assert match(A, frail, *SPRT, "--keep-going", "--rounds", 1).exit_code == 4


def test_a_loss_on_time_is_a_result(match):
    slow = scripted.argument("slow", "movetime=0.01", fault="silent")
    result = match(A, slow, *SPRT, "--rounds", 1)
    assert (result.exit_code, json.loads(result.stdout)["reasons"]) == (4, {"time": 2})


def test_stored_games_are_judged_under_other_bounds_and_copies_count_once(match, yokai):
    assert match(A, LOSER, *SPRT).exit_code == 0
    shutil.copytree("out", "copy")
    first, *others = re.split(r"(?=\[Event )", Path("out/games.pgn").read_text())[1:]
    Path("mixed.pgn").write_text("".join([*others, first] * 2))
    for source in ("out", "mixed.pgn"):
        assert yokai("results", source, *SPRT).exit_code == 0
        assert yokai("results", source, "--sprt", "0,5").exit_code == 4
    assert yokai("results", "out", "--sprt", "0,150", "--first", "loser").exit_code == 3
    alone = summary(yokai, "out")
    for more in (["copy"], ["copy/games.pgn"], ["mixed.pgn", "copy"]):
        assert summary(yokai, *more, "out")["standings"] == alone["standings"]


def test_bare_results_are_copies_only_in_a_copy_of_their_file(yokai):
    won, lost = ("oak", "elm", "1-0"), ("oak", "elm", "0-1")
    for name, games in {"a": [won, won], "grown": [won, won, lost], "other": [lost, won]}.items():
        Path(name).write_text(pgn(*games))
    assert [summary(yokai, "a", other)["games"] for other in ("grown", "other")] == [3, 4]


def test_groups_that_never_met_are_ranked_and_rated_apart(yokai):
    Path("x.pgn").write_text(pgn(*[("a", "b", "1-0")] * 5, ("c", "d", "0-1"), ("=1+1", "d", "0-1")))
    table = summary(yokai, "x.pgn", "--out", "marks.csv")["standings"]
    places = [(row["group"], row["rank"], row["name"]) for row in table]
    assert places == [(1, 1, "a"), (1, 2, "b"), (2, 1, "d"), (2, 2, "c"), (2, 2, "=1+1")]
    assert sum(row["elo"] for row in table[:2]) == pytest.approx(0, abs=1e-6)
    assert "No games link these 2 groups" in yokai("results", "x.pgn").stdout
    assert "No games link these 2 groups" in Path("yokai-results.html").read_text("utf-8")


def test_marks_open_in_a_spreadsheet(yokai):
    Path("x.pgn").write_text(pgn(("Hélène", "=1+1", "1-0"), ("=1+1", "Hélène", "1/2-1/2")), "utf-8")
    yokai("results", "x.pgn", "--out", "marks.csv")
    text = Path("marks.csv").read_bytes().decode()
    header, *rows = csv.reader(text.splitlines())
    assert header[:7] == ["\ufeffrank", "name", "points", "games", "rating", "error", "faults"]
    assert [row[:4] for row in rows] == [["1", "Hélène", "1.5", "2"], ["2", "'=1+1", "0.5", "2"]]
    assert int(rows[0][4]) == -int(rows[1][4]) > 0


def test_doubted_games_are_left_out_and_named(yokai, caplog):
    conflict = pgn(("ash", "elm", "1-0", "1. Kc2")).replace("Kc2 1-0", "Kc2 0-1")
    mate = pgn(("fir", "elm", "0-1", "1. G@e5#"))
    mate = mate.replace("]\n\n", ']\n[FEN "4k/5/4P/5/5/K4[G] w - - 0 1"]\n\n')
    Path("x.pgn").write_text(pgn(("oak", "elm", "1-0", "1. Kc2")) + conflict + mate)
    found = summary(yokai, "x.pgn")
    assert found["games"] == 1 and len(found["left_out"]) == 2
    assert "game 2, ash vs elm" in caplog.text and "game 3, fir vs elm" in caplog.text


@pytest.mark.skipif(sys.platform == "win32", reason="the job is a shell script")
def test_the_manuals_ci_job_gates_a_change(book):
    manual = (Path(__file__).parents[2] / "docs" / "matches.md").read_text("utf-8")
    [job] = re.findall(r"```sh\n(#!/bin/sh\n.*?)```", manual, re.DOTALL)
    path = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]
    # Later options replace the job's own, so that it ends soon.
    brief = ["--openings", str(book), "--max-plies", "6", "--sprt", "0,150"]
    for new, old, code, said in ((A, LOSER, 0, "stronger"), (LOSER, A, 1, "no gain")):
        words = [
            engine.partition(" name=")[0] + engine.partition("proto=usi")[2]
            for engine in (new, old)
        ]
        shutil.rmtree("sprt", ignore_errors=True)
        command = ["sh", "-c", job, "job", *words, *brief]
        done = subprocess.run(command, env=os.environ | {"PATH": path}, capture_output=True)
        assert (done.returncode, said in done.stdout.decode()) == (code, True), done.stderr


@pytest.mark.parametrize("moves", ["1. Ke6", "1. ???x", "1. Kc2 {unclosed"])
def test_an_unreadable_game_costs_only_itself(yokai, moves):
    games = [("a", "b", "1-0", "1. Kc2"), ("a", "b", "1-0", moves), ("b", "a", "1-0", "1. Se2")]
    Path("x.pgn").write_text(pgn(*games, ("a", "b", "*", "")))
    found = summary(yokai, "x.pgn")
    assert found["games"] == 2
    assert [cause[:13] for cause in found["left_out"]] == ["x.pgn, game 2", "x.pgn, game 4"]


def test_names_that_look_alike_are_one_player_and_their_copies_count_once(match, yokai):
    match(scripted.argument("Zoe\u0301"), LOSER, "--rounds", 1)
    shutil.copy("out/games.pgn", "copy.pgn")
    games = ("Zoé", "a b", "1-0", "1. Kc2"), ("Zoé", "a\u00a0 b", "1-0", "1. Se2")
    Path("x.pgn").write_text(pgn(*games), "utf-8")
    assert summary(yokai, "out", "copy.pgn")["games"] == 2
    assert [row["games"] for row in summary(yokai, "x.pgn")["standings"]] == [2, 2]


def test_a_match_takes_only_names_that_its_pgn_keeps_apart(match, yokai):
    twins = match(scripted.argument("Zoe\u0301"), scripted.argument("Zoé"), "--rounds", 1)
    assert twins.exit_code == 1 and "two engines are named" in twins.stderr
    match(scripted.argument("???"), LOSER, "--rounds", 1)
    assert summary(yokai, "out/games.pgn")["games"] == 2


def test_an_engine_without_games_is_shown_no_rating(match, yokai):
    match(A, LOSER, scripted.argument("idle"), "--rounds", 1, "--withdraw", "idle")
    shown = yokai("results", "out", "--out", "marks.csv").stdout
    assert re.search(r"idle +0 +0 +0", shown) and ",idle,0,0,,," in Path("marks.csv").read_text()
