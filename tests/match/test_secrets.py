"""Nothing that an entrant is given, or says as it fails, reaches a page, a PGN or a table."""

import base64
import json
import re
import shlex
import shutil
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


def leaks_in(*names):
    return [name for name in names if "secret" in unpacked(Path(name).read_text("utf-8"))]


def test_nor_one_from_a_tournament_file_or_a_folder_of_entrants(yokai, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    install_bot(Path("secretCLASS/ann/secretPATH"), thought="sys.exit('secret' + 'CRASH')")
    given = 'args = "--key secretARGUMENT"\nenv.KEY = "secretVARIABLE"\noption.Token = "secret{}"\n'
    Path("secretCLASS/ann/bot.toml").write_text(f'cmd = "./secretPATH"\n{given}')
    Path("secretCLASS/bob").mkdir()
    Path("secretCLASS/bob/bot.toml").write_text("secretKEY = 1\n")
    Path("secretCLASS/cy.py").write_text("def choose(board):\n    return 'secretMOVE'\n")
    engine = f'[[engine]]\ncmd = "secretCLASS/ann/secretPATH"\nproto = "usi"\n{given}'
    Path("secret.toml").write_text(engine.format(1) + engine.format(2))
    words = ["--config", "secret.toml", "--entrants", "secretCLASS", "--no-sandbox", "--out", "out"]
    result = yokai("match", *words, "--movetime", 20, "--rounds", 1, "--format", "knockout")
    assert result.exit_code == 0 and "secretCRASH" in result.stdout, result.output
    yokai("results", "out", "--out", "marks.csv")
    assert leaks_in("out/report.html", "out/games.pgn", "marks.csv") == []


def test_nor_one_in_a_name_that_an_earlier_release_made_up(yokai, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(Path(__file__).with_name("folder_with_made_up_names"), "out")
    shutil.copy("out/games.pgn", "old.pgn")
    assert leaks_in("old.pgn")
    found = json.loads(yokai("results", "out", "old.pgn", "--out", "a.html", "--json").stdout)
    assert [each["name"] for each in found["engines"]] == ["Small (Depth=7)", "Small"]
    assert found["games"] == 2
    install_bot(Path("bot.py"))
    engines = [f"cmd=./bot.py proto=usi option.Token=secret{x}" for x in ("A option.Depth=7", "B")]
    words = ["--nodes", 1, "--opening-plies", 0, "--rounds", 2, "--allow-changed", "--out", "out"]
    assert json.loads(yokai("match", *engines, *words, "--json").stdout)["games"] == 4
    assert yokai("convert", "out", "--out", "new.pgn").exit_code == 0
    assert leaks_in("a.html", "new.pgn", "out/report.html", "out/games.pgn") == []
