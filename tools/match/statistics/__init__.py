"""Elo, ratings and the sequential test, as pure functions of counts.

Three counts are losses, draws and wins. Five are game pairs by points scored, from 0 to 2; the two
games of a pair share an opening and so are not independent, which only the five take into account.
"""

from .elo import Elo, estimate_elo
from .ratings import fit_ratings
from .sprt import Sprt

__all__ = ["Elo", "Sprt", "estimate_elo", "fit_ratings"]
