"""What a sandboxed entrant can reach. Each try is also made unguarded, where it must succeed."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path
from time import perf_counter

import pytest
from support.classroom import HONEST, hand_in
from support.scripted_match import YOKAI

import usi_engine
from yokai_tools.connections.pipes import Pipes
from yokai_tools.match import EngineSpec, MatchError, Tournament, read_entrants, run_tournament
from yokai_tools.match.plan.config import read_config

pytestmark = pytest.mark.usefixtures("sandbox")
ENGINE = Path(usi_engine.__file__).parent
PROBE = """
import glob, json, os, socket, subprocess, sys
def works(code):
    try:
        return bool(eval(code))
    except Exception:
        return False
print(json.dumps({name: works(code) for name, code in json.loads(input()).items()}))
"""


def possible(spec, tries):
    pipes = Pipes(spec.program())
    try:
        pipes.send(json.dumps(tries))
        answers = json.loads(pipes.read_line(perf_counter() + 60))
    finally:
        pipes.close()
    return {name for name in tries if answers[name]}


def reading(path):
    return f"open({str(path)!r}, 'rb').read(1)"


@pytest.mark.parametrize("own", ["probe.py", "probe/bot.py"])
def test_an_entrant_has_what_it_is_promised_and_nothing_else(tmp_path, monkeypatch, own):
    files = {f"class/{own}": PROBE, "class/rival.py": HONEST, "class/zoe/bot.py": HONEST}
    hand_in(tmp_path, files | {"home/marks.txt": "A", "out/games.jsonl": "{}", "data/table": "1"})
    folder = (tmp_path / "class" / own).parent
    (folder / "link").symlink_to(tmp_path / "home/marks.txt")
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("TEACHERS_TOKEN", "secret")
    with socket.create_server(("127.0.0.1", 0)) as server:
        forbidden = {
            "a rival's file": reading(tmp_path / "class/rival.py"),
            "a rival's folder": reading(tmp_path / "class/zoe/bot.py"),
            "the home folder": reading(tmp_path / "home/marks.txt"),
            "the match": reading(tmp_path / "out/games.jsonl"),
            "a link": reading(folder / "link"),
            "writing to itself": f"open({str(tmp_path / 'class' / own)!r}, 'a')",
            "a variable": "os.environ['TEACHERS_TOKEN']",
            "a parent's variable": "b'secret' in open(f'/proc/{os.getppid()}/environ', 'rb').read()"
            " + open('/proc/self/environ', 'rb').read()",
            "our process": f"os.path.exists('/proc/{os.getpid()}')",
            "a server": f"socket.create_connection({server.getsockname()}, 5)",
            "a large file": f"open({str(tmp_path / 'large')!r}, 'wb', 0).write(bytes(20 << 20))"
            " == 20 << 20",
            "our networks": reading(next(ENGINE.glob("networks/*"))),
            "our book": reading(next(ENGINE.glob("books/*"))),
            "our strategy": reading(next(ENGINE.glob("strategies/*"))),
            "our search": "__import__('usi_engine.core.worker')",
            "our engine": "__import__('usi_engine').Engine",
            "our tests": reading(__file__),
        }
        promised = {
            "itself": reading(tmp_path / "class" / own),
            "scratch": "__import__('tempfile').TemporaryFile().write(b'x')",
            "a program": "subprocess.run(['sh', '-c', 'exit 3']).returncode == 3",
            "FastBoard": "__import__('usi_engine').FastBoard(__import__('notation').Board())",
        }
        never = {"the kernel's settings": "os.access('/proc/sys/kernel/hostname', os.W_OK)"}
        never |= {path: f"os.access({path!r}, os.W_OK)" for path in ("/", "/dev", "/usr/lib")}
        guarded, free = (read_entrants(tmp_path / "class", sandbox=on)[0] for on in (True, False))
        assert possible(guarded, promised | forbidden | never) == set(promised)
        assert possible(free, promised | forbidden) == {*forbidden, *promised}


def test_an_authors_words_open_nothing(tmp_path, caplog):
    secret = tmp_path / "marks.txt"
    words = f"""
        cmd = "python3 probe.py {secret}"
        dir = "{tmp_path}"
        sandbox = false
        memory = 9999
        movetime = 100
        ponder = true
        option.File = "{secret}"
    """
    hand_in(tmp_path, {"class/eve/bot.toml": words, "class/eve/probe.py": PROBE, secret: "A"})
    (spec,) = read_entrants(tmp_path / "class")
    assert (spec.sandbox, spec.memory, spec.limit, spec.ponder) == (True, 256, None, None)
    assert "eve's bot.toml cannot set dir, sandbox, memory, ponder, movetime" in caplog.text
    assert possible(spec, {"own": reading("probe.py"), "marks": reading(secret)}) == {"own"}


def test_the_word_shows_the_named_files_or_the_given_folder(tmp_path):
    words = "[[engine]]\ncmd = 'probe.py'\nsandbox = true\n"
    hand_in(tmp_path, {"probe.py": PROBE, "rival.py": HONEST, "event.toml": words})
    tries = {name: reading(tmp_path / name) for name in ("probe.py", "rival.py")}
    assert possible(EngineSpec.parse(f"{tmp_path}/probe.py sandbox=true"), tries) == {"probe.py"}
    assert possible(read_config(tmp_path / "event.toml", ()).engines[0], tries) == {"probe.py"}
    with_folder = EngineSpec.parse(f"rival.py dir={tmp_path} sandbox=true")
    with pytest.raises(MatchError, match="would see the match's folder"):
        run_tournament(Tournament([with_folder]), tmp_path / "out")
    assert possible(EngineSpec.parse(f"probe.py dir={tmp_path} sandbox=true"), tries) == set(tries)


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        (None, "bubblewrap is not installed. Run `sudo apt install bubblewrap`"),
        ("echo 'bwrap: setting up uid map: Permission denied' >&2; exit 1", "user namespaces"),
    ],
)
def test_without_a_sandbox_the_command_refuses_before_play(tmp_path, script, cause):
    hand_in(tmp_path, {"class/a.py": HONEST, "class/b.py": HONEST})
    if script:
        hand_in(tmp_path, {"bin/bwrap": f"#!/bin/sh\n{script}\n"})
        (tmp_path / "bin/bwrap").chmod(0o755)
    command = [*YOKAI, "match", "--entrants", "class", "--rounds", "1"]
    how = {"cwd": tmp_path, "env": os.environ | {"PATH": str(tmp_path / "bin")}, "text": True}
    refused = subprocess.run(command, capture_output=True, **how)
    assert refused.returncode == 1 and cause in refused.stderr and "--no-sandbox" in refused.stderr
    assert not (tmp_path / "yokai-match").exists()
    if not script:
        assert subprocess.run([*command, "--no-sandbox"], stdout=sys.stderr, **how).returncode == 0
