"""The process that `watching` starts. It answers with a line of JSON, and ends with its input."""

import asyncio
import json
import signal
import sys
from pathlib import Path

from ...match import MatchError
from .site import serving


async def main(folder: str, host: str, port: str) -> None:
    try:
        async with serving(Path(folder), host, int(port)) as address:
            print(json.dumps({"address": address}), flush=True)
            await asyncio.to_thread(sys.stdin.read)
    except MatchError as error:
        print(json.dumps({"error": str(error)}), flush=True)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows sends Ctrl-C to the whole console.
    asyncio.run(main(*sys.argv[1:]))
