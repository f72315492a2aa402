"""Matches to watch, and `yokai watch` as a user starts it."""

import contextlib
import subprocess
from concurrent.futures import ThreadPoolExecutor

from support import scripted
from support.scripted_match import YOKAI

from notation import Board
from yokai_tools.match import GameRules, TimeControl, Tournament, run_tournament

MARKUP = '</script><img src=x onerror="document.body.remove()"> <!-- &amp; 鬼 \\'


def play_finished_match(folder):
    """Six games of three engines, of which `quitter` resigns once."""
    engines = [
        scripted.spec(MARKUP, seed=1, score="mate -4"),
        scripted.spec("plain", seed=2, score="cp 31000"),
        scripted.spec("quitter", seed=3, score="cp -7", fault="resign", once=folder / "resigned"),
    ]
    tournament = Tournament(
        engines,
        limit=TimeControl(nodes=1),
        rounds=1,
        openings=[Board()],
        rules=GameRules(max_plies=60),
    )
    return run_tournament(tournament, folder)


@contextlib.contextmanager
def stalled_match(folder, variant, script, name="a"):
    """Two games of the script's moves. The first stops after two plies, until the gate is made."""
    gate = folder.with_name("gate")
    moves = {"script": " ".join(script)}
    engines = [
        scripted.spec(name, **moves, score="cp 150", fault="stall", at=2, until=gate),
        scripted.spec("b", **moves, score="cp 75"),
    ]
    tournament = Tournament(
        engines,
        variant=variant,
        limit=TimeControl(time=600),
        rounds=1,
        openings=[Board(variant)],
        rules=GameRules(max_plies=len(script)),
    )
    with ThreadPoolExecutor(1) as thread:
        run = thread.submit(run_tournament, tournament, folder)
        try:
            scripted.wait_until(lambda: run.done() or (folder / "match.json").exists())
            yield gate
        finally:
            gate.touch()
            run.result()


@contextlib.contextmanager
def watch(folder, port=0):
    """Gives the page's address. The server is killed at the end, with no farewell."""
    command = [*YOKAI, "watch", str(folder), "--port", str(port)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            line = server.stderr.readline()
            assert line.startswith("Watch at http://127.0.0.1:"), line
            yield line.split()[-1]
        finally:
            server.kill()
