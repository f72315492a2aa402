"""The client for `asyncio`. Each engine is driven from a thread of its own."""

import asyncio
import os
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Self, TypeVar

from notation import Board, Variant
from notation.variants import DEFAULT_VARIANT

from ..errors import MatchError
from ..players.replies import Line, Reply
from ..players.spec import EngineSpec
from ..players.time_control import AnyLimit
from .analysis import Analysis
from .client import EngineClient
from .connect import open_engine

_Answer = TypeVar("_Answer")


async def open_engine_async(
    engine: EngineSpec | str | None = None,
    variant: str | Variant = DEFAULT_VARIANT,
    *,
    log: str | os.PathLike[str] | None = None,
) -> "AsyncEngineClient":
    """As `open_engine`."""
    thread = ThreadPoolExecutor(1)
    opening = thread.submit(open_engine, engine, variant, log=log)
    try:
        return AsyncEngineClient(await asyncio.wrap_future(opening), thread)
    except BaseException:
        thread.submit(lambda: opening.result().close())  # It may be cancelled, and open still.
        thread.shutdown(wait=False)
        raise


class AsyncEngineClient:
    """As `EngineClient`. Calls wait their turn, and cancelling one stops its search."""

    def __init__(self, client: EngineClient, thread: ThreadPoolExecutor) -> None:
        self._client, self._thread = client, thread
        self._turn = asyncio.Lock()
        self._closed = False
        self.name, self.author, self.version = client.name, client.author, client.version

    def has_option(self, name: str) -> bool:
        return self._client.has_option(name)

    async def configure(self, options: Mapping[str, object]) -> None:
        async with self._turn:
            await self._call(lambda: self._client.configure(options))

    async def play(self, board: Board, limit: AnyLimit) -> Reply:
        async with self._turn, await self._begin(board, limit, None) as analysis:
            return await analysis.wait()

    async def analyse(self, board: Board, limit: AnyLimit, *, multipv: int = 1) -> list[Line]:
        async with self._turn, await self._begin(board, limit, multipv) as analysis:
            await analysis.wait()
            return analysis.lines

    async def analysis(
        self, board: Board, limit: AnyLimit | None = None, *, multipv: int = 1
    ) -> "AsyncAnalysis":
        async with self._turn:
            return await self._begin(board, limit, multipv)

    async def close(self) -> None:
        if not self._closed:
            self._closed = True
            closing = self._thread.submit(self._client.close)
            self._thread.shutdown(wait=False)
            await asyncio.shield(asyncio.wrap_future(closing))

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def _begin(
        self, board: Board, limit: AnyLimit | None, multipv: int | None
    ) -> "AsyncAnalysis":
        """Without `multipv` it is a search for a move to play, which may come from a book."""
        client, board = self._client, board.copy()
        search = client._play if multipv is None else client._analyse
        count = 1 if multipv is None else multipv
        try:
            begun = await self._call(lambda: client._follow(search, board, limit, count))
        except asyncio.CancelledError:
            if not self._closed:
                self._thread.submit(self._client._end_analysis)
            raise
        return AsyncAnalysis(begun)

    async def _call(self, work: Callable[[], _Answer]) -> _Answer:
        if self._closed:
            raise MatchError(f"{self.name} has been closed")
        return await asyncio.wrap_future(self._thread.submit(work))


class AsyncAnalysis:
    """As `Analysis`, with `async for` and `await wait()`. It serves in `with` and `async with`."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._changed = changed = asyncio.Event()
        loop = asyncio.get_running_loop()
        analysis._on_change = lambda: loop.call_soon_threadsafe(changed.set)

    @property
    def lines(self) -> list[Line]:
        return self._analysis.lines

    def stop(self) -> None:
        self._analysis.stop()

    async def wait(self) -> Reply:
        await self._wait_for(self._analysis._is_over)
        return self._analysis.wait()

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Line:
        await self._wait_for(self._analysis._has_news)
        if (line := next(self._analysis, None)) is None:
            raise StopAsyncIteration
        return line

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, kind: object, *_: object) -> None:
        self.stop()
        if kind is None:
            await self.wait()

    async def _wait_for(self, condition: Callable[[], bool]) -> None:
        await asyncio.sleep(0)  # A talkative engine must not starve the other tasks.
        while not condition():
            self._changed.clear()
            await self._changed.wait()
