"""A run's JSON file. Version 1 has only `values` and `pairs`."""

import json
import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from notation.files import atomic_writer, read_text

from ..engines import EngineSpec, MatchError
from ..errors import writing_to
from ..locks import holding
from ..match.field.entrants import Entrant
from ..match.field.identity import FileWatch, carried_over, changes_of_program
from ..match.running.changes import changed_traits, differences
from ..match.running.tasks import Examination
from ..match.store.folder import decode_entrant, encode_program
from .spsa import Parameter, Tuning

FORMAT_VERSION = 3
_ENGINE = "the engine"


class RunFile:
    """What a file holds, if it exists. The `parameters` of version 1 are unknown, and empty."""

    def __init__(self, path: Path, allow_changed: bool = False) -> None:
        self.path, self._allows_changes = path, allow_changed
        self.values: dict[str, float] = {}
        self.parameters: dict[str, Parameter] = {}
        self.conditions: dict[str, str] = {}
        """What the latest games were played with."""
        self.entrant: Entrant | None = None
        self._changes: list[dict[str, Any]] = []
        self._pairs = 0
        self._course: list[tuple[int, dict[str, float]]] = []
        if path.exists():
            try:
                self._read(json.loads(read_text(path)))
            except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError):
                raise MatchError(f"{path} is not a file from `yokai tune`") from None

    def resume(self, parameters: Mapping[str, Parameter]) -> Tuning:
        """A value of the file's that is not among `parameters` is kept as it is."""
        values = {
            name: parameter.clipped(self.values.get(name, parameter.start))
            for name, parameter in parameters.items()
        }
        return Tuning(parameters, self.values | values, self._pairs, self._course)

    def admit(
        self,
        found: Examination,
        spec: EngineSpec,
        conditions: dict[str, str],
        at_once: int,
        is_local: bool,
    ) -> FileWatch:
        """Refuses what differs from the file's pairs, as a match would."""
        old, new = self.entrant, found.entrant(_ENGINE, spec)
        known = {key: text for key, text in self.conditions.items() if key in conditions}
        changes = []
        if old:
            new = carried_over(old, new)
            changes += [*changed_traits(old, new), *changes_of_program(old, new, found.survey)]
            known = {key: known[key] for key in known.keys() - {"engine", "limit"}}
        elif self._pairs:
            new = carried_over(Entrant(_ENGINE), new)
        changes += differences(known, {key: conditions[key] for key in known})
        self.note("; ".join(changes), new)
        self.conditions = conditions
        return FileWatch(new, found.survey, at_once, is_local=is_local)

    def note(self, changes: str, entrant: Entrant) -> None:
        if changes and self._pairs:
            if not self._allows_changes:
                raise MatchError(
                    f"the pairs in {self.path} were played under other conditions ({changes}). "
                    "Repeat them, go on with --allow-changed, or use another file"
                )
            if not self._changes or self._changes[-1]["detail"] != changes:
                self._changes.append({"pairs": self._pairs, "detail": changes})
        self.entrant = entrant

    def save(self, tuning: Tuning) -> None:
        content = {"version": FORMAT_VERSION, "values": tuning.values} | describe(tuning)
        content |= {"conditions": self.conditions, "changes": self._changes}
        if self.entrant:
            content |= {"settings": self.entrant.settings, "program": encode_program(self.entrant)}
        with writing_to(self.path), atomic_writer(self.path) as stream:
            stream.write(json.dumps(content, indent=1) + "\n")
        self._pairs = tuning.pairs

    def _read(self, content: Any) -> None:
        if (version := content["version"]) not in range(1, FORMAT_VERSION + 1):
            raise MatchError(f"{self.path} has format version {version}: it needs a newer release")
        self.values, self._pairs = _numbers(content["values"]), int(content["pairs"])
        if self._pairs < 0 or not self.values:
            raise ValueError
        if version > 1:
            for name, fields in content["parameters"].items():
                self.parameters[name] = Parameter(**fields)
                _numbers(fields)
            self._course = [(int(at["pairs"]), _numbers(at["values"])) for at in content["course"]]
            self.conditions = dict(content["conditions"])
        if "program" in content:
            self.entrant = decode_entrant(_ENGINE, content["settings"], content["program"])
            self._changes = [
                {key: at[key] for key in ("pairs", "detail")} for at in content["changes"]
            ]


def describe(tuning: Tuning) -> dict[str, object]:
    return {
        "pairs": tuning.pairs,
        "parameters": {name: each._asdict() for name, each in tuning.parameters.items()},
        "course": [{"pairs": pairs, "values": values} for pairs, values in tuning.course],
    }


@contextmanager
def claim_run_file(path: Path, allow_changed: bool = False) -> Iterator[RunFile]:
    """Two runs on one file would each overwrite the other's pairs."""
    if not path.parent.is_dir():
        raise MatchError(f"cannot write to {path}: there is no folder {path.parent}")
    with holding(path.with_name(f".{path.name}.lock"), f"another run is using {path}"):
        yield RunFile(path, allow_changed)


def _numbers(content: Any) -> dict[str, float]:
    if not all(map(math.isfinite, content.values())):
        raise ValueError
    return dict(content)
