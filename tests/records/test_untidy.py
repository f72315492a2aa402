"""Real games: fouls, null moves, glyphs, checks, and bad games among good ones."""

import io
import itertools

import pytest
from support.forms import as_text
from support.record_reading import moves_of, read

from notation import (
    READABLE_FORMATS,
    Game,
    IllegalMoveError,
    MalformedError,
    NotationError,
    format_game,
    parse_games,
    read_games,
)

KIF_FOUL = "手合割：ごろごろ将棋\n1 ３三歩(34)\n2 ２四歩(23)\n3 ４五歩打\n"
PGN = '[Variant "dobutsu"]\n\n'
PYCHESS = '[Variant "Gorogoroplus"]\n[FEN "sgkgs/5/1ppp1/1PPP1/5/SGKGS[{}] w 0 1"]\n\n1. Pxc4 *'


@pytest.mark.parametrize(
    "text",
    [
        KIF_FOUL + "4 反則勝ち\n",
        KIF_FOUL + "4 反則負け\n",
        KIF_FOUL + "まで3手で先手の反則負け\n",
        '[Variant "gorogoro"]\n[Termination "rules infraction"]\n1. Pxc4 Pxd3 2. P@b2 0-1',
        '[Variant "gorogoro"]\n1. Pxc4 Pxd3 2. P@b2 {Illegal move} *',
    ],
)
def test_a_game_loads_up_to_its_foul_and_so_does_the_next(text):
    game, again = parse_games(f"{text}\n\n{text}")
    assert (moves_of(game), game.result, again) == ("3d3c 2c2d", "0-1", game)
    assert game.end().comment.startswith(("Foul: 4五歩打", "Foul: P@b2"))
    assert ["ends in a foul" in warning for warning in game.warnings] == [True]
    for format in ("kif", "pgn"):
        assert read(format_game(game, format)) == game


@pytest.mark.parametrize("text", ["▲C3きりん△C2ぞう\n反則勝ち", "+C4C3KI\n-C1C2ZO\n%ILLEGAL_MOVE"])
def test_a_foul_on_the_small_board(text):
    game = read(text)
    assert (moves_of(game), game.result) == ("1d1c", "1-0")


@pytest.mark.parametrize("ending", ["", "4 投了\n", "4 ３二金(21)\n5 反則勝ち\n"])
def test_an_illegal_move_is_no_foul_unless_it_ends_the_game_as_one(ending):
    with pytest.raises(IllegalMoveError, match="line 4"):
        read(KIF_FOUL + ending)


def test_an_alternative_to_a_foul_does_not_lengthen_the_game():
    game = read(KIF_FOUL + "4 反則勝ち\n変化：3手\n3 ３五金(46)\n")
    assert (moves_of(game), moves_of(game.next().variations[1])) == ("3d3c 2c2d", "4f3e")


@pytest.mark.parametrize("null", ["--", "Z0", "0000", "@@@@", "null", "pass"])
def test_a_side_line_ends_at_its_null_move(null):
    game = read(f"{PGN}1. Gc2 (1. Cxb3 {null} 2. Cxb4+ (2. Gc2)) (1. {null} Ga3) 1... Ga3 *")
    _, side = game.variations
    assert (moves_of(game), side.variations) == ("1d1c 3a3b", [])
    assert side.comment == f"Null move: {null}\nCxb4+\nGc2"
    assert ["null move" in warning for warning in game.warnings] == [True]


def test_the_main_line_ends_at_its_null_move_and_an_alternative_does_not_lengthen_it():
    game = read(f"{PGN}1. Gc2 -- (1... Ga3) 2. Gc3 *")
    assert (moves_of(game), moves_of(game.variations[1])) == ("1d1c", "3a3b")


@pytest.mark.parametrize(
    ("glyph", "nag"),
    [("+=", 14), ("=+", 15), ("+/-", 16), ("∓", 17), ("+-", 18), ("-+", 19), ("∞", 13), ("⩲", 14)],
)
@pytest.mark.parametrize("form", [PGN + "1. Gc2 {} Ga3 *", "1d1c {} 3a3b", "1. Gc4-c3 {} Ga1-a2"])
def test_a_glyph_is_no_move(form, glyph, nag):
    game = read(form.format(glyph))
    assert (moves_of(game), game.next().nags) == ("1d1c 3a3b", (nag,))


def test_glyphs_on_a_move():
    game = read(f"{PGN}1. Cxb3!?+= Ga3 = 2. Cxb4++- *")
    assert [node.nags for node in game.mainline()] == [(5, 14), (10,), (18,)]


@pytest.mark.parametrize("mark", ["*", "＊", "#"])
def test_a_comment_on_a_moves_line(mark):
    game = read(f"1 ２二ひよこ(23) ( 0:03/00:00:03) {mark} ｔａｋｅｓ: (22)\n2 投了 {mark}done")
    assert (game.next().comment, game.next().seconds) == ("ｔａｋｅｓ: (22)\ndone", 3)


def test_a_later_move_shows_that_a_plus_is_a_check():
    line = "1k3/5/3S1/5/5/4K b - 1 moves Sc5+"
    game = read(f"{line} Ka6 Sb6=G+")
    assert (moves_of(game), game.warnings) == ("2c3b 4a5a 3b4a+", [])
    assert "could mean a check" in read(line).warnings[0]
    assert read(line.replace("Sc5+", "d4c5+")).warnings == []


def test_pychess_s_game_is_ours_without_lances_and_knights():
    game = read(PYCHESS.format("-"))
    assert (game.variant.name, moves_of(game)) == ("gorogoro", "3d3c")
    for text in (PYCHESS.format("LNln"), '[Variant "gorogoroplus"]\n1. N@c2 *'):
        with pytest.raises(MalformedError, match=r"line 1: .*not one of ours"):
            read(text)


@pytest.mark.parametrize("header", ["手合割：どうぶつしょうぎ", "先手：A", '[Variant "dobutsu"]'])
@pytest.mark.parametrize(
    "moves", ["▲Z9らくだ△Z8らくだ", "1. X9-X8\n2. Y1-Y2", "1: Z9らくだ", "+7776FU", "7 foo (0:01)"]
)
def test_unreadable_moves_are_never_an_empty_game(header, moves):
    with pytest.raises(NotationError, match="line 2"):
        read(f"{header}\n{moves}\n", "dobutsu")


def game_of(moves):
    game = Game("dobutsu")
    game.add_line(moves.split())
    return game


# By format: a piece of the middle game's text, and two ways to spoil it.
FAULTS = {
    "usi": ("3a3b", "3a3c", "3a!b"),
    "pgn": ("Ga3", "Ga2", "{Ga3"),
    "kif": ("３二きりん", "３三きりん", "らくだ\n"),
    "epd": ("a4a3", "a4a2", '"a4a3'),
    "japanese": ("A2きりん", "A3きりん", "A2らくだ"),
    "tanaka": ("A1A2KI", "A1A3KI", "A1A2XX"),
    "clausecker": ("Ga1-a2", "Ga1-a3", "Ga1-"),
    "lishogi": ("3a3b", "3a3c", '"3a3b'),
}


@pytest.mark.parametrize("kind", [1, 2], ids=["illegal", "malformed"])
@pytest.mark.parametrize("format", READABLE_FORMATS)
def test_a_bad_game_is_named_and_may_be_skipped(format, kind):
    lines = ["2c2b 1a2b", "1d1c 3a3b 1c1d", "2d3c 2b2c"]
    good, bad = FAULTS[format][0], FAULTS[format][kind]
    text = as_text(map(game_of, lines), format).replace(good, bad)
    errors = []
    assert list(map(moves_of, parse_games(text, on_error=errors.append))) == lines[::2]
    line = text[: text.index(bad)].count("\n") + 1
    assert [(error.game, error.line) for error in errors] == [(2, line)]
    games = parse_games(text)
    assert moves_of(next(games)) == lines[0]
    with pytest.raises(NotationError, match=f"line {line}: "):
        next(games)


@pytest.mark.parametrize(
    "text", ["▲C3らくだ\n投了\nまで1手で先手の勝ち\n▲C3きりん", "1. Gc4-c0\n1. Gc4-c3"]
)
def test_a_game_that_is_bad_from_its_first_move_leaves_the_next_alone(text):
    errors = []
    (game,) = parse_games(text, on_error=errors.append)
    assert (moves_of(game), game.headers, game.warnings, len(errors)) == ("1d1c", {}, [], 1)


@pytest.mark.parametrize("format", READABLE_FORMATS)
def test_the_first_games_come_before_the_file_is_read(format):
    separator = "/\n" if format == "tanaka" else ""
    stream = io.StringIO((as_text([game_of("2c2b 1a2b")], format) + separator) * 20_000)
    assert len(list(itertools.islice(read_games(stream), 3))) == 3
    assert stream.tell() < 100_000


@pytest.mark.parametrize("name", ["null", "pass"])
def test_a_header_named_like_a_null_move_stays_a_header(name):
    (game,) = parse_games(f"{name}：x\n▲B2ひよこ△A2きりん\n")
    assert (game.headers[name], len(game.mainline_moves())) == ("x", 2)
