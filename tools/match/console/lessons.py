"""Explains bots' faults on a terminal."""

import textwrap

from ..game.record import GameRecord


class Lessons:
    def __init__(self) -> None:
        self._given: set[tuple[str, str, str]] = set()

    def of(self, game: GameRecord) -> str:
        """What to print after the game's line: nothing if only the position is new."""
        loser = min(game.first, game.second, key=game.points)
        # Time runs out on another line each time.
        told = "" if game.reason == "time" else game.diagnosis.rpartition("Position: ")[0]
        lesson = loser, game.reason, told
        if not game.diagnosis or lesson in self._given:
            return ""
        self._given.add(lesson)
        return "\n" + textwrap.indent(game.diagnosis, "    ")
