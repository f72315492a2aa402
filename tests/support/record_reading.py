"""Shorthands for tests of game records."""

from pathlib import Path

from notation import parse_games

SAMPLES = Path(__file__).parents[1] / "data" / "records"


def read(text, variant=None):
    """The one game in the text."""
    (game,) = parse_games(text, variant)
    return game


def moves_of(node):
    return " ".join(move.usi() for move in node.mainline_moves())
