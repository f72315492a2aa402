"""A match's folder, whose record only grows. The rest describes it or derives from it."""

from .folder import GAMES, OPENINGS, PGN, REPORT, SETTINGS
from .follower import Follower, load_results

__all__ = ["GAMES", "OPENINGS", "PGN", "REPORT", "SETTINGS", "Follower", "load_results"]
