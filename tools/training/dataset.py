"""Samples in memory, split into training and held-out games, and cut into batches."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from notation import Variant
from usi_engine.core.network.features import Layout
from usi_engine.core.selfplay.batches import FEATURES_PER_VIEW, list_batch, transpose_batch
from usi_engine.search.translation import translation_for

from .shards import SAMPLE_BYTES, TrainingError, read_shard

Samples = NDArray[np.uint8]
"""One row of SAMPLE_BYTES for each sample."""

FLAGS_COLUMN = 18
UNSETTLED = 8
OPENS_GAME = 16
HELD_OUT_EVERY = 50


def scores_of(samples: Samples) -> NDArray[np.float32]:
    return np.ascontiguousarray(samples[:, -2:]).view("<i2")[:, 0].astype(np.float32)


def results_of(samples: Samples) -> NDArray[np.float32]:
    """The mover's points."""
    return ((samples[:, FLAGS_COLUMN] >> 1 & 3) / 2).astype(np.float32)


def load_samples(shards: Sequence[Path], variant: Variant) -> tuple[Samples, Samples]:
    """The settled positions for training, and those of the games that are held out.

    Whole games are held out, as positions of one game resemble each other.
    """
    training, held_out = [], []
    for path in shards:
        rows = np.frombuffer(read_shard(path, variant), np.uint8).reshape(-1, SAMPLE_BYTES)
        flags = rows[:, FLAGS_COLUMN]
        is_held = np.cumsum(flags & OPENS_GAME != 0) % HELD_OUT_EVERY == 1
        settled = flags & UNSETTLED == 0
        training.append(rows[settled & ~is_held])
        held_out.append(rows[settled & is_held])
    if not sum(map(len, training)) or not sum(map(len, held_out)):
        raise TrainingError("there are too few games to hold some out and train on the rest")
    return np.concatenate(training), np.concatenate(held_out)


class Lists(NamedTuple):
    """Lists of indices laid end to end: list `n` is `items[starts[n]:starts[n + 1]]`."""

    items: torch.Tensor
    starts: torch.Tensor


class Batch(NamedTuple):
    features: Lists
    """Two lists for each sample: the mover's view, then the other side's."""
    views: Lists
    """For each feature, the views that have it."""
    buckets: torch.Tensor
    scores: torch.Tensor
    results: torch.Tensor


def make_batch(
    samples: Samples, variant: Variant, layout: Layout, *, mirror: bool = False
) -> Batch:
    features = np.empty(2 * len(samples) * FEATURES_PER_VIEW, np.int32)
    starts = np.empty(2 * len(samples) + 1, np.int32)
    buckets = np.empty(len(samples), np.longlong)
    rules = translation_for(variant).rules
    count = list_batch(rules, layout, samples.flatten(), mirror, features, starts, buckets)
    views = np.empty(count, np.int32)
    view_starts = np.zeros(layout.size + 1, np.int32)
    transpose_batch(features[:count], starts, views, view_starts)
    tensor = torch.from_numpy
    return Batch(
        Lists(tensor(features[:count]), tensor(starts)),
        Lists(tensor(views), tensor(view_starts)),
        tensor(buckets.view(np.int64)),
        tensor(scores_of(samples)),
        tensor(results_of(samples)),
    )


def shuffled_batches(
    samples: Samples, variant: Variant, layout: Layout, size: int, random: np.random.Generator
) -> Iterator[Batch]:
    """One epoch. Half the batches are mirrored, which matters when a king is on the middle file."""
    order = random.permutation(len(samples))
    for number, start in enumerate(range(0, len(samples), size)):
        chosen = samples.take(order[start : start + size], axis=0)
        yield make_batch(chosen, variant, layout, mirror=number % 2 == 1)
