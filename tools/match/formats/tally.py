"""Who scored what against whom in each round. Engines are their indices in the entry list."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

Pair = tuple[int, int]
"""Two engines, the one that was entered earlier first."""

_ANNULLED = 4


@dataclass
class Meetings:
    """A pair's games, in half points for its first engine."""

    games: list[int] = field(default_factory=lambda: [0] * 3)
    slots: bytearray = field(default_factory=bytearray)
    """Two a round: 0 while unplayed, then 1 more than the half points, or `_ANNULLED`."""


class Tally:
    """All that a format may know. Adding a game takes the same time however many there are."""

    def __init__(self) -> None:
        self.meetings: dict[Pair, Meetings] = {}
        self.last_round = 0
        self.disqualified: set[int] = set()
        self.withdrawn: dict[int, int] = {}
        """With the last round that had begun by then."""
        self.revised = 0
        """The last round that had begun when a decision last changed the games that count."""

    def is_playing(self, engine: int) -> bool:
        return engine not in self.withdrawn and engine not in self.disqualified

    def has_game(self, number: int, first: int, second: int) -> bool:
        meetings = self.meetings.get(pair_of(first, second))
        slot = 2 * (number - 1) + (first > second)
        return bool(meetings and slot < len(meetings.slots) and meetings.slots[slot] % _ANNULLED)

    def score(self, engine: int, opponent: int, rounds: range) -> tuple[int, float]:
        """Their games in these rounds, and the engine's points in them."""
        if not (meetings := self.meetings.get(pair_of(engine, opponent))):
            return 0, 0
        span = 2 * (rounds.start - 1), 2 * (rounds.stop - 1)
        lost, drawn, won = (meetings.slots.count(half + 1, *span) for half in range(3))
        return lost + drawn + won, (won if engine < opponent else lost) + drawn / 2

    def pairs_by_round(self, engines: Collection[int], rounds: range) -> dict[int, list[Pair]]:
        """Which of the engines have been paired, even if their games were then annulled."""
        among, found = set(engines), defaultdict(list)
        for pair, meetings in sorted(self.meetings.items()):
            if among.issuperset(pair):
                slots = meetings.slots
                for number in range(rounds.start, min(rounds.stop, len(slots) // 2 + 1)):
                    if slots[2 * number - 2] or slots[2 * number - 1]:
                        found[number].append(pair)
        return dict(found)

    def add(self, number: int, first: int, second: int, half: int) -> None:
        """Takes the first player's half points."""
        half = half if first < second else 2 - half
        self._mark(number, first, second, half + 1).games[half] += 1

    def add_annulled(self, number: int, first: int, second: int) -> None:
        self._mark(number, first, second, _ANNULLED)

    def _mark(self, number: int, first: int, second: int, mark: int) -> Meetings:
        pair, slot = pair_of(first, second), 2 * (number - 1) + (first > second)
        meetings = self.meetings.get(pair) or self.meetings.setdefault(pair, Meetings())
        meetings.slots.extend(bytes(max(0, 2 * number - len(meetings.slots))))
        meetings.slots[slot] = mark
        self.last_round = max(self.last_round, number)
        return meetings


def pair_of(one: int, other: int) -> Pair:
    return (one, other) if one < other else (other, one)
