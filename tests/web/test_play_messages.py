"""The playing page's questions, answered without a server."""

import base64
import json
import subprocess
import sys
from pathlib import Path

import pytest

from notation import Board, parse_games, read_games
from yokai_tools.web.play import rules
from yokai_tools.web.play.lessons import lessons
from yokai_tools.web.play.messages import reply
from yokai_tools.web.play.thinking import Steering, Thinker

SMALL = {"variant": "yokai3x4", "sfen": "gle/1c1/1C1/ELG b - 1"}
LARGE = {"variant": "yokai5x6", "sfen": "sgkgs/5/1ppp1/1PPP1/5/SGKGS b - 1"}
RECORDS = sorted((Path(__file__).parents[1] / "data" / "records").iterdir())
THINKER = Thinker()


def ask(name, steering=None, /, **parts):
    def think(question):
        return THINKER.answer(question, steering or Steering(lambda news: None))

    answer = rules.answer if name in rules.QUESTIONS else think
    return json.loads(json.dumps(reply({"id": 1, "ask": name, **parts}, answer)))


def upload(data, index=0):
    return ask("read", data=base64.b64encode(data).decode(), name="a.pgn", index=index)


def test_a_position_has_its_moves_its_check_and_its_end():
    answer = ask("position", **SMALL, moves=["2c2b"])["answer"]
    assert (answer["check"], answer["outcome"], answer["topics"]) == (1, None, ["check", "drop"])
    assert "2a2b" in answer["legal"]
    answer = ask("position", **SMALL, moves=["2c2b", "3a3b", "2b2a"])["answer"]
    assert (answer["moves"][-1], answer["legal"]) == ("2b2a+", [])
    assert answer["outcome"] == {"winner": 0, "reason": "capture"}


def test_a_repetition_is_foretold_and_then_ends_the_game():
    circle = ["1d1c", "3a3b", "1c1d", "3b3a"]
    assert ask("position", **SMALL, moves=circle)["answer"]["topics"] == ["repetition"]
    answer = ask("position", **SMALL, moves=circle * 2)["answer"]
    assert (answer["outcome"]["reason"], answer["legal"]) == ("repetition", [])


@pytest.mark.parametrize(
    ("sfen", "move", "french"),
    [
        ("4k/5/5/5/5/5 b K 1", "", "un koropokkuru ne peut pas être dans une réserve"),
        ("5/5/5/5/5/5 b - 1", "", "aucun des deux"),
        ("4k/4G/5/5/5/5 b - 1", "", "le second joueur vient de jouer"),
        ("5/5/5/5/5/KK3 b - 1", "", "le premier joueur a plus d'un"),
        ("4k/5/5/5/5/5 b 5G 1", "", "il y a 5 kirin"),
        ("P3k/5/5/5/5/5 b - 1", "", "dernière rangée, en 5a"),
        ("4k/P4/P4/5/5/5 b - 1", "", "deux kodama sur la colonne 5"),
        ("4k/5/5/5/5/+P4 b - 1", "5f5d", "un kodama samouraï ne se déplace pas"),
        ("4k/5/5/5/5/KG3 b - 1", "5f4f", "ton propre kirin"),
        ("4k/5/5/g4/5/K4 b - 1", "5f5e", "serait en échec"),
        ("4k/5/5/5/5/5 b G 1", "G*1a", "case vide"),
        ("4k/5/5/5/5/5 b P 1", "P*5a", "dernière rangée"),
        ("4k/5/5/P4/5/5 b P 1", "P*5c", "déjà un kodama"),
        ("4k/2G2/4G/5/5/5 b P 1", "P*1b", "échec et mat"),
    ],
)
def test_each_objection_has_its_french(sfen, move, french):
    refusal = ask("check_move", variant="yokai5x6", sfen=sfen, move=move, language="fr")
    assert french in refusal["error"]


@pytest.mark.parametrize("path", RECORDS, ids=lambda path: path.name)
def test_a_record_passes_through_the_page_whole(path):
    for index, game in enumerate(read_games(path)):
        tree = upload(path.read_bytes(), index)["answer"]["tree"]
        text = ask("write", **tree, format="pgn")["answer"]["text"]
        assert list(parse_games(text)) == list(parse_games(str(game)))


def test_a_name_or_a_text_is_never_taken_for_a_path():
    data = base64.b64encode(bytes(RECORDS[0])).decode()
    assert "error" in ask("read", data=data, name=str(RECORDS[0]), index=0)


def test_sizes_are_bounded():
    assert "1,000,000 bytes" in upload(b" " * 1_000_001)["error"]
    assert "8192 moves" in ask("position", **SMALL, moves=["1d1c"] * 8193)["error"]
    assert "200 characters" in ask("position", variant="yokai3x4", sfen="1" * 201)["error"]
    assert "from 0 to 600" in ask("analyse", **LARGE, seconds=601, count=1)["error"]
    answer = upload(b"position startpos moves 3d3c\n" * 300)["answer"]
    assert len(answer["games"]) == 200 and "first 200" in answer["warnings"][0]


NODES = [{}, {"parent": 0, "move": "3d3c", "nags": [1], "score": 3, "depth": 1, "seconds": 1}]
QUESTIONS = {
    "position": {**LARGE, "moves": ["3d3c"]},
    "check_move": {**LARGE, "move": "3d3c"},
    "read": {"data": base64.b64encode(b"3d3c").decode(), "name": "a", "index": 0},
    "write": {**LARGE, "nodes": NODES, "headers": {"Result": "1-0"}, "format": "kif"},
    "move": {**LARGE, "level": 0, "clock": {"first": 1, "second": 1, "increment": 0}},
    "analyse": {**LARGE, "seconds": 0, "count": 2},
    "mate": {**LARGE, "seconds": 0},
    "review": {**LARGE, "moves": [], "winner": 0},
}


def spoilt(value):
    """The value, with each of its parts in turn replaced by something else."""
    yield from (None, True, -1, 0.5, float("nan"), "", "é\0", [], [[]], {}, {"": None})
    keys = (
        range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ()
    )
    for key in keys:
        for other in spoilt(value[key]):
            changed = value.copy()
            changed[key] = other
            yield changed


@pytest.mark.parametrize("name", QUESTIONS)
def test_a_spoilt_question_is_refused_with_no_traceback(name, capsys):
    stopped = Steering(lambda news: None)
    stopped.stop()
    assert "answer" in ask(name, stopped, **QUESTIONS[name])
    questions = [each for each in spoilt(QUESTIONS[name]) if isinstance(each, dict)]
    assert any(["error" in ask(name, stopped, **question) for question in questions])
    assert not capsys.readouterr().err


def test_a_review_names_the_turning_point_in_both_languages():
    moves, news = ["2c2b", "3a3b", "2b2a+"], []
    answer = ask("review", Steering(news.append), **SMALL, moves=moves, winner=0)["answer"]
    assert news[-1] == {"share": 1} and answer["turning_point"] == 1
    fault = answer["moves"][1]["fault"]
    assert fault["line"] == moves[1:]
    assert "capturer le koropokkuru" in fault["sentences"]["fr"]


def test_each_lesson_can_be_solved_and_all_but_the_first_can_be_failed():
    for number, lesson in enumerate(lessons()):
        moves = Board(lesson["variant"], lesson["sfen"]).legal_moves
        assert 0 < len(lesson["solutions"]) < len(moves) + (number == 0)


def test_the_rules_load_no_thread_socket_or_engine():
    code = "import sys; before = set(sys.modules); import yokai_tools.web.play.rules; "
    code += "print(*set(sys.modules) - before)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "notation" in loaded
    assert not {"threading", "socket", "asyncio", "subprocess", "usi_engine"} & set(loaded)
