"""Files of training samples; docs/training.md gives the format."""

import struct
import zlib
from collections.abc import Iterable
from pathlib import Path

from notation import Variant

FORMAT_VERSION = 1
SAMPLE_BYTES = 22
SUFFIX = ".samples"

_MAGIC = b"YOKAISMP"
_HEADER = struct.Struct("<8sHBBII")


class TrainingError(ValueError):
    """A training step cannot go on; the message says why."""


def shard_bytes(variant: Variant, samples: bytes) -> bytes:
    count = len(samples) // SAMPLE_BYTES
    board = variant.files, variant.ranks
    return _HEADER.pack(_MAGIC, FORMAT_VERSION, *board, count, zlib.crc32(samples)) + samples


def read_shard(path: Path, variant: Variant) -> bytes:
    """The file's samples, checked."""
    content = path.read_bytes()
    if len(content) < _HEADER.size or not content.startswith(_MAGIC):
        raise TrainingError(f"{path} is not a file of training samples")
    _, version, files, ranks, count, checksum = _HEADER.unpack_from(content)
    samples = content[_HEADER.size :]
    if version != FORMAT_VERSION:
        raise TrainingError(f"{path} has format version {version}, not {FORMAT_VERSION}")
    if (files, ranks) != (variant.files, variant.ranks):
        raise TrainingError(f"{path} is for the {files}x{ranks} board, not for {variant}")
    if len(samples) != count * SAMPLE_BYTES or zlib.crc32(samples) != checksum:
        raise TrainingError(f"{path} is damaged: delete it, and it will be made again")
    return samples


def find_shards(places: Iterable[Path]) -> list[Path]:
    """The files given, and those in the folders given."""
    found = []
    for place in places:
        inside = sorted(place.rglob(f"*{SUFFIX}")) if place.is_dir() else [place]
        if not inside:
            raise TrainingError(f"{place} holds no {SUFFIX} file")
        found += inside
    return found
