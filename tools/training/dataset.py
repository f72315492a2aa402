"""Samples for fitting, read from their files a bufferful at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from notation import Variant
from usi_engine.core.fitting.targets import targets_of
from usi_engine.core.selfplay.samples import OPENS_GAME_FLAG, RESULT_PLACE, UNSETTLED_FLAG

from .shards import SAMPLE_BYTES, TrainingError, read_shard

EXAMPLE = np.dtype([("sample", np.uint8, SAMPLE_BYTES), ("target", np.float32)])
Examples = NDArray[np.void]

FLAGS_COLUMN = 18
HELD_OUT_EVERY = 50
MOST_HELD_OUT = 200_000
# Files are taken in a random order, and so many of their samples are shuffled together.
BUFFER_EXAMPLES = 2_000_000


def results_of(examples: Examples) -> NDArray[np.float32]:
    """The mover's points."""
    half_points = examples["sample"][:, FLAGS_COLUMN] >> RESULT_PLACE & 3
    results: NDArray[np.float32] = half_points / np.float32(2)
    return results


def _rows(examples: Examples) -> NDArray[np.void]:
    """Without their fields, which NumPy would copy one by one."""
    return examples.view(f"V{EXAMPLE.itemsize}")


@dataclass(frozen=True)
class Dataset:
    """The settled positions of some files. Whole games are held out, as their plies are alike."""

    shards: Sequence[Path]
    variant: Variant
    lookahead: float
    result_weight: float

    def read(self, path: Path) -> tuple[Examples, Examples]:
        """One file's examples for training, and those that are held out."""
        content = read_shard(path, self.variant)
        targets = np.frombuffer(targets_of(content, self.lookahead, self.result_weight), np.float32)
        examples = np.empty(len(targets), EXAMPLE)
        examples["sample"] = np.frombuffer(content, np.uint8).reshape(-1, SAMPLE_BYTES)
        examples["target"] = targets
        flags = examples["sample"][:, FLAGS_COLUMN]
        is_held = np.cumsum(flags & OPENS_GAME_FLAG != 0) % HELD_OUT_EVERY == 1
        settled, rows = flags & UNSETTLED_FLAG == 0, _rows(examples)
        return rows[settled & ~is_held].view(EXAMPLE), rows[settled & is_held].view(EXAMPLE)

    def survey(self) -> tuple[int, Examples]:
        """Check every file. Gives the number of examples for training, and some held-out ones."""
        count, held_out = 0, []
        for path in self.shards:
            training, held = self.read(path)
            count += len(training)
            held_out.append(held[: 1 + MOST_HELD_OUT // len(self.shards)].copy())
        if not count or not sum(map(len, held_out)):
            raise TrainingError("there are too few games to hold some out and train on the rest")
        return count, np.concatenate(held_out)

    def batches(self, size: int, random: np.random.Generator) -> Iterator[Examples]:
        """One epoch, shuffled."""
        buffer: list[NDArray[np.void]] = []
        held = 0
        for left, number in reversed(list(enumerate(random.permutation(len(self.shards))))):
            buffer.append(_rows(self.read(self.shards[number])[0]))
            held += len(buffer[-1])
            if held >= BUFFER_EXAMPLES or not left:
                rows, order = np.concatenate(buffer), random.permutation(held)
                for part in np.array_split(order, max(1, round(held / size))) if held else ():
                    yield rows.take(part).view(EXAMPLE)
                buffer, held = [], 0
