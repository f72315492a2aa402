"""Limits of both kinds, repeating clocks, environments, bounds and floods."""

import pickle
import re
import tracemalloc
from time import perf_counter

import pytest
from support import scripted

import usi_engine
from notation import Board, Score, Side
from yokai_tools.connections.pipes import Pipes
from yokai_tools.engines import EngineSpec, MatchError, TimeControl, open_engine
from yokai_tools.match import GameRules, ResignRule, play_game
from yokai_tools.players.time_control import Clock, as_time_control, parse_limit

PROTOCOLS = ["usi", "uci", "xboard"]


def test_the_engines_limit_becomes_a_time_control():
    assert TimeControl is TimeControl
    assert as_time_control(usi_engine.Limit(time=2, nodes=9)) == TimeControl(movetime=2, nodes=9)
    odds = usi_engine.Limit(first_clock=5, second_clock=7, second_increment=1, remaining_moves=3)
    assert as_time_control(odds, Side.SECOND) == TimeControl(time=7, increment=1, moves=3)
    assert EngineSpec(limit=usi_engine.Limit(depth=2)).limit == TimeControl(depth=2)
    for limit, cause in [(odds, "differ"), (usi_engine.Limit(mate=3), "mate"), (5, "neither")]:
        with pytest.raises(MatchError, match=cause):
            as_time_control(limit)


def test_a_reply_has_its_line():
    board = Board()
    board.push_usi("3d3c")
    with open_engine() as engine:
        reply = engine.play(board, usi_engine.Limit(depth=4))
    board.pop()
    reply = pickle.loads(pickle.dumps(reply))
    assert reply.depth == 4 and reply.nodes > 4 and len(reply.pv) > 1 and reply.pv[0] == reply.move


def test_a_repeating_clock_is_refilled():
    limit = parse_limit({"tc": "2/10"})
    assert (limit, str(limit)) == (TimeControl(time=10, moves=2), "tc=2/10")
    assert str(parse_limit({"tc": "40/1:00+0.5"})) == "tc=40/60+0.5"
    clock, seen = Clock(limit, 0), []
    for _ in range(5):
        seen.append((clock.moves_to_go, clock.remaining))
        clock.charge(3)
    assert seen == [(2, 10), (1, 7), (2, 14), (1, 11), (2, 18)]


@pytest.mark.parametrize("tc", ["0/10", "/10", "10/", "10/0+1", "1/2/3", "x/3"])
def test_a_bad_repeating_clock_is_refused(tc):
    with pytest.raises(MatchError):
        parse_limit({"tc": tc})


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_a_repeating_clock_on_the_wire(protocol, tmp_path):
    log, opening = tmp_path / "log", Board()
    opening.push_usi("3d3c")
    with (
        open_engine(scripted.spec("a")) as first,
        open_engine(scripted.spec("b", protocol=protocol), log=log) as second,
    ):
        limit = TimeControl(time=100, moves=2)
        play_game(first, second, limit, opening=opening, rules=GameRules(max_plies=6))
    sent = "\n".join(re.findall(" < (.*)", log.read_text()))
    if protocol == "xboard":
        assert "usermove c3c4\nlevel 2 1:40 0" in sent
        clocks = [10 * int(time) for time in re.findall(r"^time (\d+)", sent, re.MULTILINE)]
    else:
        assert re.findall(r"movestogo (\d+)", sent) == ["2", "1", "2"]
        clocks = map(int, re.findall(r"wtime (\d+)" if protocol == "usi" else r"btime (\d+)", sent))
    assert [round(clock / 100_000) for clock in clocks] == [1, 1, 2]


def test_an_engine_has_its_own_environment_and_says_who_made_it():
    words = scripted.argument("e", "env.SCRIPTED_AUTHOR=A. Kappa", identity="Kappa v2.1 x64")
    spec = EngineSpec.parse(words)
    assert spec.environment == {"SCRIPTED_AUTHOR": "A. Kappa"}
    with open_engine(spec) as engine, open_engine(scripted.spec("e")) as other:
        assert engine.identity == ("Kappa v2.1 x64", "A. Kappa", "2.1")
        assert (other.author, other.version) == ("Nobody", "")
    with pytest.raises(MatchError, match="environment variable"):
        EngineSpec.parse("env.=1")


@pytest.mark.parametrize(
    ("protocol", "bound"),
    [
        ("usi", "info depth 4 score cp -2000 upperbound pv 3d3c"),
        ("uci", "info depth 4 score mate 2 lowerbound"),
        ("xboard", "4 -2000 0 9 c3c4?"),
        ("xboard", "4 2000 0 9 c3c4!"),
    ],
)
def test_a_bound_is_not_a_score(protocol, bound):
    spec = scripted.spec("e", protocol=protocol, score="cp 10", then=bound)
    rules = GameRules(max_plies=4, resign=ResignRule(movecount=1, score=1000))
    with open_engine(spec) as first, open_engine(scripted.spec("other")) as second:
        game = play_game(first, second, TimeControl(depth=4), rules=rules)
        assert [line.score for line in first.analyse(Board(), TimeControl(depth=4))] == [Score(10)]
    assert (game.scores[0], game.depths[0], game.reason) == (Score(10), 3, "max_plies")


@pytest.fixture
def peak_megabytes():
    tracemalloc.start()
    yield lambda: tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()


@pytest.mark.parametrize("protocol", ["usi", "xboard"])
def test_a_flood_in_a_search_is_not_kept(protocol, peak_megabytes):
    with open_engine(scripted.spec("e", protocol=protocol, flood=12)) as engine:
        assert engine.play(Board(), TimeControl(depth=1)).score == Score(0)
        assert len(engine.analyse(Board(), TimeControl(depth=1))) == 1
    assert peak_megabytes() < 8


def test_a_flood_while_pondering_waits_for_us(peak_megabytes):
    pipes = Pipes(scripted.spec("e", flood=30).program(), always_read=True)
    try:
        pipes.send("position startpos\ngo ponder\nstop")
        scripted.wait_until(lambda: peak_megabytes() > 1)
        assert not pipes.exits_within(0.3)  # Time enough for the flood, were it let in.
        lines = iter(lambda: pipes.read_line(perf_counter() + 30), None)
        assert any(line.startswith("bestmove") for line in lines)
    finally:
        pipes.close()
    assert peak_megabytes() < 8
