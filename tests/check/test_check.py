import json
import re
import shlex
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from support import scripted

from yokai_tools.check.runner import CHECKS
from yokai_tools.cli import main
from yokai_tools.engines import client

# Only a hang takes this long, even on a loaded machine.
PATIENT = "--timeout 60 --time-margin 60"
BRIEF = "--timeout 0.3 --time-margin 0.1"


def run(engine, words):
    result = CliRunner().invoke(main, ["check", engine, "--json", *words.split()])
    return result.exit_code, [json.loads(line) for line in result.stdout.splitlines()]


def complaints(findings, status="fail"):
    return {each["check"]: each["message"] for each in findings if each["status"] == status}


def scripted_run(words, **flags):
    return run(scripted.argument("x", **flags), f"--variant gorogoro {words}")


@pytest.mark.parametrize("protocol", ["usi", "uci", "xboard"])
def test_our_engine_passes_on_both_boards(protocol, tmp_path, monkeypatch):
    monkeypatch.setenv("YOKAI_HOME", str(tmp_path))
    status, findings = run("yokai-engine", f"--protocol {protocol} --strict {PATIENT}")
    assert not complaints(findings) and not complaints(findings, "warn")
    assert {each["variant"] for each in findings} == {"dobutsu", "gorogoro"}
    assert set(complaints(findings, "skip")) <= {"go-mate"}
    assert status == 0 and len(findings) > 40


@pytest.mark.parametrize(
    ("protocol", "fault", "check", "words", "patience"),
    [
        ("usi", "exit", "handshake", "no licence", PATIENT),
        ("usi", "crash", "first-move", "exited with status 3 (out of yokai)", PATIENT),
        ("xboard", "crash", "first-move", "exited with status 3", PATIENT),
        ("usi", "silent", "first-move", "made no move in", BRIEF),
        ("uci", "babble", "first-move", "made no move in", BRIEF),
        ("xboard", "late", "first-move", "made no move in", BRIEF),
        ("uci", "illegal", "first-move", "illegal move", PATIENT),
        ("xboard", "illegal", "first-move", "illegal move", PATIENT),
        ("usi", "garbage", "first-move", "banana", PATIENT),
        ("usi", "resign", "first-move", "resigned", PATIENT),
        ("uci", "twice", "first-move", "2 answers to one search", PATIENT),
        ("usi", "exit-after-move", "first-move", "exited with status 0", PATIENT),
        ("usi", "early-ponder", "ponder", "bestmove", PATIENT),
        ("uci", "early-ponder", "infinite", "bestmove", PATIENT),
        ("usi", "deaf-to-stop", "infinite", "no bestmove after stop", BRIEF),
        ("xboard", "claim", "first-move", "false claim", PATIENT),
        ("xboard", "refuse", "first-move", "refused a legal move", PATIENT),
    ],
)
def test_each_fault_is_named(protocol, fault, check, words, patience):
    status, findings = scripted_run(
        f"--only {check} {patience}", protocol=protocol, fault=fault, late=60
    )
    assert status == 1 and list(complaints(findings)) == [check]
    assert words in complaints(findings)[check]


def test_a_stall_fails_and_the_later_checks_are_skipped(tmp_path):
    status, findings = scripted_run(BRIEF, fault="stall", until=tmp_path / "never")
    assert status == 1 and list(complaints(findings)) == ["first-move"]
    assert any(line.startswith("< go btime 1000") for line in findings[1]["exchange"])
    assert {each["status"] for each in findings[2:]} == {"skip"}


@pytest.mark.parametrize("fault", ["mute", "never-ready"])
def test_no_greeting_fails_the_handshake(fault, monkeypatch):
    monkeypatch.setattr(client, "STARTUP_SECONDS", 0.3)
    status, findings = scripted_run(BRIEF, fault=fault)
    assert status == 1 and "no answer" in complaints(findings)["handshake"]


def test_an_engine_that_outlives_quit():
    _, findings = scripted_run(f"--only quit-command --only end-of-input {BRIEF}", stubborn=True)
    assert "still running" in complaints(findings)["quit-command"]
    assert "still running" in complaints(findings, "warn")["end-of-input"]


def test_the_scripted_engine_without_a_fault_only_draws_warnings():
    status, findings = scripted_run(PATIENT)
    assert status == 0
    assert {"options", "go-mate", "mate-score"} <= set(complaints(findings, "warn"))
    assert scripted_run(f"--only options --strict {PATIENT}")[0] == 1


def test_stray_blanks_are_a_warning():
    _, findings = scripted_run(f"--only info {PATIENT}", messy=True)
    assert "stray blanks" in complaints(findings, "warn")["info"]


@pytest.mark.parametrize(("protocol", "score"), [("usi", "mate 2"), ("uci", "mate 3")])
def test_mate_in_the_other_protocols_units(protocol, score):
    _, findings = scripted_run(f"--only mate-score {PATIENT}", protocol=protocol, score=score)
    assert "scores count" in complaints(findings)["mate-score"]


def test_an_xboard_engine_without_undo_or_a_refusal():
    only = "--only take-back --only illegal-move"
    _, findings = scripted_run(f"{only} {PATIENT}", protocol="xboard")
    assert set(complaints(findings)) == {"take-back", "illegal-move"}


def test_one_board_is_enough_but_none_is_not():
    def statuses(variants):
        engine = shlex.join(scripted.command(variants=variants))
        status, findings = run(engine, f"--only handshake {PATIENT}")
        return status, [(each["variant"], each["status"]) for each in findings]

    assert statuses("yokai5x6") == (0, [("yokai5x6", "pass"), ("dobutsu", "skip")])
    assert statuses("chess") == (1, [("dobutsu", "fail"), ("gorogoro", "fail")])


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["no-such-engine"], "was not found"),
        (["yokai-engine", "--only", "x"], "not one of 'handshake'"),
        (["yokai-engine", "--timeout", "nan"], "not a time"),
        (["yokai-engine variant=x"], "--variant"),
    ],
)
def test_bad_arguments(words, cause):
    result = CliRunner().invoke(main, ["check", *words])
    assert result.exit_code and cause in result.stderr


@pytest.mark.skipif(not shutil.which("/usr/games/sjaakii"), reason="needs sjaakii")
def test_an_outside_engine_gets_a_readable_report():
    words = f"check sjaakii --only move-list --only illegal-move {PATIENT}"
    result = CliRunner().invoke(main, words)
    assert result.output.startswith("xboard, gorogoro\n  PASS  handshake")
    assert result.output.endswith("3 passed, 0 failed, 0 warned, 1 skipped\n")


def test_the_manual_lists_every_check():
    manual = (Path(__file__).parents[2] / "docs" / "check.md").read_text(encoding="utf-8")
    assert [each.name for each in CHECKS if f"`{each.name}`" not in manual] == []


def test_the_checks_reach_the_match_clients_by_public_names_only():
    sources = list((Path(__file__).parents[2] / "tools/check").glob("*.py"))
    assert sources
    for source in sources:
        assert not re.findall(r"\w\._(?!replace)[a-z]\w*", source.read_text("utf-8")), source.name
