"""What a win is still worth when the game's history has made some positions draws.

The table knows nothing of repetition. A position that has occurred twice draws when it is
reached again, which can make a win longer or spoil it; nothing gets shorter, and a draw stays
one. So the table's distance is a lower bound, and a search that deepens from it is exact.
Positions seen once do not matter: the quickest win never visits one twice.
"""

from collections.abc import Callable

import cython
from cython.cimports.usi_engine.core.solver.history import NEVER
from cython.cimports.usi_engine.core.solver.moves import WIN, Successor, generate, tidy
from cython.cimports.usi_engine.core.solver.reader import Reader
from cython.cimports.usi_engine.core.solver.types import TURN_SHIFT, Position


class History:
    """Searches round the `drawn` positions, remembering what it learns between calls."""

    def __init__(self, reader: Reader, drawn: set[int]) -> None:
        self.reader = reader
        self.drawn = drawn
        self.at_least: dict[object, int] = {}
        self.at_most: dict[object, int] = {}
        self.nodes = 0
        # For each winner, the longest win that is too short to pass through a drawn position.
        self.safe = [NEVER, NEVER]
        for position in drawn:
            score: cython.int = reader.score(position)
            if score:
                winner: cython.int = _winner(position, score)
                self.safe[winner] = min(self.safe[winner], WIN - abs(score))

    def score(self, position: Position, give_up: Callable[[], bool]) -> tuple[int, bool]:
        """The score on reaching the position, and whether it is exact.

        If `give_up` cut the search short, the win takes at least that long, or is spoilt.
        """
        score: cython.int = self.reader.score(position)
        plies: cython.int = WIN - abs(score)
        exact = True
        self.give_up = give_up
        try:
            while plies < NEVER:
                found: cython.int = self._plies(position, score, plies)
                if found <= plies:
                    break
                plies = found
        except TimeoutError:
            exact = False
        return 0 if plies >= NEVER else WIN - plies if score > 0 else plies - WIN, exact

    def ends_within(
        self, position: Position, plies: cython.int, give_up: Callable[[], bool]
    ) -> bool:
        """Whether the winner can force the end in so many plies. May raise `TimeoutError`."""
        self.give_up = give_up
        return self._plies(position, self.reader.score(position), plies) <= plies

    def _plies(self, position: Position, score: cython.int, limit: cython.int) -> cython.int:
        """Within the limit, plies that are enough to win; beyond it, plies that are needed."""
        key: object = position
        if not score or key in self.drawn:
            return NEVER
        plies: cython.int = WIN - abs(score)
        if plies > limit or plies <= self.safe[_winner(position, score)]:
            return plies
        plies = self.at_least.get(key, plies)
        if plies > limit:
            return plies
        plies = self.at_most.get(key, NEVER)
        if plies <= limit:
            return plies

        self.nodes += 1
        # Each node may read a dozen chunks of the file.
        if self.nodes % 8 == 0 and self.give_up():
            raise TimeoutError
        if score > 0:
            plies = self._plies_of_winner(position, limit)
        else:
            plies = self._plies_of_loser(position, limit)
        (self.at_most if plies <= limit else self.at_least)[key] = plies
        return plies

    def _plies_of_winner(self, position: Position, limit: cython.int) -> cython.int:
        successors = cython.declare(Successor[48])
        scores = cython.declare(cython.int[48])
        count: cython.int = generate(position, successors)
        number: cython.int
        for number in range(count):
            scores[number] = self.reader.score(successors[number].position)
        fewest: cython.int = NEVER
        while fewest > limit:
            # Quick wins first: they are the likeliest to be safe, and the cheapest to prove.
            quickest: cython.int = 0
            for number in range(count):
                if scores[number] < scores[quickest]:
                    quickest = number
            if scores[quickest] >= 0:
                break
            after: Position = tidy(successors[quickest].position)
            fewest = min(fewest, self._plies(after, scores[quickest], limit - 1) + 1)
            scores[quickest] = 0
        return fewest

    def _plies_of_loser(self, position: Position, limit: cython.int) -> cython.int:
        successors = cython.declare(Successor[48])
        count: cython.int = generate(position, successors)
        number: cython.int
        for number in range(count):
            if tidy(successors[number].position) in self.drawn:
                return NEVER
        most: cython.int = 0
        for number in range(count):
            after: Position = tidy(successors[number].position)
            most = max(most, self._plies(after, self.reader.score(after), limit - 1) + 1)
            if most > limit:
                break
        return min(most, NEVER)


def _winner(position: Position, score: cython.int) -> cython.int:
    return (position >> TURN_SHIFT & 1) ^ (score < 0)
