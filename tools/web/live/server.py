"""The live page's web server. No request names a file, and none changes anything."""

import asyncio
import contextlib
import ipaddress
import logging
import re
import socket
from collections.abc import AsyncIterator
from pathlib import Path

from aiohttp import web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler

from notation import VARIANTS, format_game

from ...match import MatchError, report
from ...match.game.record import encode_record
from ...viewer.assets import asset
from ...viewer.page import page
from .channel import Channel
from .feed import Feed

MOST_SPECTATORS = 500
_STALLED_SECONDS = 30
_HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}

# A visitor's malformed request, as from https://, is answered and needs no traceback.
_log = logging.getLogger(__name__)
_log.addFilter(
    lambda note: not (note.exc_info and isinstance(note.exc_info[1], HttpProcessingError))
)


@contextlib.asynccontextmanager
async def serving(folder: Path, host: str, port: int) -> AsyncIterator[str]:
    """Gives the page's address. At the end, spectators are sent the last state."""
    channel = Channel()
    feed = Feed(folder, channel)
    listener = _listen(host, port)
    bound, port = listener.getsockname()[:2]
    private = ipaddress.ip_address(bound).is_loopback
    site = _Site(feed, channel, {"localhost", bound, host.lower()} if private else None)
    runner = web.AppRunner(
        site.application(),
        logger=_log,
        access_log=None,
        handler_cancellation=True,
        shutdown_timeout=1,
    )
    await runner.setup()
    tasks = [asyncio.create_task(work) for work in (feed.follow_results(), feed.follow_moves())]
    try:
        await web.SockSite(runner, listener).start()
        name = socket.gethostname() if ipaddress.ip_address(bound).is_unspecified else host
        yield f"http://[{name}]:{port}/" if ":" in name else f"http://{name}:{port}/"
        await feed.publish_results()
        await feed.publish_moves()
    finally:
        for task in tasks:
            task.cancel()
        channel.close()
        await runner.cleanup()


def _listen(host: str, port: int) -> socket.socket:
    try:
        if not host:
            raise ValueError("the host is empty")  # The system would listen on every address.
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except (OSError, ValueError, TypeError, OverflowError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise MatchError(
            f"cannot listen on {host!r}, port {port}: {cause}. Choose another --host or --port"
        ) from None


class _Site:
    def __init__(self, feed: Feed, channel: Channel, hosts: set[str] | None) -> None:
        """`hosts` are the names by which we may be asked for; None is any."""
        self._feed, self._channel, self._hosts = feed, channel, hosts
        self._page = "".join(
            page(
                "yokai watch",
                [asset("live.html", __package__)],
                variants=VARIANTS.values(),
                script=asset("archive.js", report.__name__)
                + asset("card.js", __package__)
                + asset("live.js", __package__),
                style=asset("match.css", report.__name__) + asset("live.css", __package__),
                views=("Live", "Results", "Games"),
            )
        )

    def application(self) -> web.Application:
        @web.middleware
        async def check_host(request: web.Request, handler: Handler) -> web.StreamResponse:
            # Another site could point its own name at this computer, and read us as itself.
            name = re.sub(r":\d+$", "", request.host).strip("[]").lower()
            if self._hosts and name not in self._hosts:
                raise web.HTTPForbidden(text="This page is served to localhost only.")
            return await handler(request)

        application = web.Application(middlewares=[check_host])
        application.add_routes(
            [
                web.get("/", self._index),
                web.get("/events", self._events, allow_head=False),
                web.get("/games/from-{number:[0-9]{1,9}}", self._rows),
                web.get("/games/game-{number:[0-9]{1,9}}.{suffix:json|pgn|kif}", self._game),
            ]
        )
        return application

    async def _index(self, request: web.Request) -> web.Response:
        return web.Response(text=self._page, content_type="text/html", headers=_HEADERS)

    async def _rows(self, request: web.Request) -> web.Response:
        rows = self._feed.rows[max(0, int(request.match_info["number"]) - 1) :]
        return web.json_response(text=f"[{','.join(rows)}]", headers=_HEADERS)

    async def _game(self, request: web.Request) -> web.Response:
        record = await self._feed.game(int(request.match_info["number"]))
        if record is None:
            raise web.HTTPNotFound(text="This match has no such game.")
        if (suffix := request.match_info["suffix"]) == "json":
            return web.json_response(body=encode_record(record), headers=_HEADERS)
        text = format_game(record.game(**self._feed.headers()), suffix)
        return web.Response(text=text, headers=_HEADERS)

    async def _events(self, request: web.Request) -> web.StreamResponse:
        if self._feed.spectators >= MOST_SPECTATORS:
            raise web.HTTPServiceUnavailable(text="There are too many spectators.")
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream", **_HEADERS})
        self._feed.spectators += 1
        try:
            await self._feed.publish_moves()
            await response.prepare(request)
            async for events in self._channel.stream():
                async with asyncio.timeout(_STALLED_SECONDS):
                    await response.write(events)
        except (TimeoutError, ConnectionError):
            if request.transport:
                request.transport.abort()
        finally:
            self._feed.spectators -= 1
        return response
