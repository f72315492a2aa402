"""The log, and what differs on Windows, here with that system's part mocked."""

import ctypes
import os
import runpy
import subprocess
import sys
from time import perf_counter
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from click.testing import CliRunner

from usi_engine.perfect import solve
from yokai_tools.cli import main
from yokai_tools.connections import pipes, process, writing
from yokai_tools.connections.pipes import Pipes
from yokai_tools.connections.process import Program
from yokai_tools.errors import ForfeitError
from yokai_tools.players import spec
from yokai_tools.tuning import games
from yokai_tools.workers import executors

WINDOWS = SimpleNamespace(platform="win32")


def python(source):
    return Program("e", [sys.executable, "-IS", "-c", source], None, {})


@pytest.mark.skipif(sys.platform != "linux", reason="no device that is always full")
def test_a_log_on_a_full_disk_is_warned_of_once(tmp_path, caplog):
    (tmp_path / "log").symlink_to("/dev/full")
    for _ in range(2):
        connection = Pipes(python("print(input())"), tmp_path / "log")
        connection.send("hello")
        assert connection.read_line(perf_counter() + 30) == "hello"
        connection.close()
    [warning] = caplog.messages
    assert str(tmp_path / "log") in warning and "No space left" in warning


def test_lines_are_gathered_as_far_as_a_word_and_the_rest_are_kept():
    source = r"import os; os.write(1, b'a\nb\r\nend 1\nc\nd\nunfinished'); input()"
    connection = Pipes(python(source))
    deadline = perf_counter() + 30
    assert connection.read_line(deadline) == "a"
    assert connection.read_line(deadline, "end").splitlines() == ["b", "end 1"]
    assert connection.read_line(deadline, "end").splitlines() == ["c", "d"]
    assert connection.read_line(perf_counter() + 0.05, "end") is None
    connection.close()


def test_error_text_is_logged_in_whole_lines(tmp_path):
    source = """import os, time
for byte in 'Traceback\\n  Kōdama\\nlast'.encode(): os.write(2, bytes([byte])); time.sleep(0.002)"""
    connection = Pipes(python(source), tmp_path / "log")
    assert connection.exits_within(30)
    connection.close()
    lines = (tmp_path / "log").read_text("utf-8").splitlines()
    assert [line.partition(" ! ")[2] for line in lines] == ["Traceback", "  Kōdama", "last"]


@pytest.mark.parametrize("system", [sys, WINDOWS], ids=["here", "windows"])
def test_a_write_to_one_that_does_not_read_has_a_deadline(system, monkeypatch):
    monkeypatch.setattr(pipes, "sys", system)
    monkeypatch.setattr(writing, "_WRITE_SECONDS", 0.1)
    connection = Pipes(python("import time; time.sleep(60)"))
    with pytest.raises(ForfeitError, match="stopped reading its input"):
        connection.send("x" * (1 << 22))
    connection.close()


def test_on_windows_a_process_runs_only_once_it_is_in_the_job(monkeypatch):
    system = Mock(**{"CreateJobObjectW.return_value": 1, "OpenProcess.return_value": 2})
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        patch.setattr(ctypes, "WinDLL", lambda *_, **__: system, raising=False)
        patch.setattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0x200, raising=False)
        module = runpy.run_path(process.__file__, run_name=process.__name__)
        module["_Group"]().start(system.launch)
    steps = ["launch", "AssignProcessToJobObject", "NtResumeProcess"]
    assert [name for name, *_ in system.mock_calls if name in steps] == steps
    assert system.launch.call_args.kwargs["creationflags"] & 0x4  # CREATE_SUSPENDED
    assert system.OpenProcess.call_args.args[0] & 0x800  # PROCESS_SUSPEND_RESUME


@pytest.mark.parametrize("words", ["cmd=./new", "cmd=./new.exe", "cmd=new dir=."])
def test_on_windows_a_path_needs_no_ending(words, tmp_path, monkeypatch):
    (tmp_path / "new.exe").touch(0o755)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(spec, "sys", WINDOWS)
    monkeypatch.setenv("PATHEXT", ".COM;.EXE;.BAT")
    assert spec.find_command(spec.EngineSpec.parse(words)) == [str(tmp_path / "new.exe")]


@pytest.mark.parametrize(
    ("platform", "cores", "asked", "slots"),
    [("win32", 128, None, 61), ("win32", 2, 100, 61), ("linux", 1, None, 1)],
)
def test_workers_are_as_many_as_the_process_may_use(platform, cores, asked, slots, monkeypatch):
    monkeypatch.setattr(executors, "sys", SimpleNamespace(platform=platform))
    monkeypatch.setattr(os, "cpu_count", lambda: 128)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(cores), raising=False)
    with executors.open_workers(asked) as workers:
        assert workers.slots == slots


def test_so_are_the_threads_that_solve_and_tune(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 128)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(3), raising=False)
    monkeypatch.setattr(solve, "solve", solver := Mock())
    monkeypatch.setattr(games, "ThreadPoolExecutor", threads := Mock(side_effect=InterruptedError))
    CliRunner().invoke(main, ["solve"], catch_exceptions=False)
    with pytest.raises(InterruptedError):
        games.run_tuning(Mock(pairs=0), Mock(), Mock(), 1, Mock())
    assert (solver.call_args.args[1], threads.call_args.args[0]) == (3, 3)
