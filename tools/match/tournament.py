"""A whole tournament as plain data."""

import os
from collections.abc import Sequence
from dataclasses import KW_ONLY, asdict, dataclass, replace
from typing import Any

from notation import Board, NotationError, Variant, get_variant
from notation.variants import DEFAULT_VARIANT

from ..engines.connect import as_spec
from ..engines.errors import MatchError
from ..engines.spec import EngineSpec
from ..engines.time_control import TimeControl
from ..engines.values import option_text
from .openings import DEFAULT_PLIES, check_plies
from .results import MAX_ROUNDS
from .rules import GameRules
from .schedule import FORMATS, games_per_round
from .statistics import Sprt

DEFAULT_LIMIT = TimeControl(time=10, increment=0.1)
DEFAULT_ROUNDS = 10
DEFAULT_SPRT_ROUNDS = 20_000
_MAX_ENGINES = 200


@dataclass(frozen=True)
class Tournament:
    """In each round, each pairing plays one opening with both colours.

    With no engines ours plays itself, and a single engine plays ours. `limit`, `ponder` and
    `timeout` apply to each engine that has none of its own. A gauntlet pairs the first engine with
    each of the others. With an SPRT, `rounds` is the cap. Without `openings`, a list or a file,
    level ones are made from the seed. `opening_plies` is their length, or cuts the given ones.
    """

    engines: Sequence[EngineSpec | str] = ()
    _: KW_ONLY
    variant: str | Variant = DEFAULT_VARIANT.name
    limit: TimeControl = DEFAULT_LIMIT
    rounds: int | None = None
    format: str = FORMATS[0]
    sprt: Sprt | None = None
    openings: Sequence[Board] | str | os.PathLike[str] | None = None
    opening_plies: int | None = None
    shuffle: bool = False
    seed: int = 0
    rules: GameRules = GameRules()  # noqa: RUF009 (it is frozen)
    ponder: bool = False
    timeout: float | None = None

    def __post_init__(self) -> None:
        try:
            get_variant(self.variant)
        except NotationError as error:
            raise MatchError(str(error)) from None
        if isinstance(self.engines, str) or len(self.engines) > _MAX_ENGINES:
            raise MatchError(f"a tournament takes a list of at most {_MAX_ENGINES} engines")
        if self.format not in FORMATS:
            raise MatchError(f"unknown format {self.format!r}: choose {', '.join(FORMATS)}")
        if self.rounds is not None and not 1 <= self.rounds <= MAX_ROUNDS:
            raise MatchError(f"rounds must be from 1 to {MAX_ROUNDS:,}")
        if self.sprt and len(self.engines) > 2:
            raise MatchError("an SPRT compares exactly two engines")
        if not isinstance(self.openings, Sequence | os.PathLike | None):
            # An iterator might be endless, and would be empty for a second run.
            raise MatchError("openings must be a list of boards or the path of a file")
        if self.opening_plies is not None:
            check_plies(self.opening_plies)
        plies = self.opening_plies or DEFAULT_PLIES
        if self.openings is None and self.rules.max_plies <= plies:
            raise MatchError(f"the openings have {plies} plies, so the cap must be higher")
        names = [spec.name for spec in self._entrants() if spec.name]
        for name in names:
            if names.count(name) > 1:
                raise MatchError(f"two engines are named {name!r}")

    @property
    def total_games(self) -> int:
        return self._rounds() * games_per_round(self.format, max(2, len(self.engines)))

    def _rounds(self) -> int:
        return self.rounds or (DEFAULT_SPRT_ROUNDS if self.sprt else DEFAULT_ROUNDS)

    def _entrants(self) -> list[EngineSpec]:
        specs = [*map(as_spec, self.engines), *[EngineSpec()] * (2 - len(self.engines))]
        return [
            replace(
                spec,
                limit=spec.limit or self.limit,
                ponder=self.ponder if spec.ponder is None else spec.ponder,
                timeout=spec.timeout or self.timeout,
            )
            for spec in specs
        ]

    def _settings(self, fixed_openings: str | None) -> dict[str, Any]:
        """All that must stay the same for further games to belong to the same match."""
        engines = {
            str(number): {
                "command": spec.command,
                "name": spec.name,
                "protocol": spec.protocol,
                "directory": spec.directory,
                "options": {name: option_text(value) for name, value in spec.options.items()},
                "limit": str(spec.limit),
                "variant": spec.variant,
                "ponder": spec.ponder,
            }
            for number, spec in enumerate(self._entrants(), 1)
        }
        return {
            "variant": get_variant(self.variant).name,
            "format": self.format,
            "engine": engines,
            "openings": fixed_openings or "generated",
            "opening_plies": self.opening_plies,
            "seed": self.seed,
            "sprt": self.sprt and asdict(self.sprt),
            **asdict(self.rules),
        }
