import json

import pytest
from click.testing import CliRunner
from support.solved import table, table_home  # noqa: F401

from notation import Board, Game, read_games, write_games
from yokai_tools.cli import main

MATE_IN_THREE = "5/4k/5/4P/5/K4 b 2G 1"
# The first player passes up a mate in one, and is mated.
THROWN_AWAY = "4k/5/4P/p4/5/K4 b Gg 1"


@pytest.fixture(autouse=True)
def no_table(tmp_path, monkeypatch):
    monkeypatch.setenv("YOKAI_HOME", str(tmp_path))


def analyse(*words, input=None):
    return CliRunner().invoke(main, ["analyse", *map(str, words)], input=input)


def objects(*words, input=None):
    result = analyse(*words, "--json", input=input)
    assert result.exit_code == 0, result.output
    return [json.loads(line) for line in result.stdout.splitlines()]


def blundered_game():
    game = Game("yokai5x6", THROWN_AWAY, headers={"White": "[bold]Aki\x1b"})
    game.add_line(["G*5a", "G*5e"])
    game.next().comment = "mine"
    return game


def test_a_position_in_text():
    text = analyse(MATE_IN_THREE, "--depth", 6, "--lines", 2, "--notation", "english").stdout
    *_, heading, first, second = text.splitlines()
    assert heading.startswith("Best for the first player (depth 6")
    assert first.split()[:6] == ["1.", "wins", "in", "3", "kirin", "dropped"]
    assert second.split()[0] == "2."


def test_typed_moves_are_a_position_and_fen_is_read():
    (found,) = objects("3d3c", "2c2d", "--nodes", 500)
    assert found["kind"] == "position" and found["sfen"].endswith("b Pp 3")
    assert len(found["lines"]) == 3
    (found,) = objects(Board(sfen=MATE_IN_THREE).fen(), "--time", 0.05)
    assert found["version"] == 1 and found["sfen"] == MATE_IN_THREE


def test_a_finished_game_has_no_lines():
    (found,) = objects(f"sfen {THROWN_AWAY} moves G*1b")
    assert (found["result"], found["lines"]) == ("1-0", [])


def test_mating_problems_from_standard_input():
    text = f"\ufeff{MATE_IN_THREE}\r\n4k/5/3S1/5/5/K4 b - 1\r\n"
    found = objects("-", "--mate", input=text.encode())
    assert [(each["status"], len(each["moves"])) for each in found] == [("mate", 3), ("nomate", 0)]
    assert "Mate in 3: G*" in analyse(MATE_IN_THREE, "--mate").stdout


@pytest.mark.parametrize("suffix", ["pgn", "kif", "kifu", "usi"])
def test_a_record_is_reviewed_in_every_format(tmp_path, suffix):
    write_games(tmp_path / f"game.{suffix}", [blundered_game()] * 2)
    first, second = objects(tmp_path / f"game.{suffix}", "--depth", 5)
    assert [move["judgement"] for move in first["moves"]] == ["blunder", None]
    assert first["moves"][0]["best"]["mate"] == 1 and first["moves"][1]["played"]["mate"] == 1
    assert first["moves"][0]["loss"] == 1 and len(second["moves"]) == 2


@pytest.mark.parametrize("suffix", ["pgn", "kifu"])
def test_annotating_keeps_the_record_and_can_be_repeated_in_place(tmp_path, suffix):
    path = tmp_path / f"game.{suffix}"
    write_games(path, [blundered_game()])
    for _ in range(2):
        text = analyse(path, "--depth", 5, "--out", path).stdout
    (game,) = read_games(path)
    played, better = game.variations
    assert played.comment.startswith(
        "mine\nBlunder. This move lets the opponent give checkmate at once. Best: kirin"
    )
    assert played.evaluation.mate == -2
    assert played.comment.count("Blunder") == 1 and better.board().is_checkmate()
    assert played.nags == (4,) or suffix == "kifu"
    assert "[bold]Aki" in text and "\x1b" not in text
    assert "G*5a??" in text and "First player: 1 blunder, 0 mistakes, 0 inaccuracies" in text


def test_one_ply_of_a_record(tmp_path):
    write_games(tmp_path / "game.pgn", [blundered_game()])
    (found,) = objects(tmp_path / "game.pgn", "--ply", 1, "--depth", 2)
    assert found["lines"][0]["pv"] == ["G*5e"]


def test_3x4_is_exact_with_the_table(table_home, monkeypatch):  # noqa: F811
    monkeypatch.setenv("YOKAI_HOME", str(table_home))
    (found,) = objects("--variant", "dobutsu", "--lines", 9)
    assert found["exact"] and [line["mate"] for line in found["lines"]] == [-78, -78, -78, -76]
    (found,) = objects("-", input="2c2b 2a3b")
    assert [(move["judgement"], move["exact"]) for move in found["moves"]] == [
        (None, True),
        ("blunder", True),
    ]


def test_3x4_without_the_table_says_how_to_get_it():
    result = analyse("--variant", "dobutsu", "--depth", 3, "--json")
    assert not json.loads(result.stdout)["exact"] and "yokai solve" in result.stderr


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["missing.pgn"], "missing.pgn"),
        (["3d3c 3a3c"], "illegal move"),
        (["--ply", 3], "no ply 3"),
        (["--time", "nan"], "not a time"),
        (["--mate", "--depth", 3], "--time alone"),
        (["--out", "a.usi"], ".pgn"),
        (["3d3c", "--out", "no/such/folder/a.pgn"], "a.pgn"),
    ],
)
def test_bad_input_is_refused_before_any_search(words, cause):
    result = analyse(*words)
    assert result.exit_code and cause in result.stderr and not result.stdout
