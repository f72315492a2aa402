"""Scripts and GUIs that drive a release's two programs keep working."""

import contextlib
import json
import subprocess
import sys

import click
import pytest
from support import interface
from support.conversation import Process

from yokai_tools.cli.commands.solve import command as solve_command

CLOCKS = "btime 900 wtime 900 binc 1 winc 1 byoyomi 1 movestogo 9 movetime 900 nodes 900"


def universal_script(protocol, position, move, mate_answer):
    return [
        (protocol, f"{protocol}ok"),
        ("debug on; register later; setoption name Use Table value false; isready", "readyok"),
        (f"setoption name Variant value dobutsu; {protocol}newgame; isready", "readyok"),
        (f"position {position}; d; eval; help; isready", "readyok"),
        ("go perft 1", "Nodes searched: "),
        ("go mate 1", mate_answer),
        ("go ponder depth 1; ponderhit", "bestmove "),
        ("go infinite; stop", "bestmove "),
        (f"position startpos; go {CLOCKS} depth 1 searchmoves {move}", f"bestmove {move}"),
        ("bench 1", "Nodes searched: "),
    ]


# The commands of 0.1.0, each group with how its answer ends.
SCRIPTS = {
    "usi": universal_script(
        "usi", "sfen gle/1c1/1C1/ELG b - 1 moves 2c2b 1a2b C*2c", "2d3c", "checkmate "
    ),
    "uci": universal_script(
        "uci", "fen gle/1c1/1C1/ELG[-] w 0 1 moves b2b3 c4b3 C@b2", "b1a2", "bestmove "
    ),
    "xboard": [
        ("xboard; protover 2", "feature done=1"),
        (
            "accepted ping; random; computer; memory 2; cores 1; option Use Table=0; ping 1",
            "pong 1",
        ),
        ("new; variant dobutsu", "setup "),
        ("force; level 0 0:04 0; st 1; sd 1; time 400; otim 400; hard; easy; ping 2", "pong 2"),
        (
            "setboard gle/1c1/1C1/ELG[-] w 0 1; lift b2; put b3; usermove b2b3; undo; ping 3",
            "pong 3",
        ),
        ("usermove b2b3; usermove c4b3; remove; post; nopost; hint", "Hint: "),
        ("analyze; exclude b2b3; include b2b3; .", "stat01: "),
        ("exit; playother; result * {}; ?; go", "move "),
    ],
}


def command_breaks(recorded):
    now = interface.commands()
    for name, old in recorded.items():
        if name not in now:
            yield f"{name} is gone"
        elif old:
            new = interface.parameter_facts(now[name])
            if new["words"] not in (old["words"], -1):
                yield f"{name} took {old['words']} words, and takes {new['words']}"
            for value in old["accepts"]:
                try:
                    now[name].type(value, now[name])
                except click.BadParameter:
                    yield f"{name} refuses {value}"
    for name, parameter in now.items():
        command = name.rpartition(" ")[0]
        if parameter and parameter.required and command in recorded:
            spellings = [name, *(f"{command} {flag}" for flag in parameter.opts)]
            if not any(recorded.get(each, {}).get("required") for each in spellings):
                yield f"{name} has become necessary"


def option_breaks(recorded, now):
    for name, old in recorded.items():
        if name not in now:
            yield f"{name} is gone"
            continue
        new = now[name]
        if any(old.get(key) != new.get(key) for key in ("type", "default")):
            yield f"{name} was {old}, and is {new}"
        elif "min" in old and (
            int(new["min"]) > int(old["min"]) or int(new["max"]) < int(old["max"])
        ):
            yield f"{name} has a narrower range"
        elif not set(old.get("choices", ())) <= set(new.get("choices", ())):
            yield f"{name} has lost a choice"


def test_every_command_and_flag_is_kept(recorded):
    assert list(command_breaks(recorded("commands"))) == []


def test_a_lost_flag_is_noticed(recorded, monkeypatch):
    others = [each for each in solve_command.params if each.name != "count"]
    monkeypatch.setattr(solve_command, "params", others)
    assert "yokai solve --count is gone" in command_breaks(recorded("commands"))


@pytest.mark.parametrize("protocol", interface.GREETINGS)
def test_every_engine_option_is_kept(recorded, protocol):
    old, now = recorded(protocol), interface.engine_options(protocol)
    assert list(option_breaks(old, now)) == []
    lost = next(name for name in old if name.endswith("MultiPV"))
    del now[lost]
    assert list(option_breaks(old, now)) == [f"{lost} is gone"]


@pytest.mark.parametrize("protocol", SCRIPTS)
def test_every_protocol_command_is_understood(protocol):
    with contextlib.closing(Process()) as engine:
        for commands, answer in SCRIPTS[protocol]:
            engine.send(*commands.split("; "))
            lines = engine.until(answer, "info string", "Error", "Illegal", "tellusererror")
            assert lines[-1].startswith(answer), commands


@pytest.mark.parametrize(("flag", "start"), [("--version", "yokai-engine, "), ("-h", "Usage: ")])
def test_the_engines_flags_are_kept(flag, start):
    output = subprocess.check_output([sys.executable, "-m", "usi_engine", flag], text=True)
    assert output.startswith(start)


def test_an_analysis_keeps_its_keys(recorded, yokai):
    old = recorded("contents")["analysis"]
    new = json.loads(yokai("analyse", *old["words"]))
    # The changelog gives `pv` in the place of a line's `moves`.
    assert interface.key_paths(old["answer"]) - interface.key_paths(new) == {"/lines/moves"}
