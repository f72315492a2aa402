"""`yokai match` as a user meets it."""

import json
import shlex
import shutil
import signal
import sys
from pathlib import Path

import pytest
from support import scripted
from support.scripted_match import YOKAI, assert_each_game_once, running, start_match, stored_games

from yokai_tools.match.plan.config import read_config

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and terminals")
A, B = scripted.argument("a", seed=1), scripted.argument("b", seed=2)
LOSER = scripted.argument("loser", "option.Resigns=true")


@pytest.fixture
def usual(book, out):
    return ["--openings", book, "--out", out, "--nodes", 10, "--max-plies", 8]


def test_with_no_engines_ours_plays_itself(yokai, out):
    result = yokai("match", "--variant", "dobutsu", "--depth", 1, "--rounds", 1, "--out", out)
    assert result.exit_code == 0
    game, _ = stored_games(out)
    assert game["second"] == f"{game['first']} #2"
    assert len(game["moves"]) == len(game["scores"]) == len(game["depths"]) == len(game["times"])
    assert (game["variant"], game["sfen"]) == ("dobutsu", "gle/1c1/1C1/ELG b - 1")
    for words in ("Game 2/2", "of them duplicates", "No time losses", str(out / "report.html")):
        assert words in result.stdout
    assert "\x1b" not in result.output


def test_namesakes_are_told_apart_and_faults_counted(yokai, usual):
    frail = shlex.join(scripted.command(fault="crash"))
    engines = (f"{frail} proto=usi option.Playing_Style={style}" for style in (1, 2))
    lines = yokai("match", *engines, *usual, "--rounds", 1).stdout.splitlines()
    faults = lines[next(n for n, line in enumerate(lines) if "Time losses" in line) + 1]
    assert faults.split() == ["Scripted", "(Playing_Style=1)", "0", "0", "1"]


@pytest.mark.parametrize(
    ("engines", "rounds", "code", "decision"),
    [((A, LOSER), 50, 0, "H1"), ((LOSER, A), 50, 3, "H0"), ((A, LOSER), 1, 4, None)],
)
def test_exit_code_and_json_tell_the_sprts_decision(yokai, usual, engines, rounds, code, decision):
    result = yokai("match", *engines, *usual, "--rounds", rounds, "--sprt", "0,100", "--json")
    summary = json.loads(result.stdout)
    assert (result.exit_code, summary["sprt"]["decision"]) == (code, decision)
    assert summary["reasons"] == {"resign": summary["games"]}
    assert summary["sprt"]["model"] == "normalised"


@pytest.mark.parametrize(
    ("engine", "cause"),
    [
        ("no-such-engine --fast", "no-such-engine was not found"),
        (scripted.argument("quitter", fault="exit"), "quitter exited with status 1 (no licence)"),
        (shlex.join(scripted.command(fault="exit")), "before its handshake"),
        (scripted.argument("narrow", variants="dobutsu"), "narrow does not offer the variant"),
    ],
)
def test_an_unfit_engine_stops_the_match_before_it_starts(yokai, usual, out, engine, cause):
    result = yokai("match", engine, B, *usual)
    assert (result.exit_code, result.stdout, out.exists()) == (1, "", False)
    assert cause in result.stderr


@pytest.mark.parametrize(
    "words",
    [
        ["--tc", "0/60"],
        ["--rounds", "0"],
        ["--resign", "moves=3"],
        ["--time-margin", "-1"],
        ["--sprt", "0,5", "a", "b", "c"],
        ["name=x", "name=x"],
        ["--sprt", "0,5", "--format", "knockout"],
        ["--start", "5/5 b - 1"],
        ["--event", "two\nlines"],
    ],
)
def test_bad_usage(yokai, out, words):
    assert (yokai("match", *words, "--out", out).exit_code, out.exists()) == (2, False)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_config_file_describes_the_match_and_the_command_line_overrides_it(
    yokai, book, tmp_path, encoding
):
    config = tmp_path / "cup.toml"
    text = f"""
        out = "cup"
        openings = "{book.name}"
        rounds = 9
        tc = "60+1"
        max-plies = 4
        draw = {{ movenumber = 1, movecount = 1 }}
        [[engine]]
        cmd = {json.dumps(scripted.command())}
        name = "é"
        depth = 2
        options = {{ "Playing Style" = 3, Resigns = false }}
        [[engine]]
        cmd = {json.dumps(shlex.join(scripted.command()))}
    """
    config.write_text(text, encoding, newline="\r\n")
    assert yokai("match", "--config", config, "--rounds", 1, "--nodes", 5).exit_code == 0
    game, _ = stored_games(tmp_path / "cup")
    assert (game["first"], game["second"], game["reason"]) == ("é", "Scripted", "adjudication")
    assert game["limits"] == ["depth=2", "nodes=5"]


def test_engines_share_the_files_defaults_unless_they_have_their_own(tmp_path):
    config = tmp_path / "cup.toml"
    config.write_text("""
        [defaults]
        cmd = "./engine"
        tc = "10/0.3"
        options = { Hash = 8, Threads = 2 }
        env = { LANG = "C" }
        [[engine]]
        options = { Hash = 64 }
        [[engine]]
        cmd = "./other"
        nodes = 5
    """)
    settings, (one, other), _ = read_config(config, ())
    assert settings == {"tc": "10/0.3"}
    assert (one.command, one.options, one.limit) == (
        ("./engine",),
        {"Hash": "64", "Threads": "2"},
        None,
    )
    assert (other.command, other.environment, str(other.limit)) == (
        ("./other",),
        {"LANG": "C"},
        "nodes=5",
    )


def test_two_wins_are_no_certainty(yokai, usual):
    said = yokai("match", A, LOSER, *usual, "--rounds", 1).stdout
    assert "+2 =0 -0, Elo unbounded (every pair won), LOS 67.9 %" in said


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("runds = 3", "unknown setting 'runds'"),
        ("rounds = 'many'", "rounds: 'many' is not a valid integer"),
        ("rounds = [1]", "single value"),
        ("rounds =", "line 1"),
        ("[[engine]]\ncommand = 'x'", "unknown engine setting 'command'"),
        ("[[stage]]\nbest = 2", "unknown stage setting 'best'"),
        ("[[stage]]\nformat = 'cup'", "unknown format 'cup'"),
        ("[defaults]\nname = 'x'", "cannot share a name"),
        ("nodes = 1\n[defaults]\nnodes = 2", "both at the top and in [defaults]"),
        ("later = true\nVersion = 2", "reads version 1, not '2'"),
    ],
)
def test_a_bad_config_file_is_explained(yokai, tmp_path, text, cause):
    (tmp_path / "cup.toml").write_text(text)
    result = yokai("match", "--config", tmp_path / "cup.toml")
    assert result.exit_code == 2
    assert "cup.toml" in result.stderr and cause in result.stderr


@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_no_engine_outlives_the_runner_and_no_game_is_lost(yokai, usual, out, pids, tmp_path, name):
    # A file of another name, which appears in the game that is cut off, would count as a change.
    number, stalled = getattr(signal, name), tmp_path / "stalled.log"
    stall = {"fault": "stall", "at": 11, "once": stalled, "until": tmp_path / "never"}
    words = [scripted.argument("a", stubborn=True, pids=pids, **stall), B, *usual, "--rounds", 3]
    with start_match(*words, "--timeout", 60) as runner:
        scripted.wait_until(stalled.exists)
        assert len(running(pids)) == 2
        runner.send_signal(number)
        errors = runner.communicate(timeout=30)[1]
    assert runner.returncode == (-number if name == "SIGKILL" else 128 + number)
    assert "Traceback" not in errors
    scripted.wait_until(lambda: not running(pids))
    assert [game["reason"] for game in stored_games(out)] == ["max_plies"] * 3
    if name == "SIGKILL":
        result = yokai("match", *words)
        assert result.exit_code == 0, result.output
        assert_each_game_once(out, rounds=3)
        scripted.wait_until(lambda: not running(pids))


@posix_only
def test_a_terminal_gets_live_standings_with_names_as_text(usual, monkeypatch):
    import pexpect

    monkeypatch.setenv("TERM", "xterm")
    words = [*YOKAI, "match", scripted.argument("[/bold]x"), B, *map(str, usual), "--rounds", "1"]
    with pexpect.spawn(words[0], words[1:], encoding="utf-8", timeout=30) as terminal:
        for text in ("1/2 games", "Points", "[/bold]x", "Report: "):
            terminal.expect_exact(text)
        assert terminal.wait() == 0


def test_one_engines_words_without_quotes_do_not_enter_our_engine(yokai, out):
    result = yokai("match", "cmd=./new", "name=new", "cmd=./old", "name=old", "--out", out)
    assert result.exit_code == 2 and '"cmd=./new name=new"' in result.stderr


def test_a_setting_that_is_not_utf8_is_stored(yokai, usual, out):
    result = yokai("match", "option.Table_Path=caf\udce9", B, *usual, "--rounds", 1)
    assert result.exit_code == 0
    assert "caf" in (out / "match.json").read_text("utf-8") and (out / "report.html").exists()


def test_a_damaged_move_in_the_record_is_placed(yokai, usual, out):
    yokai("match", A, B, *usual, "--rounds", 1)
    record = out / "games.jsonl"
    record.write_bytes(record.read_bytes().replace(b'"moves":["', b'"moves":["9', 1))
    (out / "games.pgn").unlink()
    result = yokai("match", A, B, *usual, "--rounds", 1)
    assert result.exit_code == 1 and "games.jsonl, line 1: " in result.stderr


def test_a_folder_of_version_1_resumes_after_a_move_with_its_tournament_file(yokai, tmp_path, out):
    shutil.copytree(Path(__file__).with_name("folder_version_1"), out)
    stored = (out / "match.json").read_text()
    former = f'"directory": {json.dumps(str(tmp_path / "former"))}'
    (out / "match.json").write_text(stored.replace('"directory": null', former))
    config = tmp_path / "cup.toml"
    config.write_text(
        'out = "out"\nnodes = 500\nengine = [{name = "a"}, {name = "b", nodes = 100}]'
    )
    result = yokai("match", "--config", config, "--rounds", 3)
    assert "a has games without a fingerprint" in result.stdout
    assert_each_game_once(out, rounds=3)
