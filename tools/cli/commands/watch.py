"""`yokai watch`: a match in the browser. `match --live` takes its options from here."""

import contextlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from ...live import DEFAULT_PORT
from ..shared.serving import listening_options, show_address

_Command = TypeVar("_Command", bound=Callable[..., Any])


def serving_options(command: _Command) -> _Command:
    opening = click.option("--open", is_flag=True, help="Open the live page in a browser.")
    return listening_options("live page", DEFAULT_PORT)(opening(command))


def announce(address: str, open_browser: bool) -> None:
    show_address("Watch", address, open_browser)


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

    Follower(folder)  # It refuses a folder that holds no match.
    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(serve())
