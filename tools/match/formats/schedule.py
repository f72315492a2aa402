"""Chains a tournament's stages. Its rounds are numbered straight through them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from ...errors import MatchError
from .format import Fixture, Format, Place, ranked
from .stage import FORMATS, MAX_ROUNDS, Stage
from .tally import Tally


class Schedule:
    """A stage is drawn from the tally once the one before it is complete."""

    def __init__(self, stages: Sequence[Stage], engines: int, tally: Tally, swap: bool) -> None:
        self.stages, self._engines, self._tally, self._swap = stages, engines, tally, swap
        self._starts = [1]
        for stage in stages:
            rounds = (stage.rounds or 0) + FORMATS[stage.format].extra_rounds
            self._starts.append(self._starts[-1] + rounds)
        self.last_round = self._starts[-1] - 1

    def drawn(self) -> Iterator[list[Format]]:
        """The groups of each stage, for as long as they are known."""
        field = list(range(self._engines))
        for index in range(len(self.stages)):
            groups = self._groups(index, field, self._tally)
            yield groups
            if index + 1 == len(self.stages) or any(group.remaining() for group in groups):
                return
            field = self._qualified(index, groups)

    def waves(self) -> Iterator[Iterator[Fixture]]:
        """As `Format.waves`."""
        for index, groups in enumerate(self.drawn()):
            for waves in zip_longest(*(group.waves() for group in groups), fillvalue=()):
                yield self._labelled(index, waves)

    def remaining(self) -> int:
        drawn = list(self.drawn())
        games, groups = sum(group.remaining() for group in drawn[-1]), drawn[-1]
        for index in range(len(drawn), len(self.stages)):
            groups = self._foreseen(index, groups)
            games += sum(group.remaining() for group in groups)
        return games

    def places(self) -> list[Place]:
        """Everyone's, in the last stage that it reached, ranked over the whole tournament."""
        places: list[Place] = []
        for groups in reversed(list(self.drawn())):
            placed = {place.engine for place in places}
            rest = [p for group in groups for p in group.places() if p.engine not in placed]
            merits = [(-place.rank, place.points if len(groups) > 1 else 0) for place in rest]
            places += ranked(rest, merits, len(places) + 1)
        return places

    def stage_name(self, index: int) -> str:
        return self.stages[index].name or (f"Stage {index + 1}" if len(self.stages) > 1 else "")

    def group_name(self, index: int, group: int) -> str:
        return f"Group {group + 1}" if self.stages[index].groups > 1 else ""

    def check_sizes(self) -> None:
        """Refuses stages that would leave an engine with nobody to play."""
        if self.last_round > MAX_ROUNDS + 2:
            raise MatchError(f"the stages have more than {MAX_ROUNDS:,} rounds in all")
        engines = self._engines
        for index, stage in enumerate(self.stages):
            if engines < 2 * stage.groups:
                name, least = self.stage_name(index) or "the stage", 2 * stage.groups
                raise MatchError(f"{name} needs {least} engines or more, but would have {engines}")
            engines = min(engines, stage.groups * (stage.advance or engines))

    def check_change(self, stages: Sequence[Stage]) -> None:
        """Refuses other stages unless every game on record keeps its meaning in them."""
        played = self._tally.last_round
        for index, old in enumerate(self.stages):
            if played < self._starts[index]:
                return
            name = self.stage_name(index) or f"the {old.format}"
            if index == len(stages):
                raise MatchError(f"{name} has begun, so it cannot be left out")
            new, is_over = stages[index], played >= self._starts[index + 1] and bool(old.rounds)
            fixed = ["format", "groups"]
            if is_over and index + 1 < len(self.stages):
                fixed += ["rounds", "advance"]
            elif not FORMATS[old.format].is_open:
                fixed += ["rounds"]
            for key in fixed:
                was, now = getattr(old, key), getattr(new, key)
                if was != now:
                    raise MatchError(f"{name} has begun with {key} {was}, and cannot take {now}")
            begun = played - self._starts[index] + 1
            if "rounds" not in fixed and index + 1 < len(stages) and (new.rounds or 0) < begun:
                raise MatchError(f"{name} has begun {begun} rounds, and cannot have fewer")

    def _groups(self, index: int, field: Sequence[int], tally: Tally) -> list[Format]:
        stage, start = self.stages[index], self._starts[index]
        # Dealt there and back, which evens out the seeds and moves nobody for a late entrant.
        turns = [*range(stage.groups), *reversed(range(stage.groups))]
        # A folder of release 0.1.0 does not say how many rounds were planned.
        rounds = range(start, start + (stage.rounds or tally.last_round))
        is_last = index + 1 == len(self.stages)
        counted = range(start, 2 * MAX_ROUNDS if is_last else self._starts[index + 1])
        return [
            FORMATS[stage.format](
                [engine for seed, engine in enumerate(field) if turns[seed % len(turns)] == group],
                rounds,
                counted,
                tally,
                self._swap,
            )
            for group in range(stage.groups)
        ]

    def _qualified(self, index: int, groups: Sequence[Format]) -> list[int]:
        """The groups' winners, then their runners-up. One that has left makes room for the next."""
        start = self._starts[index + 1]
        tables = (
            [p.engine for p in group.places() if not self._left_before(p.engine, start)]
            for group in groups
        )
        rows = zip_longest(*(table[: self.stages[index].advance] for table in tables))
        return [engine for row in rows for engine in row if engine is not None]

    def _left_before(self, engine: int, start: int) -> bool:
        """Whether it withdrew before the stage that has this first round was last drawn."""
        tally, later = self._tally, range(start, 2 * MAX_ROUNDS)
        if engine not in tally.withdrawn:
            return False
        has_played = any(tally.score(engine, other, later)[0] for other in range(self._engines))
        return tally.withdrawn[engine] < start or (tally.revised >= start and not has_played)

    def _foreseen(self, index: int, before: Sequence[Format]) -> list[Format]:
        """A stage that is not drawn yet, with stand-ins for its engines."""
        advance = self.stages[index - 1].advance
        engines = sum(len(group._playing()[:advance]) for group in before)
        return self._groups(index, range(engines), Tally())

    def _labelled(self, index: int, waves: Sequence[Iterable[Fixture]]) -> Iterator[Fixture]:
        """The groups take turns."""
        for games in zip_longest(*waves):
            for group, game in enumerate(games):
                if game:
                    parts = self.stage_name(index), self.group_name(index, group), game.stage
                    yield game._replace(stage=", ".join(dict.fromkeys(filter(None, parts))))
