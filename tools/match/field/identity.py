"""Whether two engines are the same one: in code, files, options and limit."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

from ...engines.options import option_key
from ...players.replies import Identity
from ...players.spec import EngineSpec
from ...values import option_text
from .digests import EMPTY
from .entrants import Entrant
from .survey import FOUND, PROGRAM, SCRIPT, Survey, given_values

TERMS = ("limit", "ponder", "variant")
_UNRECORDED = "its first games are from a release that recorded less of its code"
# A setting may be a password. Its digest is slow to make, and too short to confirm a guess alone.
_STRETCHING, _DIGEST_BYTES = 20_000, 4
_FIRST_GAMES = 2


def settings_of(spec: EngineSpec) -> dict[str, Any]:
    return {
        "command": list(spec.command),
        "name": spec.name,
        "protocol": spec.protocol,
        "directory": spec.directory,
        "options": {name: option_text(value) for name, value in spec.options.items()},
        "environment": dict(spec.environment),
        "limit": str(spec.limit),
        "variant": spec.variant,
        "ponder": spec.ponder,
        "memory": spec.memory,
        "sandbox": spec.sandbox or None,
    }


def traits(entrant: Entrant) -> dict[str, str]:
    """The settings that can change its play. A path is left out, as its file counts instead."""
    settings, roles = entrant.settings, {*entrant.files, *entrant.written}
    command = settings.get("command", [])
    found = {term: str(settings[term]) for term in TERMS if settings.get(term)}
    if command and PROGRAM not in roles:
        found["command"] = command[0]
    roles = {role.partition("/")[0] for role in roles} | {"variable PYTHONPATH"}
    options, variables = (settings.get(key) or {} for key in ("options", "environment"))
    has_script = SCRIPT in roles
    for role, key, value in given_values(command, options, variables):
        if has_script and role.startswith("argument") and not value.startswith("-"):
            has_script = False
        elif role not in roles:
            found[f"option {option_key(key)}" if role.startswith("option") else role] = (
                f"{key} {value}" if role.startswith("argument") else value
            )
    return found


def fingerprint(entrant: Entrant) -> str:
    """Digests of its settings, the files that they name, and those that these lead to.

    A part that is unknown is empty.
    """
    if "command" not in entrant.settings:
        return str(entrant.settings.get("fingerprint", ""))
    reached = {role: digest for role, digest in entrant.files.items() if _is_reached(role)}
    named = {role: digest for role, digest in entrant.files.items() if role not in reached}
    parts = (
        _digest(json.dumps(sorted(traits(entrant).items()))),
        _digest(json.dumps([entrant.identity.name, sorted(named.items())]), 1) if named else "",
        _digest(json.dumps(sorted(reached.values())), 1) if entrant.is_surveyed else "",
    )
    return ".".join(parts)


def may_be_same(one: Entrant, other: Entrant) -> bool:
    """Unless something that is known of both differs."""
    parts = ([each.identity.version, *fingerprint(each).split(".")] for each in (one, other))
    return all(a == b or not (a and b) for a, b in zip(*parts, strict=False))


def entered(
    name: str, spec: EngineSpec, identity: Identity, found: Survey, written: Iterable[str]
) -> Entrant:
    entrant = Entrant(name, settings_of(spec), identity, found.files, (), found.unseen, True)
    return _writing(entrant, written)


def carried_over(old: Entrant, new: Entrant) -> Entrant:
    """`new` with what earlier runs have learnt."""
    new = _writing(new, old.written)
    is_partial = not old.is_surveyed and new.files.keys() - old.files.keys()
    unseen = [*new.unseen, *[_UNRECORDED] * bool(is_partial or _UNRECORDED in old.unseen)]
    return replace(new, unseen=unseen)


def changes_of_program(old: Entrant, new: Entrant, found: Survey) -> Iterator[str]:
    now = found.files if old.is_surveyed else found.files | found.former
    was = {role: digest for role, digest in old.files.items() if role not in new.written}
    if _is_known(old):
        was = {role: "" for role in new.files if role not in old.written} | was
    yield from changed_files(was, now)
    # A launcher stays the same when the engine behind it is upgraded.
    if old.identity.name and old.identity.name != new.identity.name:
        yield f"it called itself {old.identity.name!r}, now {new.identity.name!r}"


def changed_files(old: Mapping[str, str], new: Mapping[str, str]) -> Iterator[str]:
    for role in old:
        if old[role] != new.get(role, EMPTY):
            is_own = " " not in role or role.startswith(FOUND)
            change = "is gone" if role not in new else "differs" if old[role] else "is new"
            yield f"{'its' if is_own else 'the file of its'} {role} {change}"


def unseen_notice(entrant: Entrant) -> str:
    causes = "; ".join(entrant.unseen)
    return f"no game was played, and {entrant.name} may have changed unseen ({causes})"


class FileWatch:
    """Looks at an engine's files after each of its games, to tell an edit from its own writing.

    Data that changes in its first games is the engine's, unless it changes only that once.
    """

    def __init__(self, entrant: Entrant, found: Survey, at_once: int, *, is_local: bool) -> None:
        self.entrant = self._entered = entrant
        self._is_local, self._patience = is_local, _FIRST_GAMES + at_once
        self._marks, self._games = self._marks_of(found), 0
        self._writes: Counter[str] = Counter()

    def changes(self, found: Survey) -> str:
        """In words. It also brings `entrant` up to date."""
        self._games += 1
        marks, old = self._marks_of(found), self._entered
        for role in marks:
            if role not in old.files:
                self._writes[role] = 2
            elif marks[role] != self._marks.get(role):
                self._writes[role] += bool(self._writes[role] or self._games <= _FIRST_GAMES)
        self._marks, least = marks, 1 if self._games < self._patience else 2
        written = {role for role, count in self._writes.items() if count >= least}
        self.entrant = _writing(old, written) if written else old
        now = {PROGRAM: old.files.get(PROGRAM, "")} | found.files
        return "; ".join(changed_files(self.entrant.files, now))

    def see_exit(self, before: Survey, after: Survey) -> None:
        appeared = after.data.keys() - self._entered.files.keys()
        self.entrant = _writing(self.entrant, [*rewritten(before, after), *appeared])

    def _marks_of(self, found: Survey) -> dict[str, object]:
        """The copies of a file on several machines have their own times."""
        return {
            role: found.data[role] if self._is_local else found.files[role] for role in found.data
        }


def rewritten(before: Survey, after: Survey) -> list[str]:
    """The data that an engine wrote between two surveys."""
    return sorted(role for role, time in after.data.items() if before.data.get(role) != time)


def _writing(entrant: Entrant, roles: Iterable[str]) -> Entrant:
    """With these too among the files that it writes, whose digests do not count."""
    written = sorted({*entrant.written, *roles})
    files = {role: digest for role, digest in entrant.files.items() if role not in written}
    return replace(entrant, files=files, written=written)


def _is_known(entrant: Entrant) -> bool:
    """One that has never started may have lacked some of its files."""
    return entrant.is_surveyed and bool(entrant.identity.name)


def _is_reached(role: str) -> bool:
    return role.startswith(FOUND) or "/" in role


@lru_cache(4096)
def _digest(text: str, rounds: int = _STRETCHING) -> str:
    return hashlib.pbkdf2_hmac("sha256", text.encode(), b"yokai", rounds, _DIGEST_BYTES).hex()
