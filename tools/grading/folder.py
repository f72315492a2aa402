"""A folder of grades: who was entered, their games, and the marks that follow from those."""

import json
import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from notation import Variant, format_game, get_variant
from notation.files import atomic_writer

from ..errors import MatchError
from ..match.field.entrants import Entrant
from ..match.field.identity import fingerprint
from ..match.game.record import FAULTS, GameRecord
from ..match.store import GAMES, PGN
from ..match.store.ledger import Ledger
from ..spreadsheet import csv_lines
from .estimate import Estimate, Grade

SETTINGS, MARKS = "grading.json", "marks.csv"
_VERSION = 1
_LEVEL = "level "


class Entry(NamedTuple):
    """An entrant as it was last entered."""

    origin: str
    """Where it came from, which tells namesakes apart."""
    fingerprint: str
    """Of its code and settings. Only games with this one count."""
    error: str = ""
    written: Sequence[str] = ()
    """The roles of the files that it has been seen to write."""
    settled: str = ""
    """Its fingerprint without those."""


class GradeFolder:
    def __init__(self, path: Path, variant: Variant, limit: str) -> None:
        self.path, self.variant, self.limit = path, variant, limit
        self.entries: dict[str, Entry] = {}
        self._ledger = Ledger(path)
        self._estimates: dict[tuple[str, str], Estimate] = defaultdict(partial(Estimate, variant))

    @classmethod
    def read(cls, path: Path) -> "GradeFolder":
        try:
            stored = json.loads((path / SETTINGS).read_bytes())
            if stored["version"] != _VERSION:
                raise MatchError(f"{path} has version {stored['version']}: use a newer release")
            folder = cls(path, get_variant(stored["variant"]), stored["limit"])
            folder.entries = {name: Entry(**entry) for name, entry in stored["bots"].items()}
            for game in folder.games():
                folder._count(game)
        except (ValueError, LookupError, TypeError, AttributeError):
            raise MatchError(f"{path / SETTINGS} is damaged, or {GAMES} is not its own") from None
        return folder

    @classmethod
    def open(cls, path: Path, variant: Variant, limit: str) -> "GradeFolder":
        """To add to, for one who holds its lock."""
        if not (path / SETTINGS).exists():
            for name in (GAMES, PGN, MARKS):
                if (path / name).exists():
                    raise MatchError(f"{path / name} is not from a grading: use another folder")
            return cls(path, variant, limit)
        folder = cls.read(path)
        if (folder.variant, folder.limit) != (variant, limit):
            raise MatchError(
                f"{path} holds grades for {folder.variant} at {folder.limit}. "
                "Repeat those settings to resume it, or use another folder"
            )
        folder._ledger.mend()
        return folder

    def games(self) -> Iterator[GameRecord]:
        return (entry for _, entry in self._ledger.entries() if isinstance(entry, GameRecord))

    def estimate(self, name: str) -> Estimate:
        return self._estimates[name, self.entries[name].fingerprint]

    def grade(self, name: str) -> Grade:
        error = self.entries[name].error.partition("\n")[0]  # The rest is for its author.
        return self.estimate(name).grade(name)._replace(error=error)

    def enter(self, entries: Mapping[str, Entry]) -> None:
        self.entries |= entries
        bots = {name: entry._asdict() for name, entry in self.entries.items()}
        stored = {"version": _VERSION, "variant": self.variant.name, "limit": self.limit}
        with atomic_writer(self.path / SETTINGS) as stream:
            json.dump({**stored, "bots": bots}, stream, indent=2)

    def note_writing(self, name: str, entrant: Entrant) -> None:
        if (entry := self.entries[name]).written != entrant.written:
            settled = fingerprint(entrant)
            self.enter({name: entry._replace(written=entrant.written, settled=settled)})

    def add(self, game: GameRecord) -> None:
        """The opponent's name and fingerprint are both its `level_name`."""
        self._ledger.append(game)
        self._count(game)

    def write_outputs(self) -> None:
        grades = map(self.grade, self.entries)
        rows = [
            (*grade[:-2], "yes" if grade.finished else "no", "cannot play" * bool(grade.error))
            for grade in grades
        ]
        with atomic_writer(self.path / MARKS) as stream:
            stream.writelines(csv_lines(Grade._fields, rows))
        with atomic_writer(self.path / PGN) as stream:
            for game in self.games():
                stream.write(format_game(game.game(event="yokai bot grade"), "pgn"))

    def _count(self, game: GameRecord) -> None:
        side = int(game.fingerprints[0].startswith(_LEVEL))
        name, level = (game.first, game.second)[side], game.fingerprints[1 - side]
        points = game.points(name)
        self._estimates[name, game.fingerprints[side]].add(
            int(level.removeprefix(_LEVEL)), points, is_fault=not points and game.reason in FAULTS
        )


def level_name(level: int) -> str:
    return f"{_LEVEL}{level}"


def stored_grades(folder: str | os.PathLike[str]) -> list[Grade]:
    """Of everyone who has been entered there; none if it is no folder of grades."""
    if not Path(folder, SETTINGS).exists():
        return []
    stored = GradeFolder.read(Path(folder))
    return list(map(stored.grade, stored.entries))
