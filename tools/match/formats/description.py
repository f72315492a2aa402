"""A schedule's tables and brackets as plain data."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

from .knockout import NOBODY, Knockout, Tie
from .schedule import Schedule


def describe_stages(schedule: Schedule, names: Sequence[str]) -> list[dict[str, Any]]:
    """A stage that is not drawn yet has neither tables nor a bracket."""
    stages = []
    for index, (stage, groups) in enumerate(zip_longest(schedule.stages, schedule.drawn())):
        tables, bracket = [], []
        for number, group in enumerate(groups or ()):
            if isinstance(group, Knockout):
                for level, ties in group.bracket().items():
                    described = [_tie(tie, group.engines, names) for tie in ties]
                    bracket.append({"name": level, "ties": described})
                continue
            places = [place._asdict() for place in group.places()]
            tables.append(
                {
                    "name": schedule.group_name(index, number),
                    "tiebreaks": list(group.ranked_by),
                    "places": [{"name": names[place.pop("engine")], **place} for place in places],
                }
            )
        name = schedule.stage_name(index)
        stages.append({"name": name, "format": stage.format, "tables": tables, "bracket": bracket})
    return stages


def _tie(tie: Tie, seeds: Sequence[int], names: Sequence[str]) -> dict[str, Any]:
    known = [None if engine == NOBODY else engine for engine in (*tie.engines, tie.winner)]
    *engines, winner = (None if engine is None else names[engine] for engine in known)
    return {
        "engines": engines,
        "seeds": [None if engine is None else seeds.index(engine) + 1 for engine in known[:2]],
        "points": list(tie.points),
        "winner": winner,
        "decided_by": tie.decided_by,
    }
