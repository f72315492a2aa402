"""What engines answer."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple, Self

from notation import Move, Score


class _Line(NamedTuple):
    score: Score
    depth: int | None
    nodes: int | None
    pv: tuple[Move, ...]


class Line(_Line):
    """One line of an analysis. `pv`, also called `moves`, holds as much of it as is legal."""

    multipv = 1
    """Its place among the best lines when it was reported."""

    def __new__(
        cls,
        score: Score,
        depth: int | None,
        nodes: int | None,
        moves: tuple[Move, ...] = (),
        *,
        pv: tuple[Move, ...] = (),
    ) -> Self:
        return super().__new__(cls, score, depth, nodes, pv or moves)

    @property
    def moves(self) -> tuple[Move, ...]:
        return self.pv

    def _replace(self, **fields: Any) -> Self:
        renamed = {"pv" if name == "moves" else name: fields[name] for name in fields}
        return super()._replace(**renamed)


class _Reply(NamedTuple):
    move: Move | None
    score: Score | None
    depth: int | None
    seconds: float


class Reply(_Reply):
    """An engine's move, which is None if it resigns or the game is over.

    `nodes` and `pv` are those of the score's line. Few callers want them, so they are read late.
    """

    _read_line: Callable[[], Line] | None = None

    @cached_property
    def _line(self) -> Line | None:
        return self._read_line() if self._read_line else None

    @property
    def nodes(self) -> int | None:
        return self._line.nodes if self._line else None

    @property
    def pv(self) -> tuple[Move, ...]:
        """It starts with `move`."""
        if self._line and self._line.pv[:1] == (self.move,):
            return self._line.pv
        return (self.move,) if self.move else ()

    def __getstate__(self) -> dict[str, object]:
        return {"_line": self._line}


class Identity(NamedTuple):
    """What an engine says of itself in its handshake. What it leaves out is empty."""

    name: str = ""
    author: str = ""
    version: str = ""
