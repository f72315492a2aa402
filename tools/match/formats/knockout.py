"""The loser of each tie goes out."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from .format import Fixture, Format, Place
from .tally import pair_of

NOBODY = -1
_LEVELS = {1: "Final", 2: "Semi-finals", 4: "Quarter-finals"}


class Tie(NamedTuple):
    """An engine or a winner is None while it is not known, and `NOBODY` if there will be none."""

    engines: tuple[int | None, int | None]
    points: tuple[float, float] = (0, 0)
    winner: int | None = None
    decided_by: str | None = None
    """`points`, `tiebreak`, `seed`, `walkover` or `bye`."""
    due: Sequence[Fixture] = ()


class Knockout(Format):
    """A tie has all the rounds. If it is level, one more at a time decides, and then the seed.

    The best seeds get the byes, and meet as late as they can.
    """

    name = "knockout"
    ranked_by = ("progress",)
    extra_rounds = 2
    is_open = False

    def waves(self) -> Iterator[Iterable[Fixture]]:
        while due := [game for ties in self.bracket().values() for tie in ties for game in tie.due]:
            yield due

    def remaining(self) -> int:
        whole = len(self.rounds) * self._games_a_round
        ties = (tie for ties in self.bracket().values() for tie in ties if tie.winner is None)
        return sum(len(tie.due) or whole for tie in ties)

    def bracket(self) -> dict[str, list[Tie]]:
        """The ties of each level by its name, up to the final."""
        seeds = [0]
        while len(seeds) < len(self.engines):
            seeds = [each for seed in seeds for each in (seed, 2 * len(seeds) - 1 - seed)]
        draw = [self.engines[seed] if seed < len(self.engines) else NOBODY for seed in seeds]
        left: list[int | None] = [*draw]
        levels = {}
        while len(left) > 1:
            level = _LEVELS.get(len(left) // 2, f"Round of {len(left)}")
            size = len(draw) // len(left)
            levels[level] = [
                self._tie(left[n], left[n + 1], level, draw[size * n : size * (n + 2)])
                for n in range(0, len(left), 2)
            ]
            left = [tie.winner for tie in levels[level]]
        return levels

    def _tie(self, a: int | None, b: int | None, level: str, branch: Sequence[int]) -> Tie:
        """`branch` has all the engines that could have come to this tie."""
        if a is None or b is None:
            return Tie((a, b))
        if NOBODY in (a, b):
            # One that has left goes on only if the record shows that it did.
            lone, beyond = max(a, b), set(self.engines).difference(branch)
            has_met = (self.tally.score(lone, other, self.counted)[0] for other in beyond)
            goes_on = self.tally.is_playing(lone) or any(has_met)
            return Tie((a, b), winner=lone if goes_on else NOBODY, decided_by="bye")
        games, points = self.tally.score(a, b, self.counted)
        tie = Tie((a, b), (points, games - points))
        for extra in range(self.extra_rounds + 1):
            rounds = range(self.rounds.start, self.rounds.stop + extra)
            games, points = self.tally.score(a, b, rounds)
            if games < len(rounds) * self._games_a_round:
                if due := list(self._unplayed(rounds, [pair_of(a, b)], level)):
                    return tie._replace(due=due)
                winner = next(filter(self.tally.is_playing, (a, b)), NOBODY)
                return tie._replace(winner=winner, decided_by="walkover")
            if 2 * points != games:
                winner = a if 2 * points > games else b
                return tie._replace(winner=winner, decided_by="tiebreak" if extra else "points")
        return tie._replace(winner=min(a, b, key=self.engines.index), decided_by="seed")

    def _merits(
        self, places: Sequence[Place], totals: Mapping[int, float]
    ) -> list[tuple[float, ...]]:
        winners = [tie.winner for ties in self.bracket().values() for tie in ties]
        return [(winners.count(place.engine),) for place in places]
