"""`yokai watch`: a match in the browser."""

import asyncio
import contextlib
from pathlib import Path

import click

from ..live.launch import require_library
from ._live import announce, serving_options


@click.command()
@click.argument("folder", type=click.Path(path_type=Path), default="yokai-match")
@serving_options
def command(folder: Path, host: str, port: int, open: bool) -> None:
    """Follow a running or finished match in a browser.

    FOLDER is the match's --out, by default yokai-match. It is only read. Ctrl-C stops the server.
    """
    from ..match import Follower, MatchError

    try:
        require_library()
        Follower(folder)  # It refuses a folder that holds no match.
        with contextlib.suppress(KeyboardInterrupt):
            asyncio.run(_serve(folder, host, port, open))
    except MatchError as error:
        raise click.ClickException(str(error)) from None


async def _serve(folder: Path, host: str, port: int, open_browser: bool) -> None:
    from ..live.server import serving

    async with serving(folder, host, port) as address:
        announce(address, open_browser)
        await asyncio.Event().wait()
