"""Where independent tasks run: in processes on this machine, or on a Dask cluster."""

import importlib
import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor, ProcessPoolExecutor
from contextlib import contextmanager
from typing import NamedTuple

__all__ = ["ClusterError", "Workers", "open_workers"]

_CONNECT_SECONDS = 15
_FIRST_WORKER_SECONDS = 60


class ClusterError(Exception):
    """The cluster cannot be reached or has failed. The message is fit to show to a user."""


class Workers(NamedTuple):
    executor: Executor
    slots: int
    """How many tasks to keep submitted."""


@contextmanager
def open_workers(concurrency: int | None = None, scheduler: str | None = None) -> Iterator[Workers]:
    """By default there is a slot for each core here, or for each thread of the cluster's workers.

    Tasks must be picklable. A cluster runs a task again if its worker dies, and its future still
    gives one result, so only the caller should store results.
    """
    with _cluster(scheduler, concurrency) if scheduler else _processes(concurrency) as workers:
        yield workers


@contextmanager
def _processes(concurrency: int | None) -> Iterator[Workers]:
    slots = concurrency or os.cpu_count() or 1
    executor = ProcessPoolExecutor(slots, multiprocessing.get_context("spawn"), _follow_parent)
    try:
        yield Workers(executor, slots)
    finally:
        executor.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """Leaves Ctrl-C to the parent, and ends with it even if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _cluster(address: str, concurrency: int | None) -> Iterator[Workers]:
    try:
        # By name, so that type checking gives the same answer with and without the extra.
        dask = importlib.import_module("distributed")
    except ImportError:
        advice = 'run `pip install ".[cluster]"` in the project\'s folder'
        raise ClusterError(f"a scheduler needs Dask: {advice}") from None
    # It logs failures at length that are reported below in one line.
    for name in ("distributed", "distributed.client"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        client = dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise ClusterError(f"cannot reach the scheduler at {address}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_FIRST_WORKER_SECONDS)
        except TimeoutError:
            raise ClusterError(f"the scheduler at {address} has no workers") from None
        # Not pure: equal tasks are to be run again, not answered from Dask's memory.
        executor = client.get_executor(pure=False)
        try:
            yield Workers(executor, concurrency or sum(client.nthreads().values()))
        except dask.KilledWorker:
            raise ClusterError("one task was on several workers when they died") from None
        except Exception as error:
            if isinstance(error, CancelledError) or client.status != "running":
                raise ClusterError(f"lost the scheduler at {address}") from error
            raise
        finally:
            executor.shutdown(wait=False)
