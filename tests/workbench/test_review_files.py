"""Reviews of files as users have them: matches, many games, and a file that is rewritten."""

import json
from pathlib import Path
from random import Random

import pytest
from support import scripted
from support.solved import table_home  # noqa: F401

from notation import Board, Game, read_games, write_games
from yokai_tools.match import load_results

# The first player passes up a mate in one and allows one, and the second player does the same.
CARELESS = "position sfen 4k/5/4P/p4/5/K4 b Gg 1 moves G*5a G*1e"
HEAD = '[Variant "gorogoro"]\n[FEN "4k/5/4P/p4/5/K4[Gg] w 0 1"]\n\n'


@pytest.fixture
def reviews(yokai):
    def run(*words):
        result = yokai("analyse", *words, "--json")
        assert result.exit_code == 0, result.output
        return [json.loads(line) for line in result.stdout.splitlines()]

    return run


def random_games(count, plies=8):
    chance = Random(5)
    for _ in range(count):
        board = Board()
        while len(board.move_stack) < plies and not board.outcome():
            board.push(chance.choice(board.legal_moves))
        yield Game.from_board(board)


def test_a_matchs_opening_is_never_judged_in_any_of_its_files(yokai, reviews):
    Path("openings.usi").write_text(CARELESS)
    engines = [scripted.argument(name) for name in "ab"]
    words = "--rounds", 1, "--openings", "openings.usi", "--max-plies", 5, "--out", "match"
    assert yokai("match", *engines, *words).exit_code == 0
    pgn = Path("match/games.pgn").read_text(encoding="utf-8")
    assert pgn.count("{book}") == 4
    # Earlier releases left the opening unmarked.
    Path("old.pgn").write_text(pgn.replace("{book}", ""), encoding="utf-8")
    sources = "match", "match/games.jsonl", "match/games.pgn", "old.pgn"
    first, *others = ([game["moves"] for game in reviews(each, "--depth", 3)] for each in sources)
    assert others == [first] * 3 and len(first) == 2
    for moves in first:
        assert [(move["book"], move["judgement"]) for move in moves[:2]] == [(True, None)] * 2
        assert not moves[2]["book"]
    assert all(move["judgement"] for move in reviews("openings.usi", "--depth", 3)[0]["moves"])

    yokai("analyse", "match", "--depth", 1, "--out", "reviewed.pgn")
    assert [game.next().comment for game in read_games("reviewed.pgn")] == ["book"] * 2
    refused = yokai("analyse", "match", "--out", "match/games.pgn")
    assert refused.exit_code == 2 and load_results("match").games == 2
    assert Path("match/games.pgn").read_text(encoding="utf-8") == pgn


def test_a_folder_that_is_no_match_is_refused(yokai):
    result = yokai("analyse", ".")
    assert result.exit_code == 1 and "match" in result.stderr


def test_the_table_teaches_in_a_game_that_is_lost_from_the_start(table_home, monkeypatch, reviews):  # noqa: F811
    monkeypatch.setenv("YOKAI_HOME", str(table_home))
    Path("game.usi").write_text("2c2b 1a2b 1d1c 3a3b C*1a 2b3c 2d1d C*2b 1c2c")
    (found,) = reviews("game.usi", "--variant", "yokai3x4")
    summary = found["summary"]["first"]
    assert summary["plies"] == [5, 7, 9]
    turn = summary["turning_point"]
    assert (turn["move"], turn["best"]["mate"], turn["played"]["mate"]) == ("C*1a", -70, -22)
    Path("game.usi").write_text("2c2b 1a2b 2d1c 2b1c")
    exposing = reviews("game.usi", "--variant", "yokai3x4")[0]["moves"][2]
    assert (exposing["judgement"], exposing["loss"]) == ("blunder", 0)
    assert exposing["reason"]["line"] == ["2d1c", "2b1c"]


def test_a_game_that_was_never_played_gains_no_moves(yokai):
    study = '[White "study"]\n[FEN "4k/5/3PP/5/5/K4[G] w 0 1"]'
    tags = ('[Result "0-0"]', '[White "ash"]\n[Black "fir"]', study)
    Path("x.pgn").write_text("".join(f'[Variant "gorogoro"]\n{each}\n\n*\n\n' for each in tags))
    assert yokai("analyse", "x.pgn", "--out", "y.pgn", "--depth", 1).exit_code == 0
    assert [bool(game.variations) for game in read_games("y.pgn")] == [False, False, True]


def test_a_game_is_judged_alike_alone_after_others_and_beside_others(reviews):
    write_games("games.pgn", random_games(6))
    together = reviews("games.pgn", "--nodes", 1500)
    assert reviews("games.pgn", "--nodes", 1500, "--game", 6) == together[5:]
    assert reviews("games.pgn", "--nodes", 1500, "--concurrency", 3) == together


def test_games_at_a_time_have_an_engine_each_and_a_bad_game_comes_in_its_turn(yokai):
    write_games("games.usi", random_games(2, plies=2))
    with open("games.usi", "a") as stream:
        stream.write("position startpos moves 3d3a\n")
    Path("pids").mkdir()
    engine = scripted.argument("e", pids="pids")
    result = yokai("analyse", "games.usi", "--engine", engine, "--concurrency", 2, "--json")
    assert result.exit_code == 1 and "illegal move" in result.stderr
    assert len(result.stdout.splitlines()) == len(list(Path("pids").iterdir())) == 2


@pytest.mark.parametrize("words", [("--depth", 1), ("--mate",)])
def test_an_epds_id_is_kept(words, reviews):
    position = "4k/5/4P/5/5/K4[G] w - -"
    Path("x.epd").write_text(f'{position} id "first one";\n{position} bm G@e5;\n')
    assert [found["id"] for found in reviews("x.epd", *words)] == ["first one", None]


@pytest.mark.parametrize("name", ["x.pgn", "x.kifu"])
def test_a_position_is_written_with_its_lines(name, reviews):
    (found,) = reviews("4k/5/4P/p4/5/K4 b Gg 1", "--depth", 3, "--out", name)
    (game,) = read_games(name)
    assert len(game.variations) == 3
    for node, line in zip(game.variations, found["lines"], strict=True):
        assert [move.usi() for move in (node.move, *node.mainline_moves())] == line["pv"]
        assert node.evaluation == (line["centipawns"], line["mate"], line["depth"])


def test_another_engines_scores_outlast_reviews_in_place(yokai):
    # The reader doubts a normal end to a game that is not over, but drops nothing for that.
    moves = "1. G@a6 {+0.31/30 2.5} G@e2 {mine} 0-1"
    Path("x.pgn").write_text(f'[Termination "normal"]\n{HEAD}{moves}')
    for depth in (2, 3):
        assert yokai("analyse", "x.pgn", "--depth", depth, "--out", "./x.pgn").exit_code == 0
    text = Path("x.pgn").read_text()
    assert text.count("Earlier score") == text.count("Earlier score: +0.31/30.") == 1
    (game,) = read_games("x.pgn")
    assert (game.next().evaluation.mate, game.next().seconds) == (-2, 2.5)
    assert game.end().comment.startswith("mine\n")
    game.end().evaluation = game.end().evaluation._replace(depth=40)
    write_games("x.pgn", [game])
    yokai("analyse", "x.pgn", "--depth", 2, "--out", "x.pgn")
    assert "/40." in Path("x.pgn").read_text()


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("x.pgn", "% from the club\n" + HEAD + "1. G@a6 *", "line 1, '% from the club'"),
        ("x.pgn", HEAD + "1. G@a6 *\n\nSee you on Monday\n", "Monday"),
        ("x.pgn", f"# my note\n{CARELESS}", "my note"),
        ("x.kifu", "手合割：ゴロゴロ\n# my note\n   1 ３三歩(34)\n", "my note"),
        ("x.pgn", HEAD + "1. G@a6 {+0.31 9/12 16 3560} *", "3560"),
        ("x.html", CARELESS, "the record itself"),
    ],
)
def test_a_file_is_not_rewritten_if_that_would_lose_something(name, text, cause, yokai):
    Path(name).write_text(text, encoding="utf-8")
    result = yokai("analyse", name, "--depth", 1, "--out", name)
    assert result.exit_code == 2 and cause in result.stderr and not result.stdout
    assert Path(name).read_text(encoding="utf-8") == text
    assert yokai("analyse", name, "--depth", 1, "--out", "other.pgn").exit_code == 0
