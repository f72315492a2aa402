"""Explains bots' faults on a terminal."""

import re
import textwrap

from ..game.record import GameRecord

_PLACE = re.compile(r'File ".*", line \d+,')


class Lessons:
    def __init__(self) -> None:
        self._given: set[tuple[str, str, str]] = set()

    def of(self, game: GameRecord) -> str:
        """What to print after the game's line: nothing, unless the fault or its line is new."""
        loser = min(game.first, game.second, key=game.points)
        places = _PLACE.findall(game.diagnosis) if game.reason == "crash" else []
        lesson = loser, game.reason, "".join(places[-1:])
        if not game.diagnosis or lesson in self._given:
            return ""
        self._given.add(lesson)
        return "\n" + textwrap.indent(game.diagnosis, "    ")
