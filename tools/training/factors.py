"""Which parameters each row of weights is the sum of.

Most rows are rare: a piece on a square, attacked just so, with the king just there. Each also
shares in coarser rows, which leave some of that out and so see far more data. Only the sums are
written to a network file.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from usi_engine.core.fitting.workspace import FACTOR_LIMIT
from usi_engine.core.network.features import (
    ATTACK_STATE_COUNT,
    DIRECTIONS,
    MOVE_KIND_COUNT,
    OUTPUT_BUCKET_COUNT,
    PIECE_STATE_COUNT,
    RESERVE_SHAPE,
    Layout,
)

Numbers = NDArray[np.int64]

# The finer a group, the less data each of its rows sees, and the harder it is pulled towards zero.
COARSE, MIDDLING, FINE = 0.01, 0.25, 1.0
# Of the eight kinds that step, which piece leaves and which arrives; the last two promote.
_LEAVING, _ARRIVING = (0, 1, 2, 3, 4, 5, 0, 1), (0, 1, 2, 3, 4, 5, 4, 5)


class Parts(NamedTuple):
    """The number of each row, arranged by what it stands for, in the file's order."""

    squares: Numbers  # king bucket, square, attacks, piece
    reserves: Numbers  # king bucket, owner, and the counts of the three kinds, heaviest first
    biases: Numbers  # king bucket
    dense: Numbers  # output bucket, neuron, half of the hidden layer
    policy: Numbers  # half of the hidden layer, kind of move, target
    heads: Numbers  # output bucket

    @classmethod
    def of(cls, layout: Layout, neurons: int) -> "Parts":
        inputs = np.arange(layout.size).reshape(layout.buckets, -1)
        squares, reserves = np.split(inputs, [layout.squares * layout.square_states], axis=1)
        parts = [
            squares.reshape(layout.buckets, -1, ATTACK_STATE_COUNT, PIECE_STATE_COUNT),
            reserves.reshape(layout.buckets, 2, *RESERVE_SHAPE),
        ]
        first = layout.size
        for shape in (
            (layout.buckets,),
            (OUTPUT_BUCKET_COUNT, neurons, 2),
            (2, MOVE_KIND_COUNT, layout.squares),
            (OUTPUT_BUCKET_COUNT,),
        ):
            parts.append(first + np.arange(np.prod(shape)).reshape(shape))
            first += parts[-1].size
        return cls(*parts)

    def total(self) -> int:
        return sum(part.size for part in self)


class Group(NamedTuple):
    """The `rows` that are `members` share one row of parameters for each value of the `keys`."""

    rows: Numbers
    keys: tuple[Numbers, ...]
    decay: float
    members: NDArray[np.bool_] | bool = True
    spread: float = 0.0
    """Of its random start."""


def _indices(rows: Numbers) -> list[Numbers]:
    return list(np.indices(rows.shape))


def groups_of(parts: Parts, files: int) -> Iterator[Group]:
    """Coarse before fine. A cell's first state, with nothing in it, has no weights at all."""
    rows = parts.squares
    bucket, square, attacks, piece = _indices(rows)
    owner, anything = (piece + 5) // 6, attacks + piece > 0
    yield Group(rows, (piece, attacks), COARSE, anything)
    yield Group(rows, (square, piece), COARSE, piece > 0, 0.06)
    yield Group(rows, (square, attacks), COARSE, attacks > 0, 0.02)
    yield Group(rows, (bucket, square, piece), MIDDLING, piece > 0)
    yield Group(rows, (bucket, square, attacks, owner), MIDDLING, attacks > 0)
    yield Group(rows, (square, attacks, piece), MIDDLING, (attacks > 0) & (piece > 0))
    yield Group(rows, (rows,), FINE, anything & (piece > 0))

    rows = parts.reserves
    bucket, owner, *counts = _indices(rows)
    for count in counts:
        yield Group(rows, (owner, count), COARSE, count > 0, 0.06)
    for count in counts:
        yield Group(rows, (bucket, owner, count), MIDDLING, count > 0)
    yield Group(rows, (owner, *counts), MIDDLING, np.any(counts, 0))
    yield Group(rows, (rows,), FINE, np.any(counts, 0))

    for rows, spread in ((parts.biases, 0.0), (parts.dense, 0.05), (parts.heads, 0.0)):
        yield Group(rows, (rows % rows[0].size,), COARSE, True, spread)
        yield Group(rows, (rows,), MIDDLING)

    rows = parts.policy
    half, kind, target = _indices(rows)
    mover, direction = np.divmod(kind, len(DIRECTIONS))
    steps = mover < len(_LEAVING)
    down, right = np.array(DIRECTIONS).T
    origin = target + (down * files + right)[direction] + files + 1
    leaving = np.take(_LEAVING, mover, mode="clip")
    arriving = np.where(steps, np.take(_ARRIVING, mover, mode="clip"), direction)
    yield Group(rows, (half, kind), COARSE)
    yield Group(rows, (half, target), COARSE)
    yield Group(rows, (half, arriving, target), COARSE)
    yield Group(rows, (half, leaving, origin), COARSE, steps)
    yield Group(rows, (rows,), MIDDLING)


class Factorisation(NamedTuple):
    factors: NDArray[np.int32]
    """For each row of weights, its rows of parameters, coarse first; then -1."""
    decays: NDArray[np.float32]
    spreads: NDArray[np.float32]


def factorise(parts: Parts, files: int) -> Factorisation:
    factors = np.full((parts.total(), FACTOR_LIMIT), -1, np.int32)
    used = np.zeros(parts.total(), np.int64)
    decays: list[float] = []
    spreads: list[float] = []
    for group in groups_of(parts, files):
        members = np.broadcast_to(group.members, group.rows.shape)
        keys = [key[members] for key in group.keys]
        flat = np.ravel_multi_index(tuple(keys), [key.max() + 1 for key in keys])
        distinct, numbers = np.unique(flat, return_inverse=True)
        rows = group.rows[members]
        factors[rows, used[rows]] = len(decays) + numbers
        used[rows] += 1
        decays += [group.decay] * len(distinct)
        spreads += [group.spread] * len(distinct)
    return Factorisation(factors, np.array(decays, np.float32), np.array(spreads, np.float32))
