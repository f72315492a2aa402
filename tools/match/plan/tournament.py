"""A whole tournament as plain data."""

import os
from collections.abc import Sequence
from dataclasses import KW_ONLY, asdict, dataclass, replace
from typing import Any

from notation import Board, NotationError, Variant, get_variant
from notation.variants import DEFAULT_VARIANT

from ...engines.connect import as_spec
from ...errors import MatchError
from ...players.spec import AnyEngine, EngineSpec
from ...players.time_control import AnyLimit, TimeControl, as_time_control
from ...values import printable
from ..field.entrants import check_names
from ..formats import Schedule, Stage, Tally
from ..game.adjudication import GameRules
from ..statistics import Sprt
from .openings import DEFAULT_PLIES, check_plies

DEFAULT_LIMIT = TimeControl(time=10, increment=0.1)
DEFAULT_ROUNDS = 10
DEFAULT_SPRT_ROUNDS = 20_000
MAX_ENGINES = 200
MAX_STAGES = 100


@dataclass(frozen=True)
class Tournament:
    """In each round, each pairing plays one opening with both colours.

    With no engines ours plays itself, and a single engine plays ours. `limit`, `ponder` and
    `timeout` apply to each engine that has none of its own. A gauntlet pairs the first engine with
    each of the others. With an SPRT, `rounds` is the cap. Without `openings`, a list or a file,
    random ones are made from the seed. `opening_plies` is their length, or cuts the given ones.

    `sprt` may also be its two bounds, or the words of `--sprt`.

    `stages` stand in for `format`. `start` is the SFEN or FEN that the made openings start from,
    such as a handicap. Without `swap` a round has one game, in which the engine that was entered
    earlier is the first player.
    """

    engines: Sequence[AnyEngine] = ()
    _: KW_ONLY
    variant: str | Variant = DEFAULT_VARIANT.name
    limit: AnyLimit = DEFAULT_LIMIT
    rounds: int | None = None
    format: str = Stage.format
    sprt: Sprt | Sequence[float] | str | None = None
    openings: Sequence[Board] | str | os.PathLike[str] | None = None
    opening_plies: int | None = None
    shuffle: bool = False
    seed: int = 0
    rules: GameRules = GameRules()  # noqa: RUF009 (it is frozen)
    ponder: bool = False
    timeout: float | None = None
    stages: Sequence[Stage] = ()
    start: str | None = None
    swap: bool = True
    event: str = ""
    site: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "limit", as_time_control(self.limit))
        if self.sprt and not isinstance(self.sprt, Sprt):
            words = self.sprt if isinstance(self.sprt, list | tuple) else [self.sprt]
            object.__setattr__(self, "sprt", Sprt.parse(" ".join(map(str, words))))
        try:
            start = self.start_board()
        except NotationError as error:
            raise MatchError(str(error)) from None
        if isinstance(self.engines, str) or len(self.engines) > MAX_ENGINES:
            raise MatchError(f"a tournament takes a list of at most {MAX_ENGINES} engines")
        if len(self.stages) > MAX_STAGES:
            raise MatchError(f"a tournament has at most {MAX_STAGES} stages")
        Stage(self.format, rounds=self.rounds)
        if self.stages and self.format != Stage.format:
            raise MatchError("a tournament has a format or stages, not both")
        self.schedule().check_sizes()
        if self.sprt and len(self.engines) > 2:
            raise MatchError("an SPRT compares exactly two engines")
        if self.sprt and (self.stages or self.format == "knockout" or not self.swap):
            raise MatchError("an SPRT needs a plain match, in which the engines swap sides")
        self._check_openings(start)
        for text in (self.event, self.site):
            if printable(text) != text:
                raise MatchError(f"the event and the site must be one line of text, not {text!r}")
        # Look-alikes are left to the admission, since a folder that has them must resume.
        check_names([spec.name for spec in self.specs() if spec.name])

    @property
    def total_games(self) -> int:
        """As planned, without a knockout's tie-breaks."""
        return self.schedule().remaining()

    def _check_openings(self, start: Board) -> None:
        if not isinstance(self.openings, Sequence | os.PathLike | None):
            # An iterator might be endless, and would be empty for a second run.
            raise MatchError("openings must be a list of boards or the path of a file")
        if self.start is not None and self.openings is not None:
            raise MatchError("give a start position or openings, not both")
        if start.is_game_over():
            raise MatchError("the start position is a finished game")
        if self.opening_plies is not None:
            check_plies(self.opening_plies, least=0)
        plies = DEFAULT_PLIES if self.opening_plies is None else self.opening_plies
        if self.openings is None and self.rules.max_plies <= plies:
            raise MatchError(f"the openings have {plies} plies, so the cap must be higher")

    def start_board(self) -> Board:
        return Board(self.variant, self.start)

    def planned_stages(self) -> list[Stage]:
        rounds = self.rounds or (DEFAULT_SPRT_ROUNDS if self.sprt else DEFAULT_ROUNDS)
        stages = self.stages or [Stage(self.format)]
        return [replace(stage, rounds=stage.rounds or rounds) for stage in stages]

    def schedule(self) -> Schedule:
        return Schedule(self.planned_stages(), max(2, len(self.engines)), Tally(), self.swap)

    def specs(self) -> list[EngineSpec]:
        specs = [*map(as_spec, self.engines), *[EngineSpec()] * (2 - len(self.engines))]
        return [
            replace(
                spec,
                limit=spec.limit or as_time_control(self.limit),
                ponder=self.ponder if spec.ponder is None else spec.ponder,
                timeout=spec.timeout or self.timeout,
            )
            for spec in specs
        ]

    def conditions(self, fixed_openings: str | None) -> dict[str, Any]:
        """All but the engines that must stay the same for further games to belong to the match."""
        return {
            "variant": get_variant(self.variant).name,
            "format": self.planned_stages()[0].format,
            "openings": fixed_openings or "generated",
            "opening_plies": self.opening_plies,
            "start": None if self.start is None else self.start_board().sfen(),
            "fixed_sides": not self.swap or None,
            "seed": self.seed,
            "sprt": asdict(self.sprt) if isinstance(self.sprt, Sprt) else None,
            **asdict(self.rules),
        }
