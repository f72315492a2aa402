"""Plays a run's pairs of games."""

import json
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import asdict, dataclass, replace
from functools import partial
from itertools import cycle, islice
from random import Random
from typing import NamedTuple

from notation import Board, Variant
from usi_engine.search.helpers import usable_cores

from ..engines import EngineError, EngineSpec
from ..engines.connect import leave_book
from ..match import GameRules, GameTask, ResignRule, generate_openings
from ..match.field.survey import Survey, survey
from ..match.running.tasks import Examination, examine, run_game_in
from ..pool import EnginePool, process_pool
from ..workers.executors import Workers, open_workers
from ..workers.tasks import completed
from .run_file import RunFile
from .spsa import Trial, Tuning

# Decided and endless games are cut short, as their ends tell nothing.
RULES = GameRules(max_plies=240, resign=ResignRule(movecount=2, score=1200, twosided=True))


@dataclass(frozen=True)
class Conditions:
    """The engine has its limit."""

    engine: EngineSpec
    variant: Variant
    rules: GameRules = RULES
    seed: int = 0
    rate: float | None = None

    def describe(self) -> dict[str, str]:
        engine = {"engine": self.engine.label, "limit": str(self.engine.limit)}
        return engine | {"variant": self.variant.name, "rules": json.dumps(asdict(self.rules))}


class _Pair(NamedTuple):
    lead: float = 0
    fault: str = ""
    survey: Survey = Survey()


def run_tuning(
    tuning: Tuning,
    conditions: Conditions,
    file: RunFile,
    pairs: int,
    on_pair: Callable[[], None],
    *,
    openings: Sequence[Board] = (),
    concurrency: int | None = None,
    scheduler: str | None = None,
) -> None:
    """Plays until the run has `pairs` pairs, or raises `EngineError` once the engine has failed.

    Without `openings`, level ones are made. The file is asked whether the engine may go on.
    """
    with ExitStack() as stack:
        pool = None
        if scheduler:
            workers = stack.enter_context(open_workers(concurrency, scheduler))
        else:
            # On threads of our own we also own the engines, and can end them at once.
            slots = concurrency or usable_cores()
            workers = Workers(stack.enter_context(ThreadPoolExecutor(slots)), slots)
            pool = stack.enter_context(closing(EnginePool()))
        check = partial(_check_engine, pool, conditions, tuning)
        found = workers.executor.submit(check).result()
        watch = file.admit(
            found, conditions.engine, conditions.describe(), workers.slots, bool(pool)
        )
        if tuning.pairs >= pairs:
            return
        conditions = replace(conditions, engine=found.spec)
        series = stack.enter_context(closing(_series(openings, conditions, tuning.pairs)))
        faults: list[str] = []

        def tasks(numbers: Iterable[int]) -> Iterator[tuple[Trial, Callable[[], _Pair]]]:
            for number, opening in zip(numbers, series, strict=False):
                if faults:
                    return
                chance = Random(f"{conditions.seed} {number}")
                trial = tuning.trial(number, pairs, chance, conditions.rate)
                yield trial, partial(_play_pair, pool, conditions, trial, opening)

        for trial, pair in completed(workers, tasks(range(tuning.pairs + 1, pairs + 1))):
            if pair.fault:
                faults.append(pair.fault)
            else:
                file.note(watch.changes(pair.survey), watch.entrant)
                tuning.learn(trial, pair.lead)
                on_pair()
    if faults:
        raise EngineError(faults[0])


def _series(
    openings: Sequence[Board], conditions: Conditions, played: int
) -> Generator[Board, None, None]:
    if openings:
        boards = list(openings)
        Random(conditions.seed).shuffle(boards)
        yield from islice(cycle(boards), played, None)
    else:
        seed = Random(f"{conditions.seed} {played}").getrandbits(32)
        yield from generate_openings(conditions.variant, seed=seed)


def _check_engine(pool: EnginePool | None, conditions: Conditions, tuning: Tuning) -> Examination:
    """Sees that the engine takes both ends of every range, and finds its protocol and name."""
    pool = pool or process_pool()
    if (found := examine(conditions.engine, conditions.variant, None, pool)).error:
        raise EngineError(found.error)
    with pool.borrow(found.spec, conditions.variant, None, attempts=1) as engine:
        leave_book(engine)
        spec = replace(engine.spec, name=engine.name)
        engine.configure({name: each.rounded(each.low) for name, each in tuning.parameters.items()})
        engine.configure(
            {name: each.rounded(each.high) for name, each in tuning.parameters.items()}
        )
        engine.close()
    return found._replace(spec=spec)


def _play_pair(
    pool: EnginePool | None, conditions: Conditions, trial: Trial, opening: Board
) -> _Pair:
    """A loss on a clock counts, as time may be what is tuned. No other forfeit says anything."""
    engine = conditions.engine
    plus, minus = (
        replace(_with(engine, values), name=f"{engine.name} ({side})")
        for side, values in (("plus", trial.plus), ("minus", trial.minus))
    )
    timed = bool(engine.limit and (engine.limit.has_clock or engine.limit.movetime))
    lead, late = 0.0, 0
    for first, second in ((plus, minus), (minus, plus)):
        task = GameTask(first, second, opening=opening, rules=conditions.rules)
        try:
            game = run_game_in(pool or process_pool(), task)
        except EngineError as error:
            return _Pair(fault=str(error))
        points = game.points(plus.label)
        late += game.reason == "time"
        if game.reason in ("crash", "illegal_move") or late > timed:
            values = trial.minus if points else trial.plus
            words = " ".join(f"{name}={value}" for name, value in values.items())
            return _Pair(fault=f"{game.detail}, with {words}")
        lead += 2 * points - 1
    return _Pair(lead, survey=survey(engine, is_quick=True))


def _with(spec: EngineSpec, values: Mapping[str, float]) -> EngineSpec:
    return replace(spec, options={**spec.options, **values})
