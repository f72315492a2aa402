"""Results and endings as they are spelled, and the games that a reader doubts."""

import copy
import json
import unicodedata

import pytest
from support.record_reading import moves_of, read

from notation import IllegalMoveError, MalformedError, format_game, parse_games

PGN = '[Variant "dobutsu"]\n'
KIF = "手合割：どうぶつしょうぎ\n1 ２二ひよこ(23)\n2 同　ぞう(11)\n"
CSA = "N+ash\nN-fir\n+B3B2HI\n-C1B2ZO\n"
TWO_PLIES = "2c2b 1a2b"
DRAW = "1/2-1/2"
# A kirin dropped on 1b mates. So would a kodama, which may not.
MATE = '[Variant "gorogoro"]\n[FEN "4k/2G2/4G/5/5/K4[GP] w 0 1"]\n'
SPELLINGS = [
    *((text, "1-0") for text in ("1 - 0", "1:0", "1–0", "１－０", "1-O", "1.0-0.0", "1F-0F")),
    *((text, "0-1") for text in ("0 - 1", "0 : 1", "0—1", "0‑1", "0ー1", "0-1.")),
    *((text, DRAW) for text in ("1/2", "½", "½-½", "½ : ½", "0.5-0.5", "1/2 - 1/2", "draw")),
]


def ending_of(game):
    return game.result, game.headers.get("Termination")


@pytest.mark.parametrize(("text", "result"), SPELLINGS)
@pytest.mark.parametrize(
    "form",
    [
        PGN + '[Result "{0}"]\n\n1. Cxb3 Exb3 {0}\n',
        PGN + "1. Cxb3 Exb3 {0}\n",
        "2c2b 1a2b {0}",
        "▲B2ひよこ△同ぞう {0}",
        CSA + "{0}",
    ],
    ids=["tag", "pgn", "usi", "japanese", "tanaka"],
)
def test_a_result_however_it_is_typed(form, text, result):
    game = read(form.format(text))
    assert (moves_of(game), game.result, game.doubts) == (TWO_PLIES, result, [])


@pytest.mark.parametrize(
    ("text", "result"),
    [("+/-", "1-0"), ("-:+", "0-1"), ("=", DRAW), ("0,5-0,5", DRAW), ("1-0 (forfeit)", "1-0")],
)
def test_an_arbiters_result(text, result):
    game = read(f'{PGN}[Result "{text}"]')
    assert (game.result, game.warnings) == (result, [])


@pytest.mark.parametrize("result", ["*", "1-0", "0-1", DRAW])
@pytest.mark.parametrize("moves", [PGN + "1. Cxb3 Exb3", PGN + "1.Cxb3 1...Exb3!", TWO_PLIES])
def test_a_result_glued_to_the_last_move(moves, result):
    game = read(moves + result)
    assert (moves_of(game), game.result) == (TWO_PLIES, result)


@pytest.mark.parametrize("tail", ["(forfeit)", "Black resigned", "1-0", "{late}"])
def test_words_after_the_result(tail):
    game = read(f"{PGN}1. Cxb3 Exb3 1-0 {tail}")
    assert (game.result, game.doubts) == ("1-0", [])
    assert game.end().comment == tail.strip("{}").replace("1-0", "")


@pytest.mark.parametrize(
    ("moves", "result"),
    [
        ("1. Cxb3 Exb3 2. Resigns 0-1", "0-1"),
        ("1. Cxb3 Exb3 2.resign", "0-1"),
        ("1. Cxb3 Resigns.", "1-0"),
    ],
)
def test_a_resignation_in_place_of_a_move(moves, result):
    assert ending_of(read(PGN + moves)) == (result, "resign")


@pytest.mark.parametrize(("end", "name"), [("1-0 then", "result"), ("Resigns", "resignation")])
def test_moves_after_the_end_are_refused(end, name):
    with pytest.raises(MalformedError, match=f"after the {name}"):
        read(f"{PGN}1. Cxb3 {end} Exb3")


@pytest.mark.parametrize("first_tag", ['[Event "Cup"]\n', ""])
def test_games_that_are_only_tags(first_tag):
    games = [("ash", "fir", "1-0"), ("fir", "ash", "0-1"), ("ash", "fir", DRAW)]
    form = first_tag + '[White "{}"]\n[Black "{}"]\n[Result "{}"]\n'
    found = list(parse_games("".join(form.format(*game) for game in games)))
    assert [(game.headers["White"], game.headers["Black"], game.result) for game in found] == games
    assert not any(game.warnings for game in found)


def test_a_game_of_only_tags_takes_none_from_the_next():
    tags = '[White "ash"]\n[Black "fir"]\n[Result "1-0"]\n\n'
    first, second = parse_games(f'{tags}[Event "Cup"]\n{PGN}{tags}1. Cxb3 1-0')
    assert "Event" not in first.headers
    assert (second.headers["Event"], second.variant.name) == ("Cup", "dobutsu")


@pytest.mark.parametrize(("text", "result"), [("+:-", "1-0"), ("-/+", "0-1"), ("--", "*")])
def test_an_arbiters_result_in_place_of_the_moves(text, result):
    game = read(f'{PGN}[Result "{text}"]\n\n{text}\n')
    assert (game.result, game.comment, len(game.warnings)) == (result, "", result == "*")


@pytest.mark.parametrize("result", ["1-0", "*", "1/2-1/2 "])
def test_files_joined_with_no_line_break(result):
    games = parse_games(f"{PGN}\n1. Cxb3 Exb3 {result}" * 3)
    assert [(moves_of(game), game.result) for game in games] == [(TWO_PLIES, result.strip())] * 3


@pytest.mark.parametrize("result", ["0-0", "0 - 0", "0:0"])
def test_a_double_forfeit_gives_no_points_and_costs_no_other_game(result):
    played = '[Round "1"]\n\n1. Cxb3 {resigns} 1-0\n\n'
    games = list(parse_games(f'{played}[Result "{result}"]\n\n{result}\n\n{played}'))
    assert [game.result for game in games] == ["1-0", "*", "1-0"]
    assert [len(game.doubts) for game in games] == [0, 1, 0]
    assert "nobody points" in games[1].warnings[0]
    assert {game.variant.name for game in games} == {"yokai3x4"}


def test_a_pairing_that_is_still_to_be_played_has_the_board_of_the_game_above():
    games = parse_games('1. Cxb3 *\n\n[White "ash"]\n[Black "fir"]\n\n*\n')
    assert [game.variant.name for game in games] == ["yokai3x4"] * 2


def test_one_name_composed_and_decomposed():
    name = "Zoé がく"
    forms = PGN + '[White "{}"]\n*', "先手：{}\n" + KIF, "N+{}\n+B3B2HI"
    for form in forms:
        assert read(form.format(unicodedata.normalize("NFD", name))).headers["White"] == name


@pytest.mark.parametrize(
    ("closing", "ending"),
    [
        ("%MAX_MOVES", (DRAW, "max_plies")),
        ("%HIKIWAKE", (DRAW, "draw")),
        ("%JISHOGI", (DRAW, "impasse")),
        ("%TORYO,T1", ("0-1", "resign")),
        ("%TIME_UP\nT60", ("0-1", "time")),
        ("%+ILLEGAL_ACTION", ("0-1", "illegal_move")),
        ("%-ILLEGAL_ACTION", ("1-0", "illegal_move")),
        ("%ERROR", ("*", "error")),
    ],
)
def test_csa_endings(closing, ending):
    game = read(CSA + closing)
    assert (moves_of(game), ending_of(game), game.warnings) == (TWO_PLIES, ending, [])


def test_csa_headers_and_times():
    text = "V3.0\nN+ash\n$EVENT:Cup\n$START_TIME:2026/03/01 10:00:00\nPI\n+\n"
    text += "+B3B2HI,T2.5\n-C1B2ZO\nT0.25\n%TORYO\n"
    for game in parse_games(text * 2):
        assert ([node.seconds for node in game.mainline()], game.warnings) == ([2.5, 0.25], [])
        assert (game.headers["Event"], game.headers["Date"]) == ("Cup", "2026.03.01")


@pytest.mark.parametrize(
    ("closing", "ending"),
    [
        ("まで2手で時間切れにより後手の勝ち", ("0-1", "time")),
        ("まで2手で先手の反則により後手の勝ち", ("0-1", "illegal_move")),
        ("まで2手で先手の反則勝ち", ("1-0", "illegal_move")),
        ("まで2手で後手の時間切れ", ("1-0", "time")),
        ("まで2手で先手投了で後手勝ち", ("0-1", "resign")),
        ("まで2手で後手の勝ち", ("0-1", None)),
        ("まで、二手で後手の勝ち", ("0-1", None)),
        ("まで2手で引分", (DRAW, None)),
        ("まで2手で持将棋", (DRAW, "impasse")),
        ("まで2手で中断", ("*", None)),
        ("* Gote resigns.", ("1-0", "resign")),
        ("* [%eval 0.1]\n* Sente left the game.", ("0-1", "abandoned")),
        ("* Gote wins on time.", ("0-1", "time")),
        ("* Gote wins a piece.", ("*", None)),
        ("* Gote resigns.\n3 中断", ("*", None)),
    ],
)
def test_kif_endings_in_sentences(closing, ending):
    game = read(KIF + closing)
    assert (moves_of(game), ending_of(game), game.warnings) == (TWO_PLIES, ending, [])


@pytest.mark.parametrize("moves", [KIF, "▲B2ひよこ△同ぞう\n"])
@pytest.mark.parametrize(("name", "result"), [("花子", "1-0"), ("太郎さん", "0-1"), ("名人", "*")])
def test_a_summary_that_names_the_winner(moves, name, result):
    game = read(f"先手：花子\n後手：太郎\n{moves}まで2手で{name}の勝ち")
    assert (game.result, len(game.warnings)) == (result, result == "*")


@pytest.mark.parametrize("head", ["", "手合割：ごろごろ将棋\n"])
@pytest.mark.parametrize("words", ["後手の不戦勝", "先手の不戦敗"])
def test_a_kif_that_was_never_played(head, words):
    assert ending_of(read(f"{head}まで0手で{words}")) == ("0-1", "forfeit")


@pytest.mark.parametrize(("winner", "result"), [({}, DRAW), ({"winner": "gote"}, "0-1")])
def test_a_player_leaves_lishogi(winner, result):
    text = json.dumps({"variant": "dobutsu", "moves": TWO_PLIES, "status": "timeout", **winner})
    assert ending_of(read(text)) == (result, "abandoned")


def test_an_illegal_last_move_that_loses_is_a_foul():
    game = read(MATE + "1. P@e5 0-1")
    assert (moves_of(game), ending_of(game), game.doubts) == ("", ("0-1", "illegal_move"), [])
    assert "dropped to give checkmate" in game.warnings[0]
    with pytest.raises(IllegalMoveError):
        read(MATE + "1. P@e5 1-0")


def test_a_null_move_does_not_change_who_resigns():
    assert read("2c2b 0000 resign").result == "0-1"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (PGN + '[Result "1-0"]\n1. Cxb3 1/2', "tag is 1-0, but the moves end in 1/2-1/2"),
        (PGN + '[Result "1-0"]\n[Result "0-1"]\n1. Cxb3 0-1', "'Result' comes twice"),
        (PGN + '[Result "2-0"]\n1. Cxb3', "unknown result '2-0'"),
        (PGN + "1. Cxb3 1-0 0-1", "two results"),
        (PGN + "1. Cxb3 {White resigns} 1-0", "last comment makes it 0-1"),
        (MATE + "1. G@e5 0-1", "last position is 1-0 by checkmate"),
        (MATE + "1. P@e5 {illegal} 1-0", "foul makes it 0-1"),
        (KIF + "3 投了\nまで2手で先手の勝ち", "closing word makes it 0-1"),
        (CSA + "%MATTA", "unknown closing word"),
    ],
)
def test_a_doubted_game_loads_and_says_why(text, cause):
    game = read(text)
    (doubt,) = game.doubts
    assert cause in doubt and ", line " in doubt and doubt in game.warnings
    assert copy.deepcopy(game).doubts == [doubt]


@pytest.mark.parametrize(
    "text",
    [MATE + "1. G@e5 1-0", PGN + "1. Cxb3 1-0", PGN + "1. Cxb3 {Black wins a piece} 1-0"],
)
def test_a_plain_game_is_not_doubted(text):
    game = read(text)
    assert game.doubts == read(format_game(game, "kif")).doubts == []
