"""What every tournament format has: games to play, and a table with tie-breaks."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import ClassVar, NamedTuple

from .tally import Pair, Tally

TIEBREAKS = ("head_to_head", "sonneborn_berger", "buchholz")


class Fixture(NamedTuple):
    """A game to be played."""

    round: int
    first: int
    second: int
    stage: str = ""


class Place(NamedTuple):
    """One engine's line in a table. Engines that nothing sets apart share a rank."""

    engine: int
    rank: int
    games: int
    points: float
    byes: int
    head_to_head: float
    """Its points against those that have as many, if all of them have met."""
    sonneborn_berger: float
    """Over its games, its points times the opponent's total."""
    buchholz: float
    """Over its games, the opponent's total."""


@dataclass
class Format(ABC):
    """One group of engines, best seed first, in one stage.

    It keeps no state but the tally, so a resumed tournament goes on as it would have.
    """

    engines: Sequence[int]
    rounds: range
    counted: range
    """The rounds that are this stage's, which may be more than are planned."""
    tally: Tally
    swap: bool
    """Whether a round has two games for each pair, or only one."""

    name: ClassVar[str]
    ranked_by: ClassVar[tuple[str, ...]] = ("points", *TIEBREAKS)
    extra_rounds: ClassVar[int] = 0
    """How many it may need beyond those planned."""
    is_open: ClassVar[bool] = True
    """Whether it can take more engines or more rounds once it has begun."""

    @abstractmethod
    def waves(self) -> Iterator[Iterable[Fixture]]:
        """The unplayed games. All of one wave must be in the tally before the next is asked for."""

    @abstractmethod
    def remaining(self) -> int:
        """How many games are still to come, tie-breaks that may never be needed aside."""

    def places(self) -> list[Place]:
        """Best first, and by seed within a rank."""
        engines = [engine for engine in self.engines if engine not in self.tally.disqualified]
        met = {a: {b: self.tally.score(a, b, self.counted) for b in engines} for a in engines}
        points = {a: sum(scored for _, scored in met[a].values()) for a in engines}
        byes = self._byes()
        totals = {a: points[a] + byes.get(a, 0) * self._games_a_round / 2 for a in engines}
        # FIDE's C.07 (2026), 16.4: a bye is played against a dummy with the engine's own total,
        # but no more than that of drawing every round.
        rounds = len(self.tally.pairs_by_round(self.engines, self.counted)) if byes else 0
        places = []
        for a in engines:
            level = [b for b in engines if totals[b] == totals[a]]
            all_met = all(met[b][c][0] for b, c in combinations(level, 2))
            dummies = byes.get(a, 0) * self._games_a_round
            dummies_total = dummies * min(totals[a], rounds * self._games_a_round / 2)
            place = Place(
                a,
                rank=0,
                games=sum(games for games, _ in met[a].values()),
                points=points[a],
                byes=byes.get(a, 0),
                head_to_head=sum(met[a][b][1] for b in level) if all_met else 0.0,
                sonneborn_berger=sum(met[a][b][1] * totals[b] for b in engines) + dummies_total / 2,
                buchholz=sum(met[a][b][0] * totals[b] for b in engines) + dummies_total,
            )
            places.append(place)
        return ranked(places, self._merits(places, totals))

    def _merits(
        self, places: Sequence[Place], totals: Mapping[int, float]
    ) -> list[tuple[float, ...]]:
        """What `ranked_by` names, for each place."""
        return [(totals[place.engine], *tiebreaks_of(place)) for place in places]

    def _byes(self) -> Mapping[int, int]:
        return {}

    @property
    def _games_a_round(self) -> int:
        return 1 + self.swap

    def _playing(self) -> list[int]:
        return list(filter(self.tally.is_playing, self.engines))

    def _unplayed(self, rounds: range, pairs: Sequence[Pair], stage: str = "") -> Iterator[Fixture]:
        pairs = [pair for pair in pairs if all(map(self.tally.is_playing, pair))]
        for number in rounds:
            for a, b in pairs:
                for first, second in ((a, b), (b, a))[: self._games_a_round]:
                    if not self.tally.has_game(number, first, second):
                        yield Fixture(number, first, second, stage)


def tiebreaks_of(place: Place) -> tuple[float, ...]:
    return tuple(getattr(place, name) for name in TIEBREAKS)


def ranked(
    places: Sequence[Place], merits: Sequence[tuple[float, ...]], first: int = 1
) -> list[Place]:
    ranks = (first + sum(other > merit for other in merits) for merit in merits)
    table = (place._replace(rank=rank) for place, rank in zip(places, ranks, strict=True))
    return sorted(table, key=lambda place: place.rank)
