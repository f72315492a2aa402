"""Short digests of files and texts."""

import hashlib
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

_BLOCK = 1 << 18
_LEFT_BY_BUILDS = (".pyc", ".c", ".o")
SAMPLES = 1024
"""How many blocks are read of a large file in a folder."""
EMPTY = hashlib.sha256(b"0").hexdigest()[:16]
"""The digest of an empty file, which is as good as none."""


def combined(parts: Iterable[str]) -> str:
    text = " ".join(parts)
    return text and hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def file_digest(path: str, *, samples: int | None = None) -> str:
    """Empty unless it is a file. With `samples`, only so many evenly spaced blocks are read."""
    with suppress(OSError, ValueError):
        if os.path.isfile(path):
            status = os.stat(path)
            step = max(_BLOCK, status.st_size // samples if samples else 0)
            return _read_digest(path, status.st_size, step, status.st_mtime_ns, status.st_ctime_ns)
    return ""


@lru_cache(8192)
def _read_digest(path: str, size: int, step: int, *times: int) -> str:
    digest = hashlib.sha256(str(size).encode())
    with open(path, "rb") as stream:
        for start in range(0, size, step):
            stream.seek(start)
            digest.update(stream.read(_BLOCK))
    return digest.hexdigest()[:16]


def folder_digest(paths: Sequence[Path]) -> str:
    kept = (path for path in paths if path.suffix not in _LEFT_BY_BUILDS and path.is_file())
    full = (str(path) for path in kept if path.stat().st_size)
    return combined(file_digest(path, samples=SAMPLES) for path in full)
