from pathlib import Path

import pytest
from support.record_reading import moves_of, read

from notation import (
    Game,
    IllegalMoveError,
    ImpossiblePositionError,
    MalformedError,
    format_game,
    parse_games,
    read_games,
    write_games,
)

HEAD = "手合割：どうぶつしょうぎ\n"
FIRST = "1 ２二ひよこ(23)\n"
DIAGRAM = """後手の持駒：きりん
  ３ ２ １
+---------+
| ・vラ ・|一
| ・ ・ に|二
| ・ ・ ・|三
| ラ ・ ・|四
+---------+
先手の持駒：ぞう二　ひよこ
"""


def test_a_comment_among_headers_an_unknown_set_up_and_an_unknown_closing_word():
    game = read(f"先手：A\n*hello\n手合割：その他\n{DIAGRAM}後手番\n1 ２二きりん打\n2 引き継ぎ\n")
    assert game.board().sfen() == "1l1/2+C/3/L2 w 2ECg 1"
    assert (game.comment, moves_of(game), game.result) == ("hello", "G*2b", "*")
    assert game.warnings == ["<text>, line 15: ignored the unknown closing word '引き継ぎ'"]


@pytest.mark.parametrize(
    "moves",
    [
        "２二ひよこ(23)\n同　ぞう(11)\n２三ひよこ打",
        "1 ▲2二ひよこ(23)\n2 △同ぞう(11)\n3 ▲2三ひよこ打",
        "１　２二ひよこ（２３）\n２　２二同ぞう（１１）\n３　２三ひよこ打",
        "▲２二ひよこ　△同　ぞう　▲２三ひよこ",
    ],
)
def test_move_lines_in_other_styles(moves):
    assert moves_of(read("手合割：平手\n" + moves)) == "2c2b 1a2b C*2c"


def test_a_diagram_may_begin_at_a_later_move():
    assert read(DIAGRAM + "21 ２二ぞう打").board().ply() == 20


@pytest.mark.parametrize(
    ("ending", "result", "termination"),
    [
        ("2 投了", "1-0", "resign"),
        ("2 切れ負け ( 0:03/00:00:03)", "1-0", "time"),
        ("2 Time-up", "1-0", "time"),
        ("2 反則勝ち", "0-1", "illegal_move"),
        ("2 持将棋", "1/2-1/2", "impasse"),
        ("2 中断\nまで1手で中断", "*", None),
        ("まで1手で時間切れにより後手の勝ち", "0-1", "time"),
        ("まで1手で先手の反則負け", "0-1", "illegal_move"),
    ],
)
def test_endings(ending, result, termination):
    game = read(HEAD + FIRST + ending)
    assert (game.result, game.headers.get("Termination")) == (result, termination)


def test_a_try_is_won_by_the_side_that_made_it_whatever_the_word():
    text = format_game(read("g2/2L/l2/3 b - 1 moves 1b1a"), "kif")
    assert read(text.replace("まで1手で先手の勝ち", "2 入玉勝ち")).result == "1-0"


def test_an_alternative_to_resigning_does_not_lengthen_the_game():
    game = read(HEAD + FIRST + "2 投了\n変化：2手\n2 同　ぞう(11)")
    assert (moves_of(game), game.result) == ("2c2b", "1-0")
    assert moves_of(game.variations[1]) == "1a2b"


def test_nested_branches_at_plies_1_9_and_12():
    game = Game("gorogoro")
    eight = ["3d3c", "2a2b", "3c3b+", "2b3b", "2d2c", "4c4d", "4f3e", "4a4b"]
    fork = game.add_line(eight)
    fork.add_line(["2f2e", "5a5b", "5f4e", "1a1b"]).comment = "main"
    inner = fork.add_line(["5f5e", "1a2b", "1f1e"])
    inner.add_variation("2b2c", comment="at 12")
    inner.add_variation("3b2c", comment="also\nat 12")
    fork.variations[1].comment = "at 9"
    game.add_variation("2d2c", comment="at 1").add_variation("3c3d")
    text = format_game(game, "kif")
    assert [line for line in text.split() if "変化" in line] == [
        "変化：9手",
        "変化：12手",
        "変化：1手",
    ]
    assert read(text) == game


def test_headers_below_the_game_are_its_own():
    assert read(HEAD + FIRST + "2 中断\n備考：later").headers == {"Note": "later"}


@pytest.mark.parametrize(
    ("text", "error", "line", "cause"),
    [
        (HEAD + FIRST + "2 ９九ぞう(11)", MalformedError, 3, "no such square"),
        (HEAD + FIRST + "2 ２二", MalformedError, 3, "expected a move"),
        (HEAD + "1 ２二ほげ(23)", MalformedError, 2, "no piece 'ほげ'"),
        (HEAD + FIRST + "2 ぞう", MalformedError, 3, "expected a move"),
        (HEAD + FIRST + "2 ？？", MalformedError, 3, "expected a move"),
        (HEAD + FIRST + "2 ほげ\n3 ２三ひよこ打", MalformedError, 3, "not a move"),
        (HEAD + FIRST + "garbage\n", MalformedError, 3, "garbage"),
        (HEAD + FIRST + "2 中断\n9 ほげ(11)", MalformedError, 3, "line 4 plays on"),
        (HEAD + FIRST + "4 同　ぞう(11)", MalformedError, 3, "expected move number 2"),
        (HEAD + FIRST + "2 同　きりん(11)", IllegalMoveError, 3, "no tanuki"),
        (HEAD + FIRST + "2 ▲同　ぞう(11)", IllegalMoveError, 3, "second player is to move"),
        (HEAD + "1 同　ひよこ(23)", IllegalMoveError, 2, "needs a move before it"),
        (HEAD + FIRST + "変化：5手\n", MalformedError, 3, "does not have"),
        ("手合割：平手\n1 ７六歩(77)", MalformedError, 2, "no such square"),
        ("先手：A\n手合割：香落ち\n", MalformedError, 2, "no board diagram"),
        ("手合割：平手\n", MalformedError, 1, "name the variant"),
        (HEAD + "先手の持駒：ぞう\n", MalformedError, 2, "no board diagram"),
        (HEAD + DIAGRAM.replace("に", "桂"), MalformedError, 2, "no piece '桂'"),
        (HEAD + DIAGRAM.replace("ぞう二", "ぞう三"), ImpossiblePositionError, 2, "box"),
    ],
)
def test_errors_give_the_line_and_the_cause(text, error, line, cause):
    with pytest.raises(error, match=f"line {line}: .*{cause}"):
        list(parse_games(text))


def test_kif_is_cp932_and_kifu_is_utf8(tmp_path):
    game = read(HEAD + FIRST + "*表\n")
    for name, encoding in [("a.KIF", "cp932"), ("a.kifu", "utf-8")]:
        write_games(tmp_path / name, [game])
        assert (tmp_path / name).read_text(encoding) == format_game(game, "kif")
        assert list(read_games(tmp_path / name)) == [game]


@pytest.mark.parametrize("sign", ["☗", "🦁"])
def test_what_cp932_cannot_hold_is_an_error_that_leaves_the_old_file(sign, tmp_path: Path):
    path = tmp_path / "a.kif"
    path.write_text("old")
    with pytest.raises(MalformedError, match=f"game 2 has '{sign}'.*kifu"):
        write_games(path, [read(HEAD), read(f"{HEAD}*{sign}")])
    assert [(entry, entry.read_text()) for entry in tmp_path.iterdir()] == [(path, "old")]
