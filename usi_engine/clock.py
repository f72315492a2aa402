"""Time management: how long to think about one move.

The constants here keep the flag from falling. Those that buy strength are `time_` parameters.
"""

from collections.abc import Mapping
from typing import NamedTuple

from notation import Board, Side

from .limits import Limit

# An increment or byoyomi pays for the late moves, which frees the main time for the early ones.
REFILLED_HORIZON_SHARE = 0.75
# The most of the clock that one move may take.
CLOCK_SHARE = 0.5
LAST_MOVE_CLOCK_SHARE = 0.85
# A ponder hit is free time, so a pondering engine can afford more on the other moves.
PONDER_BONUS = 1.25
# The overhead is kept in reserve; with no increment to cover the lag, for this many moves.
LAG_MOVES = 8
# On a clock shorter than the reserve we still think a little.
LEAST_CLOCK_SHARE = 0.15
# Byoyomi has no reserve behind it, so it is never used to the last moment.
MOST_BYOYOMI_SHARE = 0.98
# When the overhead would take all of it we still think a little: this share, up to this long.
LEAST_BYOYOMI_SHARE = 0.5
LEAST_BYOYOMI_SECONDS = 0.05
# A fixed time is a request rather than a flag, and gives up only a little for the overhead.
LEAST_FIXED_SHARE = 0.95


class Budget(NamedTuple):
    """Seconds to aim for and never to pass. When they are equal, saving time gains nothing."""

    target: float
    ceiling: float


# A forced move gets just enough for a sensible score and a reply to ponder on.
FORCED = Budget(0.001, 0.001)


def allot(
    limit: Limit,
    side: Side,
    overhead: float,
    parameters: Mapping[str, int],
    *,
    ponders: bool = False,
) -> Budget | None:
    """The time for `side`'s move, keeping `overhead` seconds in hand; None if untimed."""
    budget = _from_clock(limit, side, overhead, parameters, ponders) if limit.has_clock() else None
    if limit.time is None:
        return budget
    fixed = max(limit.time - overhead, limit.time * LEAST_FIXED_SHARE)
    if budget is None:
        return Budget(fixed, fixed)
    return Budget(min(budget.target, fixed), min(budget.ceiling, fixed))


def is_forced(board: Board) -> bool:
    """Whether there is nothing to think about."""
    return len(board.legal_moves) == 1


def _from_clock(
    limit: Limit, side: Side, overhead: float, parameters: Mapping[str, int], ponders: bool
) -> Budget:
    first = side == Side.FIRST
    clock = (limit.first_clock if first else limit.second_clock) or 0.0
    increment = (limit.first_increment if first else limit.second_increment) or 0.0
    byoyomi = limit.byoyomi or 0.0

    least = min(byoyomi * LEAST_BYOYOMI_SHARE, LEAST_BYOYOMI_SECONDS)
    free = max(byoyomi * MOST_BYOYOMI_SHARE - overhead, least)
    if clock < byoyomi and not increment:
        # Too little main time is left to be worth keeping.
        return Budget(clock + free, clock + free)
    moves_to_cover = 1 if increment else min(limit.remaining_moves or LAG_MOVES, LAG_MOVES)
    reserve = 0 if byoyomi > overhead else overhead * moves_to_cover
    usable = max(clock - reserve, clock * LEAST_CLOCK_SHARE)

    horizon: float = parameters["time_horizon"]
    if limit.remaining_moves:
        horizon = min(horizon, limit.remaining_moves + 1)
    elif increment or byoyomi:
        horizon *= REFILLED_HORIZON_SHARE
    target = usable / horizon + increment * parameters["time_increment"] / 100
    if ponders:
        target *= PONDER_BONUS
    share = LAST_MOVE_CLOCK_SHARE if limit.remaining_moves == 1 else CLOCK_SHARE
    ceiling = min(target * parameters["time_stretch"] / 100, usable * share)
    return Budget(min(target, ceiling) + free, ceiling + free)
