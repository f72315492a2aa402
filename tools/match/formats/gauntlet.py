"""The first engine against each of the others."""

from collections.abc import Mapping, Sequence

from .format import TIEBREAKS, Place, tiebreaks_of
from .round_robin import RoundRobin
from .tally import Pair


class Gauntlet(RoundRobin):
    name = "gauntlet"
    ranked_by = ("share", *TIEBREAKS)

    def _pairs(self) -> list[Pair]:
        return [pair for pair in super()._pairs() if self.engines[0] in pair]

    def _merits(
        self, places: Sequence[Place], totals: Mapping[int, float]
    ) -> list[tuple[float, ...]]:
        """Points would favour the engine that plays most. Against itself it would score half.

        Its share of all its games then parts it from those that scored half against it.
        """

        def shares(place: Place) -> tuple[float, float]:
            share = place.points / max(place.games, 1)
            return 0.5 if place.engine == self.engines[0] else share, share

        return [(*shares(place), *tiebreaks_of(place)) for place in places]
