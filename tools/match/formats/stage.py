"""One stage of a tournament, as plain data."""

from dataclasses import KW_ONLY, dataclass

from ...errors import MatchError
from ...values import printable
from .format import Format
from .gauntlet import Gauntlet
from .knockout import Knockout
from .round_robin import RoundRobin
from .swiss import Swiss

FORMATS: dict[str, type[Format]] = {
    kind.name: kind for kind in (RoundRobin, Gauntlet, Swiss, Knockout)
}
MAX_ROUNDS = 10_000_000


@dataclass(frozen=True)
class Stage:
    """Its engines are dealt into `groups`, and the best `advance` of each go on; by default, all.

    Without `rounds` of its own it has the tournament's.
    """

    format: str = RoundRobin.name
    _: KW_ONLY
    rounds: int | None = None
    name: str = ""
    groups: int = 1
    advance: int | None = None

    def __post_init__(self) -> None:
        if self.format not in FORMATS:
            raise MatchError(f"unknown format {self.format!r}: choose {', '.join(FORMATS)}")
        if self.rounds is not None and not 1 <= self.rounds <= MAX_ROUNDS:
            raise MatchError(f"rounds must be from 1 to {MAX_ROUNDS:,}")
        if self.groups < 1 or (self.advance is not None and self.advance < 1):
            raise MatchError("a stage's groups and advance must be 1 or more")
        if self.groups > 1 and self.format == Knockout.name:
            raise MatchError("a knockout has no groups")
        if printable(self.name) != self.name:
            raise MatchError(f"a stage's name must be one line of text, not {self.name!r}")
