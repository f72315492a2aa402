"""A match's folder: its files, its lock, and match.json, which says what is played."""

import contextlib
import json
import os
from collections.abc import Iterator, Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, NamedTuple

from notation.files import atomic_writer

from ...errors import MatchError
from ...locks import holding
from ...players.replies import Identity
from ..field.entrants import Entrant, Event, free_name
from ..formats import Stage
from ..game.publicity import public_name
from ..statistics import Sprt

FOLDER_VERSION = 3
SETTINGS, GAMES, OPENINGS, PGN, REPORT, PLAYING = FILES = (
    "match.json",
    "games.jsonl",
    "openings.txt",
    "games.pgn",
    "report.html",
    "playing.json",
)
_LOCK = ".lock"
_SINCE_3 = {"keep_going": bool, "settled": int}
_SURVEYED: dict[str, Any] = {"files": dict, "written": list, "unseen": list, "is_surveyed": bool}


class Setup(NamedTuple):
    conditions: Mapping[str, Any]
    """What must stay the same for further games to belong to the same match."""
    event: Event
    """Without its decisions, which are in the record."""
    sprt: Sprt | None = None


def read_setup(folder: Path) -> Setup:
    path = folder / SETTINGS
    try:
        stored = json.loads(path.read_bytes())
        if stored["version"] not in range(1, FOLDER_VERSION + 1):
            raise MatchError(f"{path} has version {stored['version']}, which needs a newer release")
        return _decode(_from_version_1(stored) if stored["version"] == 1 else stored)
    except OSError as error:
        raise MatchError(f"{folder} holds no match: {SETTINGS}: {error.strerror}") from None
    except (ValueError, TypeError, KeyError, AttributeError):
        raise MatchError(f"{path} is damaged, or does not describe a match") from None


def write_setup(folder: Path, setup: Setup) -> None:
    event = setup.event
    stored = {
        "version": FOLDER_VERSION,
        "names": [entrant.name for entrant in event.entrants],
        "settings": {
            **setup.conditions,
            "engine": {str(n): entrant.settings for n, entrant in enumerate(event.entrants, 1)},
        },
        "programs": list(map(encode_program, event.entrants)),
        "stages": list(map(asdict, event.stages)),
        "event": event.name,
        "site": event.site,
        "keep_going": event.keep_going,
        "settled": event.settled,
        "renamed": event.renamed,
    }
    with atomic_writer(folder / SETTINGS) as stream:
        stream.write(json.dumps(stored, indent=2) + "\n")
    _sync_folder(folder)


def encode_program(entrant: Entrant) -> dict[str, Any]:
    known = {key: getattr(entrant, key) for key in _SURVEYED}
    return entrant.identity._asdict() | known


def decode_entrant(name: str, settings: Any, program: Any) -> Entrant:
    identity = Identity(*(program.get(key, "") for key in Identity._fields))
    known = {key: kind(program.get(key, ())) for key, kind in _SURVEYED.items()}
    return Entrant(name, dict(settings), identity, **known)


def holds_match(folder: Path) -> bool:
    """Refuses a folder that has files with our names, but no match."""
    if (folder / SETTINGS).exists():
        return True
    for name in FILES:
        if (folder / name).exists():
            raise MatchError(f"{folder / name} exists but not {SETTINGS}; use another folder")
    return False


@contextlib.contextmanager
def claim_folder(folder: Path) -> Iterator[None]:
    """Holds the folder for this runner alone."""
    folder.mkdir(parents=True, exist_ok=True)
    with holding(folder / _LOCK, f"another match is running in {folder}"):
        # What a kill left of files that were being written.
        for name in FILES:
            for draft in folder.glob(f".{name}.*.tmp"):
                draft.unlink()
        yield


def _decode(stored: dict[str, Any]) -> Setup:
    conditions = dict(stored["settings"])
    engines = conditions.pop("engine").values()
    entries = zip(stored["names"], engines, stored["programs"], strict=True)
    entrants = [decode_entrant(*entry) for entry in entries]
    stages = [Stage(**stage) for stage in stored["stages"]]
    if len(entrants) < 2 or not stages or not conditions["variant"]:
        raise ValueError
    swap = not conditions.get("fixed_sides")
    sprt = Sprt(**conditions["sprt"]) if conditions.get("sprt") else None
    later: dict[str, Any] = {key: kind(stored.get(key, 0)) for key, kind in _SINCE_3.items()}
    renamed = dict(stored.get("renamed", {})) if stored["version"] >= 3 else _new_names(entrants)
    entrants = [replace(each, name=renamed.get(each.name, each.name)) for each in entrants]
    event = Event(entrants, stages, swap, stored["event"], stored["site"], renamed=renamed, **later)
    return Setup(conditions, event, sprt)


def _new_names(entrants: list[Entrant]) -> dict[str, str]:
    renamed: dict[str, str] = {}
    for entrant in entrants:
        if (label := public_name(entrant.name, entrant.settings)) != entrant.name:
            taken = {*renamed.values(), *(each.name for each in entrants)}
            renamed[entrant.name] = free_name(label, taken)
    return renamed


def _from_version_1(stored: dict[str, Any]) -> dict[str, Any]:
    return stored | {
        "programs": [{"files": {}} for _ in stored["names"]],
        "stages": [{"format": stored["settings"]["format"]}],
        "event": "",
        "site": "",
    }


def _sync_folder(folder: Path) -> None:
    """A new file survives a power cut only once its folder is synced, where that can be done."""
    with contextlib.suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
