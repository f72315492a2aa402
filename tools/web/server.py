"""The one web server. A page brings its routes, and gets the listening and the guards."""

import contextlib
import ipaddress
import logging
import re
import socket
from collections.abc import AsyncIterator, Iterable

from aiohttp import web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler

from ..errors import MatchError

_HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}

# A visitor's malformed request, as from https://, is answered and needs no traceback.
_log = logging.getLogger(__name__)
_log.addFilter(
    lambda note: not (note.exc_info and isinstance(note.exc_info[1], HttpProcessingError))
)


@contextlib.asynccontextmanager
async def serve(
    routes: Iterable[web.AbstractRouteDef], host: str, port: int, *, is_public: bool = False
) -> AsyncIterator[str]:
    """Answers requests during the block, and gives the address. Port 0 is any free one.

    Beyond loopback, a page that `is_public` may be asked for by any name.
    """
    listener = _listen(host, port)
    bound, port = listener.getsockname()[:2]
    address = ipaddress.ip_address(bound)

    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        # Another site could point its own name at this computer, and read us as itself.
        if not answers_to(request.host, host, bound, is_public=is_public):
            raise web.HTTPForbidden(text="This page is not served under that name.")
        # A browser lets any site open a socket to any other, and only says which one it was.
        origin = request.headers.get("Origin")
        if origin is not None and origin.partition("://")[2].lower() != request.host.lower():
            raise web.HTTPForbidden(text="This page does not answer other sites.")
        return await handler(request)

    async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
        response.headers.update(_HEADERS)

    application = web.Application(middlewares=[guard])
    application.add_routes(routes)
    application.on_response_prepare.append(add_headers)
    runner = web.AppRunner(
        application, logger=_log, access_log=None, handler_cancellation=True, shutdown_timeout=1
    )
    await runner.setup()
    try:
        await web.SockSite(runner, listener).start()
        name = socket.gethostname() if address.is_unspecified else host
        yield f"http://[{name}]:{port}/" if ":" in name else f"http://{name}:{port}/"
    finally:
        await runner.cleanup()


def answers_to(asked: str, host: str, bound: str, *, is_public: bool = False) -> bool:
    """Whether a `Host` header names a server that was given `host`, and listens on `bound`."""
    name = re.sub(r":\d+$", "", asked).strip("[]").lower()
    if name in ("localhost", bound, host.lower()):
        return True
    if ipaddress.ip_address(bound).is_loopback:
        return False
    computer = socket.gethostname().lower()
    return is_public or name in (computer, f"{computer}.local") or _is_address(name)


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True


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
