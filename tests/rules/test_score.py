"""The one score of engines, matches and records."""

import copy
import pickle
from itertools import pairwise

import usi_engine
from notation import Evaluation, Game, Score, format_game, parse_games


def test_the_engine_has_the_same_class():
    assert usi_engine.Score is Score


def test_a_quicker_mate_sorts_higher_and_a_slower_loss_too():
    losses = [Score(mate=plies) for plies in (0, -2, -8)]
    ordered = [*losses, Score(-(10**7)), Score(0), Score(10**7), Score(mate=9), Score(mate=1)]
    assert sorted(reversed(ordered)) == ordered
    for worse, better in pairwise(ordered):
        assert worse < better and worse <= better and better > worse and better >= worse
        assert not (better < worse or better <= worse or worse > better or worse >= better)


def test_every_way_to_build_one_gives_an_equal_score():
    ways = Score(mate=3), Score(None, 3), Score.from_mate(3), Score.from_mate_in_moves(2)
    copies = copy.deepcopy(ways[0]), pickle.loads(pickle.dumps(ways[0]))
    assert {*ways, *copies, Evaluation(mate=3, depth=5).score} == {Score(mate=3)}


def test_how_a_score_is_shown():
    score = Score.from_centipawns(35)
    assert (str(score), score.value(), str(Score(mate=-4))) == ("+35", 35, "mate -4")
    assert repr(score) == "Score(centipawns=35, mate=None)"


def test_a_record_takes_a_score():
    game = Game("dobutsu")
    game.add_variation("2c2b").evaluation = Score(35)
    [read] = parse_games(format_game(game, "pgn"))
    assert read.next().evaluation.score == Score(35)
