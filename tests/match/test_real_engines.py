"""Our engine in each protocol, and Debian's engines where they are installed."""

import pytest

from notation import Board
from yokai_tools.match import EngineError, GameRules, TimeControl, open_engine, play_game

DEPTH = TimeControl(depth=2)
PLAYED_OUT = {
    "checkmate",
    "no_moves",
    "capture",
    "try",
    "repetition",
    "perpetual_check",
    "max_plies",
}


def installed(words, variant):
    try:
        return open_engine(words, variant)
    except EngineError as error:
        if "was not found" not in str(error):
            raise
        pytest.skip(str(error))


@pytest.mark.parametrize(
    ("words", "variant"),
    [
        ("proto=uci ponder=true", "yokai5x6"),
        ("proto=xboard ponder=true", "yokai3x4"),
        ("fairy-stockfish", "gorogoro"),
        ("fairy-stockfish", "yokai3x4"),
        ("sjaakii", "gorogoro"),
    ],
)
def test_games_are_played_out(words, variant):
    with installed(words, variant) as other, open_engine(None, variant) as ours:
        for players in ((ours, other), (other, ours)):
            game = play_game(*players, DEPTH, rules=GameRules(max_plies=80))
            # An engine that holds 3x4 to a check rule resigns when it is mated.
            assert game.reason in PLAYED_OUT or (game.reason, variant) == ("resign", "yokai3x4")
            assert any(game.scores[0::2]) and any(game.scores[1::2])


def test_fairy_stockfish_takes_a_koropokkuru_that_was_left_to_it():
    board = Board("dobutsu")
    for move in ("2c2b", "1a2b", "2d3c"):
        board.push_usi(move)
    with installed("fairy-stockfish", "dobutsu") as engine:
        assert engine.play(board, DEPTH).move.usi() == "2b3c"


def test_sjaak_keeps_to_a_node_limit():
    with installed("sjaakii", "gorogoro") as engine:
        [line] = engine.analyse(Board("gorogoro"), TimeControl(nodes=1000))
    assert line.nodes < 1100 and line.pv


def test_analysis_gives_each_line_asked_for():
    with open_engine("option.Use_Table=false", "dobutsu") as engine:
        lines = engine.analyse(Board("dobutsu"), DEPTH, multipv=10)
        assert {line.pv[0] for line in lines} == set(Board("dobutsu").legal_moves)
        assert len(engine.analyse(Board("dobutsu"), DEPTH)) == 1
