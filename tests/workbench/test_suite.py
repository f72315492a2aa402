import json
from pathlib import Path

import pytest
from support import scripted
from support.solved import table, table_home  # noqa: F401

from notation import read_games
from usi_engine import Engine, Limit
from yokai_tools.suites.problems import SHIPPED, problems_of

START = "sgkgs/5/1ppp1/1PPP1/5/SGKGS[] w - -"
MATE_IN_TWO = "5/4k/5/4P/5/K4[GG] w - -"


def suite(*lines):
    Path("suite.epd").write_text("".join(f"{line}\n" for line in lines))
    return "suite.epd"


def shipped(name):
    return problems_of(read_games(SHIPPED / f"{name}.epd"), name)


def test_each_demand_is_judged_in_each_protocol(protocol, data):
    score = {"usi": "mate 3", "uci": "mate 2", "xboard": "100002"}[protocol]
    engine = scripted.argument("e", protocol=protocol, script="3d3c", score=score)
    verdicts = {
        'bm b3b4 Pxc4; id "either";': True,
        "bm b3b4;": False,
        "am c3c4;": False,
        "am b3b4;": True,
        "dm 2;": True,
        "dm 1;": False,
        "bm b3b4; dm 2;": False,
    }
    file = suite(*(f"{START} {demand}" for demand in verdicts))
    found = data("suite", file, "--engine", engine, "--depth", 3, "--concurrency", 2)
    assert (found["solved"], found["total"], found["positions"][0]["id"]) == (3, 7, "either")
    for position, solved in zip(found["positions"], verdicts.values(), strict=True):
        assert (position["answer"], position["solved"]) == ("3d3c", solved)
        assert (position["time_to_solution"] is not None) == solved


def test_the_solution_dates_from_when_it_was_last_found(data):
    engine = scripted.argument("e", script="3d3c", then="info depth 4 score cp 1 pv 2d2c")
    kept = scripted.argument("e", script="3d3c", then="info depth 4 score cp 1 pv 3d3c")
    file = suite(f"{START} bm c3c4;")
    for words, depth in ((engine, 4), (kept, 3)):
        (position,) = data("suite", file, "--engine", words, "--depth", 4)["positions"]
        assert position["solved"] and position["depth_to_solution"] == depth


def test_ours_searches_and_leaves_its_book(yokai, data):
    file = suite(f"{MATE_IN_TWO} dm 2;", f"{START} dm 1;")
    first, second, total = yokai("suite", file, "--depth", 6).stdout.splitlines()
    assert "solved in" in first and "failed (dm 1)" in second and total.startswith("Solved 1 of 2")
    file = suite(f"{START} am a1a2;")
    (position,) = data("suite", file, "--tc", 1000, "--nodes", 2000)["positions"]
    assert position["nodes_to_solution"] > 0


@pytest.mark.parametrize(("fault", "cause"), [("crash", "status 3"), ("silent", "stalled")])
def test_a_fault_costs_one_position(fault, cause, yokai):
    engine = scripted.argument("e", "timeout=1", script="3d3c", fault=fault, at=2)
    result = yokai(
        "suite", suite(*[f"{START} bm c3c4;"] * 3), "--engine", engine, "--depth", 1, "--json"
    )
    assert result.exit_code == 1 and "at position 2" in result.stderr
    positions = json.loads(result.stdout)["positions"]
    assert [each["solved"] for each in positions] == [True, False, True]
    assert cause in positions[1]["error"]


def test_a_broken_engine_is_given_up(yokai):
    engine = scripted.argument("e", fault="crash")
    result = yokai("suite", "mates-5x6", "--engine", engine)
    assert result.exit_code == 1 and "57 were not tried" in result.stdout


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (f'{START} id "x";', "position 2: it has no bm"),
        (f"{START} dm -1;", "dm takes a number"),
        (f"{START} bm a1a6;", "a1a6"),
    ],
)
def test_a_bad_suite_is_refused_before_the_engine_starts(line, cause, yokai):
    result = yokai("suite", suite(f"{START} dm 1;", line), "--engine", "missing")
    assert result.exit_code == 1 and cause in result.stderr
    assert "mates-5x6, only-moves-3x4" in yokai("suite", "missing.epd").stderr


def test_fairy_stockfish_runs_a_suite(fairy, data):
    file = suite(f"{MATE_IN_TWO} dm 2; variant gorogoro;", "l2/2L/1+C1/3[] w - - bm b2b3 c3c4;")
    assert data("suite", file, "--engine", fairy, "--depth", 8)["solved"] == 2


def test_the_shipped_mates_are_mates():
    engine, problems = Engine("gorogoro"), shipped("mates-5x6")
    assert len(problems) == 60
    for problem in problems:
        plies = 2 * problem.mate_in_moves - 1
        assert len(engine.find_mate(problem.board, Limit(mate=plies)).moves) == plies


def test_the_shipped_moves_are_the_only_ones(table):  # noqa: F811
    problems = shipped("only-moves-3x4")
    assert len(problems) == 100
    for problem in problems:
        result, _, moves = table.probe(problem.board)
        assert problem.best_moves == tuple(move for move in moves if moves[move].result == result)
