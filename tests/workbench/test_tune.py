import json
from pathlib import Path
from random import Random
from statistics import mean

import pytest
from support import scripted

from yokai_tools.tuning.run_file import claim_run_file
from yokai_tools.tuning.spsa import Tuning, parse_parameter

QUICK = ("--out", "run.json", "--openings", "openings.txt", "--nodes", 50, "--concurrency", 1)


@pytest.fixture(autouse=True)
def openings(empty_folder):
    Path("openings.txt").write_text("3d3c\n2d2c\n3f3e\n")


def saved():
    return json.loads(Path("run.json").read_text())


def tuning_of(*texts):
    parameters = dict(map(parse_parameter, texts))
    return Tuning(parameters, {name: each.start for name, each in parameters.items()})


def test_a_simulated_engine_is_tuned_to_its_optimum():
    """It starts 176 Elo below its best, and its games are won by chance, as Elo's formula says."""

    def elo(values):
        return -(((values["a"] - 700) / 50) ** 2) - ((values["b"] - 0.5) * 8) ** 2

    shortfalls = []
    for seed in range(5):
        chance, tuning = Random(seed), tuning_of("a=0:1000:200", "b=0.0:2:1.59")
        for number in range(1, 3001):
            trial = tuning.trial(number, 3000, chance)
            odds = 1 / (1 + 10 ** ((elo(trial.minus) - elo(trial.plus)) / 400))
            tuning.learn(trial, sum(1 if chance.random() < odds else -1 for _ in range(2)))
        assert tuning.result() == {
            "a": pytest.approx(700, abs=130),
            "b": pytest.approx(0.5, abs=0.3),
        }
        shortfalls.append(-elo(tuning.result()))
        assert len(tuning.course) <= 202 and tuning.course[0][0] == 0 < tuning.course[-1][0] == 3000
    assert mean(shortfalls) < 5


def test_shifts_and_moves_decay_as_in_fishtest():
    tuning, total, c_end, r_end = tuning_of("a=-1000.0:1000:0:10"), 5000, 10, 0.002
    for k in (1, 700, total):
        c = c_end * total**0.101 / k**0.101
        a = r_end * c_end**2 * (500 + total) ** 0.602 / (500 + k) ** 0.602
        trial = tuning.trial(k, total, Random(k), r_end)
        assert abs(trial.plus["a"]) == pytest.approx(c, rel=1e-5) == abs(trial.minus["a"])
        assert trial.moves["a"] == pytest.approx(a / trial.plus["a"], rel=1e-5)


def test_values_stay_in_range():
    tuning = tuning_of("a=0:1:1")
    for number in range(1, 20):
        trial = tuning.trial(number, 20, Random(number), 1)
        assert {trial.plus["a"], trial.minus["a"]} <= {0, 1}
        tuning.learn(trial, 2)
        assert 0 <= tuning.values["a"] <= 1


def test_a_run_climbs_and_resumes_in_each_protocol(protocol, data, yokai):
    tune = ("tune", scripted.argument("e", protocol=protocol), *QUICK)
    first = data(*tune, "--parameter", "Nerve=0:100:30", "--pairs", 6)
    assert 35 < first["values"]["Nerve"] < 80 and len(first["course"]) == 7
    assert "limit was" in yokai(*tune, "--pairs", 8, "--depth", 2).stderr and saved()["pairs"] == 6
    result = yokai(*tune, "--pairs", 8, "--depth", 2, "--allow-changed")
    assert saved()["pairs"] == 8 and saved()["course"][:7] == first["course"]
    assert result.stdout == f"Nerve = {round(saved()['values']['Nerve'])}\n"
    assert saved()["changes"][0]["pairs"] == 6 and "Course" in result.stderr
    assert "other parameters: Nerve" in yokai(*tune, "--parameter", "Hash=1:9:2").stderr


@pytest.mark.parametrize(("fault", "cause"), [("crash", "status 3"), ("silent", "stalled")])
def test_a_failing_engine_stops_the_run_with_its_pairs_saved(fault, cause, yokai):
    engine = scripted.argument("e", fault=fault, at=30)
    words = ("--parameter", "Nerve=0:100:30", "--pairs", 50, "--timeout", 1)
    result = yokai("tune", engine, *words, *QUICK)
    assert result.exit_code == 1 and cause in result.stderr and "with Nerve=" in result.stderr
    assert f"{saved()['pairs']} pairs are saved" in result.stderr


def test_fairy_stockfish_is_tuned(fairy, data):
    words = ("--parameter", "Skill Level=0:20:10", "--variant", "gorogoro", "--pairs", 2)
    found = data("tune", fairy, *words, *QUICK)
    assert found["pairs"] == 2 and found["values"].keys() == {"Skill Level"}


def test_pairs_are_played_on_a_cluster(data):
    dask = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "dashboard_address": None, "protocol": "tcp://"}
    with dask.LocalCluster(n_workers=1, processes=False, **local) as cluster:
        words = ("--parameter", "Nerve=0:100:30", "--scheduler", cluster.scheduler_address)
        found = data("tune", scripted.argument("e"), *words, "--pairs", 3, *QUICK)
    assert found["pairs"] == 3 and found["values"]["Nerve"] > 30


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--parameter Nerve=0:101:5", "101 is not from 0 to 100"),
        ("--parameter Verve=0:9:5", "no option 'Verve'"),
        ("--parameter Nerve=0:9", "NAME=LOW:HIGH:START"),
        ("--parameter Nerve=0:9:10", "START from one"),
        ("--parameter Nerve=0:nan:1", "not a number"),
        ("--parameter Nerve=0:9:1 --parameter nerve=0:9:1", "twice"),
        ("--parameter Nerve=0:9:1 --rate 0", "--rate"),
        ("--parameter Nerve=0:9:1 --out no/run.json", "no folder"),
        ("--parameter Nerve=0:9:1 --out openings.txt", "would be lost"),
        ("", "what to tune"),
    ],
)
def test_bad_input_is_refused_before_any_game(words, cause, yokai):
    result = yokai("tune", scripted.argument("e"), *QUICK, *words.split())
    assert result.exit_code and cause in result.stderr and not Path("run.json").exists()


def test_a_file_has_one_run_at_a_time(yokai):
    with claim_run_file(Path("run.json")):
        assert "another run" in yokai("train", "tune", "--out", "run.json").stderr


def test_our_constants_resume_from_version_1(yokai):
    Path("run.json").write_text(
        '{"values": {"time_fall": 777, "gone": 5}, "pairs": 40, "version": 1}'
    )
    tune = ("train", "tune", "--out", "run.json")
    result = yokai(*tune, "--pairs", 41, "--nodes", 50, "--concurrency", 1)
    assert result.stdout.startswith("time_fall = 7") and "no longer has gone" in result.stderr
    assert saved()["pairs"] == 41
    assert saved()["values"] == {"time_fall": pytest.approx(777, abs=20), "gone": 5}
    assert "other constants" in yokai(*tune, "time_base").stderr
    assert "no constant is called" in yokai(*tune, "nonsense").stderr


def test_openings_are_read_as_by_the_other_commands(yokai):
    words = ("tune", scripted.argument("e"), *QUICK, "--parameter", "Nerve=0:9:1", "--pairs", 1)
    Path("openings.txt").write_text("3d3c\n1a1a\n", "utf-16-le")
    reading = ("--encoding", "utf-16-le", "--from", "usi")
    assert "line 2" in yokai(*words, *reading).stderr and not Path("run.json").exists()
    assert "skipped game 2" in yokai(*words, *reading, "--skip-bad").stderr
    assert saved()["pairs"] == 1


def test_a_finished_game_is_no_opening(yokai):
    Path("openings.txt").write_text("3d3c\n4k/5/4P/5/5/K4 b G 1 moves G*1b\n")
    result = yokai("tune", scripted.argument("e"), *QUICK, "--parameter", "Nerve=0:9:1")
    assert "opening 2 leaves no move" in result.stderr and not Path("run.json").exists()
