"""Engines with like scores meet, and meet again only when that cannot be avoided."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations

from .format import Fixture, Format
from .tally import Pair, pair_of

_BYE = -1
# Matching takes cubic time, so it is first tried among this many neighbours in the ranking.
_NEIGHBOURS = 16
# Each outweighs any sum of those below it. The last is for a squared gap in the share of points.
_SECOND_BYE, _REMATCH, _GAP = 10**21, 10**13, 10**10


class Swiss(Format):
    """A round that has begun keeps the pairs on record, whatever happens to the field."""

    name = "swiss"

    def waves(self) -> Iterator[Iterable[Fixture]]:
        on_record = self.tally.pairs_by_round(self.engines, self.counted)
        latest = max(on_record, default=0)
        met: Counter[Pair] = Counter()
        for number in self.rounds:
            pairs = on_record.get(number, [])
            if number >= latest:
                pairs += self._pair_off(self._unpaired(pairs), met, number)
            yield self._unplayed(range(number, number + 1), pairs)
            met.update(pairs)

    def remaining(self) -> int:
        on_record = self.tally.pairs_by_round(self.engines, self.counted)
        latest = max(on_record, default=0)
        games = sum(
            len(list(self._unplayed(range(number, number + 1), pairs)))
            for number, pairs in on_record.items()
            if number in self.rounds
        )
        to_pair = len(self._unpaired(on_record[latest])) // 2 if latest in self.rounds else 0
        ahead = range(max(latest + 1, self.rounds.start), self.rounds.stop)
        return games + (to_pair + len(ahead) * (len(self._playing()) // 2)) * self._games_a_round

    def _byes(self) -> Mapping[int, int]:
        """Rounds without an opponent that counts, which includes those before a late entry."""
        tally = self.tally
        on_record = tally.pairs_by_round(self.engines, self.counted)
        # One that entered after the end has no byes. After one round it cannot be told apart.
        begun = {engine for pairs in on_record.values() for pair in pairs for engine in pair}
        begun.update(self.engines if len(on_record) == 1 else ())
        latest = max(on_record, default=0)
        byes: Counter[int] = Counter()
        for number, pairs in on_record.items():
            waiting = self._unpaired(pairs) if number == latest else []
            busy = {e for pair in pairs if tally.disqualified.isdisjoint(pair) for e in pair}
            idle = begun - busy - set(waiting if len(waiting) > 1 else ())
            byes.update(engine for engine in idle if number <= tally.withdrawn.get(engine, number))
        return byes

    def _unpaired(self, pairs: Sequence[Pair]) -> list[int]:
        paired = {engine for pair in pairs for engine in pair}
        return [engine for engine in self._playing() if engine not in paired]

    def _pair_off(self, engines: list[int], met: Counter[Pair], number: int) -> list[Pair]:
        if len(engines) < 2:
            return []
        earlier = range(self.rounds.start, number)
        games, points, rounds = (dict.fromkeys(self.engines, 0.0) for _ in range(3))
        for (a, b), times in met.items():
            played, scored = self.tally.score(a, b, earlier)
            for engine, own in ((a, scored), (b, played - scored)):
                games[engine] += played
                points[engine] += own
                rounds[engine] += times
        # By the average score, so that a bye neither helps nor harms.
        share = {e: points[e] / games[e] if games[e] else 0.5 for e in engines}
        ranking = sorted(engines, key=lambda engine: -share[engine])
        costs, near = {}, {}
        for (high, a), (low, b) in combinations(enumerate(ranking), 2):
            pair = pair_of(a, b)
            gap = round(_GAP * (share[a] - share[b]) ** 2)
            costs[pair] = _REMATCH * met[pair] ** 2 + gap + (low - high) ** 2
            if low - high <= _NEIGHBOURS and not met[pair]:
                near[pair] = costs[pair]
        if len(engines) % 2:
            most = max(rounds[engine] for engine in engines)
            for low, engine in enumerate(reversed(ranking)):
                byes = round(most - rounds[engine])
                costs[_BYE, engine] = _SECOND_BYE * byes + round(_GAP * share[engine]) + low**2
                if not byes:
                    near[_BYE, engine] = costs[_BYE, engine]
        pairs = _cheapest_matching(near)
        if 2 * len(pairs) < len(engines):
            pairs = _cheapest_matching(costs)
        return [pair for pair in pairs if _BYE not in pair]


def _cheapest_matching(costs: Mapping[Pair, int]) -> list[Pair]:
    """Of those with the most pairs."""
    import networkx

    graph: networkx.Graph[int] = networkx.Graph()
    dearest = max(costs.values(), default=0)
    graph.add_weighted_edges_from((*pair, dearest + 1 - cost) for pair, cost in costs.items())
    matching = networkx.max_weight_matching(graph, maxcardinality=True)
    return sorted(pair_of(*pair) for pair in matching)
