"""Random games, with variations and awkward comments, through every format."""

import copy
import pickle

import pytest
from support.random_games import all_nodes, random_game

from notation import VARIANTS, format_game, parse_games, read_games, write_games

SEEDS = range(40)
pytestmark = pytest.mark.parametrize("variant", VARIANTS)


def as_kif_holds_it(game):
    game = copy.deepcopy(game)
    for node in all_nodes(game):
        node.comment = "\n".join(filter(None, (node.starting_comment, node.comment)))
        node.starting_comment, node.nags = "", ()
        node.seconds = None if node.seconds is None else round(node.seconds)
    return game


def test_pgn_holds_everything(variant):
    for seed in SEEDS:
        game = random_game(seed, variant)
        (again,) = parse_games(format_game(game, "pgn"))
        assert again == game, seed
        assert again.warnings == [], seed


def test_kif_holds_all_but_glyphs_and_fractions_of_seconds(variant):
    for seed in SEEDS:
        game = random_game(seed, variant)
        (again,) = parse_games(format_game(game, "kif"))
        assert again == as_kif_holds_it(game), seed
        assert again.warnings == [], seed


def test_usi_holds_the_start_and_the_main_line(variant):
    for seed in SEEDS:
        game = random_game(seed, variant)
        (again,) = parse_games(format_game(game, "usi"), variant)
        assert again.board() == game.board(), seed
        assert again.mainline_moves() == game.mainline_moves(), seed


@pytest.mark.parametrize(("name", "held"), [("a.PGN", copy.copy), ("a.kifu", as_kif_holds_it)])
def test_many_games_share_a_file(variant, name, held, tmp_path):
    games = [random_game(seed, variant) for seed in range(100, 120)]
    write_games(tmp_path / name, games)
    assert list(read_games(tmp_path / name)) == [held(game) for game in games]


def test_games_pickle(variant):
    game = random_game(3, variant)
    assert pickle.loads(pickle.dumps(game)) == game != random_game(4, variant)
