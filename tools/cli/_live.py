"""What `watch` and `match --live` share."""

import threading
import webbrowser
from collections.abc import Callable
from typing import Any, TypeVar

import click

from ..live.launch import DEFAULT_HOST, DEFAULT_PORT

_Command = TypeVar("_Command", bound=Callable[..., Any])
_OPTIONS = (
    click.option(
        "--host",
        default=DEFAULT_HOST,
        show_default=True,
        help="The live page's address. 0.0.0.0 lets other computers watch.",
    ),
    click.option(
        "--port",
        type=click.IntRange(0, 65535),
        metavar="N",
        default=DEFAULT_PORT,
        show_default=True,
        help="The live page's port. 0 takes any free one.",
    ),
    click.option("--open", is_flag=True, help="Open the live page in a browser."),
)


def serving_options(command: _Command) -> _Command:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def announce(address: str, open_browser: bool) -> None:
    click.echo(f"Watch at {address}", err=True)
    if open_browser:
        # Some browsers return only when they are closed.
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
