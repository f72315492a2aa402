"""What goes over the wire in each protocol, and which engines are refused."""

from dataclasses import replace

import pytest
from support import scripted

from notation import Board
from yokai_tools.engines import client
from yokai_tools.match import EngineError, EngineSpec, Score, TimeControl, open_engine

PROTOCOLS = ["usi", "uci", "xboard"]
LIMITS = {
    TimeControl(time=10, increment=0.5): (
        "go btime 10000 wtime 10000 binc 500 winc 500",
        "go wtime 10500 winc 500 btime 10500 binc 500",
        "level 0 0:10 0.5|time 1050",
    ),
    TimeControl(byoyomi=2): ("go btime 0 wtime 0 byoyomi 2000", "go movetime 1950", "st 1.95"),
    TimeControl(movetime=3): ("go btime 0 wtime 0 byoyomi 3000", "go movetime 3000", "st 3"),
    TimeControl(nodes=50, depth=2): (
        "go nodes 50 depth 2",
        "go nodes 50 depth 2",
        "sd 2|st 1|nps 50",
    ),
}


def sent(log):
    return [line.partition(" < ")[2] for line in log.read_text().splitlines() if " < " in line]


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_limits_on_the_wire(protocol, tmp_path):
    log = tmp_path / "traffic.log"
    board = Board("dobutsu", "gle/1c1/1C1/EL1 w G 2")
    with open_engine(
        scripted.spec("e", protocol=protocol, score="cp 35"), "dobutsu", log=log
    ) as engine:
        for limit, expected in LIMITS.items():
            before = len(sent(log))
            reply = engine.play(board, limit)
            assert set(expected[PROTOCOLS.index(protocol)].split("|")) <= set(sent(log)[before:])
            assert board.is_legal(reply.move)
            assert (reply.score, reply.depth) == (Score(35), 3)
        [line] = engine.analyse(board, TimeControl(depth=3))
    assert (line.score, line.depth, line.nodes, line.pv) == (Score(35), 3, 7, (reply.move,))


@pytest.mark.parametrize(
    ("protocol", "score", "plies"),
    [("usi", "mate 3", 3), ("uci", "mate 2", 3), ("uci", "mate -2", -4), ("xboard", "100002", 3)],
)
def test_mates_are_counted_in_plies(protocol, score, plies):
    with open_engine(scripted.spec("e", protocol=protocol, score=score)) as engine:
        assert engine.play(Board(), TimeControl(depth=1)).score == Score(mate=plies)


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_the_protocol_is_detected_and_the_name_read(protocol):
    with open_engine(EngineSpec(scripted.command(protocol=protocol, identity="Kappa 2"))) as engine:
        assert (engine.spec.protocol, engine.name) == (protocol, "Kappa 2")


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_options_change_without_a_restart(protocol, tmp_path):
    with open_engine(scripted.spec("e", protocol=protocol, pids=tmp_path)) as engine:
        for resigns in (True, False):
            engine.configure({"resigns": resigns})
            assert (engine.play(Board(), TimeControl(depth=1)).move is None) == resigns
    assert len(list(tmp_path.iterdir())) == 1


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"Styel": 1}, "no option 'Styel'; it has: .*Playing Style"),
        ({"playing_style": 10}, "not from 0 to 9"),
        ({"Resigns": "true\nquit"}, "one line"),
    ],
)
def test_a_bad_option_is_refused(options, cause):
    with pytest.raises(EngineError, match=cause):
        open_engine(replace(scripted.spec("e"), options=options))


@pytest.mark.parametrize("protocol", ["usi", "xboard"])
def test_only_a_variant_with_the_same_rules_stands_in(protocol):
    spec = scripted.spec("e", protocol=protocol, variants="dobutsu,gorogoro")
    open_engine(spec, "yokai3x4").close()
    with pytest.raises(EngineError, match=r"e does not offer .*yokai5x6.*variant=gorogoro"):
        open_engine(spec, "yokai5x6")
    with open_engine(replace(spec, variant="gorogoro"), "yokai5x6") as engine:
        assert engine.play(Board(), TimeControl(depth=1)).move


def test_an_engine_without_variants_plays_only_on_the_users_word():
    spec = scripted.spec("e", variants="")
    with pytest.raises(EngineError, match="does not offer"):
        open_engine(spec)
    open_engine(replace(spec, variant="yokai5x6")).close()


@pytest.mark.parametrize("fault", ["mute", "never-ready"])
def test_an_engine_that_never_gets_ready_is_refused(fault, monkeypatch):
    monkeypatch.setattr(client, "STARTUP_SECONDS", 0.3)
    with pytest.raises(EngineError, match="sleepy gave no answer"):
        open_engine(scripted.spec("sleepy", fault=fault))
