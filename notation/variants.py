"""The four variants, as data."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from types import MappingProxyType

from . import pieces
from .errors import MalformedError, quoted
from .grid import Grid, grid_of_size
from .pieces import SIDES, Piece, PieceType


@dataclass(frozen=True, eq=False, repr=False)
class Variant:
    """A board, a box of pieces and the rules that differ between the games."""

    name: str
    common_name: str
    """What GUIs and other engines call the game on this board."""
    files: int
    ranks: int
    start_sfen: str
    piece_types: tuple[PieceType, ...]
    """The kodama, the two middle pieces, the koropokkuru, then the promoted pieces."""
    box: Mapping[PieceType, int]
    """How many of each unpromoted piece there are, for both sides together."""
    promotion_ranks: int
    check_rule: bool
    """Whether it is illegal to leave one's koropokkuru attacked. If not, it can be captured."""
    try_rule: bool
    """Whether a koropokkuru that stands unattacked on its far rank wins."""
    drop_limits: bool
    """Whether a kodama may not be dropped on the last rank, on a kodama's file, or to mate."""
    repetition_limit: int = 3
    perpetual_check_loses: bool = False

    def __post_init__(self) -> None:
        # Attackers are looked for on the eight squares around, so a longer step would be missed.
        for kind in self.piece_types:
            for form in (kind, kind.promoted or kind):
                if any(max(map(abs, step)) != 1 for step in form.steps):
                    raise MalformedError(
                        f"the {form.name} of {self.name} is not supported: "
                        "a piece may only step to a square next to its own"
                    )

    @cached_property
    def grid(self) -> Grid:
        return grid_of_size(self.files, self.ranks)

    @cached_property
    def kodama(self) -> PieceType:
        return self.piece_types[0]

    @cached_property
    def koropokkuru(self) -> PieceType:
        return self.piece_types[3]

    @cached_property
    def reserve_types(self) -> tuple[PieceType, ...]:
        """What a reserve can hold, in the order in which it is written."""
        return self.piece_types[2::-1]

    @cached_property
    def types_by_letter(self) -> Mapping[str, PieceType]:
        """Capital letters in every dialect."""
        return {
            letter: piece_type
            for piece_type in self.piece_types
            for letter in pieces.letters_read_as(piece_type)
        }

    @cached_property
    def steps(self) -> Mapping[Piece, tuple[tuple[int, ...], ...]]:
        """By piece and square: where it can step on an empty board."""
        every_piece = (Piece(kind, side) for kind in self.piece_types for side in SIDES)
        return {piece: self.grid.steps_of(piece) for piece in every_piece}

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"<Variant {self.name}>"

    def __reduce__(self) -> tuple[object, ...]:
        return get_variant, (self.name,)


SMALL = Variant(
    name="yokai3x4",
    common_name="dobutsu",
    files=3,
    ranks=4,
    start_sfen="gle/1c1/1C1/ELG b - 1",
    piece_types=(pieces.CHICK, pieces.ELEPHANT, pieces.GIRAFFE, pieces.LION, pieces.HEN),
    box=MappingProxyType({pieces.CHICK: 2, pieces.ELEPHANT: 2, pieces.GIRAFFE: 2, pieces.LION: 2}),
    promotion_ranks=1,
    check_rule=False,
    try_rule=True,
    drop_limits=False,
)
LARGE = Variant(
    name="yokai5x6",
    common_name="gorogoro",
    files=5,
    ranks=6,
    start_sfen="sgkgs/5/1ppp1/1PPP1/5/SGKGS b - 1",
    piece_types=(
        pieces.PAWN,
        pieces.SILVER,
        pieces.GOLD,
        pieces.KING,
        pieces.TOKIN,
        pieces.PROMOTED_SILVER,
    ),
    box=MappingProxyType({pieces.PAWN: 6, pieces.SILVER: 4, pieces.GOLD: 4, pieces.KING: 2}),
    promotion_ranks=2,
    check_rule=True,
    try_rule=False,
    drop_limits=True,
)
RULEBOOK_VARIANTS = (SMALL, LARGE)
VARIANTS: Mapping[str, Variant] = MappingProxyType(
    {
        variant.name: variant
        for variant in (
            SMALL,
            replace(SMALL, name="dobutsu"),
            LARGE,
            replace(LARGE, name="gorogoro", repetition_limit=4, perpetual_check_loses=True),
        )
    }
)
DEFAULT_VARIANT = LARGE


def get_variant(variant: str | Variant) -> Variant:
    """The variant of this name, in any letter case. A `Variant` is returned as it is."""
    if isinstance(variant, Variant):
        return variant
    found = VARIANTS.get(variant.strip().lower())
    if found is None:
        raise MalformedError(f"unknown variant {quoted(variant)}: use {', '.join(VARIANTS)}")
    return found


def variant_of_size(files: int, ranks: int) -> Variant:
    """The rulebook's variant on a board of this size."""
    for variant in RULEBOOK_VARIANTS:
        if (variant.files, variant.ranks) == (files, ranks):
            return variant
    raise MalformedError(f"wrong board size: {files}x{ranks} is neither 3x4 nor 5x6")
