"""Keep an executor busy with tasks that are made only when there is room for them."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import islice
from typing import TypeVar

from .executors import Workers

Label = TypeVar("Label")
Result = TypeVar("Result")


def completed(
    workers: Workers, tasks: Iterable[tuple[Label, Callable[[], Result]]]
) -> Iterator[tuple[Label, Result]]:
    """Each task's label and result, as they finish."""
    waiting = iter(tasks)
    running: dict[Future[Result], Label] = {}
    while True:
        for label, task in islice(waiting, workers.slots - len(running)):
            running[workers.executor.submit(task)] = label
        if not running:
            return
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            yield running.pop(future), future.result()
