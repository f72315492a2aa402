"""Nothing that an entrant is given, or says as it fails, reaches a page, a PGN or a table."""

import base64
import re
import shlex
import sys
import urllib.request
import zlib
from pathlib import Path

import pytest
from support.shell_engines import install
from support.small_bot import install_bot

from yokai_tools.live import watching

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the engines are scripts")
PLANTED = ["PATH", "ARGUMENT", "OPTION", "VARIABLE", "FOLDER", "CRASH", "MOVE", "START", "CHANGE"]


def unpacked(text):
    """With the content of its compressed blocks."""
    blocks = re.findall(r'<script type="text/plain"[^>]*>([^<]*)<', text)
    return text + "".join(zlib.decompress(base64.b64decode(b)).decode("latin-1") for b in blocks)


@pytest.fixture
def played(yokai, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    install_bot(Path("secretFOLDER/secretPATH"), thought="sys.exit('secret' + 'CRASH')")
    install_bot(Path("talker"), thought="print('bestmove secretMOVE')")
    nameless = install(Path("secretPATH2"), 2)
    nameless.write_text(re.sub(r'echo "id name.*', "", nameless.read_text()))
    Path("secretPATH3").write_text("#!/bin/sh\necho secretSTART >&2\nexit 1\n")
    Path("secretPATH3").chmod(0o755)
    python = shlex.quote(sys.executable)
    for token in ("secretOPTION", "secretCHANGE"):
        given = f"dir=secretFOLDER option.Token={token} option.Depth=7 env.KEY=secretVARIABLE"
        engines = [f"cmd={python} args='secretPATH --key secretARGUMENT' {given}"]
        engines += [f"{python} talker", "./secretPATH2", "./secretPATH3"]
        words = ["--nodes", 1, "--rounds", 1, "--opening-plies", 0, "--keep-going"]
        engines = (f"{engine} proto=usi" for engine in engines)
        result = yokai("match", *engines, *words, "--allow-changed", "--out", "out")
        assert result.exit_code == 0, result.output
    return Path("out")


def test_no_file_for_others_and_no_live_page_shows_a_secret(played, yokai):
    kept = (played / "games.jsonl").read_text() + (played / "match.json").read_text()
    assert [word for word in PLANTED if f"secret{word}" not in kept] == []
    made = [played / "report.html", played / "games.pgn"]
    for name, *words in (
        ("all.html", "results", played),
        ("marks.csv", "results", played),
        ("moves.csv", "convert", played),
        ("again.pgn", "convert", played),
        ("games.html", "analyse", played, "--game", 1, "--nodes", 1, "--engine", "./secretPATH2"),
    ):
        assert yokai(*words, "--out", name).exit_code == 0
        made.append(Path(name))
    shown = {path.name: unpacked(path.read_text("utf-8")) for path in made}
    assert "Depth=7" in shown["report.html"] and "crash" in shown["marks.csv"] + shown["games.pgn"]
    pytest.importorskip("aiohttp")
    with watching(played, port=0) as address:
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(address + "events", timeout=30) as events:
            shown["events"] = next(line for line in events if b"Standings" in line).decode()
        games = [f"games/game-{n}.{kind}" for n in range(1, 13) for kind in ("json", "pgn", "kif")]
        for route in ("", "games/from-1", *games):
            with direct.open(address + route, timeout=30) as answer:
                shown[route] = answer.read().decode()
    leaks = {name: re.findall("secret[A-Z]+", text) for name, text in shown.items()}
    assert {name: found for name, found in leaks.items() if found} == {}
