"""Tune the search's constants together by SPSA.

Each pair of games is between two engines whose constants are shifted in opposite, random
directions. All constants then move a little towards the winner's.
"""

import json
import os
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from itertools import islice
from pathlib import Path

from notation import Board, Variant
from notation.files import atomic_writer, read_text
from usi_engine.search import tunable_parameters

from ..executors import Workers
from ..match import EngineSpec, GameRules, GameTask, Limit, ResignRule, generate_openings, run_game
from .shards import TrainingError
from .tasks import completed

FORMAT_VERSION = 1
# A constant is shifted by this part of its default, and a won game moves it by RATE shifts.
SHIFT = 0.3
RATE = 0.02
# Smaller constants are depths and switches, which are too coarse to tune unless asked for.
SMALLEST_DEFAULT = 12
# Decided and endless games are cut short, as their ends tell nothing.
RULES = GameRules(max_plies=240, resign=ResignRule(movecount=2, score=1200, twosided=True))


@dataclass
class Tuning:
    """The state of a run, which is saved after each pair."""

    values: dict[str, float]
    pairs: int = 0
    version: int = FORMAT_VERSION

    def rounded(self, shifts: Mapping[str, float] | None = None, sign: int = 1) -> dict[str, int]:
        shifted = {
            name: value + sign * (shifts or {}).get(name, 0) for name, value in self.values.items()
        }
        return {name: round(_in_range(name, value)) for name, value in shifted.items()}

    def learn(self, shifts: Mapping[str, float], lead: float) -> None:
        """`lead` is wins less losses for the engine that had the shifts added."""
        for name, shift in shifts.items():
            self.values[name] = _in_range(name, self.values[name] + RATE * lead * shift)
        self.pairs += 1


def _in_range(name: str, value: float) -> float:
    _, low, high = tunable_parameters()[name]
    return min(max(value, low), high)


def open_tuning(path: Path, names: Sequence[str], *, timed: bool) -> Tuning:
    """Resume the run in `path`, or start one. With no names, take all that the games exercise."""
    known = tunable_parameters()
    if unknown := [name for name in names if name not in known]:
        raise TrainingError(f"no constant is called {unknown[0]}: choose from {', '.join(known)}")
    if not path.exists():
        chosen = names or [
            name
            for name, parameter in known.items()
            if parameter.default >= SMALLEST_DEFAULT and (timed or not name.startswith("time_"))
        ]
        return Tuning({name: known[name].default for name in chosen})
    try:
        content = json.loads(read_text(path))
        values = {name: _in_range(name, float(value)) for name, value in content["values"].items()}
        tuning = Tuning(values, int(content["pairs"]), content["version"])
    except (ValueError, LookupError, TypeError, AttributeError):
        raise TrainingError(f"{path} is not a file from `yokai train tune`") from None
    if tuning.version != FORMAT_VERSION:
        raise TrainingError(f"{path} has format version {tuning.version}, not {FORMAT_VERSION}")
    if names and set(names) != set(values):
        raise TrainingError(f"{path} tunes other constants: {', '.join(values)}")
    return tuning


def play_pair(plus: dict[str, int], minus: dict[str, int], limit: Limit, opening: Board) -> float:
    """Wins less losses for `plus`."""
    # This runs in a worker, whose engines inherit the setting that shows the constants as options.
    os.environ["YOKAI_TUNE"] = "1"
    engines = [
        EngineSpec(name=name, options={**values, "Use_Table": False, "USI_Hash": 4})
        for name, values in (("plus", plus), ("minus", minus))
    ]
    games = [
        run_game(GameTask(first, second, limit, opening=opening, rules=RULES))
        for first, second in (engines, engines[::-1])
    ]
    return sum(2 * game.points("plus") - 1 for game in games)


def run_tuning(
    tuning: Tuning,
    path: Path,
    variant: Variant,
    limit: Limit,
    pairs: int,
    workers: Workers,
    on_pairs: Callable[[int], None],
) -> None:
    """Play until the run has `pairs` pairs."""
    on_pairs(tuning.pairs)
    known = tunable_parameters()
    sizes = {name: max(1, SHIFT * abs(known[name].default)) for name in tuning.values}
    signs = random.Random(tuning.pairs)
    openings = islice(generate_openings(variant, seed=tuning.pairs), max(0, pairs - tuning.pairs))

    def tasks() -> Iterator[tuple[dict[str, float], Callable[[], float]]]:
        for opening in openings:
            shifts = {name: signs.choice((-size, size)) for name, size in sizes.items()}
            sides = tuning.rounded(shifts), tuning.rounded(shifts, -1)
            yield shifts, partial(play_pair, *sides, limit, opening)

    for shifts, lead in completed(workers, tasks()):
        tuning.learn(shifts, lead)
        with atomic_writer(path) as stream:
            json.dump(asdict(tuning), stream, indent=2)
        on_pairs(1)
