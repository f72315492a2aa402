"""When a search ends: on request, at its ceiling, or between depths once its target is used."""

import time
from collections.abc import Mapping, Sequence

from ..core.signals import StopSignal


class Control:
    """Steers one search from any thread, also before it has begun."""

    def __init__(self) -> None:
        self.stop_signal = StopSignal()
        self._plan: tuple[float, float] | None = None

    def stop(self) -> None:
        self.stop_signal.stop()

    def set_deadlines(self, target: float, ceiling: float) -> None:
        """Aim to finish in `target` seconds from now, and never take more than `ceiling`."""
        self._plan = (time.perf_counter(), target) if target < ceiling else None
        self.stop_signal.stop_after(ceiling)

    def is_stopped(self) -> bool:
        """Whether it was told to stop or has reached its ceiling."""
        return self.stop_signal.is_set()

    def has_used(self, share: float) -> bool:
        """Whether `share` of the target has passed. Never so if the time is to be used up."""
        plan = self._plan
        return plan is not None and time.perf_counter() - plan[0] >= plan[1] * share


def target_share(
    parameters: Mapping[str, int], best_move_share: float, scores: Sequence[int], steady: int
) -> float:
    """How much of its target a search deserves, given its score at each depth so far.

    It deserves less when one move took all the effort or has stayed the best for `steady` depths,
    and more when the score is falling.
    """
    effort = parameters["time_base"] - parameters["time_effort"] * best_move_share
    fall = max(scores[-4:]) - scores[-1]
    effort *= 1 + parameters["time_change"] / 100 * (1 - min(steady, 4) / 3)
    return effort / 100 * (1 + min(fall / parameters["time_fall"], 1.0))
