"""A run's JSON file. Version 1 has only `values` and `pairs`."""

import json
import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from notation.files import atomic_writer, read_text

from ..engines import MatchError
from ..errors import writing_to
from ..locks import holding
from .spsa import Parameter, Tuning

FORMAT_VERSION = 2


class RunFile:
    """What a file holds, if it exists. The `parameters` of version 1 are unknown, and empty."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.values: dict[str, float] = {}
        self.parameters: dict[str, Parameter] = {}
        self.conditions: dict[str, str] = {}
        """What the games were played with."""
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

    def save(self, tuning: Tuning) -> None:
        content = {"version": FORMAT_VERSION, "values": tuning.values} | describe(tuning)
        with writing_to(self.path), atomic_writer(self.path) as stream:
            stream.write(json.dumps(content | {"conditions": self.conditions}, indent=1) + "\n")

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


def describe(tuning: Tuning) -> dict[str, object]:
    return {
        "pairs": tuning.pairs,
        "parameters": {name: each._asdict() for name, each in tuning.parameters.items()},
        "course": [{"pairs": pairs, "values": values} for pairs, values in tuning.course],
    }


@contextmanager
def claim_run_file(path: Path) -> Iterator[RunFile]:
    """Two runs on one file would each overwrite the other's pairs."""
    if not path.parent.is_dir():
        raise MatchError(f"cannot write to {path}: there is no folder {path.parent}")
    with holding(path.with_name(f".{path.name}.lock"), f"another run is using {path}"):
        yield RunFile(path)


def _numbers(content: Any) -> dict[str, float]:
    if not all(map(math.isfinite, content.values())):
        raise ValueError
    return dict(content)
