"""The program's pipes: untidy input, and clients that go away."""

import os
import subprocess
import sys

import pytest
from support.conversation import ENGINE, PATIENCE

from usi_engine.protocols.console import split_lines

SCRIPT = "usi\nposition startpos moves 3f3e\ngo perft 2\n"


def run(data, *arguments):
    return subprocess.run([*ENGINE, *arguments], input=data, capture_output=True, timeout=PATIENCE)


def test_it_says_nothing_until_spoken_to():
    result = run(b"")
    assert (result.returncode, result.stdout, result.stderr) == (0, b"", b"")


def test_untidy_input_reads_as_clean_input():
    untidy = "\ufeff" + SCRIPT.replace(" ", " \t ").replace("\n", " \r\n\r\n  ")
    clean = run(SCRIPT.encode()).stdout
    assert b"Nodes searched" in clean
    assert run(untidy.encode()).stdout == clean


@pytest.mark.parametrize(
    "data", [SCRIPT.encode("utf-16"), SCRIPT.replace("\n", "\r").encode(), SCRIPT[:-1].encode()]
)
def test_any_line_end_and_encoding_in_any_pieces(data):
    pieces = (bytes([byte]) for byte in data)
    lines = split_lines(lambda: next(pieces, b""))
    assert [line for line in lines if line] == SCRIPT.splitlines()


def test_bytes_that_are_not_text_are_refused_like_any_other():
    result = run(b"\xff\x80\x1b\nsetoption name Eval_File value \xe9\nisready\n")
    assert [line[:11] for line in result.stdout.splitlines()] == [b"info string"] * 2 + [b"readyok"]
    assert b"internal error" not in result.stdout


def test_a_script_gets_its_finite_search_finished():
    assert b"info depth 8 " in run(b"go depth 8\n").stdout


@pytest.mark.parametrize("search", ["go infinite", "go btime 99999999", "xboard\nanalyze"])
def test_closing_the_input_ends_a_search(process, search):
    process.send("setoption name OwnBook value false", search)
    process.child.sendeof()
    assert not any("Traceback" in line for line in process.rest())


def test_quit_ends_a_search(process):
    process.send("go depth 99", "quit")
    assert process.rest()[-1].startswith("bestmove")


def test_closing_the_output_ends_the_process():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(ENGINE, bufsize=0, **pipes) as child:
        child.stdin.write(b"go infinite\n")
        child.stdout.readline()
        child.stdout.close()
        assert (child.wait(PATIENCE), child.stderr.read()) == (0, b"")


@pytest.mark.skipif(sys.platform == "win32", reason="needs non-blocking pipes")
def test_a_non_blocking_input_is_waited_for():
    theirs, ours = os.pipe()
    os.set_blocking(theirs, False)
    with (
        subprocess.Popen(ENGINE, stdin=theirs, stdout=subprocess.PIPE) as child,
        open(ours, "wb", buffering=0) as commands,
    ):
        for _ in range(3):
            commands.write(b"isready\n")
            assert child.stdout.readline() == b"readyok\n"
    os.close(theirs)


def test_arguments():
    assert run(b"isready\n", "").stdout == b"readyok\n"
    assert run(b"", "--version").stdout.startswith(b"yokai-engine, version ")
    refused = run(b"", "--colour")
    assert refused.returncode == 2 and b"--colour" in refused.stderr


def test_start_up_imports_nothing_heavy():
    code = "import sys, usi_engine.protocols.console, usi_engine.protocols.usi; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"click", "rich", "numpy", "torch", "yokai_tools"} & set(modules)


def test_the_pipes_are_utf_8_whatever_python_is_told(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    assert "どうぶつ" in run("setoption name どうぶつ value 1\n".encode()).stdout.decode()
