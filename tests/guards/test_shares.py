"""Memory, processes, output and time, with the sandbox and without."""

import contextlib
import sys
import time
from types import SimpleNamespace

import psutil
import pytest
from support.classroom import FLOOD, GLUTTON, HONEST, acting, hand_in, processes_in

from notation import Board
from yokai_tools.engines import open_engine
from yokai_tools.match import GameRules, TimeControl, play_game
from yokai_tools.players.player import Player

CHILD = "import subprocess, sys; child = subprocess.Popen([sys.executable, '-S', '-c', {!r}], {})"
HOLDS = "import time; kept = b'x' * 60_000_000; print(flush=True); time.sleep(30)"
SPINS = "import time; print(flush=True)\nwhile time.process_time() < 10: pass"
WAITED_FOR = "stdout=subprocess.PIPE, start_new_session=True); child.stdout.readline("


@pytest.fixture(params=["memory=100", "memory=100 sandbox=true"])
def enter(request, tmp_path):
    if "sandbox" in request.param:
        request.getfixturevalue("sandbox")

    def opened(text, words=""):
        hand_in(tmp_path, {"bot.py": text})
        return open_engine(f"'{tmp_path / 'bot.py'}' {request.param} {words}", "dobutsu")

    yield opened
    assert processes_in(tmp_path) == []


class Opponent(Player):
    name, variant = "opponent", Board("dobutsu").variant

    def __init__(self, think=lambda: None):
        self.think = think

    def choose_move(self, game):
        self.think()
        return next(iter(game.board.legal_moves))


def game_of(bot, opponent=None):
    with bot:
        return play_game(
            bot, opponent or Opponent(), TimeControl(movetime=30), rules=GameRules(max_plies=2)
        )


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (GLUTTON, "memory"),
        (acting(*[CHILD.format(HOLDS, WAITED_FOR)] * 2), "memory"),
        (FLOOD, "output"),
        (
            acting("import subprocess", "[subprocess.Popen(['sleep', '30']) for _ in range(40)]"),
            "processes",
        ),
    ],
    ids=["itself", "its children", "output", "processes"],
)
def test_passing_a_limit_loses(enter, text, reason):
    if reason == "processes" and sys.platform == "win32":
        pytest.skip("there is no sleep command")
    game = game_of(enter(text))
    assert (game.result, game.reason) == ("0-1", reason)
    assert reason != "memory" or game.peak_memory_mb[0] > 100


def test_a_look_during_a_move_does_not_stand_for_the_one_after_it(enter, monkeypatch):
    with enter(HONEST) as bot:
        warden, began = bot.connection.warden(), time.monotonic() + 1
        clock = SimpleNamespace(monotonic=lambda: began)
        monkeypatch.setattr("yokai_tools.connections.warden.time", clock)
        warden.resume(is_asked=True)
        clock.monotonic = lambda: began + 1
        warden.look()
        monkeypatch.setattr("yokai_tools.connections.warden.MOST_PROCESSES", 0)
        assert warden.breach is None
        warden.pause()
        assert warden.breach.reason == "processes"


@pytest.mark.skipif(sys.platform == "win32", reason="it has no signal for this")
def test_an_overrun_shows_its_line(enter, monkeypatch):
    monkeypatch.setattr("yokai_tools.engines.bots._WHERE_SECONDS", 20)
    with enter(acting("import time; time.sleep(30)")) as bot:
        game = play_game(bot, Opponent(), TimeControl(movetime=0.5))
    assert game.reason == "time" and "time.sleep(30)" in game.diagnosis


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has these")
def test_memory_is_what_is_really_held(enter):
    hidden = "import os; file = os.memfd_create('')\n"
    hidden += "    for _ in range(120): os.write(file, bytes(1 << 20))"
    assert game_of(enter(acting(hidden))).reason == "memory"
    reserved = "import mmap, os, time\nspace, kept = mmap.mmap(-1, 1 << 30), b'x' * 50_000_000\n"
    shared = "if not os.fork():\n    time.sleep(30)\n    os._exit(0)\n"
    assert game_of(enter(reserved + shared + HONEST)).reason == "max_plies"


@pytest.mark.parametrize("ponders", [False, True])
def test_it_is_paused_with_its_children_unless_it_may_ponder(enter, ponders):
    bot, gains = enter(f"{CHILD.format(SPINS, WAITED_FOR)}\n{HONEST}", f"ponder={ponders}"), []
    family = psutil.Process(bot.connection.pid).children(recursive=True)
    spinner = next(each for each in family if SPINS in each.cmdline())

    def think():
        # A signal takes effect only when its process is next run.
        deadline, start = time.monotonic() + 20, spinner.cpu_times().user
        while time.monotonic() < deadline and spinner.status() != psutil.STATUS_STOPPED:
            if spinner.cpu_times().user > start + 0.1:
                return gains.append(True)
            time.sleep(0.01)
        gains.append(False)

    game = game_of(bot, Opponent(think))
    assert gains == [ponders] and game.reason == "max_plies"
    assert not ponders or game.cpu_seconds[0] >= 0.1
    assert game.cpu_seconds[1] is None


def test_one_that_keeps_waking_loses(enter):
    """It could set a timer to wake it. Here the opponent does that for it."""
    bot = enter(
        f"import threading\nthreading.Thread(target=exec, args=[{SPINS!r}, {{}}]).start()\n{HONEST}"
    )
    pipes = bot.connection
    root = psutil.Process(pipes.pid)
    sleeper, deadline = [root, *root.children(recursive=True)][-1], time.monotonic() + 30

    def wake():
        with contextlib.suppress(psutil.NoSuchProcess):
            while not pipes.exits_within(0.01) and time.monotonic() < deadline:
                sleeper.resume()

    with bot:
        game = play_game(Opponent(wake), bot, TimeControl(movetime=60))
    assert (game.result, game.reason) == ("1-0", "time") and "waking itself" in game.detail
