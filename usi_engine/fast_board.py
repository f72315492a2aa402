"""`notation.Board`'s rules at the core's speed, for programs that search."""

from functools import cache
from typing import TYPE_CHECKING, NoReturn, Self

from notation import VARIANTS, Board, IllegalMoveError, Move, Outcome, Piece, Side, Variant
from notation.board import board_after
from notation.position import Position
from notation.sfen import write_sfen

from .core.game import Game, Vocabulary
from .translation import translation_for

_REASONS = ("checkmate", "no_moves", "capture", "try", "repetition", "perpetual_check")


class FastBoard(Game):
    """A copy of `board` with its history, on which moves are made and listed far faster.

    It has the same `Move`s in the same order, and checks every one. `board()` gives a `Board` back.
    """

    __slots__ = ()

    def __init__(self, board: "Board | FastBoard") -> None:
        if not isinstance(board, Board | FastBoard):
            raise TypeError(f"FastBoard takes a Board, not {type(board).__name__}")
        root = board._start if isinstance(board, FastBoard) else board.root()
        vocabulary, moves = _vocabulary(root.variant), board.move_stack
        self._set_up(vocabulary, *translation_for(root.variant).position(root), root)
        for move in moves:
            self.push(move)

    if TYPE_CHECKING:
        # The core knows these only as objects.
        _start: Board

        @property
        def legal_moves(self) -> list[Move]: ...  # type: ignore[override]
        @property
        def move_stack(self) -> list[Move]: ...  # type: ignore[override]
        @property
        def turn(self) -> Side: ...
        def copy(self) -> Self: ...
        def pop(self) -> Move: ...
        def piece_map(self) -> dict[int, Piece]: ...  # type: ignore[override]
        def outcome(self) -> Outcome | None: ...

    @property
    def variant(self) -> Variant:
        return self._start.variant

    def board(self) -> Board:
        """The same game as a `Board`, which can also spell moves and draw itself."""
        return board_after(self._start, *self.move_stack)

    def sfen(self) -> str:
        cells = list(map(self.piece_map().get, self.variant.grid.squares))
        reserves = [self.reserve(side) for side in Side]
        position = Position(self.variant, cells, reserves, self.turn)  # type: ignore[arg-type]
        return write_sfen(position, self._start.ply() + len(self.move_stack), False)

    def _refuse(self, move: object) -> NoReturn:
        if not isinstance(move, Move):
            raise TypeError(
                f"push takes a Move, such as one of legal_moves, not {type(move).__name__}"
            )
        # The rulebook can say why.
        self.board().push(move)
        raise IllegalMoveError("illegal move")

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, _: object) -> Self:
        return self.copy()

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.board(),)

    def __str__(self) -> str:
        return str(self.board())

    def __repr__(self) -> str:
        return f"FastBoard(Board({self.variant.name!r}, {self.sfen()!r}))"


@cache
def _vocabulary(variant: Variant) -> Vocabulary:
    if variant not in VARIANTS.values():
        raise ValueError(f"FastBoard plays only {', '.join(VARIANTS)}")
    translation, grid = translation_for(variant), variant.grid
    numbered = {
        side * 8 + kind: Piece(piece_type, side)
        for side in Side
        for kind, piece_type in enumerate(variant.piece_types, 1)
    }
    around = variant.steps[Piece(variant.koropokkuru, Side.FIRST)]
    steps = [
        Move(origin, target, promotion, None, grid)
        for origin in grid.squares
        for target in around[origin]
        for promotion in (False, True)
    ]
    drops = [
        Move(None, target, False, piece_type, grid)
        for target in grid.squares
        for piece_type in variant.reserve_types
    ]
    return Vocabulary(
        translation.rules,
        {move: translation.encode(move) for move in (*steps, *drops)},
        tuple(map(numbered.get, range(16))),
        tuple(Side),
        variant.reserve_types,
        {reason: [Outcome(winner, reason) for winner in (*Side, None)] for reason in _REASONS},
        {number: list(map(list, variant.steps[piece])) for number, piece in numbered.items()},
    )
