"""The counts behind a tournament's results, kept up game by game."""

import hashlib
from array import array
from collections import Counter, defaultdict
from collections.abc import Sequence

from ..field.entrants import Decision, Event
from ..formats import FORMATS, MAX_ROUNDS, Schedule, Tally
from ..formats.tally import Pair, pair_of
from ..game.record import FORFEIT, RESULTS, GameRecord
from ..statistics import Sprt
from .evidence import Evidence


class Scorebook:
    """Whoever reads or stores the games adds them here. `Results` is what users see of it."""

    def __init__(self, event: Event, sprt: Sprt | None = None) -> None:
        self.event, self.sprt = event, sprt
        self.index = {entrant.name: index for index, entrant in enumerate(event.entrants)}
        self.tally = Tally()
        self.tally.disqualified = {
            index for name, index in self.index.items() if event.status(name) == "disqualified"
        }
        self.schedule = Schedule(event.stages, len(self.index), self.tally, event.swap)
        self.games = self.duplicates = 0
        self.endings: list[Counter[tuple[int, str]]] = [Counter() for _ in self.index]
        """Each engine's games, by its half points in them and their reason."""
        self.usage: dict[str, tuple[float, float]] = {}
        """The processor seconds and peak megabytes of each engine that was measured."""
        self.reasons: Counter[str] = Counter()
        self.first_player = [0] * 3
        """The games that the first player lost, drew and won."""
        self.llr, self.course = 0.0, array("f")
        self.decision: str | None = None
        self.evidence: dict[Pair, Evidence] = defaultdict(Evidence)
        self.fault: GameRecord | None = None
        """The game that has ended the SPRT without a verdict."""
        self._total: int | None = None
        self._seen: set[bytes] = set()

    @property
    def total_games(self) -> int:
        if self._total is None:
            self._total = self.games + self.schedule.remaining()
        return self._total

    def players(self, game: GameRecord) -> tuple[int, int]:
        """Raises ValueError for a game that does not belong here."""
        first, second = self.index.get(game.first), self.index.get(game.second)
        if first is None or second is None or first == second or game.round > MAX_ROUNDS + 2:
            raise ValueError("the game is not part of this match")
        return first, second

    def add(self, game: GameRecord, round_number: int | None = None) -> None:
        first, second = self.players(game)
        round_number = round_number or game.round
        if self.tally.has_game(round_number, first, second):
            raise ValueError("the game is recorded twice")
        half = RESULTS.index(game.result)
        evidence, is_first = self.evidence[pair_of(first, second)], first < second
        is_new_pair = evidence.add(round_number, game, is_first, half if is_first else 2 - half)
        self.games += 1
        self.first_player[half] += 1
        self.reasons[game.reason] += 1
        self.endings[first][half, game.reason] += 1
        self.endings[second][2 - half, game.reason] += 1
        for name in (game.first, game.second):
            if used := game.usage(name):
                seconds, peak = self.usage.get(name, (0, 0))
                self.usage[name] = round(seconds + used[0], 2), max(peak, used[1])
        if game.reason != FORFEIT and (game.moves or any(game.fingerprints)):
            text = " ".join((game.sfen, *game.moves))
            digest = hashlib.blake2b(text.encode(), digest_size=8).digest()
            self.duplicates += digest in self._seen
            self._seen.add(digest)
        self.tally.add(round_number, first, second, half)
        if self.sprt and game.is_fault and not (self.event.keep_going or self.decision):
            self.fault = self.fault or game
        if is_new_pair:
            self._test(evidence.pairs)
        if not all(FORMATS[stage.format].is_open for stage in self.event.stages):
            self._total = None

    def add_annulled(self, game: GameRecord) -> None:
        self.tally.add_annulled(game.round, *self.players(game))

    def reach(self, decision: Decision) -> None:
        """Notes how far the event had come when its field changed."""
        for evidence in self.evidence.values():
            evidence.streak = 0  # A changed engine may play new games.
        if decision.decision == "withdraw" and self.event.status(decision.engine) == "withdrawn":
            self.tally.withdrawn[self.index[decision.engine]] = self.tally.last_round
        elif decision.decision in ("join", "disqualify", "replay"):
            self.tally.revised = self.tally.last_round

    def _test(self, pairs: Sequence[int]) -> None:
        if self.sprt:
            self.llr = self.sprt.llr(pairs)
            self.course.append(self.llr)
            lower, upper = self.sprt.bounds
            if not (self.decision or self.fault) and not lower < self.llr < upper:
                self.decision = "H1" if self.llr > 0 else "H0"
