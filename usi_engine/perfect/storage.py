"""The table's file: how it is written, read and checked.

The file is a signature, a version, a CRC-32 for each chunk of the table, a CRC-32 of all that,
zeros up to `_TABLE_START`, and one byte for each position. Numbers are little-endian.
"""

import os
import stat
import struct
import sys
import threading
import weakref
import zlib
from pathlib import Path

from notation.files import write_bytes

from ..core.solver.reader import CHUNK_COUNT, CHUNK_SIZE, TABLE_SIZE

_SIGNATURE = b"yokai3x4"
_VERSION = 1
_NUMBER = struct.Struct("<I")
_CHECKSUMS_START = len(_SIGNATURE) + _NUMBER.size
_CHECKSUMS_END = _CHECKSUMS_START + CHUNK_COUNT * _NUMBER.size
_TABLE_START = 256 * 1024
FILE_SIZE = _TABLE_START + TABLE_SIZE
FILE_MEBIBYTES = (FILE_SIZE >> 20) + 1


class TableError(Exception):
    """The table cannot be used, built or consulted. The message says why."""


class TableMissingError(TableError):
    """There is no table at the path."""


class TableFile:
    """The open file. Opening checks its size and header, and reading checks what is read."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._seeking = threading.Lock()
        try:
            # Opening a pipe would wait for ever.
            if not stat.S_ISREG(path.stat().st_mode):
                raise TableError(f"{path} is not a 3x4 table")
            self._file = path.open("rb")
        except FileNotFoundError:
            message = f"there is no 3x4 table at {path}: run `yokai solve` to build it"
            if sys.platform == "emscripten":
                message = "in a browser there is no 3x4 table, only the strategy and the search"
            raise TableMissingError(message) from None
        except (OSError, ValueError) as error:
            raise self._unreadable(error) from error
        weakref.finalize(self, self._file.close)
        self._header = self._read(0, _TABLE_START)
        self._check_header(os.fstat(self._file.fileno()).st_size)

    def read_chunk(self, chunk: int) -> bytes:
        return self._read_chunks(range(chunk, chunk + 1))

    def read_all(self) -> bytes:
        """One byte for each position."""
        try:
            return self._read_chunks(range(CHUNK_COUNT))
        except MemoryError:
            raise TableError(f"not enough memory for the table's {FILE_MEBIBYTES} MiB") from None

    def damaged(self, cause: str) -> TableError:
        return TableError(
            f"the 3x4 table {self.path} is damaged ({cause}): run `yokai solve` to rebuild it"
        )

    def _unreadable(self, error: Exception) -> TableError:
        return TableError(f"cannot read the 3x4 table {self.path}: {cause_of(error)}")

    def _read(self, start: int, size: int) -> bytes:
        try:
            if sys.platform == "win32":
                with self._seeking:
                    self._file.seek(start)
                    return self._file.read(size)
            else:
                # A forked process shares the file's position, so do without it.
                return os.pread(self._file.fileno(), size, start)
        except OSError as error:
            raise self._unreadable(error) from error

    def _read_chunks(self, chunks: range) -> bytes:
        start, stop = chunks.start * CHUNK_SIZE, min(chunks.stop * CHUNK_SIZE, TABLE_SIZE)
        plies = self._read(_TABLE_START + start, stop - start)
        if len(plies) < stop - start:
            raise self.damaged("it has been cut short")
        for number, chunk in enumerate(chunks):
            (expected,) = _NUMBER.unpack_from(self._header, _CHECKSUMS_START + chunk * _NUMBER.size)
            if _checksum(memoryview(plies), number) != expected:
                raise self.damaged(f"wrong checksum at byte {_TABLE_START + chunk * CHUNK_SIZE}")
        return plies

    def _check_header(self, size: int) -> None:
        header = self._header
        if not header.startswith(_SIGNATURE):
            raise self.damaged("it does not begin as a table does" if size else "it is empty")
        if size >= _CHECKSUMS_START:
            (version,) = _NUMBER.unpack_from(header, len(_SIGNATURE))
            if version != _VERSION:
                raise TableError(
                    f"the 3x4 table {self.path} has version {version}, not {_VERSION}: "
                    "run `yokai solve` to rebuild it"
                )
        if size != FILE_SIZE:
            raise self.damaged(f"it has {size} bytes, not {FILE_SIZE}")
        if header != _sealed(header[:_CHECKSUMS_END]):
            raise self.damaged("wrong checksum in its header")


def write_table(path: Path, plies: memoryview) -> None:
    """Put the whole file at the path, or raise and leave what was there."""
    checksums = b"".join(_NUMBER.pack(_checksum(plies, chunk)) for chunk in range(CHUNK_COUNT))
    write_bytes(path, _sealed(_SIGNATURE + _NUMBER.pack(_VERSION) + checksums), plies)


def cause_of(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)


def _checksum(plies: memoryview, chunk: int) -> int:
    return zlib.crc32(plies[chunk * CHUNK_SIZE : (chunk + 1) * CHUNK_SIZE])


def _sealed(header: bytes) -> bytes:
    return (header + _NUMBER.pack(zlib.crc32(header))).ljust(_TABLE_START, b"\0")
