"""How long an engine may think, and the clock that holds it to that."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

from notation import Side

from ..errors import MatchError
from ..values import check_seconds, parse_integer, parse_seconds

LIMIT_KEYS = ("tc", "byoyomi", "movetime", "nodes", "depth")


@dataclass(frozen=True, kw_only=True)
class TimeControl:
    """One engine's allowance, with times in seconds. All the parts that are given apply.

    With `moves`, `time` is for that many moves, and is added to the clock again after them.
    """

    time: float = 0
    increment: float = 0
    byoyomi: float = 0
    movetime: float = 0
    nodes: int | None = None
    depth: int | None = None
    moves: int = 0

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
        if self.moves < 0 or (self.moves and not self.time):
            raise MatchError("a repeating clock needs moves and time, as in 40/60")
        if self.increment and self.byoyomi:
            raise MatchError("a clock has an increment or byoyomi, not both")

    @property
    def has_clock(self) -> bool:
        return bool(self.time or self.increment or self.byoyomi)

    def __str__(self) -> str:
        clock = f"tc={self.time:g}+{self.increment:g}" if self.time or self.increment else ""
        if self.moves:
            clock = clock.replace("=", f"={self.moves}/").removesuffix("+0")
        others = (f"{key}={getattr(self, key)}" for key in LIMIT_KEYS[1:] if getattr(self, key))
        return " ".join((clock, *others)).strip()


class SearchLimit(Protocol):
    """`usi_engine.Limit`, which is not imported, as engines are reached only through pipes."""

    def is_endless(self) -> bool: ...


AnyLimit = TimeControl | SearchLimit


def as_time_control(limit: AnyLimit, side: Side | None = None) -> TimeControl:
    """Either kind of limit as `side` has it. Without a side, the two clocks must be alike."""
    if isinstance(limit, TimeControl):
        return limit
    if not hasattr(limit, "is_endless"):
        raise MatchError(f"{limit!r} is neither a TimeControl nor a usi_engine.Limit")
    parts = vars(limit)
    if parts["mate"]:
        raise MatchError("only our engine, in this process, takes a limit with mate")

    def own(part: str) -> float:
        sides = Side if side is None else [side]
        given = {parts[f"{each.name.lower()}_{part}"] for each in sides} - {None}
        if len(given) > 1:
            raise MatchError(f"the sides differ in their {part}: give each engine its own limit")
        return given.pop() if given else 0

    return TimeControl(
        time=own("clock"),
        increment=own("increment"),
        byoyomi=parts["byoyomi"] or 0,
        movetime=parts["time"] or 0,
        nodes=parts["nodes"],
        depth=parts["depth"],
        moves=parts["remaining_moves"] or 0,
    )


def parse_limit(words: Mapping[str, str]) -> TimeControl | None:
    """The limit that the `LIMIT_KEYS` among `words` describe, if there are any."""
    if not any(key in words for key in LIMIT_KEYS):
        return None
    time, plus, increment = words.get("tc", "0").partition("+")
    moves, slash, time = time.rpartition("/")
    if slash and parse_integer(moves) < 1:
        raise MatchError(f"{words['tc']!r} has no moves: write MOVES/TIME, as in 40/60")
    return TimeControl(
        time=parse_seconds(time),
        increment=parse_seconds(increment) if plus else 0,
        byoyomi=parse_seconds(words.get("byoyomi", "0")),
        movetime=parse_seconds(words.get("movetime", "0")),
        nodes=parse_integer(words["nodes"]) if "nodes" in words else None,
        depth=parse_integer(words["depth"]) if "depth" in words else None,
        moves=parse_integer(moves) if slash else 0,
    )


class Clock:
    """One side's time in one game. As in USI, `remaining` excludes this move's increment."""

    def __init__(self, limit: TimeControl, margin: float) -> None:
        self.limit = limit
        self.is_running = limit.has_clock
        self._balance = limit.time
        self.moves_to_go = limit.moves
        """Until the clock is refilled, this one included; 0 if it never is."""
        grace = limit.increment + limit.byoyomi + limit.movetime + margin
        self._grace = grace
        self.allowance = self._balance + grace if limit.has_clock or limit.movetime else None
        """Seconds until the flag falls on this move, or None if no flag can."""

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

    def charge(self, seconds: float) -> None:
        self._balance += self.limit.increment - seconds
        # An overdraft on a running clock is owed, or the margin would be a second increment.
        if self.limit.byoyomi or self.limit.movetime:
            self._balance = max(self._balance, 0)
        if self.moves_to_go == 1:
            self._balance += self.limit.time
        self.moves_to_go = self.moves_to_go - 1 if self.moves_to_go > 1 else self.limit.moves
        if self.allowance is not None:
            self.allowance = self._balance + self._grace


def byoyomi_as_movetime(seconds: float) -> float:
    """An engine spends all of a move time, which under byoyomi would be just too late."""
    return seconds - min(0.05, seconds / 10)
