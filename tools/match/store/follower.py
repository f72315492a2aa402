"""Reads a match's folder without changing it, once or while the match runs."""

import math
import os
from array import array
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from ..field.entrants import Decision
from ..game.record import GameRecord
from ..results.results import Recorded, Results
from ..results.scorebook import Scorebook
from .folder import GAMES, Setup, read_setup
from .journal import Journal
from .ledger import Ledger
from .playing import PlayingReader


def load_results(folder: str | os.PathLike[str]) -> Results:
    """Reads a match's folder without changing it; the match may still be running."""
    follower = Follower(folder)
    follower._catch_up(lambda entry: None)
    return follower.results


class Follower:
    """Keeps up with a match's folder from any process. It reads no games before `poll`."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self._folder = Path(folder)
        self._journal = Journal(self._folder / GAMES)
        self._playing = PlayingReader(self._folder)
        self.generation = 0
        """Goes up whenever the event or the record is changed, and all games are counted anew."""
        self._start_over(read_setup(self._folder))

    def poll(self, keep: Callable[[GameRecord], Any] = lambda game: game) -> list[Any]:
        """Adds the new games to `results`, and returns what `keep` makes of each.

        In a new generation all games are new.
        """
        kept = self.poll_recorded(lambda entry: [keep(entry.game)] if entry.counts else [])
        return list(chain.from_iterable(kept))

    def poll_recorded(self, keep: Callable[[Recorded], Any]) -> list[Any]:
        """As `poll`, with the games that no longer count."""
        games = []
        self._catch_up(lambda entry: games.append((self.generation, keep(entry))))
        return [game for generation, game in games if generation == self.generation]

    def game(self, index: int) -> GameRecord:
        """That item of `results.records()`, without reading those before it."""
        return self._game_at(self._offsets[index])

    def recorded_game(self, index: int) -> GameRecord:
        """Likewise of `results.recorded()`."""
        return self._game_at(self._recorded_offsets[index])

    def _game_at(self, offset: int) -> GameRecord:
        _, game = next(self._ledger.entries(offset))
        assert isinstance(game, GameRecord)
        return game

    def playing(self) -> dict[str, Any] | None:
        """What playing.json says of the games in progress, or None if no runner is at work.

        It is the same object for as long as the file is unchanged.
        """
        return self._playing.read()

    def _start_over(self, setup: Setup) -> None:
        self._ledger = ledger = Ledger(self._folder, setup.event.renamed)
        names = [entrant.name for entrant in setup.event.entrants]
        self._setup, self._mark, self._decisions = setup, self._journal.mark(), ledger.decisions()
        self._offsets, self._recorded_offsets, self._read = array("q"), array("q"), 0
        decisions = {at: entry for at, entry in self._decisions.items() if entry.engine in names}
        event = replace(setup.event, decisions=list(decisions.values()))
        # The offset from which an engine's games count.
        since: dict[str, float] = {
            entry.engine: at for at, entry in decisions.items() if entry.decision == "replay"
        }
        since |= {name: math.inf for name in names if event.status(name) == "disqualified"}

        def counts(offset: int, game: GameRecord) -> bool:
            return not since or offset >= max(since.get(game.first, 0), since.get(game.second, 0))

        def recorded() -> Iterator[Recorded]:
            for span, entry in ledger.entries():
                if isinstance(entry, GameRecord):
                    yield Recorded(entry, counts(span.start, entry))

        self._counts = counts
        self.results = Results(setup.conditions["variant"], Scorebook(event, setup.sprt), recorded)

    def _catch_up(self, on_game: Callable[[Recorded], object]) -> None:
        while not (read_setup(self._folder) == self._setup and self._read_on(on_game)):
            self.generation += 1
            self._start_over(read_setup(self._folder))

    def _read_on(self, on_game: Callable[[Recorded], object]) -> bool:
        """False on meeting a change in the event, or in what has been read."""
        if self._journal.was_edited(self._mark):
            return False
        for span, entry in self._ledger.entries(self._read):
            try:
                if isinstance(entry, Decision):
                    if span.start not in self._decisions:
                        return False
                    self.results.scorebook.reach(entry)
                else:
                    if counts := self._counts(span.start, entry):
                        self.results.scorebook.add(entry)
                        self._offsets.append(span.start)
                    else:
                        self.results.scorebook.add_annulled(entry)
                    self._recorded_offsets.append(span.start)
                    on_game(Recorded(entry, counts))
            except (ValueError, TypeError) as error:
                if read_setup(self._folder) != self._setup:
                    return False  # The game is a new entrant's.
                raise self._ledger.damaged(span.start, error) from None
            self._read = span.stop
        self._mark = self._journal.mark()
        return True
