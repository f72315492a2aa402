"""The measurements as a table."""

from collections.abc import Callable, Sequence
from statistics import median

from rich import box
from rich.table import Table
from rich.text import Text

from ..values import printable
from .comparison import Figures, median_ratio
from .subject import HASH_MEGABYTES


def figures_table(results: Sequence[Figures]) -> Table:
    """A column for each engine, and with a peer, how many times as fast ours is."""
    table = Table("", box=box.SIMPLE_HEAD)
    for figures in results:
        table.add_column(Text(printable(figures.name)), justify="right")
    if len(results) == 2:
        table.add_column("ratio", justify="right")

    def row(title: str, value: Callable[[Figures], float | None], decimals: int = 2) -> None:
        values = map(value, results)
        table.add_row(title, *("-" if each is None else f"{each:.{decimals}f}" for each in values))

    def speed_row(title: str, speeds: Callable[[Figures], list[float]]) -> None:
        cells = [f"{median(speeds(figures)) / 1e6:.2f}" for figures in results]
        if len(results) == 2:
            cells.append(f"{median_ratio(speeds(results[0]), speeds(results[1])):.1f}")
        table.add_row(title, *cells)

    speed_row("perft, million leaves/s", lambda each: each.perft_speed)
    speed_row("search, million nodes/s", lambda each: each.search_speed)
    row(
        "nodes, 2 threads over 1",
        lambda each: median_ratio(each.two_thread_speed, each.search_speed),
    )
    row("start to readyok, ms", lambda each: 1000 * median(each.start_up_seconds), 0)
    row("stop to bestmove, ms", lambda each: 1000 * median(each.stop_seconds))
    row("  the slowest", lambda each: 1000 * max(each.stop_seconds))
    row(f"memory with {HASH_MEGABYTES} MB hash, MB", lambda each: each.megabytes, 0)
    return table
