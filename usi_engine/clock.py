"""Time management: how long to think about one move.

The constants here keep the flag from falling. Those that buy strength are `time_` parameters.
"""

from collections.abc import Mapping
from typing import NamedTuple

from notation import Board, Side

from .lag import NO_LAG, Lag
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
# Lag that the increment does not pay for is put by for this many moves.
DRAIN_MOVES = 80
# On a clock shorter than the reserve we still think a little, but let an increment refill it.
LEAST_CLOCK_SHARE = 0.15
LEAST_INCREMENT_SHARE = 0.5
# Byoyomi has no reserve behind it, so it is never used to the last moment.
MOST_BYOYOMI_SHARE = 0.98
# When the overhead would take all of it we still think a little: this share, up to this long.
LEAST_BYOYOMI_SHARE = 0.5
LEAST_BYOYOMI_SECONDS = 0.05
# A fixed time is a request rather than a flag, and gives up only a little for the overhead.
LEAST_FIXED_SHARE = 0.95
# With less than this to aim for, a move from the 3x4 table comes without its line and its traps.
HURRIED_SECONDS = 0.008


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
    lag: Lag = NO_LAG,
) -> Budget | None:
    """The time for `side`'s move, with `overhead` seconds and `lag` in hand; None if untimed."""
    budget = (
        _from_clock(limit, side, overhead, parameters, ponders, lag) if limit.has_clock() else None
    )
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
    limit: Limit,
    side: Side,
    overhead: float,
    parameters: Mapping[str, int],
    ponders: bool,
    lag: Lag,
) -> Budget:
    clock, increment, byoyomi = limit.clock(side), limit.increment(side), limit.byoyomi or 0.0

    margin = max(overhead, min(lag.worst, byoyomi * LEAST_BYOYOMI_SHARE))
    least = min(byoyomi * LEAST_BYOYOMI_SHARE, LEAST_BYOYOMI_SECONDS)
    free = max(byoyomi * MOST_BYOYOMI_SHARE - margin, least)
    if clock < byoyomi and not increment:
        # Too little main time is left to be worth keeping.
        return Budget(clock + free, clock + free)
    horizon: float = parameters["time_horizon"]
    if limit.remaining_moves:
        horizon = min(horizon, limit.remaining_moves + 1)
    elif increment or byoyomi:
        horizon *= REFILLED_HORIZON_SHARE

    # The usual lag comes out of the increment, and what that cannot pay out of the clock.
    gain, drain = max(increment - lag.usual, 0), max(lag.usual - increment, 0)
    moves_left = min(limit.remaining_moves or DRAIN_MOVES, DRAIN_MOVES)
    moves_to_cover = 1 if increment else min(moves_left, LAG_MOVES)
    reserve = overhead * moves_to_cover + lag.slow_run + drain * moves_left
    scraps = clock * LEAST_CLOCK_SHARE
    if increment:
        scraps = min(scraps, gain * LEAST_INCREMENT_SHARE)
    usable = clock if byoyomi > margin else max(clock - reserve, scraps)

    target = usable / horizon + gain * parameters["time_increment"] / 100
    if ponders:
        target *= PONDER_BONUS
    share = LAST_MOVE_CLOCK_SHARE if limit.remaining_moves == 1 else CLOCK_SHARE
    ceiling = min(target * parameters["time_stretch"] / 100, usable * share)
    return Budget(min(target, ceiling) + free, ceiling + free)
