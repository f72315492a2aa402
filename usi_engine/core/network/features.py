"""The network's inputs, numbered once for both play and training.

A position is 32 cells: the squares, and the two reserves. Each state of each cell has a row of
weights. A square's state is its piece, and how often each side attacks it. Each side sees the board
from its own end, mirrored so that its king is on the left, and the king's square picks one of
several buckets, each with rows of its own.
"""

from collections.abc import Sequence

import cython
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
            sign = -1 if side else 1
            upright = list(range(squares))[::sign]
            mirrored = [square + files - 1 - 2 * (square % files) for square in upright]
            for king in range(32):
                # A side without a king sees the board as if it stood in the near corner.
                mirror = king < squares and mirrored[king] < upright[king]
                seen = mirrored if mirror else upright
                view: cython.pointer[View] = cython.address(self.views[side][king])
                view.bucket = king_buckets[seen[king] if king < squares else squares - files]
                view.identity = 2 * view.bucket + mirror
                first = view.bucket * self.bucket_size
                for square in range(squares):
                    view.squares[square] = seen[square]
                    view.first[square] = first + seen[square] * self.square_states
                first += squares * self.square_states
                view.first[RESERVE_CELL + side] = first
                view.first[RESERVE_CELL + 1 - side] = first + RESERVE_STATES
                for direction, (down, right) in enumerate(DIRECTIONS):
                    step = sign * (down * files + (-right if mirror else right))
                    view.directions[step + 6] = direction
