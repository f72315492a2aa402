"""The games that tell something: all but those that repeat earlier ones move for move."""

import hashlib
from collections import Counter
from functools import lru_cache

from notation.board import board_from_usi

from ..game.record import GameRecord


class Evidence:
    """Of two engines, in half points for the one that was entered earlier."""

    def __init__(self) -> None:
        self.games, self.pairs, self.unpaired = [0] * 3, [0] * 5, [0] * 3
        self.repeated_pairs = 0
        self.streak = 0
        """How many pairs in a row have been repeats."""
        self._waiting: dict[int, tuple[bytes, int]] = {}
        self._copies: Counter[bytes] = Counter()
        """Each game that has been seen, with how many like it wait for a partner."""
        self._seen_pairs: set[bytes] = set()
        self._paired: set[bytes] = set()

    def add(self, round_number: int, game: GameRecord, is_first: bool, half: int) -> bool:
        """Whether it completes a new pair."""
        key = _course(game, round_number) + bytes((is_first, half))
        self.games[half] += key not in self._copies
        self._move(key, half, 1)
        if not (partner := self._waiting.pop(round_number, None)):
            self._waiting[round_number] = key, half
            return False
        for each in (partner, (key, half)):
            self._move(*each, -1)
        both = b"".join(sorted((key, partner[0])))
        if both in self._seen_pairs:
            self.repeated_pairs += 1
            self.streak += 1
            return False
        self._seen_pairs.add(both)
        self.pairs[half + partner[1]] += 1
        self.streak = 0
        return True

    def _move(self, key: bytes, half: int, change: int) -> None:
        """A game counts as unpaired once, and only while no pair holds its like."""
        self.unpaired[half] -= self._copies[key] > 0 and key not in self._paired
        self._copies[key] += change
        if change < 0:
            self._paired.add(key)
        self.unpaired[half] += key not in self._paired


def _course(game: GameRecord, round_number: int) -> bytes:
    """The same for games that go alike from one position, however their openings led to it."""
    if game.moves or any(game.fingerprints):
        start = _position(game.variant, game.sfen, game.moves[: game.opening_plies])
        text = " ".join((start, *game.moves[game.opening_plies :]))
    else:
        text = str(round_number)  # Only its result is known.
    return hashlib.blake2b(text.encode(), digest_size=8).digest()


@lru_cache(256)
def _position(variant: str, sfen: str, moves: tuple[str, ...]) -> str:
    return board_from_usi(variant, sfen, moves).sfen().rpartition(" ")[0]
