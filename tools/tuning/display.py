"""Each value's course, for people."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.live import Live
from rich.table import Table
from rich.text import Text

from ..values import printable
from .spsa import Tuning

_BARS, _PLAIN_BARS = "▁▂▃▄▅▆▇█", "_.,-=+*#"
_COURSE_WIDTH = 32


@contextmanager
def showing(tuning: Tuning, pairs: int) -> Iterator[Callable[[], None]]:
    """Keeps a terminal up to date, and ends with the table. Gives what to call after each pair."""
    console = Console(stderr=True)
    bars = _BARS if console.encoding.startswith("utf") else _PLAIN_BARS

    def table() -> Table:
        return _table(tuning, pairs, bars)

    def tell_a_log() -> None:
        if not console.is_terminal and tuning.pairs % max(pairs // 10, 1) == 0:
            values = " ".join(f"{name}={value}" for name, value in tuning.result().items())
            console.out(printable(f"{tuning.pairs} pairs: {values}"), highlight=False)

    before = tuning.pairs
    try:
        with Live(console=console, get_renderable=table, transient=True, refresh_per_second=2):
            yield tell_a_log
    finally:
        if tuning.pairs > before or tuning.pairs >= pairs:
            console.print(table())


def _table(tuning: Tuning, pairs: int, bars: str) -> Table:
    table = Table(caption=f"{tuning.pairs} of {pairs} pairs", box=None, pad_edge=False)
    for heading in ("Parameter", "Range", "Start", "Course", "Now"):
        table.add_column(heading, justify="right" if heading in ("Start", "Now") else "left")
    points = tuning.course
    for name, parameter in tuning.parameters.items():
        course = [values[name] for _, values in points if name in values] or [tuning.values[name]]
        table.add_row(
            Text(printable(name)),
            f"{parameter.low:g} to {parameter.high:g}",
            f"{course[0]:g}",
            _sparkline(course, parameter.shift, bars),
            f"{tuning.values[name]:.6g}",
        )
    return table


def _sparkline(course: list[float], shift: float, bars: str) -> str:
    """Its height is at least a shift, so that noise looks as small as it is."""
    width = min(len(course), _COURSE_WIDTH)
    shown = [course[index * (len(course) - 1) // max(width - 1, 1)] for index in range(width)]
    low, height = min(shown), max(max(shown) - min(shown), shift)
    return "".join(bars[round((value - low) / height * (len(bars) - 1))] for value in shown)
