"""Where independent tasks run: in processes on this machine, or on a Dask cluster."""

import importlib
import logging
import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, NamedTuple

from ..errors import MatchError

_log = logging.getLogger(__name__)
_KNOCK_SECONDS = 5
_CONNECT_SECONDS = 15
_FIRST_WORKER_SECONDS = 60
_PATIENCE_SECONDS = 4
# Windows waits for at most 63 handles at once, and the executor has two of its own.
_MOST_WINDOWS_PROCESSES = 61

Send = Callable[[Any], object]


class ClusterError(MatchError):
    """The cluster cannot be reached or has failed."""


class Workers(NamedTuple):
    executor: Executor
    slots: int
    """How many tasks to keep submitted."""


@contextmanager
def open_workers(concurrency: int | None = None, scheduler: str | None = None) -> Iterator[Workers]:
    """By default there is a slot for each usable core, or for each thread of the cluster's workers.

    Tasks must be picklable. A cluster runs a task again if its worker dies, and its future still
    gives one result, so only the caller should store results.
    """
    with _cluster(scheduler, concurrency) if scheduler else _processes(concurrency) as workers:
        yield workers


class Channel(NamedTuple):
    """A way for running tasks to send messages to whoever submitted them."""

    connect: Callable[[], Send] | None
    """To be called on a task's own thread. None where the executor has no such way."""
    is_local: bool = False


@contextmanager
def open_channel(executor: Executor, receive: Send) -> Iterator[Channel]:
    """Threads and Dask workers can send. `receive` runs on another thread, and must be quick."""
    if isinstance(executor, ThreadPoolExecutor):
        yield Channel(lambda: receive, is_local=True)
    elif hasattr(client := getattr(executor, "_client", None), "subscribe_topic"):
        assert client
        topic = f"yokai-{os.urandom(8).hex()}"
        client.subscribe_topic(topic, lambda event: receive(pickle.loads(event[1])))
        try:
            yield Channel(partial(_connect_worker, topic))
        finally:
            with suppress(Exception):  # The scheduler may be what has failed.
                client.unsubscribe_topic(topic)
    else:
        yield Channel(None)


def _connect_worker(topic: str) -> Send:
    worker = importlib.import_module("distributed").get_worker()
    return lambda message: worker.log_event(topic, pickle.dumps(message))


@contextmanager
def _processes(concurrency: int | None) -> Iterator[Workers]:
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    from usi_engine.search.helpers import usable_cores

    slots = concurrency or usable_cores()
    if sys.platform == "win32":
        slots = min(slots, _MOST_WINDOWS_PROCESSES)
    executor = ProcessPoolExecutor(slots, multiprocessing.get_context("spawn"), _follow_parent)
    try:
        yield Workers(executor, slots)
    finally:
        executor.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """Leaves Ctrl-C to the parent, and ends with it even if it is killed."""
    import multiprocessing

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
        _knock(dask, address)
        client = dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise ClusterError(f"cannot reach the scheduler at {address}: {error}") from None
    with client, _watching_workers(client, address):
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


def _knock(dask: Any, address: str) -> None:
    """A client that fails to connect hangs when it is dropped, and then prints a traceback."""
    import asyncio

    async def knock() -> None:
        security = dask.Security().get_connection_args("client")
        if address.startswith("tls://") and not security["ssl_context"]:
            raise ValueError("Dask's configuration names no certificates (distributed.comm.tls)")
        connection = await dask.comm.connect(address, timeout=_KNOCK_SECONDS, **security)
        await connection.close()

    asyncio.run(knock())


@contextmanager
def _watching_workers(client: Any, address: str) -> Iterator[None]:
    """Tasks wait for a worker in silence, which would look like a hang."""
    over = threading.Event()

    def watch() -> None:
        seen, is_waiting = time.monotonic(), False
        with suppress(Exception):  # A lost scheduler is reported by whoever waits for a task.
            while not over.wait(1):
                if client.nthreads():
                    if is_waiting:
                        _log.warning("A worker has joined, so the work goes on")
                    seen, is_waiting = time.monotonic(), False
                elif not is_waiting and time.monotonic() - seen > _PATIENCE_SECONDS:
                    _log.warning("The scheduler at %s has no workers; waiting for one", address)
                    is_waiting = True

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        over.set()
