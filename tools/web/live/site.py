"""The live page's routes. No request names a file, and none changes anything."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from pathlib import Path

from aiohttp import web

from notation import VARIANTS, format_game

from ...match import report
from ...match.game.record import encode_record
from ...viewer.assets import asset
from ...viewer.page import page
from ..server import serve
from .channel import Channel
from .feed import Feed

MOST_SPECTATORS = 500
_STALLED_SECONDS = 30


@contextlib.asynccontextmanager
async def serving(folder: Path, host: str, port: int) -> AsyncIterator[str]:
    """Gives the page's address. At the end, spectators are sent the last state."""
    channel = Channel()
    feed = Feed(folder, channel)
    async with serve(_Site(feed, channel).routes(), host, port, is_public=True) as address:
        tasks = [asyncio.create_task(work) for work in (feed.follow_results(), feed.follow_moves())]
        try:
            yield address
            await feed.publish_results()
            await feed.publish_moves()
            channel.publish("closed", True)
        finally:
            for task in tasks:
                task.cancel()
            channel.close()


class _Site:
    def __init__(self, feed: Feed, channel: Channel) -> None:
        self._feed, self._channel = feed, channel
        self._page = "".join(
            page(
                "yokai watch",
                [asset("live.html", __package__)],
                variants=VARIANTS.values(),
                script=asset("archive.js", report.__name__)
                + "".join(asset(name, __package__) for name in ("card.js", "line.js", "live.js")),
                style=asset("match.css", report.__name__) + asset("live.css", __package__),
                views=("Live", "Results", "Games"),
            )
        )

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/", self._index),
            web.get("/events", self._events, allow_head=False),
            web.get("/games/from-{number:[0-9]{1,9}}", self._rows),
            web.get("/games/game-{number:[0-9]{1,9}}.{suffix:json|pgn|kif}", self._game),
        ]

    async def _index(self, request: web.Request) -> web.Response:
        return web.Response(text=self._page, content_type="text/html")

    async def _rows(self, request: web.Request) -> web.Response:
        rows = self._feed.rows[max(0, int(request.match_info["number"]) - 1) :]
        return web.json_response(text=f"[{','.join(rows)}]")

    async def _game(self, request: web.Request) -> web.Response:
        record = await self._feed.game(int(request.match_info["number"]))
        if record is None:
            raise web.HTTPNotFound(text="This match has no such game.")
        if (suffix := request.match_info["suffix"]) == "json":
            return web.json_response(body=encode_record(record))
        text = format_game(record.game(**self._feed.headers()), suffix)
        return web.Response(text=text)

    async def _events(self, request: web.Request) -> web.StreamResponse:
        if self._feed.spectators >= MOST_SPECTATORS:
            raise web.HTTPServiceUnavailable(text="There are too many spectators.")
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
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
