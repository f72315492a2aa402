"""What the protocols allow and few engines do, and one client on several threads."""

import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from support import shell_engines

from notation import Board
from yokai_tools.engines import EngineError, EngineSpec, client, open_engine
from yokai_tools.match import MatchError, Score, TimeControl, play_game

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the engines are shell scripts")
DEPTH = TimeControl(depth=1)
CANNED = """while read -r command rest; do case $command in
usi) echo "id name $NAME"; echo "$DECLARED"; echo usiok ;;
uci) echo uciok ;;
protover) echo 'feature ping=1 setboard=1 variants="yokai5x6" done=1' ;;
isready) echo readyok ;;
ping) echo "pong $rest" ;;
go) echo "$ANSWER" ;;
quit) exit ;;
esac; done"""


def canned(protocol, answer="", declared="", identity="Canned", **settings):
    variables = {"ANSWER": answer.replace("|", "\n"), "DECLARED": declared, "NAME": identity}
    return EngineSpec(
        ["sh", "-c", CANNED],
        protocol=protocol,
        variant="yokai5x6",
        environment=variables,
        **settings,
    )


@pytest.mark.parametrize(
    ("said", "depth", "plies"),
    [
        ("depth 7|score cp -45|pv 3d3c 2c2d", 7, 2),
        ("depth 7|pv 3d3c 2c2d|score cp -45", 7, 2),
        ("depth 7|nodes 9|score cp -45|string depth 9|pv 3d3c 2c2d|depth 8|pv 2d2c", 7, 2),
        ("depth 7|score cp -45|depth 8|pv 3d3c 2c2d", 7, 1),
        ("score cp 1|depth 6 pv 2d2c|score cp -45|depth 7 pv 3d3c 2c2d", 7, 2),
        ("depth 7 score cp 1 pv 2d2c|score cp -45 pv 3d3c 2c2d|depth 8", 7, 2),
        ("depth 7 score cp -45 pv 3d3c 2c2d|depth 8|score cp 9 lowerbound|pv 3d3c", 7, 2),
        ("depth 7|multipv 1|score cp -45|pv 3d3c 2c2d|multipv 2|score cp -90|pv 2d2c", 7, 2),
        ("depth 0|score cp -45", 0, 1),
        ("score cp -45", None, 1),
    ],
)
def test_a_report_may_come_in_several_lines(said, depth, plies):
    answer = "".join(f"info {part}|" for part in said.split("|")) + "bestmove 3d3c"
    with open_engine(canned("usi", answer)) as engine:
        reply = engine.play(Board(), DEPTH)
        [line] = engine.analyse(Board(), DEPTH)
    assert (reply.score, reply.depth, len(reply.pv)) == (Score(-45), depth, plies)
    assert (line.score, line.depth, line.pv[1:]) == (Score(-45), depth, reply.pv[1:])


@pytest.mark.parametrize(
    ("declared", "name"), [("", "USI_Hash"), ("option name Hash type spin default 1", "Hash")]
)
def test_every_usi_engine_has_a_hash_and_ponder(declared, name, tmp_path):
    spec = canned("usi", declared=declared, options={"USI_Hash": 64}, ponder=True)
    open_engine(spec, log=tmp_path / "log").close()
    assert f"< setoption name {name} value 64\n" in (tmp_path / "log").read_text()
    assert "< setoption name USI_Ponder value true\n" in (tmp_path / "log").read_text()
    with pytest.raises(EngineError, match="no option 'USI_Hash'"):
        open_engine(replace(spec, protocol="uci"))


@pytest.mark.parametrize(
    ("answer", "move"),
    [
        ("move Se2", "1f1e"),
        ("move cxc4", "3d3c"),
        ("1. ... c3c4", "3d3c"),
        ("1 c3c4|moves left: 3|resignation is off|Black is better|move e1e2", "1f1e"),
        ("computer resigns", None),
        ("White resigns", None),
        ("opponent mates", None),
        ("0-1{White resigns}", None),
    ],
)
def test_the_other_answers_of_an_xboard_engine(answer, move):
    with open_engine(canned("xboard", answer)) as engine:
        played = engine.play(Board(), DEPTH).move
    assert (played and played.usi()) == move


@pytest.mark.parametrize(
    ("answer", "cause"),
    [("move Se5", "Se5"), ("Black resigns", "false claim"), ("game is a draw", "false claim")],
)
def test_such_an_answer_must_still_be_true(answer, cause):
    with open_engine(canned("xboard", answer)) as engine, pytest.raises(EngineError, match=cause):
        engine.play(Board(), DEPTH)


@pytest.mark.parametrize("protocol", ["usi", None])
def test_a_silent_engine_is_asked_whether_it_flushes(protocol, monkeypatch):
    monkeypatch.setattr(client, "STARTUP_SECONDS", 0.1)
    monkeypatch.setattr("yokai_tools.engines.connect._GREETING_SECONDS", 0.01)
    source = "import sys\nfor line in sys.stdin: print('usiok')"
    with pytest.raises(EngineError, match="flush its output"):
        open_engine(EngineSpec([sys.executable, "-IS", "-c", source], protocol=protocol))


def test_so_is_one_that_says_nothing_in_a_search():
    mute = canned("usi")
    mute = replace(mute, command=["sh", "-c", CANNED.replace('echo "$ANSWER"', ":")], timeout=0.1)
    with open_engine(mute) as engine, pytest.raises(EngineError, match=r"stalled.*flush"):
        engine.play(Board(), DEPTH)


def test_no_engine_has_pgns_name_for_an_unknown_player():
    with pytest.raises(MatchError, match="unknown player"):
        EngineSpec.parse("name=?")
    with open_engine(canned("usi", identity="?")) as engine:
        assert engine.name == "Engine"


def test_threads_that_share_a_client_take_turns(tmp_path):
    specs = [EngineSpec([shell_engines.install(tmp_path / f"e{n}", n)]) for n in (2, 3)]
    with open_engine(specs[0]) as weak, open_engine(specs[1]) as strong:
        process = strong.connection.pid
        calls = [
            lambda: strong.play(Board(), DEPTH).move.usi(),
            lambda: strong.analyse(Board(), DEPTH)[0].depth,
            lambda: strong.configure({"EvalFile": "other"}),
            lambda: play_game(strong, weak, DEPTH).result,
            lambda: play_game(weak, strong, DEPTH).result,
        ]
        with ThreadPoolExecutor(5) as threads:
            answers = list(threads.map(lambda call: call(), calls * 8))
        assert answers == ["1f1e", 1, None, "1-0", "0-1"] * 8
        assert strong.connection.pid == process
