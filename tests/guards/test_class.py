"""A folder of entrants, from the command to each author's page."""

import csv
import json
import os
import shutil
import subprocess
import sys

import pytest
from support.classroom import FLOOD, GLUTTON, HONEST, JAVASCRIPT, acting, hand_in, processes_in
from support.scripted_match import YOKAI, stored_games

from yokai_tools.authoring.pages import write_author_pages
from yokai_tools.match import MatchError, Tournament, read_entrants, run_tournament

CLASS = {
    "Zoë Müller.py": "import numpy\n" + acting("assert numpy.ones(3).sum() == 3"),
    "script/bot.toml": 'cmd = "node bot.js"\nproto = "json"',
    "script/bot.js": JAVASCRIPT,
    "two files/bot.py": "from helper import choose",
    "two files/helper.py": HONEST,
    "crasher.py": acting("my_private_idea = 1 / 0"),
    "looper.py": acting("import time", "time.sleep(30)"),
    "glutton.py": GLUTTON,
    "flooder.py": FLOOD,
    "borrower.py": acting("from usi_engine import Engine", "Engine('dobutsu')"),
    ".DS_Store": "",
    "._crasher.py": "\0",
    "__MACOSX/bot.py": "\0",
    "notes.txt": "",
}
CAUSES = {"crasher": "crash", "looper": "time", "glutton": "memory", "flooder": "output"}
CAUSES["borrower"] = "crash"


@pytest.mark.skipif(not shutil.which("node"), reason="one of the class needs Node")
def test_a_class_of_eight(tmp_path, sandbox):
    hand_in(tmp_path / "class", CLASS)
    # One game for each pairing, and a clock that only the looper can run out of.
    words = "--entrants class --variant dobutsu --rounds 1 --no-swap --movetime 2 --memory 100"
    words += " --concurrency 4 --opening-plies 0 --max-plies 10 --out out --json"
    done = subprocess.run([*YOKAI, "match", *words.split()], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stderr
    assert processes_in(tmp_path) == []
    standings = {row["name"]: row for row in json.loads(done.stdout)["standings"]}
    honest = {"Zoë Müller", "script", "two files"}
    assert standings.keys() == honest | CAUSES.keys()
    for name in honest:
        assert standings[name]["endings"]["lost"].keys() <= {"capture", "try"}
        assert standings[name]["cpu_seconds"] > 0 and 5 < standings[name]["peak_memory_mb"] < 100
    for name, cause in CAUSES.items():
        assert standings[name]["endings"]["lost"].keys() == {cause}
    subprocess.run([*YOKAI, "results", "out", "--out", "marks.csv"], cwd=tmp_path, check=True)
    with open(tmp_path / "marks.csv", encoding="utf-8-sig", newline="") as stream:
        rows = {row["name"]: row for row in csv.DictReader(stream)}
    assert float(rows["glutton"]["peak_memory_mb"]) == standings["glutton"]["peak_memory_mb"] > 100
    assert float(rows["script"]["cpu_seconds"]) == standings["script"]["cpu_seconds"]

    pages = {path.stem: path.read_text("utf-8") for path in (tmp_path / "out/authors").iterdir()}
    assert pages.keys() == standings.keys()
    assert "No module named &#39;usi_engine.engine&#39;" in pages["borrower"]
    assert "crasher.py&#34;, line 2" in pages["crasher"] and "Position" in pages["crasher"]
    pages["report"] = (tmp_path / "out/report.html").read_text("utf-8")
    assert [name for name in pages if "my_private_idea" in pages[name]] == ["crasher"]
    assert not [name for name in standings if str(tmp_path) in pages[name]]


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege there")
def test_one_that_cannot_be_entered_forfeits_with_the_cause(tmp_path):
    causes = {
        "syntax": "SyntaxError",
        "toml": "bot.toml is not valid TOML",
        "empty": "has no cmd, and there is no bot.py",
        "typo": "unknown engine setting",
        "missing": "nothing was not found",
        "link": "it is a link",
        "linked words": "bot.toml is a link that leaves its folder",
        "linked program": "bot.py is a link that leaves its folder",
        "pipe": "pipe.py is not a file",
    }
    files = {
        "syntax.py": "def choose(:",
        "toml/bot.toml": "cmd = ",
        "empty/bot.toml": "proto = 'json'",
    }
    files |= {"typo/bot.toml": "cmd = 'x'\nprot = 1", "missing/bot.toml": "cmd = 'nothing'"}
    files |= {"good.py": HONEST, "linked words/a": "", "linked program/a": ""}
    folder = hand_in(tmp_path / "class", files)
    for link in ("link.py", "linked words/bot.toml", "linked program/bot.py"):
        (folder / link).symlink_to(folder / "good.py")
    os.mkfifo(folder / "pipe.py")
    specs = sorted(read_entrants(folder, sandbox=False), key=lambda spec: spec.name != "good")
    event = Tournament(specs, format="gauntlet", rounds=1, swap=False, opening_plies=0)
    assert run_tournament(event, tmp_path / "out").standings()[0].wins == len(causes)
    write_author_pages(tmp_path / "out", specs)
    for game in stored_games(tmp_path / "out"):
        name = game["second"]
        assert game["reason"] == "forfeit"
        assert causes[name] in (tmp_path / f"out/authors/{name}.html").read_text("utf-8")


def test_a_graded_class_has_its_levels_and_its_causes_on_the_matchs_pages(tmp_path):
    files = {
        "hoarder.py": "kept = b'x' * 150_000_000\n" + HONEST,
        "weak.py": acting("return 'resign'"),
    }
    specs = read_entrants(hand_in(tmp_path / "class", files), memory=100, sandbox=False)
    run_tournament(Tournament(specs, rounds=1, swap=False, opening_plies=0), tmp_path / "out")
    [game] = stored_games(tmp_path / "out")
    assert game["reason"] == "memory" and game["peak_memory_mb"][0] > 100
    (tmp_path / "class/hoarder.py").unlink()
    words = ["bot", "grade", "--entrants", "class", "--no-sandbox", "--out", "out/grades"]
    subprocess.run([*YOKAI, *words, "--movetime", "30"], cwd=tmp_path, check=True)
    page = (tmp_path / "out/authors/weak.html").read_text("utf-8")
    assert "<dt>Rank</dt><dd>1 of 2</dd>" in page and "<dt>Level</dt><dd>0 (" in page


def test_names(tmp_path):
    with pytest.raises(MatchError, match="holds no entrant"):
        read_entrants(tmp_path)
    hand_in(tmp_path, {"Rene\u0301e.py": "", "al/bot.py": "", "al.py": "", "data/a.txt": ""})
    assert [spec.name for spec in read_entrants(tmp_path)] == ["Ren\xe9e", "al", "al.py"]


def test_a_folder_is_looked_into_and_what_is_left_out_is_named(tmp_path, caplog):
    files = {"amir/work/bot.py": "", "amir/__MACOSX/bot.py": "", "amir.zip": "", "lena.zip": ""}
    files |= {"jo/bot.js": "", "kim.ipynb": "", "sam/mybot.py": "", ".DS_Store": ""}
    [spec] = read_entrants(hand_in(tmp_path, files))
    assert (spec.name, spec.directory) == ("amir", str(tmp_path.resolve() / "amir/work"))
    [warning] = caplog.messages
    assert warning.startswith("warning: left out: jo, kim.ipynb, lena.zip, sam. ")
