"""Moves, and their two coordinate notations: USI (`2c2b`, `C*2b`) and UCI (`b2b3`, `C@b2`)."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from .errors import MalformedError, quoted
from .grid import Grid
from .pieces import PieceType, letter_of
from .variants import DEFAULT_VARIANT, Variant, get_variant


class Move(NamedTuple):
    """A step or a drop. It knows its board's size, which the names of squares depend on."""

    from_square: int | None
    """None for a drop."""
    to_square: int
    promotion: bool
    drop: PieceType | None
    grid: Grid

    @staticmethod
    def from_usi(text: str, variant: str | Variant = DEFAULT_VARIANT) -> Move:
        """Read a move without checking that it is legal anywhere."""
        return read_coordinates(text, get_variant(variant), "USI")

    @staticmethod
    def from_uci(text: str, variant: str | Variant = DEFAULT_VARIANT) -> Move:
        """Read a move without checking that it is legal anywhere."""
        return read_coordinates(text, get_variant(variant), "UCI")

    def usi(self, *, lishogi: bool = False) -> str:
        """With `lishogi`, a 3x4 drop has that site's letter."""
        return self._spell(self.grid.usi_names, "*", lishogi)

    def uci(self) -> str:
        return self._spell(self.grid.uci_names, "@", False)

    def mirror(self) -> Move:
        """The same move with left and right exchanged, as on `Board.mirror()`."""
        origin, target, promotion, drop, grid = self
        twin = None if origin is None else grid.mirrored[origin]
        return Move(twin, grid.mirrored[target], promotion, drop, grid)

    def _spell(self, names: tuple[str, ...], drop_sign: str, lishogi: bool) -> str:
        origin, target, promotion, drop, _ = self
        if drop is not None:
            return f"{letter_of(drop, lishogi)}{drop_sign}{names[target]}"
        assert origin is not None
        return f"{names[origin]}{names[target]}{'+' if promotion else ''}"

    def __str__(self) -> str:
        return self.usi()

    def __repr__(self) -> str:
        return f"<Move {self.usi()}>"


@lru_cache(maxsize=4096)
def read_coordinates(text: str, variant: Variant, notation: str) -> Move:
    grid = variant.grid
    names = grid.usi_names if notation == "USI" else grid.uci_names
    word = text.strip().lower()
    origin, target, suffix = word[:2], word[2:4], word[4:]

    def refuse(cause: str) -> MalformedError:
        return MalformedError(f"malformed {notation} move {quoted(text)}: {cause}")

    def square(name: str) -> int:
        if name not in names:
            corners = f"{names[0]} to {names[-1]}"
            raise refuse(f"the {grid} board has no square {quoted(name)}, only {corners}")
        return names.index(name)

    is_drop = origin.endswith(("*", "@"))
    # XBoard marks a move that does not promote with "=".
    if len(target) < 2 or suffix not in (("",) if is_drop else ("", "+", "=")):
        examples = "2c2b, 2b2a+ or G*2b" if notation == "USI" else "b2b3, b3b4+ or G@b3"
        raise refuse(f"expected a move such as {examples}")
    if not is_drop:
        return Move(square(origin), square(target), suffix == "+", None, grid)
    piece_type = variant.types_by_letter.get(origin[0].upper())
    if piece_type is None:
        raise refuse(f"the {grid} game has no piece {quoted(origin[0].upper())}")
    return Move(None, square(target), False, piece_type, grid)
