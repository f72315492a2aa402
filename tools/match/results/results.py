"""The standings and statistics of a tournament, kept up game by game."""

import hashlib
from array import array
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

from ..field.entrants import Decision, Entrant, Event
from ..formats import FORMATS, MAX_ROUNDS, TIEBREAKS, Place, Schedule, Tally
from ..formats.description import describe_stages
from ..formats.tally import Meetings, pair_of
from ..game.record import FORFEIT, RESULTS, GameRecord
from ..statistics import Elo, Sprt, estimate_elo, fit_ratings

SUMMARY_VERSION = 1
_OUTCOMES = ("lost", "drawn", "won")
_RANKING = ("rank", "byes", *TIEBREAKS)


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
        """From the finished pairs, or from single games if many have no partner."""
        return estimate_elo(self.pairs if self._is_paired else (self.losses, self.draws, self.wins))

    @property
    def _is_paired(self) -> bool:
        return self.games - 2 * sum(self.pairs) <= max(1, self.games // 10)


class _Standing(NamedTuple):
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


class Standing(_Standing):
    """One engine's total. `elo` is its rating above the field's average, and `error` 95 %.

    The rank is over the whole tournament; byes and tie-breaks are of the last stage it reached.
    """

    # No fields, since programs unpack the tuple.
    rank = 1
    byes = 0
    head_to_head = 0.0
    sonneborn_berger = 0.0
    buchholz = 0.0


class Results:
    """The standings and statistics of a tournament, as `load_results` and `run_tournament` give.

    They hold the games that count: none of a disqualified engine, and none that was replayed.
    """

    def __init__(
        self,
        variant: str,
        names: Sequence[str],
        sprt: Sprt | None,
        records: Callable[[], Iterator[GameRecord]],
        event: Event | None = None,
    ) -> None:
        self._event = event = event or Event([Entrant(name) for name in names])
        self.variant = variant
        self.event, self.site = event.name, event.site
        self.entrants = tuple(event.entrants)
        self.decisions = list(event.decisions)
        self.names = tuple(name for name in names if self.status(name) != "disqualified")
        self.sprt = sprt
        self.games = 0
        self.duplicates = 0
        """Games with the same start and moves as an earlier one."""
        self.llr = 0.0
        self.course = array("f")
        """The LLR after each pair."""
        self.decision: str | None = None
        """`H0` or `H1`, from the first time that the SPRT reached a bound."""
        self._records = records
        self._index = {name: index for index, name in enumerate(names)}
        self._tally = Tally()
        self._tally.disqualified = {self._index[name] for name in set(names) - set(self.names)}
        self._schedule = Schedule(event.stages, len(names), self._tally, event.swap)
        self._total: int | None = None
        self._endings: list[Counter[tuple[int, str]]] = [Counter() for _ in names]
        self._reasons: Counter[str] = Counter()
        self._first_player = [0] * 3
        self._seen: set[bytes] = set()

    @property
    def total_games(self) -> int:
        """Those played and those to come. A knockout's tie-breaks add to it."""
        if self._total is None:
            self._total = self.games + self._schedule.remaining()
        return self._total

    def status(self, engine: str) -> str:
        """`playing`, `withdrawn` or `disqualified`."""
        return self._event.status(engine)

    def records(self) -> Iterator[GameRecord]:
        """Streams the games from the disk, in the order in which they ended."""
        return self._records()

    def pairing(self, engine: str, opponent: str) -> Pairing:
        a, b = self._index[engine], self._index[opponent]
        meetings = self._tally.meetings.get(pair_of(a, b)) or Meetings()
        order = 1 if a < b else -1
        losses, draws, wins = meetings.games[::order]
        return Pairing(engine, opponent, wins, draws, losses, tuple(meetings.pairs[::order]))

    def pairings(self) -> list[Pairing]:
        """Every two engines that have met."""
        names = list(self._index)
        return [self.pairing(names[a], names[b]) for a, b in self._met()]

    def standings(self) -> list[Standing]:
        """By rank. The ratings are one joint fit of all the games."""
        counted = {self._index[name]: number for number, name in enumerate(self.names)}
        samples = {
            (counted[a], counted[b]): [(2, half / 2, n) for half, n in enumerate(meetings.pairs)]
            + [(1, half / 2, n) for half, n in enumerate(meetings.unpaired)]
            for (a, b), meetings in self._met().items()
        }
        ratings = dict(zip(counted, fit_ratings(len(counted), samples), strict=True))
        table = []
        for place in self._places({engine: rating.elo for engine, rating in ratings.items()}):
            counts = self._endings[place.engine]
            endings: dict[str, dict[str, int]] = {outcome: {} for outcome in reversed(_OUTCOMES)}
            for (half, reason), count in sorted(counts.items()):
                endings[_OUTCOMES[half]][reason] = count
            wins, draws, losses = (sum(reasons.values()) for reasons in endings.values())
            totals = (wins + draws + losses, wins + draws / 2, wins, draws, losses)
            faults = (counts[0, "time"], counts[0, "illegal_move"], counts[0, "crash"])
            name = self.entrants[place.engine].name
            table.append(Standing(name, *totals, *ratings[place.engine], endings, *faults))
            vars(table[-1]).update({key: getattr(place, key) for key in _RANKING})
        return table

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
            "event": self.event,
            "site": self.site,
            "variant": self.variant,
            "games": self.games,
            "total_games": self.total_games,
            "duplicates": self.duplicates,
            "results": dict(zip(RESULTS, self._first_player, strict=True)),
            "reasons": dict(self._reasons.most_common()),
            "engines": [self._describe(entrant) for entrant in self.entrants],
            "standings": [standing._asdict() | vars(standing) for standing in self.standings()],
            "tiebreaks": list(self._ranked_by()),
            "pairings": pairings,
            "stages": self._stages(),
            "decisions": [decision._asdict() for decision in self.decisions],
            "sprt": sprt,
        }

    def _places(self, ratings: dict[int, float]) -> list[Place]:
        return self._schedule.places()

    def _ranked_by(self) -> tuple[str, ...]:
        return list(self._schedule.drawn())[-1][0].ranked_by

    def _stages(self) -> list[dict[str, Any]]:
        return describe_stages(self._schedule, list(self._index))

    def _describe(self, entrant: Entrant) -> dict[str, Any]:
        """Without its command, which is not for every reader."""
        return {
            "name": entrant.name,
            "author": entrant.identity.author,
            "version": entrant.identity.version,
            "limit": entrant.settings.get("limit", ""),
            "ponder": bool(entrant.settings.get("ponder")),
            "status": self.status(entrant.name),
        }

    def _met(self) -> dict[tuple[int, int], Meetings]:
        return {pair: met for pair, met in sorted(self._tally.meetings.items()) if any(met.games)}

    def _players(self, game: GameRecord) -> tuple[int, int]:
        """Raises ValueError for a game that does not belong here."""
        first, second = self._index.get(game.first), self._index.get(game.second)
        if first is None or second is None or first == second or game.round > MAX_ROUNDS + 2:
            raise ValueError("the game is not part of this match")
        return first, second

    def _add(self, game: GameRecord, round_number: int | None = None) -> None:
        first, second = self._players(game)
        round_number = round_number or game.round
        if self._tally.has_game(round_number, first, second):
            raise ValueError("the game is recorded twice")
        half = RESULTS.index(game.result)
        self.games += 1
        self._first_player[half] += 1
        self._reasons[game.reason] += 1
        self._endings[first][half, game.reason] += 1
        self._endings[second][2 - half, game.reason] += 1
        if game.reason != FORFEIT:
            text = " ".join((game.sfen, *game.moves))
            digest = hashlib.blake2b(text.encode(), digest_size=8).digest()
            self.duplicates += digest in self._seen
            self._seen.add(digest)
        if pairs := self._tally.add(round_number, first, second, half):
            self._test(pairs)
        if not all(FORMATS[stage.format].is_open for stage in self._event.stages):
            self._total = None

    def _add_annulled(self, game: GameRecord) -> None:
        self._tally.add_annulled(game.round, *self._players(game))

    def _reach(self, decision: Decision) -> None:
        """Notes how far the event had come when an engine left it."""
        if decision.decision == "withdraw" and self.status(decision.engine) == "withdrawn":
            self._tally.withdrawn[self._index[decision.engine]] = self._tally.last_round

    def _test(self, pairs: Sequence[int]) -> None:
        if self.sprt:
            self.llr = self.sprt.llr(pairs)
            self.course.append(self.llr)
            lower, upper = self.sprt.bounds
            if self.decision is None and not lower < self.llr < upper:
                self.decision = "H1" if self.llr > 0 else "H0"
