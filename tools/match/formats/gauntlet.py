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
        """Points would favour the engine that plays most. Against itself it would score half."""

        def share(place: Place) -> float:
            is_measured = place.games and place.engine != self.engines[0]
            return place.points / place.games if is_measured else 0.5

        return [(share(place), *tiebreaks_of(place)) for place in places]
