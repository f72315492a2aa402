"""One search by an engine: what was asked of it, and how long its answer is waited for."""

import threading
from collections.abc import Callable, Iterator
from time import perf_counter

from notation import Move

from ..connections.pipes import Pipes
from ..errors import ForfeitError, MatchError
from ..players.replies import Line
from ..players.spec import PYTHON, EngineSpec
from ..players.time_control import Clock

_SILENT_SECONDS_FOR_NODES = 10
_SILENT_SECONDS_FOR_DEPTH = 60
_SILENT_SECONDS_AFTER_STOP = 10
_SLOWEST_NODES_PER_SECOND = 100_000
# An engine that ignores its limit but keeps talking gets this many times its allowed silence.
_LONGEST_SEARCH = 10
_STOP_LATENCY = 0.02


class Watch:
    """Follows an analysis and may stop it. It keeps only the latest line for each place."""

    def __init__(
        self, count: int, *, endless: bool = False, on_line: Callable[[Line], None] | None = None
    ) -> None:
        if count < 1:
            raise MatchError(f"multipv must be 1 or more, not {count}")
        self.count, self.endless = count, endless
        self.stop = threading.Event()
        self.seconds = 0.0
        """When the engine's latest line came, from the order to search."""
        self._on_line = on_line
        self._places: dict[int, Line] = {}
        self._unnumbered: list[Line] = []

    def hear(self, line: Line, place: int | None) -> None:
        """XBoard's protocol gives no places: there the best lines are the latest few."""
        if place is None:
            others = [other for other in self._unnumbered if other.pv[:1] != line.pv[:1]]
            self._unnumbered = [*others, line][-self.count :]
            ranked = sorted(self._unnumbered, key=lambda each: each.score, reverse=True)
            self._places = dict(enumerate(ranked, 1))
            place = [each for each in ranked if each.depth == line.depth].index(line) + 1
        elif 1 <= place <= self.count:
            self._places = {**self._places, place: line}  # Anew, as another thread may be reading.
        else:
            return
        line.multipv, line.seconds = place, self.seconds
        if self._on_line:
            self._on_line(line)

    def lines(self) -> list[Line]:
        """A depth that was cut short may leave one first move in two places; the better stays."""
        distinct: dict[tuple[Move, ...], Line] = {}
        for _, line in sorted(self._places.items()):
            distinct.setdefault(line.pv[:1], line)
        return list(distinct.values())


def lines_of_search(
    pipes: Pipes,
    spec: EngineSpec,
    clock: Clock,
    watch: Watch | None,
    stop: str | None,
    through: str = "",
) -> Iterator[str]:
    """What an engine says after a question; it forfeits when late.

    Once the watch is stopped the command `stop` is sent or, if there is none, the lines end.
    Without a watch, `through` gathers them as `Pipes.read_line` does.
    """
    began = pipes.asked
    allowance = clock.allowance
    if allowance is not None:
        silence = allowance
    elif nodes := clock.limit.nodes:
        silence = spec.timeout or _SILENT_SECONDS_FOR_NODES + nodes / _SLOWEST_NODES_PER_SECOND
    else:
        silence = spec.timeout or _SILENT_SECONDS_FOR_DEPTH
    end = began + (silence if allowance is not None else _LONGEST_SEARCH * silence)
    deadline, is_silent = began + silence, True
    while not (watch and watch.stop.is_set()):
        if watch:
            line = pipes.read_line(min(deadline, perf_counter() + _STOP_LATENCY))
            watch.seconds = watch.seconds if line is None else pipes.seconds
        else:
            line = pipes.read_line(deadline, through)
        if line is not None:
            is_silent = False
            yield line
        if watch and watch.endless:
            deadline = perf_counter() + silence
        elif line is None and perf_counter() >= deadline:
            if allowance is not None:
                fault = f"made no move in {allowance:.3f} s"
            else:
                fault = f"stalled: no move in {perf_counter() - began:.1f} s"
            raise ForfeitError("time", f"{pipes.label} {fault}{flush_hint(spec) * is_silent}")
        elif line is not None and allowance is None:
            deadline = later if (later := perf_counter() + silence) < end else end
    if stop:
        pipes.send(stop)
        yield from lines_after_stop(pipes, spec)


def lines_after_stop(pipes: Pipes, spec: EngineSpec) -> Iterator[str]:
    seconds = spec.timeout or _SILENT_SECONDS_AFTER_STOP
    yield from pipes.lines_within(seconds)
    raise ForfeitError("time", f"{pipes.label} did not stop in {seconds:g} s")


def flush_hint(spec: EngineSpec) -> str:
    """Ends a complaint of silence. A Python bot's answers are flushed for it."""
    return "" if spec.protocol == PYTHON else "; does it flush its output after each line?"
