"""`yokai watch`: a match in the browser. `match --live` takes its options from here."""

import contextlib
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from ...live import DEFAULT_HOST, DEFAULT_PORT, require_library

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
        import webbrowser

        # Some browsers return only when they are closed.
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()


@click.command()
@click.argument("folder", type=click.Path(path_type=Path), default="yokai-match")
@serving_options
def command(folder: Path, host: str, port: int, open: bool) -> None:
    """Follow a running or finished match in a browser.

    FOLDER is the match's --out, by default yokai-match. It is only read. Ctrl-C stops the server.
    """
    import asyncio

    from ...match import Follower

    async def serve() -> None:
        from ...web.live.site import serving

        async with serving(folder, host, port) as address:
            announce(address, open)
            await asyncio.Event().wait()

    require_library()
    Follower(folder)  # It refuses a folder that holds no match.
    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(serve())
