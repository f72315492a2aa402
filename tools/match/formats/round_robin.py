"""All play all, in every round."""

from collections.abc import Iterable, Iterator
from itertools import combinations

from .format import Fixture, Format
from .tally import Pair


class RoundRobin(Format):
    name = "round-robin"

    def waves(self) -> Iterator[Iterable[Fixture]]:
        yield self._unplayed(self.rounds, self._pairs())

    def remaining(self) -> int:
        planned = len(self.rounds) * self._games_a_round
        return sum(planned - self.tally.score(*pair, self.rounds)[0] for pair in self._pairs())

    def _pairs(self) -> list[Pair]:
        return list(combinations(sorted(self._playing()), 2))
