"""What may and may not take a move's time. Budgets and work are checked, never the wall clock."""

import threading
import time

import pytest

import usi_engine.engine
from notation import Board
from usi_engine import Control, Engine, Limit
from usi_engine.resources import Resources

SET_UP = ("setoption name USI_Variant value gorogoro", "setoption name USI_OwnBook value false")
FORCED = "4k/5/5/5/g4/K4 b - 1"
# A search that used its time would outlast the tests' patience.
HOUR = 3_600_000


@pytest.fixture
def usi(engine):
    assert engine.sync(*SET_UP) == []
    return engine


@pytest.mark.parametrize("go", ["go ponder", "go ponder btime 600000 wtime 600000"])
def test_a_clock_that_comes_with_ponderhit_is_the_one_that_counts(usi, deadlines, go):
    usi.send(go)
    usi.until("info depth 2")
    assert Board().parse_usi(usi.best("ponderhit btime 0 wtime 0 byoyomi 1000"))
    [(_, ceiling)] = deadlines
    assert 0.9 < ceiling < 0.99


@pytest.mark.parametrize(
    ("go", "hit", "same"),
    [
        ("btime 0 wtime 0 byoyomi 800", "btime 0 wtime 0", "btime 0 byoyomi 800"),
        ("btime 9000 binc 700 movestogo 3", "btime 5000", "btime 5000 binc 700 movestogo 3"),
        ("btime 9000 binc 700", "binc 100", "btime 9000 binc 100"),
        ("btime 9000 byoyomi 800", "byoyomi 0 wtime 5", "btime 9000"),
    ],
)
def test_ponderhit_changes_only_the_fields_that_it_gives(usi, deadlines, go, hit, same):
    usi.best(f"go ponder {go}", f"ponderhit {hit}")
    usi.best(f"go {same}")
    assert deadlines[0] == deadlines[1]


def test_ponderhit_keeps_the_depth_limit(usi):
    usi.send("go ponder depth 3")
    usi.until("info depth 3")
    assert len(usi.answer(f"ponderhit byoyomi {HOUR}")) == 1


def test_under_byoyomi_every_depth_is_reported(usi):
    assert len(usi.answer(f"go byoyomi {HOUR} depth 4")) == 5


def test_byoyomi_earns_no_increment(usi, deadlines):
    usi.best("go btime 0 wtime 0 binc 9000 winc 9000 byoyomi 1000")
    assert deadlines[0].ceiling < 0.99


def test_a_large_overhead_is_kept_out_of_byoyomi(usi, deadlines):
    usi.best("setoption name Move_Overhead value 1000", "go btime 0 wtime 0 byoyomi 1000")
    assert 0 < deadlines[0].ceiling < 0.1


@pytest.mark.parametrize(
    "clock",
    [
        "byoyomi {0}",
        "movetime {0}",
        "btime {0}0 wtime 0",
        "btime {0}0 wtime 0 byoyomi {0}",
        "btime 0 wtime 0 binc {0} winc {0}",
        "btime {0} wtime 0 movestogo 1",
    ],
)
def test_a_forced_move_is_played_at_once(usi, clock):
    clock = clock.format(HOUR)
    assert usi.best(f"position sfen {FORCED}", f"go {clock}") == "5f5e"
    usi.send(f"go ponder {clock}")
    usi.until("info depth 5")
    assert usi.best("ponderhit") == "5f5e"


def test_a_forced_move_is_played_at_once_in_xboard(engine):
    assert engine.ping("xboard", "setboard 4k/5/5/5/g4/K4[-] w 0 1", "st 3600", "go") == [
        "move a1a2"
    ]


def test_a_forced_move_is_still_analysed_for_the_time_asked():
    control, deadlines = Control(), []
    control.set_deadlines = lambda *budget: deadlines.append(budget)
    Engine().analyse(Board(sfen=FORCED), Limit(time=10, depth=2), control=control)
    assert deadlines[0][1] > 9


def test_a_change_of_variant_after_go_comes_out_of_the_moves_time(engine, monkeypatch):
    events, change, allot = [], Resources.use_variant, usi_engine.engine.allot

    def record(name, function):
        def recorded(*arguments, **keywords):
            result = function(*arguments, **keywords)
            events.extend([name] if name == "variant" or result else [])
            return result

        return recorded

    monkeypatch.setattr(Resources, "use_variant", record("variant", change))
    monkeypatch.setattr(usi_engine.engine, "allot", record("clock", allot))
    engine.best("position sfen gle/1c1/1C1/ELG b - 1", "go movetime 1")
    assert events == ["clock", "variant"]


def test_a_large_hash_costs_nothing_after_isready(usi, deadlines):
    assert usi.sync("setoption name USI_Hash value 1024") == []
    for _ in range(3):
        # The processor's time, which a loaded machine does not stretch.
        started = time.process_time()
        assert Board().parse_usi(usi.best("usinewgame", "go btime 0 wtime 0 byoyomi 500"))
        assert time.process_time() - started < 0.05 and deadlines[-1].ceiling < 0.5
    usi.sync("setoption name USI_Hash value 1")


@pytest.mark.parametrize(
    ("ready", "moves"),
    [
        (["isready"], ["go byoyomi 200", "go infinite", "stop"]),
        (["xboard", "ping 1"], ["st 1", "go", "?"]),
    ],
)
def test_threads_start_before_the_clock_does(usi, monkeypatch, ready, moves):
    usi.send("setoption name Threads value 64", *ready)
    usi.until("readyok", "pong")
    monkeypatch.setattr(threading.Thread, "start", None)
    usi.send(*moves)
    lines = usi.until("bestmove", "move", "resign")
    assert "resign" not in lines[-1] and not any("error" in line for line in lines)
