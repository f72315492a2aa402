"""Plays each entrant against the levels until its grade is settled."""

import logging
import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from notation import Board, Variant, get_variant
from notation.variants import DEFAULT_VARIANT

from ..engines.connect import as_spec
from ..errors import EngineError, writing_to
from ..locks import holding
from ..match.field.entrants import check_names, free_name
from ..match.field.identity import FileWatch, fingerprint
from ..match.field.survey import survey
from ..match.game.adjudication import GameRules
from ..match.game.publicity import public_options
from ..match.game.record import GameRecord
from ..match.plan.submissions import check_sandboxes
from ..match.running.tasks import Examination, GameTask, examine, run_game_in
from ..players.spec import AnyEngine, EngineSpec, find_script
from ..players.time_control import AnyLimit, TimeControl, as_time_control
from ..pool import EnginePool
from ..values import printable
from .estimate import TOP_LEVEL, Grade
from .folder import Entry, GradeFolder, level_name

DEFAULT_LIMIT = TimeControl(movetime=0.1)
# The conditions in which the levels' steps were measured. They are the same on any machine.
_LEVEL_LIMIT = TimeControl(nodes=20_000)
_LEVEL_OPTIONS = {"Use_Table": False, "OwnBook": False, "Hash": 1}
_RULES = GameRules(max_plies=200)
_LEVEL_NAMES = frozenset(map(level_name, range(TOP_LEVEL + 1)))
_log = logging.getLogger(__name__)


def grade_entrants(
    entrants: Sequence[AnyEngine],
    folder: str | os.PathLike[str],
    *,
    variant: str | Variant = DEFAULT_VARIANT,
    limit: AnyLimit = DEFAULT_LIMIT,
    concurrency: int = 1,
    on_game: Callable[[GameRecord, Grade], object] | None = None,
) -> list[Grade]:
    """Plays the games that the folder lacks. An entrant that cannot play gets an `error`."""
    path, variant, limit = Path(folder), get_variant(variant), as_time_control(limit)
    specs = [replace(spec, limit=spec.limit or limit) for spec in map(as_spec, entrants)]
    check_sandboxes(specs, path)
    with ExitStack() as stack:
        with writing_to(path):
            path.mkdir(parents=True, exist_ok=True)
        stack.enter_context(holding(path / "grading.lock", f"another grading is using {path}"))
        stored = GradeFolder.open(path, variant, str(limit))
        threads = stack.enter_context(ThreadPoolExecutor(concurrency))
        pool = stack.enter_context(closing(EnginePool()))
        found = list(threads.map(partial(examine, variant=variant, log=None, pool=pool), specs))
        field = dict(_admit(stored, specs, found))
        stack.enter_context(_watching_exits(stored, field, pool))
        try:
            for name, game in _play(stored, field, threads, concurrency, pool):
                if on_game:
                    on_game(game, stored.grade(name))
        finally:
            with writing_to(path):
                stored.write_outputs()
    return list(map(stored.grade, field))


class _Candidate(NamedTuple):
    spec: EngineSpec
    watch: FileWatch


def _admit(
    stored: GradeFolder, specs: Sequence[EngineSpec], examined: Sequence[Examination]
) -> Iterator[tuple[str, _Candidate]]:
    entries: dict[str, Entry] = {}
    chosen = [spec.name for spec in specs if spec.name]
    check_names(chosen, _LEVEL_NAMES)
    for spec, found in zip(specs, examined, strict=True):
        entry = Entry(_origin(spec, stored.path), fingerprint(found.entrant("", spec)))
        others = (name for name, old in stored.entries.items() if not _is_same(old, entry))
        name = spec.name or free_name(_label(found), {*entries, *chosen, *_LEVEL_NAMES, *others})
        old = stored.entries.get(name, entry)
        entrant = found._replace(written=sorted({*found.written, *old.written})).entrant("", spec)
        now = fingerprint(entrant)
        kept = old.fingerprint if now == old.settled else now
        if found.error:
            _log.warning("%s cannot be graded: %s", name, found.error)
        elif kept != old.fingerprint:
            _log.info("%s has changed, so its earlier games do not count", name)
        entries[name] = Entry(entry.origin, kept, found.error, entrant.written, now)
        watch = FileWatch(entrant, found.survey, 1, is_local=True)
        yield name, _Candidate(replace(found.spec, name=name), watch)
    with writing_to(stored.path):
        stored.enter(entries)


@contextmanager
def _watching_exits(
    stored: GradeFolder, field: dict[str, _Candidate], pool: EnginePool
) -> Iterator[None]:
    """An entrant may write as it ends."""
    try:
        yield
    finally:
        before = {name: survey(each.spec, is_quick=True) for name, each in field.items()}
        pool.close()
        for name, (spec, watch) in field.items():
            watch.see_exit(before[name], survey(spec, is_quick=True))
            with writing_to(stored.path):
                stored.note_writing(name, watch.entrant)


def _is_same(old: Entry, new: Entry) -> bool:
    """It may have been edited, or moved."""
    return old.origin == new.origin or old.fingerprint == new.fingerprint


def _origin(spec: EngineSpec, folder: Path) -> str:
    if spec.function or not spec.command:
        return spec.function.name if spec.function else ""
    script = os.path.abspath(os.path.join(spec.directory or "", find_script(spec)))
    try:
        return os.path.relpath(script, folder)
    except ValueError:  # They are on two drives.
        return script


def _label(found: Examination) -> str:
    spec = found.spec
    name = Path(find_script(spec)).stem if found.error and spec.command else spec.label
    options = public_options(spec.options)
    return printable(f"{name} ({' '.join(options)})" if options else name)


def _play(
    stored: GradeFolder,
    field: dict[str, _Candidate],
    threads: Executor,
    slots: int,
    pool: EnginePool,
) -> Iterator[tuple[str, GameRecord]]:
    """An entrant has one game at a time, since each decides whom it plays next."""
    waiting = deque(field)
    running: dict[Future[GameRecord], str] = {}
    while waiting or running:
        while waiting and len(running) < slots:
            name = waiting.popleft()
            entry, estimate = stored.entries[name], stored.estimate(name)
            if not (entry.error or estimate.is_settled()):
                game = partial(_game, pool, field[name].spec, entry.fingerprint, stored.variant)
                running[threads.submit(game, estimate.opponent, estimate.games)] = name
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            name = running.pop(future)
            with writing_to(stored.path):
                try:
                    record, (spec, watch) = future.result(), field[name]
                    changes = watch.changes(survey(spec, is_quick=True))
                    stored.note_writing(name, watch.entrant)
                    if changes:
                        raise EngineError(f"it changed while it was graded ({changes})")
                    stored.add(record)
                except EngineError as error:
                    _log.warning("%s cannot be graded: %s", name, error)
                    stored.enter({name: stored.entries[name]._replace(error=str(error))})
                    continue
            waiting.appendleft(name)
            yield name, record


def _game(
    pool: EnginePool, spec: EngineSpec, fingerprint: str, variant: Variant, level: int, number: int
) -> GameRecord:
    """The seed is the game's number, so that nobody else's games have a bearing on it."""
    options = {**_LEVEL_OPTIONS, "Skill_Level": level, "Seed": number + 1}
    seats = [
        (spec, spec.label, fingerprint),
        (EngineSpec(options=options, limit=_LEVEL_LIMIT), level_name(level), level_name(level)),
    ]
    specs, names, fingerprints = zip(*(reversed(seats) if number % 2 else seats), strict=True)
    task = GameTask(*specs, opening=Board(variant), rules=_RULES, round=number // 2 + 1)
    game = run_game_in(pool, task)
    return replace(game, first=names[0], second=names[1], fingerprints=fingerprints)
