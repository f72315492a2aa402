"""What the commands that serve a page share."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

import click

from ...live import DEFAULT_HOST

_Command = TypeVar("_Command", bound=Callable[..., Any])


def listening_options(page: str, default_port: int) -> Callable[[_Command], _Command]:
    host = click.option(
        "--host",
        default=DEFAULT_HOST,
        show_default=True,
        help=f"The {page}'s address. 0.0.0.0 lets other computers open it.",
    )
    port = click.option(
        "--port",
        type=click.IntRange(0, 65535),
        metavar="N",
        default=default_port,
        show_default=True,
        help=f"The {page}'s port. 0 takes any free one.",
    )
    return lambda command: host(port(command))


def show_address(verb: str, address: str, open_browser: bool) -> None:
    click.echo(f"{verb} at {address}", err=True)
    if open_browser:
        import webbrowser

        # Some browsers return only when they are closed.
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
