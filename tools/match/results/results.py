"""The standings and statistics of a tournament."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from ..field.entrants import Entrant
from ..formats import TIEBREAKS, Place
from ..formats.description import describe_stages
from ..formats.tally import Meetings, pair_of
from ..game.record import RESULTS, GameRecord
from ..statistics import Elo, estimate_elo, fit_ratings
from .scorebook import Scorebook

SUMMARY_VERSION = 1
_OUTCOMES = ("lost", "drawn", "won")
_RANKING = ("rank", "byes", *TIEBREAKS)


class Recorded(NamedTuple):
    game: GameRecord
    counts: bool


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
        return estimate_elo(self.pairs if self.is_paired else (self.losses, self.draws, self.wins))

    @property
    def is_paired(self) -> bool:
        return self.games - 2 * sum(self.pairs) <= max(1, self.games // 10)


@dataclass(frozen=True)
class Standing:
    """One engine's total. `elo` is its rating above the field's average, and `error` 95 %.

    The rank is over the whole tournament; byes and tie-breaks are of the last stage it reached.
    """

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
    rank: int
    byes: int
    head_to_head: float
    sonneborn_berger: float
    buchholz: float


class Results:
    """The standings and statistics of a tournament, as `load_results` and `run_tournament` give.

    They hold the games that count: none of a disqualified engine, and none that was replayed.
    """

    def __init__(
        self, variant: str, scorebook: Scorebook, recorded: Callable[[], Iterator[Recorded]]
    ) -> None:
        self.variant, self.scorebook, self._recorded = variant, scorebook, recorded
        event, self.sprt = scorebook.event, scorebook.sprt
        self.event, self.site = event.name, event.site
        self.entrants = tuple(event.entrants)
        self.decisions = list(event.decisions)
        self.names = tuple(name for name in scorebook.index if self.status(name) != "disqualified")
        self.course = scorebook.course
        """The LLR after each pair."""

    @property
    def games(self) -> int:
        return self.scorebook.games

    @property
    def total_games(self) -> int:
        """Those played and those to come. A knockout's tie-breaks add to it."""
        return self.scorebook.total_games

    @property
    def duplicates(self) -> int:
        """Games with the same start and moves as an earlier one."""
        return self.scorebook.duplicates

    @property
    def llr(self) -> float:
        return self.scorebook.llr

    @property
    def decision(self) -> str | None:
        """`H0` or `H1`, from the first time that the SPRT reached a bound."""
        return self.scorebook.decision

    def status(self, engine: str) -> str:
        """`playing`, `withdrawn` or `disqualified`."""
        return self.scorebook.event.status(engine)

    def records(self) -> Iterator[GameRecord]:
        """Streams the games from the disk, in the order in which they ended."""
        return (game for game, counts in self._recorded() if counts)

    def recorded(self) -> Iterator[Recorded]:
        """The same with the games that no longer count, so that each keeps its place."""
        return self._recorded()

    def pairing(self, engine: str, opponent: str) -> Pairing:
        a, b = self.scorebook.index[engine], self.scorebook.index[opponent]
        meetings = self.scorebook.tally.meetings.get(pair_of(a, b)) or Meetings()
        order = 1 if a < b else -1
        losses, draws, wins = meetings.games[::order]
        return Pairing(engine, opponent, wins, draws, losses, tuple(meetings.pairs[::order]))

    def pairings(self) -> list[Pairing]:
        """Every two engines that have met."""
        names = list(self.scorebook.index)
        return [self.pairing(names[a], names[b]) for a, b in self._met()]

    def standings(self) -> list[Standing]:
        """By rank. The ratings are one joint fit of all the games."""
        counted = {self.scorebook.index[name]: number for number, name in enumerate(self.names)}
        samples = {
            (counted[a], counted[b]): [(2, half / 2, n) for half, n in enumerate(meetings.pairs)]
            + [(1, half / 2, n) for half, n in enumerate(meetings.unpaired)]
            for (a, b), meetings in self._met().items()
        }
        ratings = dict(zip(counted, fit_ratings(len(counted), samples), strict=True))
        table = []
        for place in self._places({engine: rating.elo for engine, rating in ratings.items()}):
            counts = self.scorebook.endings[place.engine]
            endings: dict[str, dict[str, int]] = {outcome: {} for outcome in reversed(_OUTCOMES)}
            for (half, reason), count in sorted(counts.items()):
                endings[_OUTCOMES[half]][reason] = count
            wins, draws, losses = (sum(reasons.values()) for reasons in endings.values())
            totals = (wins + draws + losses, wins + draws / 2, wins, draws, losses)
            faults = (counts[0, "time"], counts[0, "illegal_move"], counts[0, "crash"])
            name = self.entrants[place.engine].name
            ranking = {key: getattr(place, key) for key in _RANKING}
            table.append(
                Standing(name, *totals, *ratings[place.engine], endings, *faults, **ranking)
            )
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
            "results": dict(zip(RESULTS, self.scorebook.first_player, strict=True)),
            "reasons": dict(self.scorebook.reasons.most_common()),
            "engines": [self._describe(entrant) for entrant in self.entrants],
            "standings": [asdict(standing) for standing in self.standings()],
            "tiebreaks": list(self._ranked_by()),
            "pairings": pairings,
            "stages": self.stages(),
            "decisions": [decision._asdict() for decision in self.decisions],
            "sprt": sprt,
        }

    def _places(self, ratings: dict[int, float]) -> list[Place]:
        return self.scorebook.schedule.places()

    def _ranked_by(self) -> tuple[str, ...]:
        return list(self.scorebook.schedule.drawn())[-1][0].ranked_by

    def stages(self) -> list[dict[str, Any]]:
        return describe_stages(self.scorebook.schedule, list(self.scorebook.index))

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
        return {
            pair: met
            for pair, met in sorted(self.scorebook.tally.meetings.items())
            if any(met.games)
        }
