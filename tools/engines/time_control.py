"""How long an engine may think, and the clock that holds it to that."""

from collections.abc import Mapping
from dataclasses import dataclass

from .errors import MatchError
from .values import check_seconds, parse_integer, parse_seconds

LIMIT_KEYS = ("tc", "byoyomi", "movetime", "nodes", "depth")


@dataclass(frozen=True, kw_only=True)
class TimeControl:
    """One engine's allowance, with times in seconds. All the parts that are given apply."""

    time: float = 0
    increment: float = 0
    byoyomi: float = 0
    movetime: float = 0
    nodes: int | None = None
    depth: int | None = None

    def __post_init__(self) -> None:
        for name in ("time", "increment", "byoyomi", "movetime"):
            check_seconds(name, getattr(self, name))
        for name, count in (("nodes", self.nodes), ("depth", self.depth)):
            if count is not None and count < 1:
                raise MatchError(f"{name} must be 1 or more")
        if not (self.has_clock or self.movetime or self.nodes or self.depth):
            raise MatchError("a limit needs some time, nodes or depth")
        if self.movetime and self.has_clock:
            raise MatchError("movetime cannot be combined with tc or byoyomi")
        if self.increment and self.byoyomi:
            raise MatchError("a clock has an increment or byoyomi, not both")

    @property
    def has_clock(self) -> bool:
        return bool(self.time or self.increment or self.byoyomi)

    def __str__(self) -> str:
        clock = f"tc={self.time:g}+{self.increment:g}" if self.time or self.increment else ""
        others = (f"{key}={getattr(self, key)}" for key in LIMIT_KEYS[1:] if getattr(self, key))
        return " ".join((clock, *others)).strip()


def parse_limit(words: Mapping[str, str]) -> TimeControl | None:
    """The limit that the `LIMIT_KEYS` among `words` describe, if there are any."""
    if not any(key in words for key in LIMIT_KEYS):
        return None
    time, plus, increment = words.get("tc", "0").partition("+")
    if "/" in time:
        raise MatchError(f"{words['tc']!r} counts moves, which no clock here does: write TIME+INC")
    return TimeControl(
        time=parse_seconds(time),
        increment=parse_seconds(increment) if plus else 0,
        byoyomi=parse_seconds(words.get("byoyomi", "0")),
        movetime=parse_seconds(words.get("movetime", "0")),
        nodes=parse_integer(words["nodes"]) if "nodes" in words else None,
        depth=parse_integer(words["depth"]) if "depth" in words else None,
    )


class Clock:
    """One side's time in one game. As in USI, `remaining` excludes this move's increment."""

    def __init__(self, limit: TimeControl, margin: float) -> None:
        self.limit = limit
        self._margin = margin
        self._balance = limit.time

    @property
    def remaining(self) -> float:
        return max(self._balance, 0)

    @property
    def increment(self) -> float:
        """This move's increment, less any overdraft, so that an engine knows to make that up."""
        return max(self.limit.increment + min(self._balance, 0), 0)

    @property
    def budget(self) -> float:
        """All that this move may use without touching the margin."""
        return self.remaining + self.increment + self.limit.byoyomi

    @property
    def allowance(self) -> float | None:
        """Seconds until the flag falls on this move, or None if no flag can."""
        limit = self.limit
        if not (limit.has_clock or limit.movetime):
            return None
        return self._balance + limit.increment + limit.byoyomi + limit.movetime + self._margin

    def charge(self, seconds: float) -> None:
        self._balance += self.limit.increment - seconds
        # An overdraft on a running clock is owed, or the margin would be a second increment.
        if self.limit.byoyomi or self.limit.movetime:
            self._balance = max(self._balance, 0)
