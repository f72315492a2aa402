"""`yokai gui`: play, learn and analyse in a browser."""

import asyncio

import click

from ...players.spec import parse_engines
from ...web.play.guests import meet_guests
from ...web.play.site import serving
from ..shared.errors import usage_errors
from ..shared.serving import listening_options, show_address

DEFAULT_PORT = 8766


@click.command()
@click.argument("engines", metavar="[ENGINE]...", nargs=-1)
@listening_options("page", DEFAULT_PORT)
@click.option("--no-open", is_flag=True, help="Only print the page's address.")
def command(engines: tuple[str, ...], host: str, port: int, no_open: bool) -> None:
    """Play, learn and analyse in a browser.

    Our engine is always offered. So is each ENGINE, which is an engine or a bot as `yokai match`
    takes it. Ctrl-C stops the server; the browser keeps the game.
    """
    with usage_errors():
        specs = parse_engines(engines)
    guests = meet_guests(specs)

    async def serve() -> None:
        async with serving(guests, host, port) as address:
            show_address("Play", address, not no_open)
            await asyncio.Event().wait()

    asyncio.run(serve())
