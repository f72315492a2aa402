"""Tells a copy of a game from another game that went the same way."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Mapping

from ..field.entrants import plain_name
from ..game.record import GameRecord

_DATE_LENGTH = len("2000-01-01")


class Copies:
    """A game is its players, round, moves and result, and when it ended, as far as both say."""

    def __init__(self, renamed: Mapping[str, str]) -> None:
        self._renamed = renamed
        self._endings: dict[bytes, list[str]] = defaultdict(list)

    def among(self, games: Iterable[GameRecord]) -> set[int]:
        """The indices of those that are known. Each known game accounts for one of a source's."""
        copies, unmatched, timed, before = set(), {}, set(), b""
        for number, game in enumerate(games):
            ended = game.finished.rstrip("?-")
            names = (self._renamed.get(name, name) for name in (game.first, game.second))
            facts = *map(plain_name, names), game.round, game.result, game.sfen, game.moves
            # Bare results are often alike, so they are copies only after the same games.
            has_time = len(ended) > _DATE_LENGTH
            context = b"" if game.moves or has_time else before
            before = key = hashlib.blake2b(context + repr(facts).encode(), digest_size=12).digest()
            if key not in unmatched:
                unmatched[key] = list(self._endings[key])
            alike = [each for each in unmatched[key] if each[: len(ended)] == ended[: len(each)]]
            if alike:
                unmatched[key].remove(max(alike, key=len))
            # A file may be two joined copies, which shows where games have their times.
            if alike or (key, ended) in timed:
                copies.add(number)
            else:
                self._endings[key].append(ended)
            if has_time:
                timed.add((key, ended))
        return copies
