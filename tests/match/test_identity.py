"""What makes an engine another one, and what does not."""

import json
import os
import shlex
import shutil
import sys
from pathlib import Path

import pytest
from support.shell_engines import install
from support.small_bot import install_bot

from yokai_tools.match.field import resurvey
from yokai_tools.match.field.survey import survey
from yokai_tools.players.spec import EngineSpec

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the engines are scripts")
PYTHON = f"{shlex.quote(sys.executable)} -S"
BRIEF = ("--nodes", 1, "--opening-plies", 0, "--json")


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def match(yokai):
    install(Path("rival"), 1)

    def run(engine, *words, rounds=1, out="out"):
        engines = (f"{engine} name=x proto=usi", "cmd=./rival name=y proto=usi")
        return yokai("match", *engines, *BRIEF, "--rounds", rounds, "--out", out, *words)

    return run


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text)
    Path(name).chmod(0o755)


def edit(name):
    with open(name, "a") as stream:
        stream.write("# edited\n")


def names(yokai, *words):
    summary = json.loads(yokai("results", *words, "--json").stdout)
    return sorted(row["name"] for row in summary["standings"])


@pytest.mark.parametrize(
    ("engine", "edited"),
    [
        (f"{PYTHON} bot.py", "search.py"),
        (f"{PYTHON} bot.py", "weights.txt"),
        (f"{PYTHON} bot_debug.py", "bot_debug.py"),
        (f"{PYTHON} bot_debug.py", "logic.py"),
        (f"{PYTHON} -m bot", "search.py"),
        (f"{PYTHON} -m pack", "pack/deep.py"),
        (f"{PYTHON} wrapped.py", "lib/helper.py"),
        ("./bin/run.sh", "search.py"),
        (f"sh -c 'exec {PYTHON} -m bot'", "bot.py"),
        (f"{PYTHON} bot.py option.EvalFile=Logistic.bin", "Logistic.bin"),
        (f"{PYTHON} bot.py option.EvalFile=nets", "nets/log2.bin"),
    ],
)
def test_an_edit_is_refused_even_where_no_game_is_left(match, engine, edited):
    install_bot(Path("bot.py"), thought="open('weights.txt').close()")
    install_bot(Path("bot_debug.py"), "logic")
    write("bin/run.sh", f'#!/bin/sh\nexec {PYTHON} "$(dirname "$0")/../bot.py" 2>> errors\n')
    write("pack/__main__.py", "from . import deep\nimport bot\n")
    write("wrapped.py", "import sys\nsys.path.append('lib')\nimport helper, bot\n")
    for name in ("Logistic.bin", "weights.txt", "nets/log2.bin", "pack/deep.py", "lib/helper.py"):
        write(name, "")
    summary = json.loads(match(engine, "--sprt", "0,5").stdout)
    assert summary["games"] == 2
    edit(edited)
    result = match(engine, "--sprt", "0,5")
    assert result.exit_code == 1 and "x has changed" in result.stderr
    assert summary["engines"][0]["unseen"] == []


@pytest.mark.parametrize("is_there", [True, False])
@pytest.mark.parametrize(
    "thought",
    [
        "print(ply, file=open(sys.argv[1], 'a'))",
        "print(ply, file=open('memory.txt', 'w'))",
        "import atexit, time; atexit.register(print, time.time(), file=open('memory.txt', 'a'))",
    ],
)
def test_its_own_files_and_its_neighbours_are_no_change(match, yokai, thought, is_there):
    install_bot(Path("a/bot.py"), thought=thought)
    if is_there:
        write("a/memory.txt", "from a trial\n")
    engine = f"{PYTHON} bot.py memory.txt dir=a"
    assert match(engine, rounds=3).exit_code == 0
    install_bot(Path("a/other.py"), "other_search")
    write("a/README.md", "Edited")
    assert match(engine, rounds=4).exit_code == match(engine, out="more").exit_code == 0
    assert names(yokai, "out", "more/games.pgn") == ["x", "y"]


def test_a_file_that_it_only_writes_is_no_change_however_late(match):
    install_bot(Path("bot.py"), thought="ply > 99 and open('faults.txt', 'a')")
    match(f"{PYTHON} bot.py")
    write("faults.txt", "from a trial")
    assert match(f"{PYTHON} bot.py").exit_code == 0


@pytest.mark.parametrize("option", ["", "option.EvalFile=net.bin"])
def test_data_that_appears_between_runs_is_a_change(match, option):
    install_bot(Path("bot.py"), thought="ply > 99 and open('weights.txt')")
    match(f"{PYTHON} bot.py {option}")
    write("net.bin" if option else "weights.txt", "trained")
    assert "is new" in match(f"{PYTHON} bot.py {option}").stderr


def test_a_compiled_program_leads_to_its_libraries_and_data():
    write("bin/engine", "\x7fELF\0libsearch.so.1\0$ORIGIN/../lib\0nn.bin\0main.cpp\0")
    for name in ("lib/libsearch.so.1", "bin/nn.bin", "bin/main.cpp", "bin/other.bin"):
        write(name, name)
    found = survey(EngineSpec("bin/engine"))
    assert sorted(found.files) == ["file libsearch.so.1", "file nn.bin", "program"]
    assert found.unseen == ["engine is compiled, and may load files that it does not name"]


def test_an_installed_library_is_known_by_its_record():
    write("bot.py", "import tactics\n")
    write("bin/python3", "")
    found = []
    for version in (1, 2):
        shutil.rmtree("lib", ignore_errors=True)
        folder = Path(f"lib/python3.11/site-packages/tactics-{version}.dist-info")
        folder.mkdir(parents=True)
        write(folder / "RECORD", f"tactics/__init__.py,sha256={version},9\n")
        os.utime(folder.parent, (version, version))
        found.append(survey(EngineSpec("bin/python3 bot.py")))
    assert found[0].files["module tactics"] != found[1].files["module tactics"]
    assert found[1].unseen == []


@pytest.mark.parametrize("command", ["bin/yokai-engine", f"{sys.executable} -m usi_engine"])
def test_another_build_of_our_engine_is_its_whole_package(command):
    write("bin/python3", "")
    write("bin/yokai-engine", f"#!{Path.cwd()}/bin/python3\nfrom usi_engine import main\n")
    package = Path("usi_engine" if "-m" in command else "lib/python3.11/site-packages/usi_engine")
    package.mkdir(parents=True)
    write(package / "__init__.py", "")
    found = []
    for weights in ("one", "two"):
        write(package / "networks/net.bin", weights)
        found.append(survey(EngineSpec(command)).files)
    assert found[0] != found[1]


def test_a_survey_is_taken_again_only_once_a_file_has_changed(tmp_path, monkeypatch):
    monkeypatch.setattr(resurvey, "_PATIENCE_SECONDS", 60)
    (tmp_path / "bot.py").write_text("import helper\ndef choose(board): pass")
    (tmp_path / "helper.py").write_text("DEPTH = 1")
    spec = EngineSpec.parse(f"{shlex.quote(str(tmp_path / 'bot.py'))} name=again")
    *_, before = (resurvey.survey_again(spec, 1) for _ in range(2))
    assert resurvey.survey_again(spec, 1) is before
    assert resurvey.survey_again(spec, 2) is not before
    (tmp_path / "helper.py").write_text("DEPTH = 20")
    assert resurvey.survey_again(spec, 1).files == survey(spec).files != before.files


@pytest.mark.parametrize("command", [(), (sys.executable, "-P", "-m", "usi_engine")])
def test_our_own_engine_is_not_surveyed_anew_after_every_game(command, monkeypatch):
    monkeypatch.setattr(resurvey, "_PATIENCE_SECONDS", 60)
    spec = EngineSpec(command, name=f"ours {len(command)}")
    *_, before = (resurvey.survey_again(spec, 1) for _ in range(2))
    assert resurvey.survey_again(spec, 1) is before


def test_a_moved_engine_is_no_change(match, yokai, tmp_path):
    def engine(folder):
        return f"{PYTHON} {tmp_path}/{folder}/bot.py option.EvalFile={tmp_path}/{folder}/net.bin"

    install_bot(Path("a/bot.py"))
    write("a/net.bin", "one")
    match(engine("a"))
    match(engine("a"), out="more")
    Path("a").rename("b")
    assert match(engine("b"), rounds=2).exit_code == 0
    assert names(yokai, "out", "more") == ["x", "y"]


@pytest.mark.parametrize("game", [1, 5])
def test_a_network_that_is_replaced_once_during_a_run_stops_it(match, game):
    from yokai_tools.match import MatchError, TimeControl, Tournament, run_tournament

    install(Path("own"), 2)
    write("net.bin", "one")
    engines = ["cmd=./own name=x proto=usi option.EvalFile=net.bin", "cmd=./rival proto=usi"]
    tournament = Tournament(engines, limit=TimeControl(nodes=1), opening_plies=0)

    def replace(_, results):
        if results.games == game:
            edit("net.bin")

    for _ in range(2):
        with pytest.raises(MatchError, match="the file of its option EvalFile differs"):
            run_tournament(tournament, "out", on_game=replace)


def test_a_function_is_its_code_its_constants_and_its_modules(tmp_path, monkeypatch):
    from yokai_tools.match import MatchError, TimeControl, Tournament, run_tournament

    write("tactics.py", "def pick(board, index):\n    return board.legal_moves[index]\n")
    monkeypatch.syspath_prepend(tmp_path)
    install(Path("rival"), 0)

    def run(index):
        def choose(board):
            import tactics

            return tactics.pick(board, index)

        engines = [choose, "cmd=./rival proto=usi"]
        run_tournament(
            Tournament(engines, limit=TimeControl(nodes=1), opening_plies=0, rounds=1), "out"
        )

    run(0)
    run(0)
    with pytest.raises(MatchError, match="other settings"):
        run(1)
    edit("tactics.py")
    with pytest.raises(MatchError, match="module tactics differs"):
        run(0)


def test_a_run_without_games_says_that_code_is_unseen(match):
    install_bot(Path("bot.py"), thought="__import__('sea' + 'rch')")
    assert "unseen (" not in match(f"{PYTHON} bot.py").stderr
    again = match(f"{PYTHON} bot.py")
    assert "no game was played, and x may have changed unseen" in again.stderr
    assert json.loads(again.stdout)["engines"][0]["unseen"] == [
        "bot.py may import more than it names"
    ]


@pytest.mark.parametrize(
    ("line", "is_seen"),
    [
        ('say() { printf "%s; ok\\n" "$1"; }; say hello', True),
        ('cd "$(dirname "$0")" && exec ./own "$@"', True),
        ('echo "bestmove $(think)"', False),
        ("case $1 in a|b) ;; esac\nthink\ncase $2 in *) ;; esac", False),
        ('./own; exec "${ENGINE}"', False),
    ],
)
def test_a_shell_script_is_unseen_only_if_it_may_run_other_code(line, is_seen):
    write("engine", f"{install(Path('own'), 1).read_text()}{line}\n")
    assert (survey(EngineSpec("./engine")).unseen == []) == is_seen


@pytest.mark.parametrize("suffix", ["", "/games.pgn"])
@pytest.mark.parametrize(
    "other", ["cmd=./own nodes=6", "cmd=./newer", "cmd=./own option.EvalFile=secret"]
)
def test_namesakes_that_differ_are_not_pooled(match, yokai, suffix, other):
    install(Path("own"), 0)
    install(Path("newer"), 3)
    match("cmd=./own", out="one")
    match(other, out="two")
    # Where they play alike, only the time tells the games from copies.
    for path in Path("two").glob("games.*"):
        path.write_text(path.read_text().replace("+00:00", "+00:01"))
    sources = "one" + suffix, "two" + suffix
    apart = ["x (nodes=1)", "x (nodes=6)"] if "nodes" in other else ["x", "x #2"]
    assert names(yokai, *sources) == [*apart, "y"]
    assert names(yokai, *sources, "--allow-changed") == ["x", "y"]


@pytest.fixture
def old_match(yokai):
    """What release 0.2.0 wrote, with its engines."""
    shutil.copytree(Path(__file__).with_name("folder_version_2"), ".", dirs_exist_ok=True)
    x, y = "cmd=./bot.py name=x option.EvalFile=net.bin", "cmd=./rival name=y option.EvalFile=nets"
    engines = f"{x} proto=usi", f"{y} proto=usi"
    return lambda *words: yokai("match", *engines, *BRIEF, "--out", "out", "--rounds", *words)


def test_a_folder_of_version_2_resumes_and_is_then_watched_more_closely(old_match, yokai):
    shutil.copytree("out", "before")
    assert "a release that recorded less of its code" in old_match(1).stderr
    assert json.loads(old_match(2).stdout)["games"] == 4
    assert json.loads(yokai("results", "before/games.pgn", "out", "--json").stdout)["games"] == 4
    edit("search.py")
    assert "its module search differs" in old_match(2).stderr


@pytest.mark.parametrize("edited", ["bot.py", "net.bin", "nets/nn.bin"])
def test_a_folder_of_version_2_still_knows_its_files(old_match, edited):
    edit(edited)
    assert "has changed" in old_match(2).stderr


def tune(yokai, engine, *words):
    usual = ["--parameter", "Depth=1:9:5", "--openings", "start.txt", "--out", "tuning.json"]
    return yokai("tune", f"{engine} proto=usi", *usual, "--concurrency", 1, *words)


def test_a_tuning_file_of_version_2_resumes_and_refuses_every_change(old_match, yokai):
    same = ("--nodes", 1, "--pairs", 2)
    assert "limit was" in tune(yokai, "cmd=./bot.py", "--nodes", 2, "--pairs", 2).stderr
    assert tune(yokai, "cmd=./bot.py", *same).exit_code == 0
    before = Path("tuning.json").read_bytes()
    assert "token was" in tune(yokai, "cmd=./bot.py option.Token=3", *same).stderr
    assert "rules was" in tune(yokai, "cmd=./bot.py", *same, "--max-plies", 9).stderr
    edit("search.py")
    assert "module search differs" in tune(yokai, "cmd=./bot.py", *same).stderr
    assert Path("tuning.json").read_bytes() == before
    tune(yokai, "cmd=./bot.py", "--nodes", 1, "--pairs", 3, "--allow-changed")
    changes = json.loads(Path("tuning.json").read_bytes())["changes"]
    assert changes == [{"pairs": 2, "detail": "its module search differs"}]
