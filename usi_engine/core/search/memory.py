# cython: infer_types=True
"""What the search knows of positions that it has seen.

Reading the transposition table takes as long as searching a leaf, so only deep nodes use it. Every
node uses its thread's recent entries, which are few enough to stay in the processor's cache.
"""

import cython
from cython.cimports.usi_engine.core.intrinsics import prefetch
from cython.cimports.usi_engine.core.search.memory import PLACE_MARGIN, recent_pair
from cython.cimports.usi_engine.core.search.state import Frame, State
from cython.cimports.usi_engine.core.search.transposition import (
    NO_BOUND,
    Bucket,
    Entry,
    bucket_of,
    check_of,
    family_of,
    is_outdated,
    pack,
    probe,
    store,
    unpack,
    worth_of,
)


def locate(state: cython.pointer[State], frame: cython.pointer[Frame]) -> cython.pointer[Bucket]:
    """Find the frame's bucket in the table, and start to fetch it."""
    position = cython.address(frame.position)
    bucket = bucket_of(state.transpositions, position.key, family_of(position, position.side))
    prefetch(bucket)
    return bucket


def recall(
    state: cython.pointer[State],
    frame: cython.pointer[Frame],
    bucket: cython.pointer[Bucket],
    entry: cython.pointer[Entry],
) -> cython.void:
    """Fill the entry from `bucket`, which may be NULL, or else from the recent ones."""
    key = frame.position.key
    pair = recent_pair(state, key)
    word = pair[1] if pair[1] >> 41 == check_of(key) else pair[0]
    word = word if word >> 41 == check_of(key) else 0
    if bucket:
        word = probe(state.transpositions, bucket, key) or word
    entry.bucket = bucket
    unpack(word, frame.ply, entry)


def record(
    state: cython.pointer[State],
    frame: cython.pointer[Frame],
    entry: cython.pointer[Entry],
    move: cython.int,
    score: cython.int,
    depth: cython.int,
    bound: cython.int,
) -> cython.void:
    """Store a result; but of one that holds only for the way to this position, just the move."""
    table, key = state.transpositions, frame.position.key
    entry.move, entry.score, entry.depth = move or entry.move, score, depth
    entry.bound = NO_BOUND if frame.anchor < frame.ply else bound
    word = pack(table, key, frame.ply, entry)
    if entry.bucket:
        store(table, entry.bucket, word)
    pair = recent_pair(state, key)
    own = pair + 1 if pair[1] >> 41 == check_of(key) else pair
    if own[0] >> 41 != check_of(key):
        takes_first: cython.bint = worth_of(table, pair[0]) <= depth + PLACE_MARGIN
        pair[1] = pair[0]
        pair[0 if takes_first else 1] = word
    elif is_outdated(table, own[0], word):
        own[0] = word
