"""`yokai watch`: a match in the browser."""

import asyncio
import contextlib
from pathlib import Path

import click

from ...match import Follower
from ...web.live.site import serving
from ..shared.serving import live_options, show_address


@click.command()
@click.argument("folder", type=click.Path(path_type=Path), default="yokai-match")
@live_options
def command(folder: Path, host: str, port: int, open: bool) -> None:
    """Follow a running or finished match in a browser.

    FOLDER is the match's --out, by default yokai-match. It is only read. Ctrl-C stops the server.
    """

    async def serve() -> None:
        async with serving(folder, host, port) as address:
            show_address("Watch", address, open)
            await asyncio.Event().wait()

    Follower(folder)  # It refuses a folder that holds no match.
    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(serve())
