"""Read and write network files; docs/training.md gives the format."""

import os
import struct
import sys
import zlib
from array import array
from functools import cache
from pathlib import Path
from typing import NamedTuple

from notation import Variant

from ..core.network.evaluation import OUTPUT_BUCKET_COUNT, Network
from ..core.network.features import Layout

FORMAT_VERSION = 1
MAX_FILE_BYTES = 64 << 20
SHIPPED_NETWORKS = Path(__file__).parent.parent / "networks"

_MAGIC = b"YOKAINET"
_HEADER = struct.Struct("<8sHBBHH32s")
_CHECKSUM = struct.Struct("<I")


class NetworkError(ValueError):
    """A network file cannot be used; the message says why."""


class NetworkFile(NamedTuple):
    files: int
    ranks: int
    width: int
    scale: int
    """The score of an output of 1."""
    king_buckets: bytes
    weights: bytes
    """Little-endian, as stored."""

    def to_bytes(self) -> bytes:
        content = _HEADER.pack(_MAGIC, FORMAT_VERSION, *self[:5]) + self.weights
        return content + _CHECKSUM.pack(zlib.crc32(content))

    def build(self, *, vector_bits: int = 512) -> Network:
        """With no `vector_bits`, the network runs on the portable code whatever the CPU has."""
        layout = Layout(self.files, self.ranks, self.king_buckets)
        return Network(
            layout, self.width, self.scale, _native(self.weights), vector_bits=vector_bits
        )


def _native(weights: bytes) -> bytes:
    if sys.byteorder == "little":
        return weights
    split = len(weights) - 4 * OUTPUT_BUCKET_COUNT
    shorts, longs = array("h", weights[:split]), array("i", weights[split:])
    shorts.byteswap()
    longs.byteswap()
    return shorts.tobytes() + longs.tobytes()


def parse_network(content: bytes, variant: Variant) -> NetworkFile:
    """Raises ValueError with the cause."""
    if not content.startswith(_MAGIC):
        raise ValueError("it is not a network file")
    if len(content) < _HEADER.size + _CHECKSUM.size:
        raise ValueError("it is cut short")
    _, version, files, ranks, width, scale, buckets = _HEADER.unpack_from(content)
    if version != FORMAT_VERSION:
        raise ValueError(
            f"it has format version {version}, and this release reads {FORMAT_VERSION}"
        )
    body = content[: -_CHECKSUM.size]
    if _CHECKSUM.pack(zlib.crc32(body)) != content[-_CHECKSUM.size :]:
        raise ValueError("its checksum is wrong, so it is damaged or cut short")
    if (files, ranks) != (variant.files, variant.ranks):
        raise ValueError(
            f"it is for the {files}x{ranks} board, not {variant.files}x{variant.ranks}"
        )
    return NetworkFile(files, ranks, width, scale, buckets[: files * ranks], body[_HEADER.size :])


def read_network(path: str | os.PathLike[str], variant: Variant) -> tuple[NetworkFile, Network]:
    """The file's contents, and the network that they make."""
    try:
        # A pipe or a device could keep the engine waiting for ever.
        if os.path.exists(path) and not os.path.isfile(path):
            raise ValueError("it is not a file")
        if os.path.getsize(path) > MAX_FILE_BYTES:
            raise ValueError(f"it is larger than {MAX_FILE_BYTES >> 20} MB")
        description = parse_network(Path(path).read_bytes(), variant)
        return description, description.build()
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise NetworkError(f"cannot use the network {os.fspath(path)}: {cause}") from None


def shipped_network_path(variant: Variant) -> Path:
    for path in SHIPPED_NETWORKS.glob(f"{variant.files}x{variant.ranks}-*.nnue"):
        return path
    raise NetworkError(f"{SHIPPED_NETWORKS} has no network for {variant}: reinstall yokai-usi")


@cache
def shipped_network(variant: Variant) -> Network:
    return read_network(shipped_network_path(variant), variant)[1]
