"""The clock that learns, in games whose time is simulated."""

from random import Random
from types import SimpleNamespace

import pytest

from notation import Side
from usi_engine import Limit, lag
from usi_engine.clock import allot
from usi_engine.lag import NO_LAG, LagMeter
from usi_engine.search import default_parameters


@pytest.fixture
def now(monkeypatch):
    seconds = [0.0]
    monkeypatch.setattr(lag, "time", SimpleNamespace(perf_counter=lambda: seconds[0]))
    return seconds


def at(ply):
    return SimpleNamespace(turn=Side(ply % 2), ply=lambda: ply)


def play(now, base, increment, delays, *, learns=True):
    """The lowest that the clock gets, and the time that goes into thinking."""
    meter, clock, lowest, parameters = LagMeter(), base, base, default_parameters()
    thought = 0
    for move, delay in enumerate(delays):
        board, limit = at(2 * move), Limit(first_clock=max(clock, 0), first_increment=increment)
        meter.read_clock(board, limit)
        budget = allot(limit, Side.FIRST, 0.03, parameters, lag=meter.lag if learns else NO_LAG)
        meter.began(board, limit, budget.ceiling)
        now[0] += budget.target
        meter.answered(board)
        thought += budget.target
        clock -= budget.target + delay
        lowest = min(lowest, clock)
        clock += increment
    return lowest, thought


@pytest.mark.parametrize(
    ("base", "increment", "delays"),
    [
        (0.05, 0.002, [0.008, *[0.0005] * 19] * 10 + [0.008] * 7),
        (1, 0.01, [0.012] * 100),
        (60, 0, [0.3] * 80),
    ],
    ids=["a slow run", "more than the increment", "a network"],
)
def test_lag_that_would_lose_on_time_is_allowed_for(now, base, increment, delays):
    assert play(now, base, increment, delays, learns=False)[0] < 0
    assert play(now, base, increment, delays)[0] > 0


@pytest.mark.parametrize(("base", "increment"), [(10, 0.1), (60, 0.6), (60, 0)])
def test_an_ordinary_clock_is_spent_as_before(now, base, increment):
    random = Random(1)
    delays = [random.expovariate(1 / 0.002) for _ in range(50)]
    before = play(now, base, increment, delays, learns=False)[1]
    assert play(now, base, increment, delays)[1] > 0.99 * before


@pytest.mark.parametrize(
    ("first", "then", "ply"),
    [(60.5, 0.3, 2), (0.9, 0, 2), (9.5, 9.5, 2), (60, 59, 2), (9.5, 9.1, 4), (9.5, 70.1, 2)],
    ids=["set", "run out", "standing", "whole seconds", "another position", "refilled"],
)
def test_a_clock_that_tells_nothing_teaches_nothing(now, first, then, ply):
    meter = LagMeter()
    meter.began(at(0), Limit(first_clock=first, first_increment=1), 1)
    meter.read_clock(at(ply), Limit(first_clock=then, first_increment=1))
    assert meter.lag == NO_LAG


@pytest.mark.parametrize("ponder", [False, True])
def test_the_engine_learns_from_its_clients_clocks(engine, deadlines, ponder):
    def think(moves, milliseconds):
        go = f"btime {milliseconds} wtime 9 binc 0 winc 0"
        asked = (f"go ponder {go}", "ponderhit") if ponder else (f"go {go}",)
        engine.best(f"position startpos moves {moves}", *asked)
        return deadlines[-1].target

    unaware = think("3d3c 2c2d", 2500)
    engine.sync("usinewgame")
    think("", 3001)
    assert think("3d3c 2c2d", 2500) < unaware / 2
