"""Other programs' scores, times and marks, and what they expect of ours."""

import pytest
from support.record_reading import moves_of, read

from notation import Evaluation, Game, IllegalMoveError, format_game

KIF = "手合割：どうぶつしょうぎ\n1 ２二ひよこ(23){}\n2 同　ぞう(11){}\n"
START = "gle/1c1/1C1/ELG[] w - -"


@pytest.mark.parametrize(
    ("comment", "evaluation", "seconds", "rest"),
    [
        ("-3.50/7 0.040s Black wins by adjudication", (-350, None, 7), 0.04, "Black wins by adj"),
        ("+0.12/9 2 kodama up", (12, None, 9), None, "2 kodama up"),
        ("+0.12/9 -0.002s", (12, None, 9), 0, ""),
        ("+0.12/9 35ms", (12, None, 9), 0.035, ""),
        ("+0.12 9/14 25 4100", (12, None, 9), 0.025, ""),
        ("-M4 9/14 25 4100, Black mates", (None, -4, 9), 0.025, "Black mates"),
        ("+0.12 9/14 -2 4100", (12, None, 9), 0, ""),
        ("+0.12/9, 0.035s", (12, None, 9), 0.035, ""),
        ("+0.12/9, 2 kodama up", (12, None, 9), None, "2 kodama up"),
        ("0.5s White loses on time", None, 0.5, "White loses on time"),
        ("/5 0.10s Draw by adjudication", (None, None, 5), 0.1, "Draw by adjudication"),
        ("12ms", None, 0.012, ""),
        ("0.003s", None, 0.003, ""),
        ("0s, White loses on time", None, 0, "White loses on time"),
        ("/5 0.10s", (None, None, 5), 0.1, ""),
        ("5s was too little", None, None, "5s was too little"),
    ],
)
def test_an_engines_comment(comment, evaluation, seconds, rest):
    game = read(f"1. Cxb3 {{{comment}}} *")
    node = game.next()
    assert (node.evaluation, node.seconds, node.comment[:17]) == (evaluation, seconds, rest[:17])
    assert read(format_game(game, "pgn")) == game


@pytest.mark.parametrize(
    ("comment", "is_book"),
    [
        *((f"book{rest}", True) for rest in ("", ", Black loses on time", " Black loses on time")),
        *((text, False) for text in ("books say so", "book says so", "")),
    ],
)
def test_a_book_move(comment, is_book):
    assert read(f"1. Cxb3 {{{comment}}} 1-0").next().is_book is is_book


@pytest.mark.parametrize(
    ("line", "first", "second", "is_kept"),
    [
        ("**解析 0 候補1 時間 00:01.0 深さ 9/13 ノード数 700 評価値 60 読み筋 x", 60, -60, True),
        ("**対局 時間 00:01.0 深さ 9 評価値 -60↓ 読み筋 x", -60, 60, True),
        ("** Engine x 候補1 深さ 9/12 評価値 60\n** Engine x 候補2 深さ 8 評価値 5", 60, -60, True),
        ("*#評価値=60\n*#深さ=9", 60, -60, True),
        ("*#形勢[60]", 60, -60, True),
        ("** 60 -C1B2ZO", 60, -60, True),
        ("**解析 0 評価値 5\n**評価値=60", 60, -60, True),
        ("* [%eval 0.35]", 35, -35, False),
    ],
)
def test_kif_scores_are_the_first_players(line, first, second, is_kept):
    game = read(KIF.format(f"\n{line}", f"\n{line}"))
    assert [node.evaluation.centipawns for node in game.mainline()] == [first, second]
    assert game.next().evaluation.depth == (9 if "深さ" in line else None)
    assert bool(game.next().comment) is is_kept
    assert read(format_game(game, "kif")) == game


@pytest.mark.parametrize(
    ("line", "plies"),
    [("* [%eval mate-3]", -4), ("**解析 0 評価値 -詰 3", -4), ("**対局 評価値 -詰 4", -4)],
)
def test_a_kif_mate_counts_plies_with_its_own_move(line, plies):
    assert read(KIF.format(f"\n{line}", "")).next().evaluation == Evaluation(mate=plies)
    assert read(KIF.format("", f"\n{line}")).end().evaluation == Evaluation(mate=-plies)


@pytest.mark.parametrize("comment", ["[%eval 0.35]", "*評価値=3", "* 3 moves to go"])
def test_a_comment_that_looks_like_a_score_survives_kif(comment):
    game = Game("dobutsu")
    game.add_variation("2c2b", comment=comment)
    assert read(format_game(game, "kif")) == game


def test_a_kif_time_that_comes_twice():
    game = read(KIF.format(" ( 0:03/00:00:03)" * 2, " ( 1:04/00:01:04)( 1:04/00:01:04)+"))
    assert [node.seconds for node in game.mainline()] == [3, 64]


def test_the_second_players_move_has_its_number_after_a_comment():
    text = format_game(read("1. Cxb3 {Greedy.} Exb3 2. Gc2 {0.3s} Ga3 3. Lc1 Ga2 *"), "pgn")
    moves = "1. Cxb3 {Greedy.} 1... Exb3 2. Gc2 {[%emt 0:00:00.300]} 2... Ga3 3. Lc1 Ga2 *"
    assert moves in " ".join(text.split())


def test_a_small_epd_has_its_move_number_where_cutechess_reads_it():
    game = Game("dobutsu", "gle/1c1/1C1/ELG b - 9")
    assert format_game(game, "epd").split()[1:5] == ["w", "-", "5", "variant"]
    assert read(format_game(game, "epd")) == game


@pytest.mark.parametrize(
    ("operations", "played", "best"),
    [("bm Cxb3; sm Cxb3;", "", "2c2b"), ("sm Cxb3; bm Exb3;", "2c2b", "1a2b")],
)
def test_epd_plays_the_supplied_move_only_if_the_best_can_follow(operations, played, best):
    game = read(f"{START} {operations}")
    assert (moves_of(game), game.operation_moves("bm")[0].usi()) == (played, best)
    again = read(format_game(game, "epd"))
    assert (moves_of(again), again.headers.keys()) == (played, game.headers.keys())


def test_epd_moves_that_fit_neither_way_are_refused():
    with pytest.raises(IllegalMoveError):
        read(f"{START} bm Cxb3; sm Ga3;")


@pytest.mark.parametrize("format", ["japanese", "kif"])
@pytest.mark.parametrize("moves", [[], ["2c2b"]])
@pytest.mark.parametrize("header", ["N:a6", "P:b3", "A1:x", "Cb3:b2", "T1:2c2b", "V2:+B3B2HI"])
def test_a_header_that_looks_like_a_move_reads_back(format, moves, header):
    game = Game("dobutsu", headers=dict([header.split(":")]))
    game.add_line(moves)
    again = read(format_game(game, format))
    assert (again.headers, again.mainline_moves()) == (game.headers, game.mainline_moves())
