"""Runs a tournament in its folder: admits the engines, has the games played, and stores them."""

import contextlib
import json
import logging
import os
from collections.abc import Callable, Collection, Mapping
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from notation import get_variant

from ...errors import FaultError, MatchError, writing_to
from ..field.entrants import Event
from ..field.identity import unseen_notice
from ..game.record import GameRecord
from ..plan.submissions import check_sandboxes
from ..plan.tournament import MAX_ENGINES, Tournament
from ..report import write_report
from ..results.results import Results
from ..results.wording import decision_line, fault_words
from ..store import OPENINGS, PGN, SETTINGS, load_results
from ..store.folder import Setup, claim_folder, holds_match, read_setup, write_setup
from ..store.journal import Journal
from ..store.ledger import Ledger
from ..store.pgn import mend_pgn
from .admission import Admission, Field, Orders, count_settled
from .broadcast import Broadcast, MoveEvent
from .changes import differences
from .dispatch import Dispatcher, Venue, open_venue
from .round_openings import READ_WHOLE, FixedBook, GeneratedBook

_log = logging.getLogger(__name__)


def run_tournament(
    tournament: Tournament,
    folder: str | os.PathLike[str],
    *,
    concurrency: int = 1,
    executor: Executor | None = None,
    log: str | os.PathLike[str] | None = None,
    on_start: Callable[[Results], object] | None = None,
    on_game: Callable[[GameRecord, Results], object] | None = None,
    on_move: Callable[[MoveEvent], object] | None = None,
    withdraw: Collection[str] = (),
    disqualify: Collection[str] = (),
    replay: Collection[str] = (),
    allow_changed: bool = False,
    keep_going: bool = False,
) -> Results:
    """Plays the games that the folder lacks, `concurrency` at a time, on threads or the executor.

    The callbacks run on the calling thread: `on_start` with what the folder already holds,
    `on_move` as the games go on, and `on_game` once a game is on the disk. An exception in one,
    like Ctrl-C, stops the tournament with every finished game kept. The remaining arguments are
    as the options of `yokai match`.
    """
    if concurrency < 1:
        raise MatchError("concurrency must be 1 or more")
    folder = Path(folder)
    check_sandboxes(tournament.specs(), folder)
    orders = Orders(withdraw, disqualify, replay, allow_changed, keep_going)
    is_fixed = tournament.openings is not None or tournament.opening_plies == 0
    # A match that began with all of a large file read knows it only so.
    known = read_setup(folder).conditions if (folder / SETTINGS).exists() else {}
    whole = READ_WHOLE in str(known.get("openings"))
    fixed = FixedBook(tournament, whole=whole) if is_fixed else None
    conditions = tournament.conditions(fixed.fingerprint if fixed else None)
    broadcast = Broadcast(folder, on_move)
    with contextlib.ExitStack() as stack:
        log = os.path.abspath(log) if log else None
        venue = stack.enter_context(open_venue(executor, concurrency, log, broadcast))
        results, field = _open_folder(
            stack, tournament, folder, conditions, orders, venue, broadcast
        )
        with writing_to(folder):
            book = fixed or GeneratedBook(Journal(folder / OPENINGS), tournament)
        stack.callback(book.close)
        dispatcher = Dispatcher(folder, results, field, orders, venue, broadcast, book)
        stored, resumed = None, results.games
        try:
            if on_start:
                on_start(results)
            for game in dispatcher.play(tournament.rules):
                if on_game:
                    on_game(game, results)
            stored = results
        finally:
            dispatcher.finish()
            with writing_to(folder):
                # An interrupt may have come between storing a game and counting it.
                stored = stored or load_results(folder)
                mend_pgn(folder / PGN, stored)
                write_report(folder, stored)
    for entrant in results.entrants if results.games == resumed else ():
        if entrant.unseen:
            _log.warning("warning: %s", unseen_notice(entrant))
    check_faults(results, "--replay that engine once it is mended, or count")
    return results


def check_faults(results: Results, advice: str) -> None:
    if game := results.scorebook.fault:
        detail = f" ({game.detail})" if game.detail else ""
        raise FaultError(
            f"the SPRT has no verdict, as {fault_words(game)}{detail}. "
            f"{advice} such games as losses with --keep-going"
        )


def _open_folder(
    stack: contextlib.ExitStack,
    tournament: Tournament,
    folder: Path,
    conditions: Mapping[str, Any],
    orders: Orders,
    venue: Venue,
    broadcast: Broadcast,
) -> tuple[Results, Field]:
    """Nothing is stored until every engine has been admitted."""
    before = None
    with writing_to(folder):
        if holds_match(folder):
            stack.enter_context(claim_folder(folder))
            stack.enter_context(broadcast.on_air())
            before = _resumable(tournament, folder, conditions)
    examine = partial(venue.examine, variant=get_variant(tournament.variant))
    field = Admission(tournament, folder, before, orders, examine).admit()
    if len(field.entrants) > MAX_ENGINES:
        raise MatchError(f"a tournament has at most {MAX_ENGINES} engines")
    name = tournament.event or (before.event if before else "")
    site = tournament.site or (before.site if before else "")
    event = Event(field.entrants, tournament.planned_stages(), tournament.swap, name, site)
    event = replace(event, keep_going=orders.keep_going, settled=count_settled(before))
    event = replace(event, renamed=before.scorebook.event.renamed) if before else event
    setup, ledger = Setup(conditions, event), Ledger(folder)
    with writing_to(folder):
        if not before:
            stack.enter_context(claim_folder(folder))
            if holds_match(folder):
                raise MatchError(f"another match has begun in {folder}")
            write_setup(folder, setup)
            stack.enter_context(broadcast.on_air())
        elif (before.event, before.site) != (name, site):
            (folder / PGN).unlink(missing_ok=True)
        # Decisions come first, or a kill here could let a new build pass for the old one.
        ledger.mend()
        for decision in field.decisions:
            ledger.append(decision)
            _log.info("%s", decision_line(decision))
        write_setup(folder, setup)
        results = load_results(folder)
        mend_pgn(folder / PGN, results)
    return results, field


def _resumable(tournament: Tournament, folder: Path, conditions: Mapping[str, Any]) -> Results:
    stored = dict(read_setup(folder).conditions)
    if changes := list(differences(stored, json.loads(json.dumps(conditions)))):
        raise MatchError(
            f"{folder} holds a match with other settings ({'; '.join(changes)}). "
            "Repeat its settings to resume it, or use another folder"
        )
    results = load_results(folder)
    results.scorebook.schedule.check_change(tournament.planned_stages())
    return results
