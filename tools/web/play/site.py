"""The playing page's routes: the page, and one socket for each tab's messages."""

import contextlib
import json
from collections.abc import AsyncIterator

from aiohttp import WSCloseCode, WSMsgType, web

from ...viewer.assets import asset
from ..server import serve
from .guests import Guest
from .messages import Message, RefusalError, checked
from .page import playing_page
from .session import Session

MOST_TABS = 32
LARGEST_MESSAGE = 4_000_000
# A tab that vanishes without a word is noticed within one and a half of these.
_HEARTBEAT_SECONDS = 20


@contextlib.asynccontextmanager
async def serving(guests: dict[str, Guest], host: str, port: int) -> AsyncIterator[str]:
    """Gives the page's address."""
    page = playing_page(asset("socket.js", __package__))
    offered = [
        {"name": name, "boards": list(guest.variants), "analyses": guest.analyses}
        for name, guest in guests.items()
    ]
    sockets: set[web.WebSocketResponse] = set()

    async def index(request: web.Request) -> web.Response:
        return web.Response(
            text=page, content_type="text/html", headers={"X-Frame-Options": "DENY"}
        )

    async def messages(request: web.Request) -> web.WebSocketResponse:
        if len(sockets) >= MOST_TABS:
            raise web.HTTPServiceUnavailable(text="Too many tabs are open.")
        socket = web.WebSocketResponse(
            max_msg_size=LARGEST_MESSAGE, heartbeat=_HEARTBEAT_SECONDS, compress=False
        )
        sockets.add(socket)
        try:
            await socket.prepare(request)
            await socket.send_json({"ready": {"guests": offered, "solves": True}})
            await _converse(socket, guests)
        finally:
            sockets.remove(socket)
        return socket

    async with serve([web.get("/", index), web.get("/messages", messages)], host, port) as address:
        try:
            yield address
        finally:
            for socket in [socket for socket in sockets if socket.prepared]:
                await socket.close(code=WSCloseCode.GOING_AWAY)


async def _converse(socket: web.WebSocketResponse, guests: dict[str, Guest]) -> None:
    async def send(message: Message) -> None:
        with contextlib.suppress(ConnectionError):
            await socket.send_json(message)

    with contextlib.closing(Session(guests, send)) as session:
        async for frame in socket:
            try:
                message = json.loads(frame.data) if frame.type is WSMsgType.TEXT else None
            except (ValueError, RecursionError):
                message = None
            try:
                await session.hear(checked(message, "an object", dict))
            except RefusalError as error:
                await socket.close(code=WSCloseCode.POLICY_VIOLATION, message=str(error).encode())
