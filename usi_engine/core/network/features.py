# cython: infer_types=True
"""The network's inputs, numbered once for both play and training.

Each side sees the board from its own end, mirrored so that its king is on the left. A feature is a
piece on a square, or the n-th piece of a kind in a reserve. The king's square picks one of several
buckets, each with its own set of features.
"""

from collections.abc import Sequence

import cython
from cython.cimports.usi_engine.core.board.types import GOLD, PAWN, Bitboard, Position, piece_of
from cython.cimports.usi_engine.core.intrinsics import lowest_square
from cython.cimports.usi_engine.core.network.features import RESERVE_SLOTS, View

KINDS = 6
RESERVE_SLOT_COUNT = RESERVE_SLOTS


class Layout:
    """`king_buckets` has the bucket for each square of the first player's king."""

    def __init__(self, files: int, ranks: int, king_buckets: Sequence[int]) -> None:
        squares = files * ranks
        self.bucket_size = 2 * KINDS * squares + 2 * GOLD * RESERVE_SLOTS
        self.size = self.bucket_size * (max(king_buckets) + 1)
        for side in range(2):
            upright = list(range(squares))[:: -1 if side else 1]
            mirrored = [square + files - 1 - 2 * (square % files) for square in upright]
            for king in range(32):
                # A side without a king sees the board as if it stood in the near corner.
                mirror = king < squares and mirrored[king] < upright[king]
                seen = mirrored if mirror else upright
                bucket = king_buckets[seen[king] if king < squares else squares - files]
                view: cython.pointer[View] = cython.address(self.views[side][king])
                view.identity = 2 * bucket + mirror
                for square in range(squares):
                    view.squares[square] = seen[square]
                first = bucket * self.bucket_size
                for owner in (side, 1 - side):
                    for kind in range(PAWN, KINDS + 1):
                        view.pieces[piece_of(owner, kind)] = first
                        first += squares
                    for kind in range(PAWN, GOLD + 1):
                        view.reserves[owner][kind] = first
                        first += RESERVE_SLOTS


def list_features(
    view: cython.pointer[View], position: cython.pointer[Position], features: cython.p_int
) -> cython.int:
    count: cython.int = 0
    occupied: Bitboard = position.masks.occupied[0] | position.masks.occupied[1]
    while occupied:
        square = lowest_square(occupied)
        occupied &= occupied - 1
        features[count] = view.pieces[position.pieces[square]] + view.squares[square]
        count += 1
    side: cython.int
    kind: cython.int
    slot: cython.int
    for side in range(2):
        for kind in range(PAWN, GOLD + 1):
            for slot in range(position.reserves[side][kind]):
                features[count] = view.reserves[side][kind] + slot
                count += 1
    return count
