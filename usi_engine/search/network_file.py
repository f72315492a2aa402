"""Read and write network files; docs/formats.md gives the format."""

import os
import struct
import zlib
from pathlib import Path
from typing import BinaryIO, NamedTuple

from notation import Variant

from ..core.network.features import Layout
from ..core.network.weights import Network

FORMAT_VERSION = 3
MAX_FILE_BYTES = 64 << 20
SHIPPED_NETWORKS = Path(__file__).parent.parent / "networks"

_MAGIC = b"YOKAINET"
_HEADER = struct.Struct("<8sHBBHH32s")
# Version 2 adds the neurons to the header, and version 3 the gain.
_WORD = struct.Struct("<H")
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
    neurons: int = 0
    """In the second layer. A network with none has format version 1."""
    gain: int = 100
    """The percentage by which scores are multiplied to be true at the depth of real play."""

    def to_bytes(self) -> bytes:
        """In the earliest version that can hold it."""
        version = 3 if self.gain != 100 else 2 if self.neurons else 1
        added = b"".join(map(_WORD.pack, (self.neurons, self.gain)[: version - 1]))
        content = _HEADER.pack(_MAGIC, version, *self[:5]) + added + self.weights
        return content + _CHECKSUM.pack(zlib.crc32(content))

    def layout(self) -> Layout:
        return Layout(self.files, self.ranks, self.king_buckets, attacks=bool(self.neurons))

    def build(self, *, vector_bits: int = 512) -> Network:
        """With no `vector_bits`, the network runs on the portable code whatever the CPU has."""
        shape = self.layout(), self.width, self.neurons
        network = Network(*shape, self.scale, self.weights, vector_bits)
        network.gain = self.gain
        return network


def _parse(stream: BinaryIO, size: int, variant: Variant) -> NetworkFile:
    """Raises ValueError with the cause. The weights are read once, and never copied."""
    header = stream.read(_HEADER.size)
    if not header.startswith(_MAGIC):
        raise ValueError("it is not a network file")
    if size < _HEADER.size + 2 * _WORD.size + _CHECKSUM.size:
        raise ValueError("it is cut short")
    _, version, files, ranks, width, scale, buckets = _HEADER.unpack(header)
    if not 1 <= version <= FORMAT_VERSION:
        raise ValueError(
            f"it has format version {version}, and this release reads up to {FORMAT_VERSION}"
        )
    added = stream.read(_WORD.size * (version - 1))
    weights = stream.read(size - stream.tell() - _CHECKSUM.size)
    if _CHECKSUM.pack(zlib.crc32(weights, zlib.crc32(header + added))) != stream.read():
        raise ValueError("its checksum is wrong, so it is damaged or cut short")
    if (files, ranks) != (variant.files, variant.ranks):
        raise ValueError(
            f"it is for the {files}x{ranks} board, not {variant.files}x{variant.ranks}"
        )
    words = [word for (word,) in _WORD.iter_unpack(added)]
    network = NetworkFile(files, ranks, width, scale, buckets[: files * ranks], weights, *words)
    if version == 2 and not network.neurons:
        raise ValueError("its second layer has no neurons")
    if not network.gain:
        raise ValueError("its gain is 0")
    return network


def read_network(path: str | os.PathLike[str], variant: Variant) -> tuple[NetworkFile, Network]:
    """The file's contents, and the network that they make."""
    try:
        # A pipe or a device could keep the engine waiting for ever.
        if os.path.exists(path) and not os.path.isfile(path):
            raise ValueError("it is not a file")
        if (size := os.path.getsize(path)) > MAX_FILE_BYTES:
            raise ValueError(f"it is larger than {MAX_FILE_BYTES >> 20} MB")
        with open(path, "rb") as stream:
            description = _parse(stream, size, variant)
        return description, description.build()
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise NetworkError(f"cannot use the network {os.fspath(path)}: {cause}") from None


def shipped_network_path(variant: Variant) -> Path:
    for path in SHIPPED_NETWORKS.glob(f"{variant.files}x{variant.ranks}-*.nnue"):
        return path
    raise NetworkError(f"{SHIPPED_NETWORKS} has no network for {variant}: reinstall yokai-usi")


_SHIPPED: dict[tuple[int, int], Network] = {}


def shipped_network(variant: Variant) -> Network:
    """Read once for each board."""
    board = variant.files, variant.ranks
    if board not in _SHIPPED:
        _SHIPPED[board] = read_network(shipped_network_path(variant), variant)[1]
    return _SHIPPED[board]
