"""The running tally of a tournament. Adding a game takes the same time however many there are."""

import hashlib
from array import array
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from .ratings import fit_ratings
from .record import RESULTS, GameRecord
from .statistics import Elo, Sprt, estimate_elo

SUMMARY_VERSION = 1
MAX_ROUNDS = 10_000_000
_OUTCOMES = ("lost", "drawn", "won")


class Pairing(NamedTuple):
    """All games between two engines, from the view of `engine`."""

    engine: str
    opponent: str
    wins: int
    draws: int
    losses: int
    pairs: tuple[int, ...]
    """Finished pairs of games, by the points scored in them: 0, 0.5, 1, 1.5 and 2."""

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def points(self) -> float:
        return self.wins + self.draws / 2

    @property
    def elo(self) -> Elo:
        """From the finished pairs."""
        return estimate_elo(self.pairs)


class Standing(NamedTuple):
    """One engine's total. `elo` is its rating above the field's average, and `error` 95 %."""

    name: str
    games: int
    points: float
    wins: int
    draws: int
    losses: int
    elo: float
    error: float
    endings: dict[str, dict[str, int]]
    """Under `won`, `drawn` and `lost`, the games by their reason."""
    time_losses: int
    illegal_moves: int
    crashes: int


@dataclass
class _Meetings:
    """Two engines' games, in half points for the one that was entered first."""

    games: list[int] = field(default_factory=lambda: [0] * 3)
    pairs: list[int] = field(default_factory=lambda: [0] * 5)
    unpaired: list[int] = field(default_factory=lambda: [0] * 3)
    slots: bytearray = field(default_factory=bytearray)
    """Two a round: 0 while unplayed, then 1 more than the half points."""


class Results:
    """The standings and statistics of a tournament, as `load_results` and `run_tournament` give."""

    def __init__(
        self,
        variant: str,
        names: Sequence[str],
        sprt: Sprt | None,
        records: Callable[[], Iterator[GameRecord]],
    ) -> None:
        self.variant = variant
        self.names = tuple(names)
        self.sprt = sprt
        self.games = 0
        self.duplicates = 0
        """Games with the same start and moves as an earlier one."""
        self.llr = 0.0
        self.decision: str | None = None
        """`H0` or `H1`, from the first time that the SPRT reached a bound."""
        self._records = records
        self._index = {name: index for index, name in enumerate(self.names)}
        self._meetings: dict[tuple[int, int], _Meetings] = {}
        self._endings: list[Counter[tuple[int, str]]] = [Counter() for _ in self.names]
        self._reasons: Counter[str] = Counter()
        self._first_player = [0] * 3
        self._fingerprints: set[bytes] = set()
        self._course = array("f")

    def records(self) -> Iterator[GameRecord]:
        """Streams the games from the disk, in the order in which they ended."""
        return self._records()

    def pairing(self, engine: str, opponent: str) -> Pairing:
        a, b = self._index[engine], self._index[opponent]
        meetings = self._meetings.get((min(a, b), max(a, b))) or _Meetings()
        order = 1 if a < b else -1
        losses, draws, wins = meetings.games[::order]
        return Pairing(engine, opponent, wins, draws, losses, tuple(meetings.pairs[::order]))

    def pairings(self) -> list[Pairing]:
        """Every two engines that have met."""
        return [self.pairing(self.names[a], self.names[b]) for a, b in sorted(self._meetings)]

    def standings(self) -> list[Standing]:
        """Best first, by a joint fit of all the games."""
        samples = {
            engines: [(2, half / 2, count) for half, count in enumerate(meetings.pairs)]
            + [(1, half / 2, count) for half, count in enumerate(meetings.unpaired)]
            for engines, meetings in self._meetings.items()
        }
        ratings = fit_ratings(len(self.names), samples)
        table = []
        for name, counts, rating in zip(self.names, self._endings, ratings, strict=True):
            endings: dict[str, dict[str, int]] = {outcome: {} for outcome in reversed(_OUTCOMES)}
            for (half, reason), count in sorted(counts.items()):
                endings[_OUTCOMES[half]][reason] = count
            wins, draws, losses = (sum(reasons.values()) for reasons in endings.values())
            totals = (wins + draws + losses, wins + draws / 2, wins, draws, losses)
            faults = (counts[0, "time"], counts[0, "illegal_move"], counts[0, "crash"])
            table.append(Standing(name, *totals, *rating, endings, *faults))
        return sorted(table, key=lambda standing: -round(standing.elo, 6))

    def summary(self) -> dict[str, Any]:
        """All of it as plain data: what `yokai match --json` prints."""
        pairings = []
        for pairing in self.pairings():
            elo = dict(zip(("elo", "error", "los"), pairing.elo, strict=True))
            pairings.append(pairing._asdict() | {"pairs": list(pairing.pairs)} | elo)
        sprt = None
        if self.sprt:
            lower, upper = self.sprt.bounds
            state = {"llr": self.llr, "lower": lower, "upper": upper, "decision": self.decision}
            sprt = asdict(self.sprt) | state
        return {
            "version": SUMMARY_VERSION,
            "variant": self.variant,
            "games": self.games,
            "duplicates": self.duplicates,
            "results": dict(zip(RESULTS, self._first_player, strict=True)),
            "reasons": dict(self._reasons.most_common()),
            "standings": [standing._asdict() for standing in self.standings()],
            "pairings": pairings,
            "sprt": sprt,
        }

    def _half_points(self, round_number: int, first: int, second: int) -> int | None:
        """The first player's, or None if that game has not been played."""
        meetings = self._meetings.get((min(first, second), max(first, second)))
        slot = 2 * (round_number - 1) + (first > second)
        if meetings is None or slot >= len(meetings.slots) or not meetings.slots[slot]:
            return None
        half = meetings.slots[slot] - 1
        return half if first < second else 2 - half

    def _add(self, game: GameRecord) -> None:
        """Raises ValueError for a game that does not belong here."""
        first, second = self._index.get(game.first), self._index.get(game.second)
        if first is None or second is None or first == second or game.round > MAX_ROUNDS:
            raise ValueError("the game is not part of this match")
        if self._half_points(game.round, first, second) is not None:
            raise ValueError("the game is recorded twice")
        half = RESULTS.index(game.result)
        self.games += 1
        self._first_player[half] += 1
        self._reasons[game.reason] += 1
        self._endings[first][half, game.reason] += 1
        self._endings[second][2 - half, game.reason] += 1
        text = " ".join((game.sfen, *game.moves))
        self._fingerprints.add(hashlib.blake2b(text.encode(), digest_size=8).digest())
        self.duplicates = self.games - len(self._fingerprints)

        meetings = self._meetings.setdefault((min(first, second), max(first, second)), _Meetings())
        half = half if first < second else 2 - half
        slot = 2 * (game.round - 1) + (first > second)
        meetings.slots.extend(bytes(max(0, 2 * game.round - len(meetings.slots))))
        meetings.slots[slot] = half + 1
        meetings.games[half] += 1
        if partner := meetings.slots[slot ^ 1]:
            meetings.unpaired[partner - 1] -= 1
            meetings.pairs[half + partner - 1] += 1
            self._test(meetings.pairs)
        else:
            meetings.unpaired[half] += 1

    def _test(self, pairs: Sequence[int]) -> None:
        if self.sprt:
            self.llr = self.sprt.llr(pairs)
            self._course.append(self.llr)
            lower, upper = self.sprt.bounds
            if self.decision is None and not lower < self.llr < upper:
                self.decision = "H1" if self.llr > 0 else "H0"
