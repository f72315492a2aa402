"""The table's file: where it lives, and how it is written and checked.

The file is a signature, a version, a CRC-32 for each chunk of the table, a CRC-32 of all that,
zeros up to `_TABLE_START`, and one byte for each position. Numbers are little-endian.
"""

import contextlib
import mmap
import os
import stat
import struct
import sys
import time
import zlib
from pathlib import Path

from notation.files import write_bytes

from ..core.solver.reader import CHUNK_COUNT, CHUNK_SIZE, TABLE_SIZE

_NAME = "solved-3x4.table"
_SIGNATURE = b"yokai3x4"
_VERSION = 1
_NUMBER = struct.Struct("<I")
_CHECKSUMS_START = len(_SIGNATURE) + _NUMBER.size
_CHECKSUMS_END = _CHECKSUMS_START + CHUNK_COUNT * _NUMBER.size
_TABLE_START = 256 * 1024
FILE_SIZE = _TABLE_START + TABLE_SIZE
# Writing takes seconds, so an older draft belongs to a run that was killed.
_ABANDONED_SECONDS = 600


class TableError(Exception):
    """The table cannot be used, built or consulted. The message says why."""


class TableMissingError(TableError):
    """There is no table at the path."""


def default_table_path() -> Path:
    """The table's place: in `YOKAI_HOME` if that is set, else in the user's data folder."""
    if home := os.environ.get("YOKAI_HOME"):
        return Path(os.path.expanduser(home), _NAME)
    if sys.platform == "win32":
        folder = os.environ.get("LOCALAPPDATA") or "~/AppData/Local"
    elif sys.platform == "darwin":
        folder = "~/Library/Application Support"
    else:
        folder = os.environ.get("XDG_DATA_HOME") or "~/.local/share"
    return Path(os.path.expanduser(folder), "yokai-usi", _NAME)


def table_path(path: str | os.PathLike[str] | None) -> Path:
    """The file that a user means by a path, which may name its folder."""
    if path is None:
        return default_table_path()
    path = Path(os.path.expanduser(path))
    return path / _NAME if os.path.isdir(path) else path


class TableFile:
    """The file, mapped. Opening checks its size and header; `check` vouches for the rest."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            # Opening a pipe would wait for ever.
            if not stat.S_ISREG(path.stat().st_mode):
                raise TableError(f"{path} is not a 3x4 table")
            with path.open("rb") as file:
                self._header = file.read(_TABLE_START)
                self._check_header(os.fstat(file.fileno()).st_size)
                mapping = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        except FileNotFoundError:
            message = f"there is no 3x4 table at {path}: run `yokai solve` to build it"
            raise TableMissingError(message) from None
        except (OSError, ValueError) as error:
            raise TableError(f"cannot read the 3x4 table {path}: {cause_of(error)}") from error
        self.plies = memoryview(mapping)[_TABLE_START:]

    def check(self, chunk: int) -> None:
        (expected,) = _NUMBER.unpack_from(self._header, _CHECKSUMS_START + chunk * _NUMBER.size)
        if _checksum(self.plies, chunk) != expected:
            raise self.damaged(f"wrong checksum at byte {_TABLE_START + chunk * CHUNK_SIZE}")

    def check_all(self) -> None:
        for chunk in range(CHUNK_COUNT):
            self.check(chunk)

    def damaged(self, cause: str) -> TableError:
        return TableError(
            f"the 3x4 table {self.path} is damaged ({cause}): run `yokai solve` to rebuild it"
        )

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


def remove_abandoned_drafts(path: Path) -> None:
    for draft in path.parent.glob(f".{path.name}.*.tmp"):
        with contextlib.suppress(OSError):
            if time.time() - draft.stat().st_mtime > _ABANDONED_SECONDS:
                draft.unlink()


def cause_of(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)


def _checksum(plies: memoryview, chunk: int) -> int:
    return zlib.crc32(plies[chunk * CHUNK_SIZE : (chunk + 1) * CHUNK_SIZE])


def _sealed(header: bytes) -> bytes:
    return (header + _NUMBER.pack(zlib.crc32(header))).ljust(_TABLE_START, b"\0")
