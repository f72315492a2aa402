"""Serves a folder from a process of its own, so that spectators never hold up the runner."""

import contextlib
import json
import os
import subprocess
import sys
from collections.abc import Iterator

from .errors import MatchError

__all__ = ["watching"]

_SERVER = f"{__package__}.web.live"
DEFAULT_HOST, DEFAULT_PORT = "127.0.0.1", 8765
_PARTING_SECONDS = 10


@contextlib.contextmanager
def watching(
    folder: str | os.PathLike[str], *, host: str = DEFAULT_HOST, port: int = DEFAULT_PORT
) -> Iterator[str]:
    """Serves the folder's match during the block, and gives the page's address.

    The match need not have begun. Port 0 is any free one.
    """
    # -P keeps the current folder's files from standing in for our modules.
    command = [sys.executable, "-P", "-m", _SERVER, os.fspath(folder), host, str(port)]
    # In a session of its own it outlives a Ctrl-C long enough to show the last results.
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
    ) as server:
        assert server.stdin and server.stdout
        try:
            answer = json.loads(server.stdout.readline() or "{}")
            if "address" not in answer:
                raise MatchError(answer.get("error", "the live page's server did not start"))
            yield answer["address"]
        finally:
            server.stdin.close()
            with contextlib.suppress(subprocess.TimeoutExpired):
                server.wait(_PARTING_SECONDS)
            server.kill()
