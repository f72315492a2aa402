import errno
import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner
from support.solved import YOKAI, reference_rows

from notation import Board
from usi_engine import Engine, Limit
from usi_engine.perfect import Table, TableError, TableMissingError, default_table_path, storage
from usi_engine.perfect import solve as solving
from yokai_tools.cli import main

HEADER_SIZE = 256 * 1024


@pytest.fixture(autouse=True)
def cheap_files(monkeypatch, tmp_path):
    """A quarter of a gigabyte is slow to flush, and too much to leave behind."""
    monkeypatch.setattr(os, "fsync", lambda _: None)
    yield
    shutil.rmtree(tmp_path, ignore_errors=True)


@pytest.fixture
def quick_solve(monkeypatch, table):
    """Solving yields the shared table at once."""
    monkeypatch.setattr(solving, "_analyse", lambda *_: table._file.read_all())


def header_of(table):
    with table.path.open("rb") as file:
        return file.read(HEADER_SIZE)


def write_hollow(path, header, size=storage.FILE_SIZE):
    """A file with this header and zeros for a table, which takes no room."""
    with path.open("wb") as file:
        file.write(header)
        file.truncate(size)
    return path


def files_in(home):
    return [path for path in home.iterdir() if path.suffix != ".lock"]


def run(*arguments):
    return CliRunner().invoke(main, ["solve", *arguments], catch_exceptions=False)


def test_a_missing_table_says_how_to_get_one():
    with pytest.raises(TableMissingError, match="yokai solve"):
        Table.open()


@pytest.mark.parametrize(
    ("change", "size", "cause"),
    [
        (lambda _: b"", 0, "it is empty"),
        (lambda _: b"something else", 14, "does not begin as a table"),
        (lambda header: header, 10, "it has 10 bytes"),
        (lambda header: header, storage.FILE_SIZE - 1, "bytes, not"),
        (lambda header: header[:8] + b"\2" + header[9:], storage.FILE_SIZE, "version 2"),
        (lambda header: header[:99] + bytes(4) + header[103:], storage.FILE_SIZE, "its header"),
        (lambda header: header[:-1] + b"\1", storage.FILE_SIZE, "its header"),
    ],
)
def test_a_bad_file_is_named_on_opening(table, tmp_path, change, size, cause):
    path = write_hollow(tmp_path / "bad", change(header_of(table)), size)
    with pytest.raises(TableError, match=cause) as error:
        Table.open(path)
    assert str(path) in str(error.value)


def test_damage_in_the_body_is_found_before_it_is_believed(table, tmp_path):
    path, messages = write_hollow(tmp_path / "bad", header_of(table)), []
    with pytest.raises(TableError, match="wrong checksum"):
        Table.open(path).probe(Board("dobutsu"))
    engine = Engine("dobutsu", {"Table_Path": path}, on_message=messages.append)
    for _ in range(2):
        assert engine.play(Board("dobutsu"), Limit(depth=2)).move
    assert [str(path) in message for message in messages] == [True]


@pytest.mark.parametrize("size", [0, HEADER_SIZE + 100_000_001])
def test_a_table_cut_short_in_use_is_told_and_play_goes_on(table, tmp_path, size):
    path, messages = shutil.copy(table.path, tmp_path), []
    engine = Engine("dobutsu", {"Table_Path": path}, on_message=messages.append)
    opened, board = Table.open(path), Board("dobutsu")
    assert engine.analyse(board, Limit(depth=2))[0].score.mate == -78
    known = opened.probe(board)
    os.truncate(path, size)
    assert opened.probe(board) == known
    for row in reference_rows()[:50]:
        assert engine.play(Board("dobutsu", row["sfen"]), Limit(depth=2)).move
    assert ["cut short" in message for message in messages] == [True]
    with pytest.raises(TableError, match="cut short"):
        opened._file.read_all()


def test_verifying_finds_a_wrong_value_behind_right_checksums(table, home):
    plies = bytearray(table._file.read_all())
    plies[plies.index(5)] = 7
    home.mkdir()
    storage.write_table(default_table_path(), memoryview(plies))
    result = run("--verify")
    assert result.exit_code == 1
    assert "is not that of its best move" in result.output


def test_verifying_solves_first_if_it_must(quick_solve, monkeypatch):
    monkeypatch.setattr(solving, "TABLE_SIZE", 3_000_000)
    result = run("--verify", "--threads", "2")
    assert result.exit_code == 0
    assert [line.split()[0] for line in result.output.splitlines()] == ["Solved", "Every"]


def test_what_a_killed_run_left_is_removed(quick_solve, monkeypatch, home):
    drafts = []
    home.mkdir()
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", lambda _: drafts.extend(home.iterdir()))
        storage.write_table(default_table_path(), memoryview(b""))
    (draft,) = drafts
    draft.touch()
    assert run().exit_code == 0
    assert files_in(home) == [default_table_path()]


def test_two_runs_at_once_leave_one_sound_table(quick_solve, home):
    path = default_table_path()
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda _: solving.solve(path, 1, lambda _: None), range(2)))
    assert files_in(home) == [path]
    Table.open()._file.read_all()


@pytest.mark.parametrize("fault", [OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()])
def test_a_failed_write_leaves_what_was_there(quick_solve, monkeypatch, home, fault):
    def fail(_):
        raise fault

    home.mkdir()
    default_table_path().write_bytes(b"the old table")
    monkeypatch.setattr(os, "fsync", fail)
    result = run()
    full = isinstance(fault, OSError)
    assert (result.exit_code, "No space left" in result.output) == (1 if full else 130, full)
    assert [path.read_bytes() for path in files_in(home)] == [b"the old table"]


def test_what_cannot_be_written_is_refused_before_solving(monkeypatch, home):
    monkeypatch.setattr(solving, "_analyse", lambda *_: pytest.fail("it solved"))
    home.touch()
    assert "is a file, not a folder" in run().output
    home.unlink()
    usage = shutil.disk_usage(home.parent)._replace(free=5 << 20)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    assert "needs 244 MiB, and the disk has 5 MiB free" in run().output


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signal")
def test_a_terminated_run_leaves_nothing(home):
    with subprocess.Popen([*YOKAI, "solve", "--threads", "1"], stderr=subprocess.PIPE) as process:
        while not home.exists() and process.poll() is None:
            time.sleep(0.05)
        time.sleep(0.2)
        process.terminate()
        assert process.stderr.read() == b""
    assert process.returncode == 128 + signal.SIGTERM
    assert not files_in(home)
