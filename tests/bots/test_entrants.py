"""Python files, functions and `proto=json` programs as entrants."""

import io
import json
import shlex
import sys
from pathlib import Path

import pytest

from notation import Board
from yokai_tools.engines import EngineError, EngineSpec, MatchError, TimeControl, open_engine
from yokai_tools.engines.bots import safe_seconds
from yokai_tools.match import GameRules, Tournament, play_game, run_tournament
from yokai_tools.match.console.display import Display
from yokai_tools.players.time_control import Clock

SLOW = TimeControl(movetime=20)
SHORT = GameRules(max_plies=6)
FIRST = "def choose(board):\n    return board.legal_moves[0]\n"


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")
    return name


def json_program(text):
    script = write("plain.py", f"import json, sys, time\n{text}")
    return EngineSpec([script], protocol="json")


def first_move(board):
    return board.legal_moves[0]


def test_a_bot_may_print_import_keep_state_and_spoil_its_board():
    write("my bots/helper.py", "calls = []")
    write("my bots/word.txt", "data")
    bot = """import random, helper
print("loading")
def choose(board, seconds):
    print("x" * 100_000, open("word.txt").read(), random.random())
    helper.calls.append(board)
    assert len(board.move_stack) == 2 * len(helper.calls) - 2 and 10 < seconds < 20
    assert board is not ([None] + helper.calls)[-2]
    board.push(board.legal_moves[0])
    return board.peek().usi()
"""
    with open_engine(write("my bots/random.py", bot), "dobutsu") as engine:
        game = play_game(engine, first_move, SLOW, rules=SHORT)
    assert (game.first, game.second, game.diagnosis) == ("random", "first_move", "")
    assert len(game.moves) > 2


def test_imports_are_not_on_the_clock():
    with open_engine(write("late.py", "import time; time.sleep(0.6)\n" + FIRST)) as engine:
        assert engine.play(Board(), SLOW).seconds < 0.6


@pytest.mark.parametrize(
    ("body", "reason", "told"),
    [
        ("return 1 / 0", "crash", 'bad.py", line 2, in choose\n    return 1 / 0'),
        ("raise SystemExit", "crash", "SystemExit"),
        ("import os; os.abort()", "crash", "line 2 in choose"),
        ("return input()", "crash", "EOFError"),
        ("pass", "illegal_move", "returned None"),
        ("return '1a1b'", "illegal_move", "returned '1a1b': illegal move 1a1b: "),
        ("return board.legal_moves[0]._replace(to_square='x')", "illegal_move", "returned"),
    ],
)
def test_a_fault_is_explained(body, reason, told):
    bot = write("bad.py", f"def choose(board):\n    {body}\n")
    with open_engine(bot) as engine, pytest.raises(EngineError) as caught:
        engine.play(Board(), SLOW)
    public, _, private = str(caught.value).partition("\n")
    assert caught.value.reason == reason and told in private and told not in public
    assert f"Position: {Board().sfen()}" in private and "yokai bot call bad.py" in private


def test_a_bot_that_loops_loses_on_time_under_its_name():
    with open_engine(write("private/loop.py", "def choose(board):\n    while 1: pass")) as engine:
        game = play_game(engine, first_move, TimeControl(movetime=0.01))
    assert game.reason == "time" and game.detail.startswith("loop made no move")
    assert "yokai bot call private/loop.py" in game.diagnosis


@pytest.mark.skipif(sys.platform == "win32", reason="it has no signal for this")
def test_one_that_never_answers_is_shown_its_line(monkeypatch):
    monkeypatch.setattr("yokai_tools.engines.bots._WHERE_SECONDS", 20)
    text = "def choose(board):\n    while 1:\n        try: __import__('time').sleep(9)\n"
    with open_engine(write("Zoë.py", text + "        except: pass")) as engine:
        game = play_game(engine, first_move, TimeControl(movetime=0.5))
    _, place, code, position, _ = game.diagnosis.splitlines()
    assert game.reason == "time" and place.endswith('Zoë.py", line 3, in choose')
    assert "sleep(9)" in code and position.startswith("Position")


def test_choose_may_come_from_a_neighbour():
    write("brain/__init__.py", "from os import *\nfrom all import *\nfrom deep import *")
    write("deep.py", FIRST)
    with open_engine(write("all.py", "from brain import *")) as engine:
        assert engine.play(Board(), SLOW).move == first_move(Board())


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("def choose(board)\n", "SyntaxError"),
        ("import missing\n" + FIRST, 'bad.py", line 1'),
        ("def choose(): pass", "choose(board) or"),
        ("def chose(board): pass", "no function `choose`"),
    ],
)
def test_a_file_that_cannot_play_says_why(text, told):
    with pytest.raises(EngineError) as caught:
        open_engine(write("bad.py", text))
    assert told in str(caught.value) and "calling.py" not in str(caught.value)


@pytest.mark.parametrize(("text", "told"), [(FIRST, "its file alone"), ("1 / 0", "proto=json")])
def test_a_bot_that_is_entered_as_an_engine_is_told_how(text, told):
    with pytest.raises(EngineError, match=told):
        open_engine(EngineSpec([sys.executable, write("mine.py", text)]))


def test_a_file_with_no_choose_is_an_engine():
    script = write("own.py", "from usi_engine.__main__ import main\nmain()")
    with open_engine(script) as engine:
        assert engine.spec.protocol == "usi"


def test_a_json_program_gets_one_line_a_move_and_starts_off_the_clock():
    program = json_program("""time.sleep(0.6)
for line in sys.stdin:
    open("heard", "a").write(line)
    print(json.loads(line)["legal"][0])
""")
    board = Board("dobutsu")
    board.push_usi("2c2b")
    with open_engine(program, "dobutsu") as engine:
        reply = engine.play(board, SLOW)
    assert engine.name == "plain" and (reply.seconds < 0.6 or sys.platform != "linux")
    (question,) = map(json.loads, Path("heard").read_text().splitlines())
    assert question["legal"] == [move.usi() for move in board.legal_moves]
    assert question["legal"][0] == reply.move.usi()
    assert (question["version"], question["sfen"]) == (1, board.sfen())
    assert (question["moves"], question["turn"], question["seconds"]) == (["2c2b"], "second", 16)
    assert question["rows"][1:3] == [["", "C", ""], ["", "", ""]]
    assert question["reserves"]["first"]["C"] == 1


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux shows when it reads")
def test_a_json_programs_clock_starts_with_the_first_byte_that_it_reads():
    program = json_program("import os; os.read(0, 1); time.sleep(3); input(); print('resign')")
    with open_engine(program) as engine:
        assert play_game(engine, first_move, TimeControl(movetime=0.1)).reason == "time"


def test_a_json_programs_faults_are_explained():
    for text, told in [("input(); print('hello'); input()", "'hello'"), ("1 / 0", "line 2")]:
        with open_engine(json_program(text)) as engine, pytest.raises(EngineError) as caught:
            engine.play(Board(), SLOW)
        assert told in str(caught.value).partition("\n")[2]
        assert shlex.split(str(caught.value).splitlines()[-1])[7] == "plain.py proto=json"


def test_a_traceback_reaches_the_terminal_once_and_the_games_and_nothing_else():
    bot = write("bad.py", "def choose(board):\n    raise KeyError('SEC' + 'RET', board.turn)\n")
    tournament = Tournament([bot, "depth=1 name=ours"], limit=SLOW, rounds=1)
    with Display(screen := io.StringIO()) as display:
        results = run_tournament(tournament, "out", on_game=display.game)
    assert results.names == ("bad", "ours") and screen.getvalue().count("SECRET") == 1
    holders = [path.name for path in Path("out").iterdir() if b"SECRET" in path.read_bytes()]
    assert holders == ["games.jsonl"]


def test_a_changed_function_does_not_resume_as_the_old_one():
    def play(function, rounds):
        engines = [function, first_move]
        return run_tournament(Tournament(engines, limit=SLOW, rounds=rounds, rules=SHORT), "out")

    play(lambda board: board.legal_moves[0], 1)
    with pytest.raises(MatchError, match="lambda"):
        play(lambda board: board.legal_moves[-1], 2)
    assert play(lambda board: board.legal_moves[0], 2).games == 4


@pytest.mark.parametrize(
    "limit",
    [{"time": 1}, {"time": 1, "increment": 0.1}, {"byoyomi": 0.1}, {"time": 1, "moves": 5}],
)
def test_the_safe_time_lasts_a_whole_game(limit):
    clock = Clock(TimeControl(**limit), 0)
    for _ in range(256):
        seconds = safe_seconds(clock)
        assert 0 < seconds < clock.allowance
        clock.charge(seconds)
