"""Builds the table and audits it, sharing the core's work among threads."""

import contextlib
import itertools
import shutil
import tempfile
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from notation import Board
from notation.files import write_bytes

from ..core.solver.audit import Census, first_wrong
from ..core.solver.index import BLOCK_COUNT
from ..core.solver.reader import TABLE_SIZE
from ..core.solver.retrograde import SCRATCH_SIZE, Retrograde
from . import storage
from .positions import SOLVED, position_of, sfen_of
from .storage import TableError, TableFile, cause_of
from .strategy import Strategy
from .table import Table

Progress = Callable[[float], None]
"""Hears the share of the work that is done, from 0 to 1."""

# For the progress bar alone: about half the time goes on this many plies.
_HALFWAY_PLY = 14
_VERIFY_STEP = 1 << 20


class Counts(NamedTuple):
    won: int
    drawn: int
    lost: int
    longest_win: int


def solve(path: Path, threads: int, progress: Progress) -> None:
    """Solve the game and write its table. Raises `TableError`, early where that can be known."""
    try:
        _prepare(path)
        analysis = _analyse(threads, progress)
        try:
            with _sole_writer(path):
                storage.write_table(path, memoryview(analysis))  # type: ignore[arg-type]
        except PermissionError:
            # Windows cannot replace a table that an engine has open. A sound one can stay.
            if not _is_sound(path):
                raise
    except OSError as error:
        raise TableError(f"cannot write the 3x4 table {path}: {storage.cause_of(error)}") from error
    except MemoryError:
        raise TableError("not enough memory: solving takes about 500 MiB") from None
    progress(1)


def verify(path: Path, threads: int, progress: Progress) -> None:
    """Raise `TableError` unless every position has the value of its best move.

    Only the true solution passes: distances cannot justify each other in a circle.
    """
    file = TableFile(path)
    table = file.read_all()
    starts = range(0, TABLE_SIZE, _VERIFY_STEP)
    with _pool(threads) as pool:
        results = pool.map(partial(first_wrong, table), starts, [*starts[1:], TABLE_SIZE])
        for done, wrong in enumerate(results, 1):
            if wrong is not None:
                cause = f"the value of {sfen_of(wrong)} is not that of its best move"
                raise file.damaged(cause)
            progress(done / len(starts))


def count_reachable(path: Path, progress: Progress) -> Counts:
    """Count as Tanaka did: positions that play reaches with no koropokkuru to take nor try made."""
    census = Census(TableFile(path).read_all(), position_of(Board(SOLVED)))
    found, idle_blocks = 0, 0
    blocks = itertools.cycle(range(BLOCK_COUNT))
    while idle_blocks < BLOCK_COUNT:
        new = census.expand(next(blocks))
        found += new
        idle_blocks = 0 if new else idle_blocks + 1
        progress(min(1, 2.5 * found / TABLE_SIZE))  # about two in five are reached
    progress(1)
    counts = census.counts()
    longest = max(plies for plies in range(1, len(counts), 2) if counts[plies])
    return Counts(sum(counts[1::2]), counts[0], sum(counts[2::2]), longest)


def _analyse(threads: int, progress: Progress) -> Retrograde:
    analysis = Retrograde()
    own = threading.local()

    def settle(ply: int, block: int) -> int:
        if not hasattr(own, "scratch"):
            own.scratch = bytearray(SCRATCH_SIZE)
        return analysis.settle(block, ply, own.scratch)

    blocks = list(range(BLOCK_COUNT))
    with _pool(threads) as pool:
        for ply in itertools.count(1):
            counts = dict(zip(blocks, pool.map(partial(settle, ply), blocks), strict=True))
            if not any(counts.values()):
                break
            # The busiest blocks go first, so that the threads finish a ply together.
            blocks.sort(key=counts.__getitem__, reverse=True)
            progress(0.97 * (1 - 0.5 ** (ply / _HALFWAY_PLY)))
        list(pool.map(analysis.finish, blocks))
    return analysis


@contextlib.contextmanager
def _pool(threads: int) -> Iterator[ThreadPoolExecutor]:
    """A pool that drops its queue on the way out, so that an interrupt is prompt."""
    pool = ThreadPoolExecutor(threads)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def _prepare(path: Path) -> None:
    """Make the folder, and refuse now what could not be written later."""
    if path.parent.is_file():
        raise OSError(f"{path.parent} is a file, not a folder")
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.is_dir():
        raise OSError("a folder has that name")
    tempfile.TemporaryFile(dir=path.parent).close()
    with _sole_writer(path):
        # Nobody is writing, so a draft is what a killed run left.
        for draft in path.parent.glob(f".{path.name}.*.tmp"):
            with contextlib.suppress(OSError):
                draft.unlink()
        free = shutil.disk_usage(path.parent).free
    if free < storage.FILE_SIZE:
        raise OSError(
            f"it needs {storage.FILE_MEBIBYTES} MiB, and the disk has {free >> 20} MiB free"
        )


def _sole_writer(path: Path) -> FileLock:
    """Waits while another run writes. The system frees the lock however a run ends."""
    return FileLock(path.with_name(f".{path.name}.lock"))


def _is_sound(path: Path) -> bool:
    try:
        TableFile(path).read_all()
    except TableError:
        return False
    return True


def write_strategy(path: Path, destination: Path) -> int:
    """Write the strategy that the table at `path` gives, and return its number of positions."""
    if destination.exists() and destination.samefile(path):
        raise TableError(f"{destination} is the table itself")
    strategy = Strategy.from_table(Table.open(path))
    try:
        write_bytes(destination, strategy.to_bytes())
    except OSError as error:
        raise TableError(f"cannot write {destination}: {cause_of(error)}") from error
    return len(strategy.positions)
