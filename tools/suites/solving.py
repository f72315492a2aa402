"""Puts each problem to an engine."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from typing import NamedTuple

from ..engines import EngineClient, EngineError, EngineSpec, Reply
from ..pool import EnginePool
from ..workers.executors import Workers
from ..workers.tasks import completed
from .problems import Problem

# One position may trip an engine. When this many have, it is broken.
_MOST_FAULTS = 3


class Solution(NamedTuple):
    """When the engine found the answer that it then kept."""

    seconds: float
    depth: int | None
    nodes: int | None


class Attempt(NamedTuple):
    problem: Problem
    reply: Reply = Reply(None)
    solution: Solution | None = None
    error: str | None = None


def run_suite(
    problems: Sequence[Problem],
    spec: EngineSpec,
    concurrency: int,
    on_attempt: Callable[[Attempt], None],
) -> None:
    """The spec has the limit. If the engine failed anywhere, `EngineError` is raised at the end."""
    faults: list[Attempt] = []
    with ThreadPoolExecutor(concurrency) as threads, closing(EnginePool()) as pool:
        for variant in dict.fromkeys(problem.board.variant for problem in problems):
            spec = pool.identify(spec, variant, None)[0]

        def tasks() -> Iterator[tuple[None, Callable[[], Attempt]]]:
            for problem in problems:
                if len(faults) < _MOST_FAULTS:
                    yield None, partial(_attempt, pool, spec, problem)

        for _, attempt in completed(Workers(threads, concurrency), tasks()):
            faults += [attempt] * bool(attempt.error)
            on_attempt(attempt)
    if faults:
        others = f", and {len(faults) - 1} more" * (len(faults) > 1)
        raise EngineError(f"{faults[0].error}, at position {faults[0].problem.number}{others}")


def _attempt(pool: EnginePool, spec: EngineSpec, problem: Problem) -> Attempt:
    try:
        with pool.borrow(spec, problem.board.variant, None) as engine:
            return _solve(engine, problem)
    except EngineError as error:
        return Attempt(problem, error=str(error))


def _solve(engine: EngineClient, problem: Problem) -> Attempt:
    found, score = None, None
    with engine.analysis(problem.board, engine.spec.limit) as analysis:
        for line in analysis:
            score = line.score
            if line.pv and not problem.is_solved_by(line.pv[0], score):
                found = None
            elif line.pv:
                found = found or Solution(line.seconds, line.depth, line.nodes)
    reply = analysis.wait()
    if not problem.is_solved_by(reply.move, score):
        return Attempt(problem, reply)
    found = found or Solution(reply.seconds, reply.depth, reply.nodes)
    return Attempt(problem, reply, found._replace(seconds=min(found.seconds, reply.seconds)))
