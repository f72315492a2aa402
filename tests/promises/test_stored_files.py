"""What a release stored opens, whole, through today's commands and functions."""

import json
import statistics
from pathlib import Path

import pytest
from support.interface import key_paths, table_facts
from support.solved import table, table_home  # noqa: F401

from notation import Board, read_games
from usi_engine import Engine
from yokai_tools.match import load_results, read_openings, write_report

MATCHES = {"sprt": 4, "swiss": 0}  # with the command's exit code


def scores(network, variant, positions):
    engine = Engine(variant, {"Eval_File": str(network)})
    return [engine.evaluate(Board(variant, sfen)) for sfen in positions]


def stored_games(folder):
    return list(map(json.loads, Path(folder, "games.jsonl").read_bytes().splitlines()))


@pytest.mark.parametrize("folder", MATCHES)
def test_a_match_folder_loads_whole(files, recorded, folder):
    results = load_results(folder)
    for line, game in zip(stored_games(folder), results.records(), strict=True):
        for key in ("variant", "round", "first", "second", "result", "reason", "opening_plies"):
            assert getattr(game, key) == line[key]
        assert [move.usi() for move in game.board().move_stack] == line["moves"]
        assert (list(game.depths), list(game.times)) == (line["depths"], line["times"])
        assert line["scores"] == [
            score and (score.centipawns if score.mate is None else {"mate": score.mate})
            for score in game.scores
        ]
    old, new = recorded("contents")[folder]["summary"], results.summary() | {"report": ""}
    assert key_paths(old) - key_paths(new) == set()
    assert {each["name"]: each["points"] for each in old["standings"]} == {
        each.name: each.points for each in results.standings()
    }
    write_report(folder)
    assert Path(folder, "report.html").stat().st_size


@pytest.mark.parametrize("folder", MATCHES)
def test_a_match_folders_games_and_openings_are_read(files, folder):
    lines = stored_games(folder)
    games = list(read_games(Path(folder, "games.pgn")))
    assert [([move.usi() for move in game.mainline_moves()], game.result) for game in games] == [
        (line["moves"], line["result"]) for line in lines
    ]
    openings = read_openings(Path(folder, "openings.txt"), lines[0]["variant"])
    assert {tuple(move.usi() for move in board.move_stack) for board in openings} == {
        tuple(line["moves"][: line["opening_plies"]]) for line in lines
    }


@pytest.mark.parametrize("folder", MATCHES)
def test_a_match_is_extended_by_its_own_command(yokai, recorded, folder):
    before, words = stored_games(folder), recorded("contents")[folder]["words"]
    yokai("match", *words, "--rounds", 3, "--out", folder, exit_code=MATCHES[folder])
    assert stored_games(folder)[: len(before)] == before
    assert load_results(folder).games == len(before) * 3 // 2


def test_a_tournament_file_is_played(yokai):
    yokai("match", "--config", "tournament.toml")
    games = list(load_results("from-file").records())
    assert sorted(game.first for game in games) == ["first", "second"]
    for game in games:
        assert (game.variant, game.opening_plies) == ("gorogoro", 2)
        assert len(game.moves) <= 12
        assert set(game.depths[2 + (game.first != "first") :: 2]) == {1}


@pytest.mark.parametrize("variant", ["gorogoro", "dobutsu"])
def test_a_network_gives_the_same_evaluations(release, recorded, variant):
    expected = recorded(variant)
    assert scores(release / f"{variant}.nnue", variant, expected) == list(expected.values())


def test_a_selfplay_folder_resumes(yokai, recorded):
    old, shard = recorded("contents")["selfplay"], Path("selfplay/000000.samples")
    before = shard.read_bytes()
    output = yokai("train", "selfplay", *old["words"], "--positions", 20_000, "--out", "selfplay")
    assert old["positions"] in output
    assert shard.read_bytes() == before


def test_a_fitted_model_is_exported(yokai, recorded):
    pytest.importorskip("matplotlib")
    expected = recorded("dobutsu")
    yokai("train", "export", "fit", "--out", "again.nnue")
    assert scores("again.nnue", "dobutsu", expected) == list(expected.values())


def test_a_fit_goes_on_from_a_model_with_its_samples(yokai, recorded):
    pytest.importorskip("matplotlib")
    expected = recorded("dobutsu")
    gently = "--epochs", 1, "--learning-rate", 1e-6, "--threads", 1
    yokai(
        "train", "fit", "solved", "--variant", "dobutsu", "--start", "fit", "--out", "on", *gently
    )
    yokai("train", "export", "on", "--out", "on.nnue")
    found = scores("on.nnue", "dobutsu", expected)
    assert statistics.correlation(found, list(expected.values())) > 0.99


def test_a_tuning_file_resumes(yokai, recorded):
    """The search's constants come and go; those that remain keep their values."""
    old, tune = recorded("contents")["tuning"], ("train", "tune", "--out", "tuning.json")
    lines = yokai(*tune, "--nodes", 50, "--pairs", 3).splitlines()
    found = dict(line.split(" = ") for line in lines if " = " in line)
    kept = old.keys() & found.keys()
    assert kept
    assert {name: found[name] for name in kept} == {name: old[name] for name in kept}
    yokai(*tune, "--nodes", 50, "--pairs", 4, "--concurrency", 1)
    assert json.loads(Path("tuning.json").read_bytes())["pairs"] == 4


def test_todays_table_is_the_stored_one(recorded, table):  # noqa: F811
    """So the stored one opens too, and every test of the table is a test of that file."""
    assert table_facts(table.path) == recorded("contents")["table"]
