"""Keeps two runs from overwriting each other's work."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .errors import MatchError, writing_to


@contextmanager
def holding(lock_file: Path, refusal: str) -> Iterator[None]:
    """Raises the refusal if another run has the lock. The system frees it however a run ends."""
    from filelock import FileLock, Timeout

    with writing_to(lock_file):
        try:
            held = FileLock(lock_file).acquire(blocking=False)
        except Timeout:
            raise MatchError(refusal) from None
    with held:
        try:
            yield
        finally:
            with suppress(OSError):  # Windows keeps an open file, and removes it on release.
                lock_file.unlink()
