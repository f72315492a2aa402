"""A real Dask scheduler and two workers, on the loopback interface alone."""

import json
import subprocess
import sys
from contextlib import ExitStack

import pytest
from support import scripted
from support.scripted_match import assert_each_game_once, running, start_match, stored_games

from yokai_tools.match import GameRules, TimeControl, Tournament, run_tournament
from yokai_tools.workers.executors import open_workers


@pytest.fixture
def cluster(tmp_path):
    """The scheduler's address, the workers' processes, and a way to start another."""
    pytest.importorskip("distributed")
    contact = tmp_path / "scheduler.json"
    with ExitStack() as stack:

        def dask(*words):
            local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
            command = [sys.executable, "-m", "dask", *words, *local, "--scheduler-file", contact]
            process = subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL)
            stack.callback(process.wait)
            stack.callback(process.kill)
            return process

        dask("scheduler", "--port", "0")
        worker = ["worker", "--nthreads", "1", "--no-nanny", "--local-directory", tmp_path]
        workers = [dask(*worker) for _ in range(2)]
        scripted.wait_until(lambda: contact.exists() and contact.read_text().endswith("}"), 60)
        yield json.loads(contact.read_text())["address"], workers, lambda: dask(*worker)


@pytest.mark.skipif(sys.platform == "win32", reason="needs ps")
def test_every_game_is_stored_once_although_a_worker_dies(cluster, book, out, pids, tmp_path):
    address, workers, _ = cluster
    stalled = tmp_path / "stalled"
    stall = {"fault": "stall", "at": 6, "once": stalled, "until": tmp_path / "never"}
    engines = scripted.argument("a", pids=pids, **stall), scripted.argument("b", pids=pids)
    settings = ["--nodes", 1, "--max-plies", 8, "--timeout", 120, "--openings", book, "--out", out]
    with start_match(
        *engines, *settings, "--rounds", 8, "--scheduler", address, "--concurrency", 4
    ) as runner:
        try:
            # One worker is now stuck in a game, so the match ends only if that game is moved.
            scripted.wait_until(lambda: stalled.exists() and stalled.read_text(), 60)
            scripted.wait_until(lambda: len(stored_games(out)) >= 4, 60)
            [stuck] = [worker for worker in workers if str(worker.pid) == stalled.read_text()]
            stuck.kill()
            assert (runner.communicate(timeout=60)[1], runner.returncode) == ("", 0)
        finally:
            runner.kill()
    assert_each_game_once(out, rounds=8)
    assert {game["reason"] for game in stored_games(out)} == {"max_plies"}
    for worker in workers:
        worker.kill()
    scripted.wait_until(lambda: not running(pids))


def test_moves_on_workers_are_seen_live_and_a_runner_without_workers_says_that_it_waits(
    cluster, out, tmp_path, caplog, monkeypatch
):
    monkeypatch.setattr("yokai_tools.workers.executors._PATIENCE_SECONDS", 0)
    (address, workers, new_worker), go_on, events = cluster, tmp_path / "go-on", []
    stalling = scripted.spec("a", fault="stall", at=2, once=tmp_path / "stalled", until=go_on)
    tournament = Tournament(
        [stalling, scripted.spec("b")],
        limit=TimeControl(time=600),
        rounds=1,
        opening_plies=0,
        rules=GameRules(max_plies=4),
    )

    def on_move(event):
        events.append((event.kind, len(event.moves), event.pv == event.moves[-1:]))
        if len(events) == 3:  # The game is stalled, so these came while it was in progress.
            caplog.clear()
            for worker in workers:
                worker.kill()
            scripted.wait_until(lambda: "no workers; waiting for one" in caplog.text)
            new_worker()

    with open_workers(1, address) as (executor, _):
        assert run_tournament(tournament, out, executor=executor, on_move=on_move).games == 2
    game = [("start", 0, True), *(("move", n, True) for n in range(1, 5)), ("end", 4, False)]
    assert events == game[:3] + game * 2


def test_bots_play_on_workers_and_their_faults_come_back(cluster, out, tmp_path):
    (bot := tmp_path / "faulty.py").write_text("def choose(board):\n    return 1 / 0\n")
    entrants = [lambda board: board.legal_moves[0], str(bot)]
    tournament = Tournament(entrants, limit=TimeControl(movetime=60), rounds=1, opening_plies=0)
    with open_workers(1, cluster[0]) as (executor, _):
        run_tournament(tournament, out, executor=executor)
    games = stored_games(out)
    assert sorted(len(game["moves"]) for game in games) == [0, 1]
    assert all('faulty.py", line 2' in game["diagnosis"] for game in games)


@pytest.mark.parametrize("address", ["tls://127.0.0.1:1", "tcp://127.0.0.1:1"])
def test_a_bad_address_gets_one_line(out, address):
    pytest.importorskip("distributed")
    with start_match("--scheduler", address, "--out", out) as runner:
        [line] = runner.communicate(timeout=60)[1].splitlines()
    assert line.startswith(f"Error: cannot reach the scheduler at {address}")
    assert (runner.returncode, out.exists()) == (1, False)


def test_selfplay_writes_the_same_files_as_on_this_machine(cluster, yokai, tmp_path):
    settings = ["train", "selfplay", "--positions", 40_000, "--nodes", 10, "--out"]
    files = {}
    for name, more in (("here", []), ("there", ["--scheduler", cluster[0]])):
        result = yokai(*settings, tmp_path / name, *more)
        assert result.exit_code == 0, result.output
        files[name] = {path.name: path.read_bytes() for path in (tmp_path / name).glob("*.samples")}
    assert len(files["here"]) == 2
    assert files["there"] == files["here"]


def test_without_dask_the_extra_is_named(yokai, out, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    result = yokai("match", "--scheduler", "tcp://127.0.0.1:1", "--out", out)
    assert (result.exit_code, out.exists()) == (1, False)
    assert 'pip install ".[cluster]"' in result.stderr
