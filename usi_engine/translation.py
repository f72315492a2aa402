"""Between `notation`'s objects and the core's integers (see core/board/types.pxd)."""

from functools import cache, lru_cache
from typing import TYPE_CHECKING

from notation import Board, Move, Side, Variant

from .core.board.rules import Rules

if TYPE_CHECKING:
    # `FastBoard` must load without the search, which a sandboxed bot cannot see.
    from .core.worker import Worker

_DROP = 32
_PROMOTES = 1 << 11


class Translation:
    """One variant's tables for the core, and the numbers of its pieces and moves."""

    def __init__(self, variant: Variant) -> None:
        self.rules = Rules(
            files=variant.files,
            ranks=variant.ranks,
            steps=[piece_type.steps for piece_type in variant.piece_types],
            promotion_ranks=variant.promotion_ranks,
            repetition_limit=variant.repetition_limit,
            perpetual_check_loses=variant.perpetual_check_loses,
            check_rule=variant.check_rule,
            try_rule=variant.try_rule,
            drop_limits=variant.drop_limits,
        )
        self._variant = variant
        self._kinds = {piece_type: kind for kind, piece_type in enumerate(variant.piece_types, 1)}
        self.encode = cache(self._encode)
        self.decode = cache(self._decode)
        self._start = lru_cache(8)(lambda rules, sfen: self.position(Board(rules, sfen)))

    def _encode(self, move: Move) -> int:
        origin = _DROP + self._kinds[move.drop] if move.drop else move.from_square or 0
        return move.to_square | origin << 5 | _PROMOTES * move.promotion

    def _decode(self, code: int) -> Move:
        origin, target = code >> 5 & 63, code & 31
        if origin < _DROP:
            return Move(origin, target, code >= _PROMOTES, None, self._variant.grid)
        dropped = self._variant.piece_types[origin - _DROP - 1]
        return Move(None, target, False, dropped, self._variant.grid)

    def position(self, board: Board) -> tuple[bytes, bytes, int]:
        """The piece on each square, both reserves and the side to move."""
        if board.variant.grid != self._variant.grid:
            raise ValueError(f"a {board.variant} board cannot be searched as {self._variant}")
        pieces = bytearray(self._variant.files * self._variant.ranks)
        for square, piece in board.piece_map().items():
            pieces[square] = piece.side * 8 + self._kinds[piece.type]
        droppable = self._variant.piece_types[:3]
        reserves = [board.reserve(side)[piece_type] for side in Side for piece_type in droppable]
        return bytes(pieces), bytes(reserves), int(board.turn)

    def load(self, board: Board, *workers: "Worker") -> None:
        """Give the workers the board's whole game."""
        start = self._start(board.variant, board._start_text)
        moves = list(map(self.encode, board.move_stack))
        for worker in workers:
            worker.set_game(*start, moves)


@cache
def translation_for(variant: Variant) -> Translation:
    return Translation(variant)
