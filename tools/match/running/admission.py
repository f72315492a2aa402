"""Squares the engines of a run with those that its folder knows, and decides who plays."""

import logging
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from ...errors import EngineError, MatchError
from ...players.replies import NAMELESS
from ...players.spec import EngineSpec
from ...values import printable
from ..field.entrants import STATUS_AFTER, Decision, Entrant, check_names, free_name, plain_name
from ..field.identity import TERMS, carried_over, changes_of_program
from ..field.survey import Survey
from ..formats import FORMATS
from ..game.publicity import public_options
from ..game.record import FORFEIT
from ..plan.tournament import Tournament
from ..results.results import Results
from .changes import beyond_paths, changed_message, changed_settings
from .tasks import Examination

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Orders:
    """What the organiser asks of this run."""

    withdraw: Collection[str] = ()
    disqualify: Collection[str] = ()
    replay: Collection[str] = ()
    allow_changed: bool = False
    keep_going: bool = False

    def by_name(self) -> dict[str, str]:
        orders: dict[str, str] = {}
        for order in STATUS_AFTER:
            names = getattr(self, order)
            for name in [names] if isinstance(names, str) else names:
                if orders.setdefault(name, order) != order:
                    raise MatchError(f"cannot both {orders[name]} and {order} {name}")
        return orders


class Field(NamedTuple):
    entrants: list[Entrant]
    specs: dict[str, EngineSpec]
    """Of those that play."""
    broken: dict[str, str]
    """Why each of them cannot start, if so."""
    decisions: list[Decision]
    """Those that are new."""
    surveys: dict[str, Survey]


class Admission:
    """Writes nothing, so whatever it refuses leaves the folder as it was."""

    def __init__(
        self,
        tournament: Tournament,
        folder: Path,
        before: Results | None,
        orders: Orders,
        examine: Callable[[EngineSpec], Examination],
    ) -> None:
        self._tournament, self._folder, self._before = tournament, folder, before
        self._orders, self._ordered, self._examine = orders, orders.by_name(), examine
        self._field = Field(list(before.entrants if before else ()), {}, {}, [], {})

    def admit(self) -> Field:
        given, field = self._tournament.specs(), self._field
        known = self._recognise(given)
        # Our engine makes up the numbers in a new match, but joins none unasked.
        asked = given[: len(self._tournament.engines)] if self._before else given
        newcomers = [spec for number, spec in enumerate(asked) if number not in known]
        self._check_field(known, newcomers)
        for number, index in known.items():
            if self._status(field.entrants[index].name) == "playing":
                self._readmit(index, given[number])
        self._enter(newcomers, given)
        for name, order in self._ordered.items():
            was = self._before.status(name) if self._before else "playing"
            if order != "replay" and was != self._status(name):
                field.decisions.append(Decision.now(order, name))
        return field

    def _status(self, name: str) -> str:
        """As it will be."""
        was = self._before.status(name) if self._before else "playing"
        order = self._ordered.get(name, "")
        if order == "withdraw" and was == "disqualified":
            return was
        return STATUS_AFTER.get(order, was)

    def _recognise(self, given: Sequence[EngineSpec]) -> dict[int, int]:
        """Each given engine's entry: by its name, else by its settings, else in their order."""
        tests: list[Callable[[EngineSpec, Entrant], bool]] = [
            lambda spec, old: spec.name == old.name,
            lambda spec, old: (
                _are_unnamed(spec, old) and not changed_settings(old, spec, self._folder)
            ),
            lambda spec, old: _are_unnamed(spec, old) and self._status(old.name) == "playing",
        ]
        known: dict[int, int] = {}
        for is_same in tests:
            for number, spec in enumerate(given):
                for index, old in enumerate(self._field.entrants):
                    if number not in known and index not in known.values() and is_same(spec, old):
                        known[number] = index
        return known

    def _check_field(self, known: Mapping[int, int], newcomers: Sequence[EngineSpec]) -> None:
        entrants, before = self._field.entrants, self._before
        entered, new = [each.name for each in entrants], [s.name for s in newcomers if s.name]
        names = entered + new
        for name, order in self._ordered.items():
            if name not in names:
                choices = ", ".join(map(repr, names))
                cause = f"the engines are {choices}" if names else f"{self._folder} has none yet"
                raise MatchError(f"cannot {order} {name!r}: {cause}")
        check_names(new, entered, plain_name)  # A PGN could not keep look-alikes apart.
        for index, old in enumerate(entrants):
            if index not in known.values() and self._status(old.name) == "playing":
                raise MatchError(
                    f"{old.name} is entered in {self._folder}, but is not among these engines. "
                    "Give it too, or --withdraw or --disqualify it, or use another folder"
                )
        if not before:
            return
        opening = self._tournament.planned_stages()[0].format
        is_measured = before.sprt or opening == "gauntlet" or not before.scorebook.event.swap
        if is_measured and known.get(0) != 0 and self._status(names[0]) == "playing":
            raise MatchError(f"{names[0]} is the first engine in {self._folder}, and must stay so")
        if newcomers and before.sprt:
            raise MatchError(f"{newcomers[0].label} cannot join an SPRT, which is of two engines")
        if newcomers and before.scorebook.tally.last_round and not FORMATS[opening].is_open:
            raise MatchError(f"{newcomers[0].label} cannot join a {opening} that has begun")

    def _readmit(self, index: int, spec: EngineSpec) -> None:
        old, before = self._field.entrants[index], self._before
        assert before
        name, is_replayed = old.name, self._ordered.get(old.name) == "replay"
        differences = changed_settings(old, spec, self._folder)
        found = self._examine(replace(spec, name=name))
        new = found.entrant(name, spec)
        if not is_replayed and self._has_games(name):
            new = carried_over(old, new)
        differences = beyond_paths(differences, old, new)
        # Games under other terms are never pooled.
        has_other_terms = any(key in TERMS for key in differences)
        is_guarded = self._has_games(name) and not self._orders.allow_changed
        if differences and not is_replayed and (has_other_terms or is_guarded):
            other = "" if has_other_terms else ", add --allow-changed"
            changes = "; ".join(f"engine {index + 1} {each}" for each in differences.values())
            raise MatchError(
                f"{self._folder} holds a match with other settings for {name} ({changes}). Repeat "
                f"them to resume it, --replay that engine's games{other}, or use another folder"
            )
        if self._checked(found).error:
            # What is missing from an engine that cannot start is no change, as it will not play.
            files = {**old.files, **new.files}
            new = replace(old, settings=new.settings, files=files)
            found = found._replace(survey=replace(found.survey, files=files))
        changes = "; ".join([*differences.values(), *changes_of_program(old, new, found.survey)])
        if is_replayed:
            self._replay(name, changes)
        elif changes and self._has_games(name):
            if is_guarded:
                raise MatchError(changed_message(name, changes))
            self._field.decisions.append(Decision.now("allow_changed", name, changes))
        elif not found.error and before.scorebook.endings[index][0, FORFEIT]:
            _log.info("%s can start now; --replay would play the games that it forfeited", name)
        elif not found.error and not old.files and new.files and self._has_games(name):
            _log.info("%s has games without a fingerprint, and is taken to be unchanged", name)
        self._field.entrants[index] = new
        self._seat(name, found)

    def _replay(self, name: str, changes: str) -> None:
        """The same command resumes a replay that was interrupted; it does not start it over."""
        before = self._before
        assert before
        pending = before.decisions[count_settled(before) :]
        is_under_way = any(entry[:2] == ("replay", name) for entry in pending)
        if changes or before.status(name) != "playing" or not is_under_way:
            self._field.decisions.append(Decision.now("replay", name, changes))
        else:
            _log.info("The replay of %s's games goes on", name)

    def _enter(self, newcomers: Sequence[EngineSpec], given: Sequence[EngineSpec]) -> None:
        field = self._field
        examined = [
            self._checked(self._examine(spec))
            if self._status(spec.name or "") == "playing"
            else Examination(spec)
            for spec in newcomers
        ]
        everyone = [
            (spec.name or _own_name(found), found.spec)
            for spec, found in zip(newcomers, examined, strict=True)
        ]
        for old in field.entrants:
            if old.name in field.specs:
                everyone.append(
                    (old.settings["name"] or old.identity.name or NAMELESS, field.specs[old.name])
                )
        for spec, found in zip(newcomers, examined, strict=True):
            taken = {entrant.name for entrant in field.entrants} | {each.name for each in given}
            namesakes = [other for own, other in everyone if own == _own_name(found)]
            name = spec.name or _free_name(found, namesakes, taken)
            field.entrants.append(found.entrant(name, spec))
            self._seat(name, found)
            if self._before:
                field.decisions.append(Decision.now("join", name))

    def _checked(self, found: Examination) -> Examination:
        if found.error and not (self._orders.keep_going or found.spec.handed_in):
            raise EngineError(found.error)
        return found

    def _seat(self, name: str, found: Examination) -> None:
        self._field.specs[name] = replace(found.spec, name=name)
        self._field.surveys[name] = found.survey
        if found.error:
            self._field.broken[name] = found.error

    def _has_games(self, name: str) -> bool:
        before = self._before
        return bool(before and before.scorebook.endings[before.scorebook.index[name]])


def count_settled(before: Results | None) -> int:
    """How many decisions have been carried out: those made before the event was last finished."""
    if not before:
        return 0
    is_finished = before.decision or before.games >= before.total_games
    return len(before.decisions) if is_finished else before.scorebook.event.settled


def _are_unnamed(spec: EngineSpec, old: Entrant) -> bool:
    return not spec.name and not old.settings.get("name")


def _free_name(
    found: Examination, namesakes: Sequence[EngineSpec], taken: Collection[str | None]
) -> str:
    """The engine's own, with what sets it apart from others that give the same."""
    label, traits = _own_name(found), _traits(found.spec)
    if own := [trait for trait in traits if not all(trait in _traits(each) for each in namesakes)]:
        label = printable(f"{label} ({' '.join(own)})")
    return free_name(label, taken)


def _own_name(found: Examination) -> str:
    return NAMELESS if found.error else found.spec.label


def _traits(spec: EngineSpec) -> list[str]:
    return [*str(spec.limit).split(), *public_options(spec.options)]
