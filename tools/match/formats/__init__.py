"""Who meets whom, and who ranks where: a class for each format, and stages that chain them."""

from .format import TIEBREAKS, Fixture, Format, Place
from .schedule import Schedule
from .stage import FORMATS, MAX_ROUNDS, Stage
from .tally import Tally

__all__ = [
    "FORMATS",
    "MAX_ROUNDS",
    "TIEBREAKS",
    "Fixture",
    "Format",
    "Place",
    "Schedule",
    "Stage",
    "Tally",
]
