"""What every `yokai` subcommand does alike."""

import os
import pkgutil
import re
import signal
import subprocess
import sys
import time

import pytest
from click.testing import CliRunner
from support.scripted_match import YOKAI

import usi_engine
from yokai_tools.cli import commands, main

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and a shell")


def yokai(*words):
    return CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


@pytest.mark.parametrize(("typed", "meant"), [("analyze", "analyse"), ("PLAY", "play")])
def test_a_misspelt_command_gets_the_near_one(typed, meant):
    result = yokai(typed)
    assert result.exit_code == 2 and f"Did you mean '{meant}'?" in result.stderr


def test_the_help_has_every_command_in_a_group():
    shown = re.findall(r"^  (\w+) ", yokai("--help").stdout.partition("Play and study:")[2], re.M)
    assert sorted(shown) == [module.name for module in pkgutil.iter_modules(commands.__path__)]


def test_the_help_imports_no_command():
    settings = os.environ | {"PYTHONVERBOSE": "1"}
    log = subprocess.run([*YOKAI, "--help"], env=settings, capture_output=True).stderr
    assert b"yokai_tools.cli.shared" in log and b"yokai_tools.cli.commands" not in log


def test_a_command_like_no_other_gets_no_guess():
    assert yokai("zzz").stderr.endswith("No such command 'zzz'.\n")


def test_completion_survives_a_misspelt_command():
    words = {
        "_YOKAI_COMPLETE": "bash_complete",
        "COMP_WORDS": "yokai analyze sh",
        "COMP_CWORD": "2",
    }
    result = CliRunner().invoke(main, prog_name="yokai", env=words, catch_exceptions=False)
    assert result.exit_code == 0


@pytest.mark.parametrize("encoding", ["cp1252", "cp932"])
def test_help_prints_in_a_windows_code_page(encoding):
    settings = os.environ | {"PYTHONIOENCODING": encoding}
    assert b"Y?ka" in subprocess.check_output([*YOKAI, "--help"], env=settings)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_output_to_a_full_disk_is_a_plain_error():
    with open("/dev/full", "wb") as full:
        result = subprocess.run([*YOKAI, "play"], input=b"", stdout=full, stderr=subprocess.PIPE)
    assert result.returncode and b"Error: No space left" in result.stderr
    assert b"Traceback" not in result.stderr


@posix_only
def test_a_closed_input_is_an_empty_one():
    command = ["sh", "-c", '"$@" <&-', "sh", *YOKAI, "show", "-"]
    assert subprocess.run(command, capture_output=True).stderr.endswith(b"no game in it\n")


@posix_only
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_no_draft_and_sets_the_exit_code(tmp_path, number):
    command = [*YOKAI, "convert", "-", "--out", tmp_path / "out.pgn"]
    with subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        # A background job inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as process:
        while not os.listdir(tmp_path) and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(number)
        assert process.wait(60) == 128 + number
    assert not os.listdir(tmp_path)


SIGNAL_IN_FINALIZER = """
import signal, sys, time
from yokai_tools.cli.shared.signals import orderly_exit

class Doomed:
    def __del__(self):
        signal.raise_signal(int(sys.argv[1]))

signal.signal(signal.SIGINT, signal.default_int_handler)
with orderly_exit():
    Doomed()
    time.sleep(20)
"""


@posix_only
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_that_arrives_inside_a_finalizer_is_not_lost(number):
    command = [sys.executable, "-c", SIGNAL_IN_FINALIZER, str(int(number))]
    result = subprocess.run(command, capture_output=True)
    assert (result.returncode, result.stderr) == (128 + number, b"")


@pytest.mark.parametrize("command", ["analyse", "convert"])
def test_one_game_never_replaces_the_file_that_it_was_chosen_from(tmp_path, command):
    path = tmp_path / "games.pgn"
    path.write_text("2c2b\n1d1c\n")
    result = yokai(command, path, "--game", 2, "--out", f"{tmp_path}/./games.pgn")
    assert (result.exit_code, path.read_text()) == (2, "2c2b\n1d1c\n")
    assert "would be lost" in result.stderr


def test_the_name_of_a_missing_folder_does_not_become_a_file(tmp_path):
    result = yokai("convert", "2c2b", "--to", "usi", "--out", f"{tmp_path}/new/")
    assert (result.exit_code, os.listdir(tmp_path)) == (1, [])


@pytest.mark.parametrize("words", [["old", "new"], ["my old game"]])
def test_missing_files_are_not_taken_for_moves(words):
    assert f"{words[0]}: No such file" in yokai("show", *words).stderr


@pytest.mark.parametrize("text", ["1. Cxb3", '[Variant "dobutsu"] 1. Cxb3', "Cxb3"])
def test_typed_pgn_is_read(text):
    assert yokai("show", text).stdout.endswith("gle/1C1/3/ELG w C 2\n")


def test_a_dash_is_standard_output_for_openings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert yokai("openings", "--count", 1, "--out", "-").stdout.startswith("position sfen")
    assert not os.listdir()


@pytest.mark.parametrize("start", ["G/gle/-c-/-CG/EL-/-", "1d1c", "start.txt"])
def test_a_start_is_given_in_any_form(start, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "start.txt").write_text("▲C3きりん\n", "utf-8")
    words = "--variant", "dobutsu", "--start", start, "--nodes", 100
    written = yokai("openings", *words, "--count", 1, "--margin", 10_000).stdout
    assert written.startswith("position sfen gle/1c1/1CG/EL1 w - ")


def test_a_clock_for_so_many_moves_is_refused_by_name():
    assert "'0/60+1' has no moves" in yokai("match", "--tc", "0/60+1").stderr


def test_both_programs_give_the_same_version():
    assert yokai("--version").stdout == f"yokai, version {usi_engine.__version__}\n"
