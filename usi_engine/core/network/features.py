"""The network's inputs, numbered once for both play and training.

A position is 32 cells: the squares, and the two reserves. Each state of each cell has a row of
weights. A square's state is its piece, and how often each side attacks it. Each side sees the board
from its own end, mirrored so that its king is on the left, and the king's square picks one of
several buckets, each with rows of its own.
"""

from collections.abc import Sequence

import cython
from cython.cimports.libc.stdint import int16_t, int32_t
from cython.cimports.usi_engine.core.board.types import (
    GOLD,
    PAWN,
    PROMOTES,
    drop_move,
    step_move,
)
from cython.cimports.usi_engine.core.network.features import (
    ATTACK_STATES,
    HEAVY_COUNTS,
    MAX_VIEWS,
    MOVE_KINDS,
    OUTPUT_BUCKETS,
    PAWN_COUNTS,
    PIECE_STATES,
    RESERVE_CELL,
    RESERVE_STATES,
    STEP_KINDS,
    View,
)

# For the trainer and the file's reader.
PIECE_STATE_COUNT = PIECE_STATES
ATTACK_STATE_COUNT = ATTACK_STATES
RESERVE_SHAPE = (HEAVY_COUNTS, HEAVY_COUNTS, PAWN_COUNTS)
OUTPUT_BUCKET_COUNT = OUTPUT_BUCKETS
MOVE_KIND_COUNT = MOVE_KINDS
# Where a step comes from, in rows and columns from its target.
DIRECTIONS = ((-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1))


class Layout:
    """`king_buckets` has the bucket for each square of the first player's king.

    A bucket's rows are each square's states, then the viewer's reserve's, then the opponent's.
    """

    def __init__(
        self, files: int, ranks: int, king_buckets: Sequence[int], *, attacks: bool = True
    ) -> None:
        self.squares = squares = files * ranks
        self.square_states = PIECE_STATES * (ATTACK_STATES if attacks else 1)
        self.buckets = max(king_buckets) + 1
        if 2 * self.buckets > MAX_VIEWS:
            raise ValueError("it has more king buckets than squares")
        self.bucket_size = squares * self.square_states + 2 * RESERVE_STATES
        self.size = self.bucket_size * self.buckets
        for side in range(2):
            upright = list(range(squares))[:: -1 if side else 1]
            mirrored = [square + files - 1 - 2 * (square % files) for square in upright]
            for mirror, seen in enumerate((upright, mirrored)):
                self._number_moves(side, mirror, seen, files)
                for bucket in range(self.buckets):
                    self._number_rows(side, 2 * bucket + mirror, seen)
            for king in range(32):
                # A side without a king sees the board as if it stood in the near corner.
                mirror = king < squares and mirrored[king] < upright[king]
                seen = mirrored if mirror else upright
                view: cython.pointer[View] = cython.address(self.views[side][king])
                view.bucket = king_buckets[seen[king] if king < squares else squares - files]
                view.identity = 2 * view.bucket + mirror
                view.first = self.first_rows[side][view.identity]
                view.move_rows = self.move_rows[side][mirror]

    def _number_rows(self, side: int, identity: int, seen: Sequence[int]) -> None:
        first_rows: cython.pointer[int32_t] = self.first_rows[side][identity]
        first = identity // 2 * self.bucket_size
        for square, place in enumerate(seen):
            first_rows[square] = first + place * self.square_states
        first += self.squares * self.square_states
        first_rows[RESERVE_CELL + side] = first
        first_rows[RESERVE_CELL + 1 - side] = first + RESERVE_STATES

    def _number_moves(self, side: int, mirror: int, seen: Sequence[int], files: int) -> None:
        """Each entry leaves out the eight directions' rows for each of the kind at the origin."""
        rows: cython.pointer[int16_t] = self.move_rows[side][mirror]
        squares = self.squares
        square_at = {divmod(place, files): square for square, place in enumerate(seen)}
        for (row, column), target in square_at.items():
            for kind in range(PAWN, GOLD + 1):
                move_kind = 8 * (STEP_KINDS - kind) + kind - PAWN
                rows[drop_move(kind, target)] = move_kind * squares + seen[target]
            for direction, (down, right) in enumerate(DIRECTIONS):
                if (origin := square_at.get((row + down, column + right))) is not None:
                    step = step_move(origin, target)
                    rows[step] = (direction - 8) * squares + seen[target]
                    rows[step | PROMOTES] = (direction + 8 * 5) * squares + seen[target]
