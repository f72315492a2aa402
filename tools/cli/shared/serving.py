"""What the commands that serve a page share."""

import threading
import webbrowser

import click

from ...live import DEFAULT_HOST, DEFAULT_PORT
from .options import Decorator, together


def listening_options(page: str, default_port: int) -> Decorator:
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
    return together(host, port)


live_options = together(
    listening_options("live page", DEFAULT_PORT),
    click.option("--open", is_flag=True, help="Open the live page in a browser."),
)


def show_address(verb: str, address: str, open_browser: bool) -> None:
    click.echo(f"{verb} at {address}", err=True)
    if open_browser:
        # Some browsers return only when they are closed.
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
