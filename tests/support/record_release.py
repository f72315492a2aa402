"""Record what a release promises: its interface, and a small file of each format that it writes.

Run it once for each release, in an environment that has that release with its `train` extra:

    PYTHONPATH=tests python -P -m support.record_release tests/promises/releases

It needs the 3x4 table. Never change what it has written.
"""

import contextlib
import json
import random
import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

from notation import Board
from usi_engine import Engine
from usi_engine.perfect import default_table_path

from . import interface

YOKAI = [sys.executable, "-c", "from yokai_tools.cli import main; main()"]
# Each match folder's command, but for its rounds.
MATCHES = {
    "sprt": [
        *("name=deep depth=3", "name=shallow option.Hash=2", "--variant", "gorogoro"),
        *("--nodes", "40", "--sprt", "0,10", "--max-plies", "60", "--resign", "score=2000"),
    ],
    "swiss": [
        *("name=usi", "name=uci proto=uci", "name=xboard proto=xboard", "--format", "swiss"),
        *("--variant", "dobutsu", "--depth", "2", "--seed", "3", "--draw", "movenumber=20"),
    ],
}
SELFPLAY = ["--network", "gorogoro.nnue", "--nodes", "20", "--seed", "7", "--concurrency", "1"]
ANALYSIS = ["4k/5/4P/5/5/K4 b G 1", "--depth", "2", "--json"]
# People write this file, so a release only vouches for it, by playing it.
TOURNAMENT = """\
version = 1
variant = "gorogoro"
rounds = 1
nodes = 30
max-plies = 12
opening_plies = 2
openings = "sprt/openings.txt"
out = "from-file"
resign = { movecount = 2, score = 5000 }

[[engine]]
name = "first"
depth = 1
options = { Hash = 2 }

[[engine]]
name = "second"
proto = "uci"
"""


def yokai(*words):
    command = [*YOKAI, *map(str, words)]
    done = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8")
    assert done.returncode in (0, 4), command  # 4: an SPRT that is undecided
    return done.stdout


def store(name, facts):
    """JSON with a line for each entry."""
    lines = ",\n".join(f"{json.dumps(key)}: {json.dumps(value)}" for key, value in facts.items())
    Path(name).write_text(f"{{\n{lines}\n}}\n", encoding="utf-8", newline="\n")


def record_matches(scratch):
    summaries = {}
    for name, words in MATCHES.items():
        summary = json.loads(yokai("match", *words, "--rounds", 2, "--out", name, "--json"))
        summaries[name] = {"words": words, "summary": summary | {"report": "report.html"}}
        for unwanted in ("report.html", ".lock"):
            Path(name, unwanted).unlink(missing_ok=True)
    Path("tournament.toml").write_text(TOURNAMENT, encoding="utf-8", newline="\n")
    yokai("match", "--config", "tournament.toml", "--out", scratch / "from-file")
    return summaries


def record_training(scratch):
    small = "--width", 128, "--king-ranks", 1, "--threads", 1
    yokai("train", "selfplay", "--network", "material", "--nodes", 20, "--positions", 20_000,
          "--out", scratch / "games")  # fmt: skip
    yokai("train", "fit", scratch / "games", "--out", scratch / "fit", "--epochs", 12, *small)
    yokai("train", "export", scratch / "fit", "--out", "gorogoro.nnue")
    played = yokai("train", "selfplay", *SELFPLAY, "--positions", 20_000, "--out", "selfplay")
    yokai("train", "solved", "--positions", 2000, "--out", "solved")
    yokai("train", "fit", "solved", "--variant", "dobutsu", "--out", "fit", "--epochs", 80, *small)
    Path("fit/loss.png").unlink()
    yokai("train", "export", "fit", "--out", "dobutsu.nnue")
    tuned = yokai("train", "tune", "--pairs", 3, "--nodes", 50, "--out", "tuning.json")
    return {
        "selfplay": {"words": SELFPLAY, "positions": played.split()[-2]},
        "tuning": dict(line.split(" = ") for line in tuned.splitlines()),
    }


def evaluations(variant):
    """The stored network's scores of positions from random games."""
    engine, chance = Engine(variant, {"Eval_File": f"{variant}.nnue"}), random.Random(1)
    board, scores = Board(variant), {}
    while len(scores) < 200:
        scores[board.sfen()] = engine.evaluate(board)
        board.push(chance.choice(list(board.legal_moves)))
        if board.is_game_over():
            board = Board(variant)
    return scores


def record(scratch):
    contents = record_matches(scratch) | record_training(scratch)
    contents["table"] = interface.table_facts(default_table_path())
    analysis = json.loads(yokai("analyse", *ANALYSIS))
    store("contents.json", contents | {"analysis": {"words": ANALYSIS, "answer": analysis}})
    for variant in ("gorogoro", "dobutsu"):
        store(f"{variant}.json", evaluations(variant))
    parameters = interface.commands().items()
    store("commands.json", {name: interface.parameter_facts(each) for name, each in parameters})
    for protocol in interface.GREETINGS:
        store(f"{protocol}.json", interface.engine_options(protocol))


if __name__ == "__main__":
    folder = Path(sys.argv[1], version("yokai-usi"))
    folder.mkdir(parents=True)
    with contextlib.chdir(folder), tempfile.TemporaryDirectory() as temporary:
        record(Path(temporary))
