"""Fill a folder with self-play samples, one self-contained task for each file."""

import hashlib
import json
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from notation import Board, Variant
from notation.files import atomic_writer, read_text, write_bytes
from usi_engine.core.search.transposition import TranspositionTable
from usi_engine.core.worker import Worker
from usi_engine.search.calls import play_samples
from usi_engine.search.network_file import NetworkFile
from usi_engine.search.parameters import default_parameters
from usi_engine.translation import translation_for

from ..workers.executors import Workers
from ..workers.tasks import completed
from .shards import SAMPLE_BYTES, SUFFIX, TrainingError, read_shard, shard_bytes

FORMAT_VERSION = 2
SHARD_POSITIONS = 20_000
# Small enough to stay in the processor's cache, and ample for a few thousand nodes a move.
TABLE_BYTES = 256 << 10


@dataclass(frozen=True)
class SelfPlay:
    """What decides the games. The same settings give the same files, on any number of cores."""

    variant: Variant
    network: NetworkFile
    nodes: int
    seed: int
    resign: int = 0

    def play_shard(self, number: int) -> bytes:
        translation = translation_for(self.variant)
        worker = Worker(translation.rules)
        worker.equip(self.network.build(), TranspositionTable(TABLE_BYTES))
        worker.set_parameters(default_parameters())
        translation.load(Board(self.variant), worker)
        seed = int.from_bytes(hashlib.sha256(f"{self.seed} {number}".encode()).digest()[:8])
        samples: bytes = play_samples(worker, seed, self.nodes, SHARD_POSITIONS, self.resign)
        return samples

    def describe(self) -> dict[str, object]:
        return {
            "version": FORMAT_VERSION,
            "variant": self.variant.name,
            "network": hashlib.sha256(self.network.to_bytes()).hexdigest(),
            "nodes": self.nodes,
            "seed": self.seed,
            "resign": self.resign,
        }


def _claim(folder: Path, settings: SelfPlay, will_play: bool) -> None:
    """Note the settings in a new folder; refuse to mix games into one that has others."""
    note = folder / "selfplay.json"
    wanted = settings.describe()
    if not note.exists():
        folder.mkdir(parents=True, exist_ok=True)
        with atomic_writer(note) as stream:
            json.dump(wanted, stream, indent=2)
        return
    try:
        found = dict(json.loads(read_text(note)))
    except (ValueError, TypeError):
        raise TrainingError(f"{note} is damaged") from None
    if found.get("version") == 1:
        found |= {"version": 2, "resign": 0}
    differing = [name for name, value in wanted.items() if found.get(name) != value]
    # The shipped network changes with each release, which matters only if there is more to play.
    if differing == ["network"] and will_play:
        raise TrainingError(
            f"{folder} was played with another network, whose SHA-256 begins "
            f"{str(found.get('network'))[:12]}: give that one with --network, or use a new folder"
        )
    if set(differing) - {"network"}:
        raise TrainingError(f"{folder} was played with another {' and '.join(differing)}")


def run_selfplay(
    settings: SelfPlay,
    folder: Path,
    positions: int,
    workers: Workers,
    on_samples: Callable[[int], None],
) -> int:
    """Play whichever files the folder lacks for `positions` samples.

    Files hold whole games, so the result, the number of samples, is a little larger.
    """
    numbers = range(math.ceil(positions / SHARD_POSITIONS))
    paths = [folder / f"{number:06}{SUFFIX}" for number in numbers]
    missing = [number for number in numbers if not paths[number].exists()]
    _claim(folder, settings, bool(missing))
    stored = 0

    def count(samples: bytes) -> None:
        nonlocal stored
        stored += len(samples) // SAMPLE_BYTES
        on_samples(len(samples) // SAMPLE_BYTES)

    for path in filter(Path.exists, paths):
        count(read_shard(path, settings.variant))
    tasks = ((number, partial(settings.play_shard, number)) for number in missing)
    for number, samples in completed(workers, tasks):
        write_bytes(paths[number], shard_bytes(settings.variant, samples))
        count(samples)
    return stored
