"""`yokai bot new`, `call` and `serve`, the other commands that take a bot, and the examples."""

import doctest
import json
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from notation import VARIANTS, Board
from yokai_tools.cli import main
from yokai_tools.engines import EngineError, EngineSpec, TimeControl, open_engine
from yokai_tools.engines.bots import json_question
from yokai_tools.match import GameRules, play_game

ROOT = Path(__file__).parents[2]
MANUAL = ROOT / "docs" / "bots.md"
YOKAI = [sys.executable, "-c", "from yokai_tools.cli import main; main()"]
SLOW = TimeControl(movetime=20)
# The first player's kodama can take the koropokkuru.
WIN = Board("dobutsu", "gle/1C1/3/ELG b C 1")


def yokai(*words, typed=None):
    return CliRunner().invoke(main, words, input=typed)


def test_a_new_bot_plays_and_replaces_nothing():
    assert yokai("bot", "new", "mine.py").exit_code == 0
    assert runpy.run_path("mine.py")["choose"](WIN.copy(), 1).usi() == "2b2a+"
    Path("mine.py").write_text("precious")
    assert "exists already" in yokai("bot", "new", "mine.py").stderr
    assert Path("mine.py").read_text() == "precious"


def test_a_faults_command_repeats_it_under_a_debugger():
    Path("my bot.py").write_text("def choose(board):\n    breakpoint()\n    return 1 / 0\n")
    board = WIN.copy()
    board.push_usi("1d1c")
    with open_engine("my bot.py", "dobutsu") as bot, pytest.raises(EngineError) as caught:
        bot.play(board, SLOW)
    words = shlex.split(str(caught.value).rpartition(": yokai ")[2])
    typed = "p board.sfen()\ncontinue\n"
    again = subprocess.run([*YOKAI, *words], input=typed, capture_output=True, encoding="utf-8")
    assert board.sfen() in again.stdout and again.returncode == 1
    assert 'my bot.py", line 3' in again.stderr and "yokai_tools" not in again.stderr


def test_an_interrupted_call_shows_where_the_bot_was():
    Path("slow.py").write_text("def choose(board):\n    raise KeyboardInterrupt\n")
    result = subprocess.run([*YOKAI, "bot", "call", "slow.py"], capture_output=True, text=True)
    assert result.returncode and 'slow.py", line 2, in choose' in result.stderr


def test_a_json_program_is_called_in_the_foreground():
    Path("plain.py").write_text("import json; print(json.loads(input())['legal'][0])")
    result = yokai("bot", "call", "plain.py proto=json")
    assert result.stdout == f"{Board().legal_moves[0].usi()}\n"


@pytest.mark.parametrize("protocol", ["usi", "uci", "xboard"])
def test_a_served_bot_is_an_engine(protocol):
    bot = """def choose(board, seconds):
    print("noise")
    assert len(board.move_stack) < 3 and 0.5 < seconds < 2
    return board.legal_moves[-1]
"""
    Path("last.py").write_text(bot)
    served = EngineSpec([*YOKAI, "bot", "serve", "last.py"], protocol=protocol)
    with open_engine(served, "dobutsu") as engine:
        game = play_game(engine, lambda board: board.legal_moves[0], TimeControl(time=30))
    assert (game.first, game.moves[0]) == ("last", Board("dobutsu").legal_moves[-1].usi())
    assert (len(game.moves), game.reason, set(game.scores)) == (4, "resign", {None})


def test_a_person_plays_a_bot_and_sees_its_fault():
    Path("once.py").write_text("def choose(board):\n    return '2a2b'\n")
    typed = "2c2b\n1d1c\nundo\nsave game.pgn\n"
    said = yokai("play", "--engine", "once.py", "--variant", "dobutsu", typed=typed).output
    assert "against once" in said and "(2a2b)" in said
    assert "It returned '2a2b'" in said and "The engine resigns" in said
    saved = Path("game.pgn").read_text()
    assert '[Black "once"]' in saved and '[Result "*"]' in saved


def test_a_bot_takes_a_suite_and_no_protocol_check():
    Path("win.py").write_text("def choose(board):\n    return '2b2a'\n")
    Path("suite.epd").write_text(f"{' '.join(WIN.fen().split()[:4])} bm 2b2a;\n")
    words = ["suite.epd", "--engine", "win.py", "--variant", "dobutsu", "--json"]
    assert json.loads(yokai("suite", *words).stdout)["solved"] == 1
    assert "is a bot" in yokai("check", "win.py").output


@pytest.mark.parametrize("name", ["random_bot", "alpha_beta", "monte_carlo"])
def test_a_python_example_moves_in_every_variant(name):
    choose = runpy.run_path(str(ROOT / "examples" / f"{name}.py"))["choose"]
    for board in map(Board, VARIANTS):
        assert board.is_legal(choose(board.copy(), *[0.01] * (name != "random_bot")))


def test_the_searching_examples_find_a_win():
    assert runpy.run_path(str(ROOT / "examples/alpha_beta.py"))["choose"](WIN, 20).usi() == "2b2a+"
    tree = runpy.run_path(str(ROOT / "examples/monte_carlo.py"))
    tree["random"].seed(1)
    root = tree["Node"](board := tree["FastBoard"](WIN))
    for _ in range(500):
        tree["visit"](root, board.copy())
    assert max(root.children, key=lambda move: root.children[move].games).usi() == "2b2a+"


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_the_javascript_example_plays():
    spec = EngineSpec(["node", ROOT / "examples" / "greedy.js"], protocol="json")
    with open_engine(spec, "dobutsu") as bot:
        assert bot.play(WIN, SLOW).move.usi() == "2b2a+"
        game = play_game(bot, lambda b: b.legal_moves[0], SLOW, rules=GameRules(max_plies=20))
    assert (game.first, game.detail) == ("greedy", "")


def test_the_manuals_examples_are_true():
    text = MANUAL.read_text(encoding="utf-8")
    board = Board("dobutsu")
    board.push_usi("2c2b")
    shown = json.loads(re.search(r"```json\n(.*?)```", text, re.DOTALL)[1])
    assert shown == json.loads(json_question(board, board.root().sfen(), 0.08))
    assert doctest.testfile(str(MANUAL), module_relative=False, encoding="utf-8") == (0, 4)
