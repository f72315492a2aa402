"""What the options of many commands are made of."""

from collections.abc import Callable
from functools import reduce
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]
FILE = click.Path(dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)


def is_typed(name: str) -> bool:
    """Whether the running command's option is on its command line."""
    return click.get_current_context().get_parameter_source(name) is ParameterSource.COMMANDLINE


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
