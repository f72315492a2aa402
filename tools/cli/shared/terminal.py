"""What commands that talk to a person share: the console, a progress bar, and two options."""

import contextlib
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from rich.console import Console


class Seconds(click.FloatRange):
    """A time of up to a day. Unlike a plain range, it refuses `nan`."""

    name = "seconds"

    def __init__(self) -> None:
        super().__init__(0, 86_400, min_open=True)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        seconds = super().convert(value, param, ctx)
        return seconds if seconds > 0 else self.fail(f"{value} is not a time.", param, ctx)


def notation_option(default: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    import notation

    return click.option(
        "--notation",
        "move_notation",
        type=click.Choice(notation.MOVE_NOTATIONS, case_sensitive=False),
        default=default,
        show_default=True,
        help="How to write the moves.",
    )


def open_console() -> "Console":
    """It prints text as it is, never as markup."""
    from rich.console import Console

    return Console(soft_wrap=True, markup=False, emoji=False, highlight=False)


@contextlib.contextmanager
def progress_bar(title: str) -> Iterator[Callable[[float], None]]:
    """Gives a function that takes the share done. The bar shows only on a terminal."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(title, total=1)
        yield lambda share: bar.update(task, completed=share)
