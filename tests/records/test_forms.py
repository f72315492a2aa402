"""The 3x4 game's own forms, EPD and lishogi's export: samples, round trips and saved files."""

import io
import json
import unicodedata

import pytest
from support.forms import SAMPLES, SMALL_BOARD_FORMATS, START, as_text, as_usi
from support.random_games import random_game
from support.record_reading import moves_of, read

from notation import (
    AmbiguousMoveError,
    Game,
    IllegalMoveError,
    MalformedError,
    Move,
    NotationError,
    format_game,
    parse_games,
    read_games,
)

WIDE = {code: code + 0xFEE0 for code in range(0x21, 0x7F)} | {0x20: 0x3000}
SAVED_AS = {
    "utf-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "cp932": lambda text: text.encode("cp932"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "blank lines": lambda text: text.replace("\n", "\n\n").encode(),
    "trimmed lines": lambda text: "\n".join(map(str.strip, text.splitlines())).encode(),
    "padded lines": lambda text: ("\t" + text.replace("\n", " \n\t")).encode(),
    "full width": lambda text: text.translate(WIDE).encode(),
    "decomposed kana": lambda text: unicodedata.normalize("NFD", text).encode(),
    "a title": lambda text: f"My games of 2024\n\n{text}".encode(),
    "a numbered title": lambda text: f"1. どうぶつしょうぎ研究\n{text}".encode("cp932"),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_a_form_is_recognised_and_may_be_named(name):
    format, text, expected = SAMPLES[name]
    game = read(text)
    assert (as_usi(game), game.warnings) == (expected, [])
    assert list(parse_games(text, format=format)) == [game]


@pytest.mark.parametrize("how", SAVED_AS)
@pytest.mark.parametrize("name", SAMPLES)
def test_a_file_reads_the_same_however_it_was_saved(name, how):
    text = SAMPLES[name][1]
    (game,) = read_games(io.BytesIO(SAVED_AS[how](text)))
    assert game == read(text)
    assert len(game.warnings) == ("title" in how)


@pytest.mark.parametrize(
    ("format", "variant"),
    [
        *((name, "yokai3x4") for name in (*SMALL_BOARD_FORMATS, "lishogi")),
        *(("epd", name) for name in ("yokai3x4", "dobutsu", "yokai5x6", "gorogoro")),
    ],
)
def test_random_games_round_trip_alone_and_in_one_file(format, variant):
    def held(game):
        start = game.board().sfen().split()[: 3 if format in ("tanaka", "clausecker") else 4]
        headers = game.headers if format in ("epd", "japanese") else {}
        nodes = [game, *game.mainline()] if format == "japanese" else []
        return start, moves_of(game), game.result, headers, [node.comment for node in nodes]

    games = [random_game(seed, variant) for seed in range(40)]
    alone = [read(as_text([game], format)) for game in games]
    assert list(map(held, alone)) == list(map(held, games))
    assert list(map(held, parse_games(as_text(games, format)))) == list(map(held, games))
    assert format != "epd" or {game.variant.name for game in alone} == {variant}


@pytest.mark.parametrize("name", ["tanaka moves", "tanaka diagram", "clausecker position"])
def test_a_writer_gives_what_the_forms_own_program_reads(name):
    format, text, _ = SAMPLES[name]
    assert format_game(read(text), format) == text.replace("Geg", "Gge")


@pytest.mark.parametrize("format", SMALL_BOARD_FORMATS)
def test_a_form_of_the_small_board_refuses_the_large_one(format):
    with pytest.raises(MalformedError, match="3x4 game only"):
        format_game(Game("gorogoro"), format)


@pytest.mark.parametrize(
    "text",
    [
        "▲B2ヒヨコ →△同ゾウ →▲B3ヒヨコ打",
        "b2ひよこ、B2同ぞう、b3ひよこ打ち",
        "☗B2コダマ☖同　キツネ☗B3こだま",
        "▲B2 kodama △同 Kitsune ▲B3 kodama",
        "初手から▲B2ひ△同ぞ▲B3ひ。",
        "1手目 ▲B2ﾋﾖｺ\n2手目 △同ｿﾞｳ\n3手目 ▲B3ﾋﾖｺ",
        "手数----指手\n1 B2ひよこ(B3)\n2 同ぞう\n3 B3ひよこ打",
        "+B3B2HI,T3\n-c1b2zo\n'a comment\n+00B3HI",
        "1. Cb3xb2 Ec1xb2 2. C  *b3",
        "setup S/gle/-c-/-C-/ELG/-\n1. cb3b2\nMy 2. move is : Ec1xb2\n3. C*b3",
    ],
)
def test_the_ways_to_write_one_opening(text):
    game = read(text)
    assert (moves_of(game), game.warnings) == ("2c2b 1a2b C*2c", [])


def test_a_drop_needs_its_sign_only_where_a_piece_could_step():
    line = "▲B2ひよこ△同ぞう▲C3きりん△A2きりん▲B3きりん△A3ひよこ▲B2きりん△C1ライオン▲B3ぞう"
    assert moves_of(read(line)).endswith("3d2c")
    assert moves_of(read(line + "打")).endswith("E*2c")


def test_the_hen_is_c_or_r_in_clauseckers_moves():
    start = "S/l--/---/-R-/--L/-\n"
    assert moves_of(read(start + "Cb3-c3")) == moves_of(read(start + "Rb3-c3")) == "2c1c"


def test_words_among_moves_are_kept():
    game = read("▲C3きりん!? (手堅い) △A2きりん\nここで▲B2ひよこもある\n▲C4ライオン # 待つ")
    assert [node.comment for node in game.mainline()] == ["手堅い", "ここで▲B2ひよこもある", "待つ"]
    assert game.next().nags == (5,)
    assert ["line 2: kept as a comment" in warning for warning in game.warnings] == [True]


def test_a_japanese_side_line_does_not_change_the_result():
    game = read("▲C3きりん△A2きりん\n投了\n変化：2手\n△B3ひよこ▲同きりん\n投了")
    assert (moves_of(game), game.result) == ("1d1c 3a3b", "0-1")
    assert moves_of(game.next().variations[1]) == "1c2c"


def test_a_printout_of_tanakas_program_is_one_game():
    def diagram(moves):
        return format_game(Game("dobutsu", read(f"{START} {moves}").end().board().sfen()), "tanaka")

    text = (
        f"-----\n{diagram('')}\n-1(77)\n0 : +C4C3KI -1(76)\nMove : +C4C3KI -1(76)\n"
        f"-----\n{diagram('1d1c')}\n-1(76)\nMove : -A1A2KI -1(75)\n"
    )
    game = read(text)
    assert (moves_of(game), game.warnings) == ("1d1c 3a3b", [])


@pytest.mark.parametrize(
    ("text", "warned"),
    [
        ("▲C3きりん△A2きりん\n▲C3きりん△B3ひよこ", True),
        ("キリン：▲C3きりん△A2きりん\n【急戦】▲C3きりん△B3ひよこ", False),
        ("+C4C3KI\n-A1A2KI\n\n+C4C3KI\n-B2B3HI", True),
        ("+C4C3KI\n-A1A2KI\npass\n\n+C4C3KI\n-B2B3HI", True),
        ("+C4C3KI\n-A1A2KI\n/\n+C4C3KI\n-B2B3HI", False),
        ("1. Gc4-c3\n2. Ga1-a2\n1. Gc4-c3\n2. Cb2xb3", False),
    ],
)
def test_where_a_second_game_begins(text, warned):
    first, second = parse_games(text)
    assert (moves_of(first), moves_of(second)) == ("1d1c 3a3b", "1d1c 2b2c")
    assert bool(second.warnings) == warned


def test_a_line_that_could_also_begin_a_game_is_warned_of():
    game = read("▲C3きりん△A2きりん\n▲B2ひよこ△同ぞう")
    assert moves_of(game) == "1d1c 3a3b 2c2b 1a2b"
    assert "line 2: read as going on from above" in game.warnings[0]


def test_a_sign_that_is_no_glyph_is_kept_as_words():
    assert read("1. Gc4-c3 -/=").next().comment == "-/="


def test_a_gap_in_the_numbers_is_warned_of():
    assert "move 4 follows move 1" in read("1. Gc4-c3\n4. Ga1-a2").warnings[0]


@pytest.mark.parametrize("between", [" moves ", " ", "\n1. "])
def test_two_legal_readings_of_a_square_are_refused_until_the_format_is_named(between):
    text = f"l2/3/3/2L b G 1{between}G*b3"
    with pytest.raises(AmbiguousMoveError, match=r"G\*2b if ranks count .* G\*2c .* --from"):
        read(text)
    assert [moves_of(game) for game in parse_games(text, format="clausecker")] == ["G*2c"]


def test_one_legal_reading_of_a_square_is_taken():
    assert [moves_of(game) for game in parse_games("l2/3/3/2L b G 1 G*b3", format="usi")] == [
        "G*2b"
    ]
    assert moves_of(read("l2/3/3/2L b G 1 G@b3")) == "G*2b"
    assert moves_of(read(f"{START} moves Gc4-c3")) == moves_of(read("1. Gc1-c2 Ga4-a3"))[:4]


@pytest.mark.parametrize(
    ("text", "error", "message"),
    [
        ("▲C3きりん\n△D2きりん", MalformedError, "line 2: malformed move"),
        ("▲C3きりん\n△A2きりそ", MalformedError, "line 2: malformed move"),
        ("▲C3きりん\n▲A3ライオン", IllegalMoveError, "line 2: .*second player is to move"),
        ("▲C3きりん△A2同きりん", IllegalMoveError, "another square"),
        ("+C4C3KI\n-A1A2XX", MalformedError, "line 2: malformed move"),
        ("+C4C3KI\nA1A2KI", MalformedError, "line 2: malformed move"),
        ("+C4C3KI\n-A1A2Kİ", MalformedError, "line 2: malformed move"),
        ('{"moves":"2c2b"}\n,', MalformedError, "line 2: malformed JSON"),
        ("+C4C3ZO", IllegalMoveError, "no kitsune"),
        ("-KI-LI-ZO\n . -HI . \n", MalformedError, "line 1: the diagram is cut short"),
        ("-KI-LI-ZO\n . -HI\n", MalformedError, "line 2: expected a rank"),
        ("-KI-LI-ZO\n . . .\n . . .\n . +LI .\n0000\n+", MalformedError, "line 5: .*six digits"),
        ("1. Gc4-c3\n2. Ga1-a9", MalformedError, "line 2: malformed move"),
        ("1. Gc4-c3+", MalformedError, "neither promotes nor gives check"),
        ("S/gle/-c-/-C-/EL/-", MalformedError, "expected a position such as"),
        ("gle/1c1/1C1/ELG[] w - - bm Gc3;", IllegalMoveError, "line 1: illegal move"),
        ('gle/1c1/1C1/ELG[] w - - id "open', MalformedError, "expected an operation"),
        ("gle/1c1/1C1/ELG[] w - -;variant chess", MalformedError, "variant 'chess'"),
        (f'l2/3/3/2L[] w - - played_from "{START}";', MalformedError, "the moves lead to"),
        ('{"variant":"standard","moves":"7g7f"}', MalformedError, "variant 'standard'"),
        ('{"variant":"dobutsu","moves":["2c2b"]}', MalformedError, "moves must be a string"),
        ('{"variant":"dobutsu","status":"mate"}', MalformedError, "with its moves"),
        ('{"moves":"2c2b"}\n{"moves":', MalformedError, "line 2: malformed JSON"),
        ('{"moves":' + "[" * 100_000, MalformedError, "malformed JSON"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_errors_give_the_line_and_the_cause(text, error, message):
    with pytest.raises(error, match=message):
        list(parse_games(text))


def test_operations_are_kept_through_other_formats():
    game = read(SAMPLES["epd puzzle"][1].strip() + r';c0 "a \"b\"";noop;tag "x y" z')
    expected = {
        "variant": ("gorogoro",),
        "sm": ("b6a6",),
        "bm": ("G@a5",),
        "eval": ("#1",),
        "pv": ("b6a6", "G@a5"),
        "c0": ('a "b"',),
        "noop": (),
        "tag": ("x y", "z"),
    }
    for format in ("epd", "pgn"):
        again = read(format_game(game, format))
        assert (again.operations, again) == (expected, game)
    assert game.operation_moves("bm") == [Move.from_usi("G*5b")]
    assert game.operation_moves("am") == []


def test_a_header_named_like_a_move_stays_an_operation():
    game = Game("dobutsu", headers={"b3": "x"})
    assert read(format_game(game, "epd")) == game


def test_an_epd_line_shows_the_last_position():
    assert format_game(read("2c2b"), "epd").startswith("gle/1C1/3/ELG[C] b - 1 ")


def test_epd_and_usi_lines_share_a_file_and_a_remark_is_kept():
    text = f"{START}\n4k/5/4P/5/5/K4 b G 1 bm G*1b\n{START} moves 2c2b ; 良い手"
    _, puzzle, line = parse_games(text)
    assert (puzzle.headers, line.end().comment) == ({"bm": "G*1b"}, "良い手")


def test_a_best_move_that_could_be_a_check_is_warned_of():
    assert "could mean a check" in read("3k1/5/1S3/5/5/K4[] w - - bm Sc5+;").warnings[0]


def test_all_of_a_lishogi_game_is_kept():
    assert read("{}\n" + SAMPLES["lishogi"][1]).headers == {
        "Termination": "time",
        "Date": "2024.02.29",
        "Time": "09:30:00",
        "White": "Hanako",
        "WhiteElo": "1600",
        "lishogi_White": '{"user": {"name": "Hanako", "id": "hanako"}}',
        "Black": "lishogi AI level 3",
        "lishogi_Black": '{"aiLevel": 3}',
        "lishogi_id": "abcd1234",
        "lishogi_clock": '{"initial": 60, "byoyomi": 5}',
        "Result": "1-0",
    }


def test_lishogi_games_in_an_indented_array():
    text = json.dumps([{"moves": "2c2b", "clock": {"initial": 1}}, {"moves": "1d1c"}], indent=2)
    assert list(map(moves_of, parse_games(text))) == ["2c2b", "1d1c"]


def test_a_named_format_reads_no_other():
    with pytest.raises(NotationError):
        list(parse_games(SAMPLES["tanaka moves"][1], format="japanese"))
