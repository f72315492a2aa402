"""The standings and statistics of a tournament."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any, NamedTuple

from notation import Game, Move

from ..field.entrants import Entrant
from ..field.identity import fingerprint
from ..formats import TIEBREAKS, Place
from ..formats.description import describe_stages
from ..formats.tally import Meetings, pair_of
from ..game.record import BREACHES, FORFEIT, RESULTS, GameRecord
from ..statistics import Elo, estimate_elo, fit_ratings
from ..statistics.ratings import Rating
from .evidence import Evidence
from .scorebook import Scorebook

SUMMARY_VERSION = 1
FEWEST_REPEATS = 10
"""After so many repeated pairs in a row, and a pass through all openings, an SPRT gives up."""
_OUTCOMES = ("lost", "drawn", "won")
_RANKING = ("rank", "byes", *TIEBREAKS)
_USAGE = ("cpu_seconds", "peak_memory_mb")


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
    """Distinct finished pairs of games, by the points scored in them: 0, 0.5, 1, 1.5 and 2."""
    repeated_pairs: int = 0
    """Those that repeat an earlier one move for move, and so tell nothing new."""
    distinct_games: tuple[int, ...] = ()
    """Lost, drawn and won."""

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def points(self) -> float:
        return self.wins + self.draws / 2

    @property
    def elo(self) -> Elo:
        """From the finished pairs, or from single games if many have no partner."""
        singles = self.distinct_games or (self.losses, self.draws, self.wins)
        return estimate_elo(self.pairs if self.is_paired else singles)

    @property
    def is_paired(self) -> bool:
        unpaired = self.games - 2 * (sum(self.pairs) + self.repeated_pairs)
        return unpaired <= max(1, self.games // 10)


@dataclass(frozen=True)
class Standing:
    """One engine's total. `elo` is its rating above its group's average, and `error` 95 %.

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
    group: int = 1
    """Engines of different groups are linked by no games, so their ratings cannot be compared."""
    breaches: int = 0
    """Games lost by passing a limit of memory, output or processes."""
    cpu_seconds: float | None = None
    peak_memory_mb: float | None = None

    @property
    def faults(self) -> int:
        return self.time_losses + self.illegal_moves + self.crashes + self.breaches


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
        self._printed: tuple[object, dict[str, str]] = None, {}
        self.course = scorebook.course
        """The LLR after each distinct pair."""
        self.left_out: list[str] = []
        """The games of record files that do not count, each with the cause."""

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

    @property
    def undecided_reason(self) -> str | None:
        """`fault` or `repeats`, if that is why an SPRT gets no further."""
        if not self.sprt or self.decision:
            return None
        is_stuck = self.scorebook.evidence[0, 1].streak >= FEWEST_REPEATS
        return "fault" if self.scorebook.fault else "repeats" if is_stuck else None

    @property
    def fingerprints(self) -> dict[str, str]:
        if self._printed[0] is not self.entrants:
            self._printed = self.entrants, {each.name: fingerprint(each) for each in self.entrants}
        return self._printed[1]

    def game(self, record: GameRecord, moves: Iterable[Move] | None = None) -> Game:
        """One of `records` with the event's headers. Given `moves` must be its own."""
        prints = tuple(self.fingerprints.get(name, "") for name in (record.first, record.second))
        moves = record.board().move_stack if moves is None else moves
        if prints != record.fingerprints:
            record = replace(record, fingerprints=prints)
        game = record.game_of(moves, self.event, self.site)
        if len(self.entrants) == 2:
            game.headers["FirstEngine"] = self.entrants[0].name
        return game

    def groups(self) -> list[list[str]]:
        """The engines that games link. Those without a game go with the first."""
        leaders = {self.scorebook.index[name]: self.scorebook.index[name] for name in self.names}
        met = self._met()
        for a, b in met:
            if (low := min(leaders[a], leaders[b])) != (high := max(leaders[a], leaders[b])):
                leaders = {each: low if led == high else led for each, led in leaders.items()}
        groups: dict[int, list[str]] = {}
        for engine, leader in leaders.items():
            key = leader if self.scorebook.endings[engine] else min(met, default=(0, 0))[0]
            groups.setdefault(key, []).append(self.entrants[engine].name)
        return list(groups.values())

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
        told = self.scorebook.evidence.get(pair_of(a, b)) or Evidence()
        pairs, games = tuple(told.pairs[::order]), tuple(told.games[::order])
        return Pairing(engine, opponent, wins, draws, losses, pairs, told.repeated_pairs, games)

    def pairings(self) -> list[Pairing]:
        """Every two engines that have met."""
        names = list(self.scorebook.index)
        return [self.pairing(names[a], names[b]) for a, b in self._met()]

    def standings(self) -> list[Standing]:
        """By rank. The ratings are one joint fit of all the games of a group."""
        groups = self.groups()
        ratings = {engine: each for g in groups for engine, each in self._ratings(g).items()}
        table = []
        for place in self._places({engine: rating.elo for engine, rating in ratings.items()}):
            counts = self.scorebook.endings[place.engine]
            endings: dict[str, dict[str, int]] = {outcome: {} for outcome in reversed(_OUTCOMES)}
            for (half, reason), count in sorted(counts.items()):
                endings[_OUTCOMES[half]][reason] = count
            wins, draws, losses = (sum(reasons.values()) for reasons in endings.values())
            totals = (wins + draws + losses, wins + draws / 2, wins, draws, losses)
            crashes = counts[0, "crash"] + counts[0, FORFEIT]
            faults = (counts[0, "time"], counts[0, "illegal_move"], crashes)
            name = self.entrants[place.engine].name
            others = {key: getattr(place, key) for key in _RANKING}
            others |= zip(_USAGE, self.scorebook.usage.get(name, ()), strict=False)
            others["breaches"] = sum(counts[0, reason] for reason in BREACHES)
            table.append(
                Standing(name, *totals, *ratings[place.engine], endings, *faults, **others)
            )
        return table if len(groups) == 1 else self._in_groups(table, groups)

    def _ratings(self, group: list[str]) -> dict[int, Rating]:
        counted = {self.scorebook.index[name]: number for number, name in enumerate(group)}
        samples = {
            (counted[a], counted[b]): [(2, half / 2, n) for half, n in enumerate(told.pairs)]
            + [(1, half / 2, n) for half, n in enumerate(told.unpaired)]
            for (a, b), told in self.scorebook.evidence.items()
            if a in counted and b in counted
        }
        return dict(zip(counted, fit_ratings(len(counted), samples), strict=True))

    def _in_groups(self, table: list[Standing], groups: list[list[str]]) -> list[Standing]:
        numbers = {name: number for number, group in enumerate(groups, 1) for name in group}
        table = [replace(row, group=numbers[row.name]) for row in table]
        if self._ranks_across_groups():
            return table
        ranks = (
            1 + sum(o.group == row.group and o.rank < row.rank for o in table) for row in table
        )
        table = [replace(row, rank=rank) for row, rank in zip(table, ranks, strict=True)]
        return sorted(table, key=lambda row: row.group)

    def _ranks_across_groups(self) -> bool:
        """A stage of one group ranks by its own rules, whoever has met so far."""
        return len(list(self.scorebook.schedule.drawn())[-1]) == 1

    def summary(self) -> dict[str, Any]:
        """All of it as plain data: what `yokai match --json` prints."""
        pairings = []
        for pairing in self.pairings():
            elo = dict(zip(("elo", "error", "los"), pairing.elo, strict=True))
            counts = {key: list(getattr(pairing, key)) for key in ("pairs", "distinct_games")}
            pairings.append(pairing._asdict() | counts | elo)
        sprt = None
        if self.sprt:
            lower, upper = self.sprt.bounds
            state = {"llr": self.llr, "lower": lower, "upper": upper, "decision": self.decision}
            about = {"engine": self.entrants[0].name, "reason": self.undecided_reason}
            sprt = asdict(self.sprt) | state | about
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
            "left_out": self.left_out,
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
            "fingerprint": self.fingerprints[entrant.name],
            "unseen": list(entrant.unseen),
        }

    def _met(self) -> dict[tuple[int, int], Meetings]:
        return {
            pair: met
            for pair, met in sorted(self.scorebook.tally.meetings.items())
            if any(met.games)
        }
