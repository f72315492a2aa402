"""Files of training samples; docs/formats.md gives the format."""

import struct
import zlib
from collections.abc import Iterable
from pathlib import Path

from notation import Variant

FORMAT_VERSION = 2
SAMPLE_BYTES = 24
SUFFIX = ".samples"

# Version 1 has no best move at the end of a sample.
_SAMPLE_BYTES_BY_VERSION = {1: 22, FORMAT_VERSION: SAMPLE_BYTES}
_MAGIC = b"YOKAISMP"
_HEADER = struct.Struct("<8sHBBII")


class TrainingError(ValueError):
    """A training step cannot go on; the message says why."""


def shard_bytes(variant: Variant, samples: bytes) -> bytes:
    count = len(samples) // SAMPLE_BYTES
    board = variant.files, variant.ranks
    return _HEADER.pack(_MAGIC, FORMAT_VERSION, *board, count, zlib.crc32(samples)) + samples


def read_shard(path: Path, variant: Variant) -> bytes:
    """The file's samples, checked, in today's form."""
    content = path.read_bytes()
    if len(content) < _HEADER.size or not content.startswith(_MAGIC):
        raise TrainingError(f"{path} is not a file of training samples")
    _, version, files, ranks, count, checksum = _HEADER.unpack_from(content)
    samples = content[_HEADER.size :]
    size = _SAMPLE_BYTES_BY_VERSION.get(version)
    if size is None:
        raise TrainingError(
            f"{path} has format version {version}, and this release reads up to {FORMAT_VERSION}"
        )
    if (files, ranks) != (variant.files, variant.ranks):
        raise TrainingError(f"{path} is for the {files}x{ranks} board, not for {variant}")
    if len(samples) != count * size or zlib.crc32(samples) != checksum:
        raise TrainingError(f"{path} is damaged: delete it, and it will be made again")
    if size == SAMPLE_BYTES:
        return samples
    widened = bytearray(count * SAMPLE_BYTES)
    for column in range(size):
        widened[column::SAMPLE_BYTES] = samples[column::size]
    return bytes(widened)


def find_shards(places: Iterable[Path]) -> list[Path]:
    """The files given, and those in the folders given."""
    found = []
    for place in places:
        inside = sorted(place.rglob(f"*{SUFFIX}")) if place.is_dir() else [place]
        if not inside:
            raise TrainingError(f"{place} holds no {SUFFIX} file")
        found += inside
    return found
