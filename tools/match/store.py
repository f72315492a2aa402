"""A match's folder: its settings, its lock and its record of games."""

import contextlib
import json
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from notation.files import atomic_writer

from ..engines.errors import MatchError
from .journal import Journal
from .record import GameRecord, decode_record
from .results import Results
from .statistics import Sprt

FOLDER_VERSION = 1
SETTINGS, GAMES, OPENINGS, PGN, REPORT = FILES = (
    "match.json",
    "games.jsonl",
    "openings.txt",
    "games.pgn",
    "report.html",
)
_LOCK = ".lock"


def load_results(folder: str | os.PathLike[str]) -> Results:
    """Reads a match's folder without changing it; the match may still be running."""
    folder = Path(folder)
    stored = read_settings(folder)
    settings, journal = stored["settings"], games_journal(folder)
    sprt = Sprt(**settings["sprt"]) if settings.get("sprt") else None
    results = Results(
        settings["variant"], stored["names"], sprt, lambda: (game for _, game in _games(journal))
    )
    for number, game in _games(journal):
        try:
            results._add(game)
        except (ValueError, TypeError) as error:
            raise _damaged(journal, number, error) from None
    return results


def games_journal(folder: Path) -> Journal:
    def is_whole(line: bytes) -> bool:
        try:
            return isinstance(json.loads(line), dict)
        except ValueError:
            return False

    return Journal(folder / GAMES, is_whole)


def read_settings(folder: Path) -> dict[str, Any]:
    path = folder / SETTINGS
    try:
        stored: dict[str, Any] = json.loads(path.read_bytes())
        if stored["version"] != FOLDER_VERSION:
            raise MatchError(f"{path} has version {stored['version']}, which needs a newer release")
        if len(stored["names"]) < 2 or not stored["settings"]["variant"]:
            raise ValueError
    except OSError as error:
        raise MatchError(f"{folder} holds no match: {SETTINGS}: {error.strerror}") from None
    except (ValueError, TypeError, KeyError):
        raise MatchError(f"{path} is damaged, or does not describe a match") from None
    return stored


def check_folder(folder: Path, settings: Mapping[str, Any]) -> bool:
    """Whether the folder already holds this match. Refuses one that holds anything else of ours."""
    if not (folder / SETTINGS).exists():
        for name in FILES:
            if (folder / name).exists():
                raise MatchError(f"{folder / name} exists but not {SETTINGS}; use another folder")
        return False
    stored = read_settings(folder)["settings"]
    if changes := list(_differences(stored, json.loads(json.dumps(settings)), "")):
        raise MatchError(
            f"{folder} holds a match with other settings ({'; '.join(changes)}). "
            "Repeat its settings to resume it, or use another folder"
        )
    return True


@contextlib.contextmanager
def claim_folder(folder: Path, settings: Mapping[str, Any], names: Sequence[str]) -> Iterator[None]:
    """Holds the folder for this match alone. The system frees the lock however we end."""
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / _LOCK).open("ab") as lock:
        try:
            _lock(lock.fileno())
        except (BlockingIOError, PermissionError):
            raise MatchError(f"another match is running in {folder}") from None
        if not check_folder(folder, settings):
            stored = {"version": FOLDER_VERSION, "names": names, "settings": settings}
            with atomic_writer(folder / SETTINGS) as stream:
                stream.write(json.dumps(stored, indent=2) + "\n")
        # What a kill left of files that were being written.
        for name in FILES:
            for draft in folder.glob(f".{name}.*.tmp"):
                draft.unlink()
        games_journal(folder).mend()
        _sync_folder(folder)
        yield


def _games(journal: Journal) -> Iterator[tuple[int, GameRecord]]:
    for number, line in journal.lines():
        try:
            yield number, decode_record(json.loads(line))
        except ValueError as error:
            raise _damaged(journal, number, error) from None


def _damaged(journal: Journal, number: int, error: Exception) -> MatchError:
    cause = "it is not valid JSON" if isinstance(error, json.JSONDecodeError) else error
    advice = "If it is damaged, delete that line, and its game will be played again"
    return MatchError(f"{journal.path}, line {number}: {cause}. {advice}")


def _differences(old: Any, new: Any, name: str) -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from _differences(old.get(key), new.get(key), f"{name} {key}")
    elif old != new:
        was, now = ("unset" if value is None else json.dumps(value) for value in (old, new))
        yield f"{name.strip()} was {was}, now {now}"


def _lock(descriptor: int) -> None:
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _sync_folder(folder: Path) -> None:
    """A new file survives a power cut only once its folder is synced, where that can be done."""
    with contextlib.suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
