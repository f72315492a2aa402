import random

import pytest
from support.random_games import random_board
from support.record_reading import moves_of, read

from notation import (
    AmbiguousMoveError,
    Evaluation,
    Game,
    IllegalMoveError,
    ImpossiblePositionError,
    MalformedError,
    format_game,
    parse_games,
)

SMALL, LARGE = '[Variant "dobutsu"]\n', '[Variant "gorogoro"]\n'


@pytest.mark.parametrize("written", [r"lion \"v2\" \\dev", r'lion "v2" \dev'])
def test_a_name_with_quotes_and_blank_lines_before_the_moves(written):
    game = read(f'[White "{written}"]\n\n{SMALL}\n\n\n\n1. bxb3 *')
    assert (game.headers, moves_of(game)) == ({"White": r'lion "v2" \dev'}, "2c2b")
    assert read(str(game)) == game


def test_headers_in_any_case_and_moves_in_any_notation():
    game = read('[WHITE "A"] [variant "Dōbutsu Shogi"] １．2c2b 1...Ex22!? 2.C@b2 $14 ½-½')
    assert game.headers == {"White": "A", "Result": "1/2-1/2"}
    assert moves_of(game) == "2c2b 1a2b C*2c"
    assert [node.nags for node in game.mainline()] == [(), (5,), (14,)]


def test_games_need_neither_tags_nor_results_between_them():
    text = f"1. bxb3 * {{fine}}\n1. bxb4\nSa5 *\n{SMALL}1. Gc2\n{LARGE}\n{SMALL}"
    games = list(parse_games(text))
    assert [moves_of(game) for game in games] == ["2c2b", "4d4c 5a5b", "1d1c", "", ""]
    assert games[0].end().comment == "fine"


def test_variations():
    game = read(SMALL + "1. bxb3 ({or} 1. Gc2 (1. La2) Ga3) {after} () 1... Exb3 *")
    assert [node.move.usi() for node in game.variations] == ["2c2b", "1d1c", "2d3c"]
    assert (game.variations[1].starting_comment, game.next().comment) == ("or", "after")
    assert (moves_of(game), moves_of(game.variations[1])) == ("2c2b 1a2b", "3a3b")


@pytest.mark.parametrize(
    ("comment", "evaluation", "seconds", "text"),
    [
        ("-M6/12 0.25s, Black resigns", Evaluation(None, -6, 12), 0.25, "Black resigns"),
        ("[%eval 0.31] [%clk 0:01:00]", Evaluation(-31), None, "[%clk 0:01:00]"),
        ("[%eval #-2,9] [%emt 1:00:05]", Evaluation(None, 5, 9), 3605, ""),
        ("[%eval #2]", Evaluation(None, -4), None, ""),
        ("1.5/2 in the match", None, None, "1.5/2 in the match"),
    ],
)
def test_scores_and_times_of_other_programs(comment, evaluation, seconds, text):
    node = read(f"{SMALL}1. bxb3 Exb3 {{{comment}}} *").end()
    assert (node.evaluation, node.seconds, node.comment) == (evaluation, seconds, text)


@pytest.mark.parametrize(
    ("tag", "move", "warnings"),
    [('[VariantMen "S:fWF"]', "4c4b+", 0), ('[Site "pychess.org"]', "4c4b", 0), ("", "4c4b+", 1)],
)
def test_a_plus_is_a_promotion_or_a_check_by_the_dialect(tag, move, warnings):
    game = read(f'{tag}[FEN "k4/5/1S3/5/5/K4[-] w 0 1"] 1. Sb5+ *')
    assert (moves_of(game), len(game.warnings)) == (move, warnings)


@pytest.mark.parametrize("variant", ["dobutsu", "gorogoro"])
def test_games_as_pychess_writes_them(variant):
    pyffish = pytest.importorskip("pyffish")
    for seed in range(12):
        board = random_board(random.Random(seed), variant, 80)
        moves = [move.uci() for move in board.move_stack]
        words = pyffish.get_san_moves(
            variant, board.root().fen(), moves, False, pyffish.NOTATION_SAN
        )
        game = read(f'[Event "PyChess game"]\n[Variant "{variant.title()}"]\n{" ".join(words)} *')
        assert game.mainline_moves() == board.move_stack


@pytest.mark.parametrize(
    ("text", "error", "line", "cause"),
    [
        (SMALL + "\n1. bxb3 Exb3\n2. Zork *", MalformedError, 4, "Zork"),
        (SMALL + "1. Gc3 *", IllegalMoveError, 2, "no tanuki that can step there"),
        (SMALL + "1. Gxc2 *", IllegalMoveError, 2, "nothing to capture"),
        (SMALL + "1. bxb3 (1. Gc2\nGa2) *", IllegalMoveError, 3, "Ga2"),
        (LARGE + "1. Gc2 *", AmbiguousMoveError, 2, "4f3e or 2f3e"),
        (SMALL + "1. bxb3 {open\n\n" + '[Event "next"]\n{}', MalformedError, 2, "never closed"),
        (SMALL + "1. bxb3 (1. Gc2 *\n", MalformedError, 2, "never closed"),
        (SMALL + "1. bxb3 ) *", MalformedError, 2, "no variation"),
        (SMALL + "(1. bxb3) *", MalformedError, 2, "no move for it"),
        (SMALL + "1. bxb3 1-0 Exb3", MalformedError, 2, "after the result"),
        (SMALL + '[White "open\n', MalformedError, 2, "expected a tag"),
        (SMALL + '[FEN "gle/1c1/1C1/ELG[G] w 0 1"]', ImpossiblePositionError, 2, "box holds 2"),
        (LARGE + '[FEN "gle/1c1/1C1/ELG[-] w 0 1"]', MalformedError, 2, "board size"),
        ('[Event "x"]\n[Variant "crazyhouse"]', MalformedError, 2, "crazyhouse"),
        ('[Event "x"]\n\n*', MalformedError, 1, "name the variant"),
        ('[SetUp "1"]\n1. bxb3 *', MalformedError, 1, "missing FEN"),
    ],
)
def test_errors_give_the_line_and_the_cause(text, error, line, cause):
    with pytest.raises(error, match=f"line {line}: .*{cause}") as caught:
        list(parse_games(text))
    assert caught.value.line == line


SHUFFLE = "Gc2 Ga3 Gc1 Ga4 "
TRY = '[FEN "g2/2L/l2/3[-] w 0 1"]\n'


@pytest.mark.parametrize(
    ("text", "plies", "warning"),
    [
        (SMALL + "1. bxb3 {Xboard adjudication: Checkmate} 1-0", 1, "stops early"),
        (SMALL + SHUFFLE * 3 + "1/2-1/2", 12, "after a repetition"),
        (TRY + "1. Lc4 La1 (1... Gb4) 2. Lc3 1-0", 1, "after the try"),
        (TRY + "1. Lc4 0-1", 1, "last position is 1-0 by try"),
        (SMALL + '[Result "1-0"]\n[Termination "time"]\n1. bxb3', 1, "cut short"),
        (SMALL + '[Result "1-0"]\n1. bxb3 {White resigns} 0-1', 1, "Result tag is 1-0"),
    ],
)
def test_an_odd_end_loads_with_a_warning(text, plies, warning):
    game = read(text)
    (only,) = game.warnings
    assert len(game.mainline_moves()) == plies
    assert warning in only


def test_moves_after_the_end_are_kept_in_a_comment():
    assert read(TRY + "1. Lc4 La1 2. Lc3 1-0").end().comment.split().count("end:") == 2
    with pytest.raises(MalformedError, match="Zork"):
        read(TRY + "1. Lc4 Zork 1-0")


def test_the_callers_variant_replaces_the_rules_but_not_the_board():
    assert read(LARGE + "*", "yokai5x6").variant.name == "yokai5x6"
    with pytest.raises(MalformedError, match="game of gorogoro, not of dobutsu"):
        read(LARGE + "*", "dobutsu")


@pytest.mark.parametrize("format", ["pgn", "kif"])
def test_a_header_cannot_add_lines_to_a_record(format):
    game = Game(headers={"White": 'a"]\n[Result "0-1"]\r\n   1 投了\x1b[2J'})
    again = read(format_game(game, format))
    assert again.headers == {"White": 'a"] [Result "0-1"]    1 投了 [2J'}
