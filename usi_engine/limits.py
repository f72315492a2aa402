"""When a search must end."""

import math
from dataclasses import dataclass

__all__ = ["Limit"]

_COUNTS = ("depth", "nodes", "mate", "remaining_moves")


@dataclass(frozen=True, kw_only=True)
class Limit:
    """Any mix of limits; the first one reached ends the search. Times are in seconds.

    A clock is the time that the player may spend now; its increment arrives after the move.
    `byoyomi` is free time for this move once the clock is spent, and is lost if not used.
    `mate` ends the search at a forced win within that many plies.
    """

    time: float | None = None
    depth: int | None = None
    nodes: int | None = None
    mate: int | None = None
    first_clock: float | None = None
    second_clock: float | None = None
    first_increment: float | None = None
    second_increment: float | None = None
    byoyomi: float | None = None
    remaining_moves: int | None = None

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if value is None:
                continue
            if name in _COUNTS:
                if not isinstance(value, int) or value < 1:
                    raise ValueError(f"{name} must be a whole number from 1, not {value!r}")
            elif not isinstance(value, int | float) or not 0 <= value < math.inf:
                raise ValueError(f"{name} must be zero or more seconds, not {value!r}")

    def has_clock(self) -> bool:
        """Whether a game clock runs, so that the engine decides how long to think."""
        return (self.first_clock, self.second_clock, self.byoyomi) != (None, None, None)

    def is_endless(self) -> bool:
        """Whether nothing here would end a search."""
        return not self.has_clock() and self.time is None and self.untimed() == _NO_LIMIT

    def untimed(self) -> "Limit":
        """The limits that hold while pondering."""
        return Limit(depth=self.depth, nodes=self.nodes, mate=self.mate)


_NO_LIMIT = Limit()
