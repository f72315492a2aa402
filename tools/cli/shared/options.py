"""Options that differ from command to command only in their words."""

from collections.abc import Callable
from functools import reduce
from typing import Any

import click

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def together(*options: Decorator) -> Decorator:
    """Several as one decorator."""
    return lambda command: reduce(lambda inner, option: option(inner), reversed(options), command)


def concurrency_option(most: int, help: str, default: int | None = None) -> Decorator:
    kind = click.IntRange(1, most)
    return click.option(
        "--concurrency", type=kind, metavar="N", default=default, show_default=True, help=help
    )


def ply_option(help: str) -> Decorator:
    return click.option("--ply", type=click.IntRange(min=0), metavar="N", help=help)
