"""When a search must end."""

import math
from dataclasses import dataclass
from typing import Protocol

from notation import Side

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

    def clock(self, side: Side) -> float:
        """The side's clock, or 0."""
        return (self.second_clock if side else self.first_clock) or 0.0

    def increment(self, side: Side) -> float:
        """The side's increment, or 0."""
        return (self.second_increment if side else self.first_increment) or 0.0

    def has_clock(self) -> bool:
        """Whether a game clock runs, so that the engine decides how long to think."""
        return (self.first_clock, self.second_clock, self.byoyomi) != (None, None, None)

    def is_timed(self) -> bool:
        """Whether there is a clock or a fixed time."""
        return self.has_clock() or self.time is not None

    def is_counted(self) -> bool:
        """Whether a depth, a number of nodes or a mate ends the search."""
        return bool(self.depth or self.nodes or self.mate)

    def is_endless(self) -> bool:
        """Whether nothing here would end a search."""
        return not (self.is_timed() or self.is_counted())

    def untimed(self) -> "Limit":
        """The limits that hold while pondering."""
        return Limit(depth=self.depth, nodes=self.nodes, mate=self.mate)


class TimeControl(Protocol):
    """The match runner's kind of limit, in which `time` is each side's clock and 0 is unset."""

    @property
    def time(self) -> float: ...
    @property
    def increment(self) -> float: ...
    @property
    def byoyomi(self) -> float: ...
    @property
    def movetime(self) -> float: ...
    @property
    def nodes(self) -> int | None: ...
    @property
    def depth(self) -> int | None: ...


def as_limit(given: Limit | TimeControl) -> Limit:
    """Either kind as a `Limit`. A time control gives the limit of a game's first move."""
    if isinstance(given, Limit):
        return given
    if not hasattr(given, "movetime"):
        raise TypeError(f"expected a Limit or a TimeControl, not {given!r}")
    # The runner credits the increment before the move.
    clock = given.time + given.increment or None
    return Limit(
        time=given.movetime or None,
        depth=given.depth,
        nodes=given.nodes,
        first_clock=clock,
        second_clock=clock,
        first_increment=given.increment or None,
        second_increment=given.increment or None,
        byoyomi=given.byoyomi or None,
        remaining_moves=getattr(given, "moves", 0) or None,
    )
