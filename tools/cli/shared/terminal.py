"""What commands that talk to a person share: the console, a progress bar, and two options."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

import click
from rich.console import Console

import notation

from .options import Decorator


class Seconds(click.FloatRange):
    """A time of up to a day. Unlike a plain range, it refuses `nan`."""

    name = "seconds"

    def __init__(self) -> None:
        super().__init__(0, 86_400, min_open=True)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        seconds = super().convert(value, param, ctx)
        return seconds if seconds > 0 else self.fail(f"{value} is not a time.", param, ctx)


def notation_option(default: str) -> Decorator:
    return click.option(
        "--notation",
        "move_notation",
        type=click.Choice(notation.MOVE_NOTATIONS, case_sensitive=False),
        default=default,
        show_default=True,
        help="How to write the moves.",
    )


def open_console() -> Console:
    """It prints text as it is, never as markup."""
    return Console(soft_wrap=True, markup=False, emoji=False, highlight=False)


@contextlib.contextmanager
def progress_bar(title: str) -> Iterator[Callable[[float], None]]:
    """Gives a function that takes the share done. The bar shows only on a terminal."""
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(title, total=1)
        yield lambda share: bar.update(task, completed=share)
