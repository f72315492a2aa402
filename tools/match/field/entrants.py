"""Who takes part in an event, and what its organiser has decided about them."""

import unicodedata
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any, NamedTuple, Self

from ...errors import MatchError
from ...players.replies import Identity
from ..formats import Stage
from ..game.record import timestamp

DECISIONS = ("join", "withdraw", "disqualify", "replay", "allow_changed")
STATUS_AFTER = {"withdraw": "withdrawn", "disqualify": "disqualified", "replay": "playing"}


def plain_name(name: str) -> str:
    """The same for names that look the same."""
    return " ".join(unicodedata.normalize("NFC", name).split())


def check_names(
    new: Sequence[str], others: Iterable[str] = (), key: Callable[[str], str] = str
) -> None:
    """Refuses a new name whose `key` is another's too. The others may be alike among themselves."""
    keys = list(map(key, [*new, *others]))
    for name in new:
        if keys.count(key(name)) > 1:
            raise MatchError(f"two engines are named {name!r}")


def free_name(label: str, taken: Container[object]) -> str:
    choices = (label if number == 1 else f"{label} #{number}" for number in count(1))
    return next(name for name in choices if name not in taken)


class Decision(NamedTuple):
    """An entry in the record that is no game."""

    decision: str
    """`join`, `withdraw`, `disqualify`, `replay` or `allow_changed`."""
    engine: str
    time: str
    detail: str = ""

    @classmethod
    def now(cls, decision: str, engine: str, detail: str = "") -> Self:
        return cls(decision, engine, timestamp(), detail)


@dataclass(frozen=True)
class Entrant:
    """An engine as it was last entered. One that is known from a PGN file has little but a name."""

    name: str
    settings: Mapping[str, Any] = field(default_factory=dict)
    """Its command, options, limit and so on."""
    identity: Identity = field(default_factory=Identity)
    files: Mapping[str, str] = field(default_factory=dict, compare=False)
    """The digests of its program and of the files that it is given, by their roles."""
    written: Sequence[str] = field(default=(), compare=False)
    """The roles of files that it writes itself. Learning of one makes it no other entrant."""
    unseen: Sequence[str] = ()
    """Why it could change with none of its files."""
    is_surveyed: bool = False
    """Whether `files` has those that its code leads to, as since version 3 of a folder."""


@dataclass(frozen=True)
class Event:
    """All that gives a list of games its meaning."""

    entrants: Sequence[Entrant]
    stages: Sequence[Stage] = (Stage(),)
    swap: bool = True
    name: str = ""
    site: str = ""
    decisions: Sequence[Decision] = ()
    keep_going: bool = False
    """Whether an SPRT counts games that end in a fault."""
    settled: int = 0
    """How many decisions there were when the event was last found finished."""
    renamed: Mapping[str, str] = field(default_factory=dict)
    """Names in the record that an earlier release made of private settings, and their new ones."""

    def status(self, engine: str) -> str:
        """`playing`, `withdrawn` or `disqualified`."""
        own = (entry.decision for entry in reversed(self.decisions) if entry.engine == engine)
        return next((STATUS_AFTER[kind] for kind in own if kind in STATUS_AFTER), "playing")
