"""Follows a match's folder, and publishes what spectators may see of it."""

import asyncio
import secrets
import sys
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...match import Follower, GameRecord, MatchError
from ...match.report.packing import index_row
from ...match.report.sections import sections, subtitle, title
from .channel import Channel

_MOVE_SECONDS = 0.01
_RESULT_SECONDS = 0.25
_LONGEST_REST_SECONDS = 5
_REST_FACTOR = 10
"""After working out the results we rest this many times as long, to leave the CPU to the games."""
_LATEST_GAMES = 6
_UPCOMING_GAMES = 5


class Feed:
    def __init__(self, folder: Path, channel: Channel) -> None:
        self.rows: list[str] = []
        """Each finished game's `index_row`."""
        self.spectators = 0
        self._folder, self._channel = folder, channel
        self._follower: Follower | None = None
        self._reading = asyncio.Lock()
        self._generation: int | None = None
        self._edition = ""
        """Changes when games are numbered anew, so that pages drop their lists."""
        self._playing: dict[str, Any] | None = None
        self._game_topics: set[str] = set()
        self._complaint = ""
        channel.publish("run", None)

    async def follow_moves(self) -> None:
        while True:
            # The runner spares itself work while nobody reads of its moves.
            if self.spectators:
                await self.publish_moves()
            await asyncio.sleep(_MOVE_SECONDS if self.spectators else _RESULT_SECONDS)

    async def follow_results(self) -> None:
        while True:
            began = time.process_time()
            await self.publish_results()
            rest = _REST_FACTOR * (time.process_time() - began)
            await asyncio.sleep(min(max(_RESULT_SECONDS, rest), _LONGEST_REST_SECONDS))

    def headers(self) -> dict[str, str]:
        """The event and its site, for `GameRecord.game`."""
        results = self._follower and self._follower.results
        return {"event": results.event, "site": results.site} if results else {}

    async def game(self, number: int) -> GameRecord | None:
        """A finished game, from 1, without its detail, which may quote a command or a path."""
        async with self._reading:
            if not self._follower or not 1 <= number <= len(self.rows):
                return None
            return replace(self._follower.game(number - 1), detail="")

    async def publish_moves(self) -> None:
        playing = self._follower.playing() if self._follower else None
        if playing is self._playing:
            return
        self._playing = playing
        if playing is None:
            await self.publish_results()  # First, or a finished match would pass for a stopped one.
        games = playing["games"] if playing else []
        topics = {f"game {game['id']}": game for game in games}
        self._channel.withdraw(self._game_topics - topics.keys())
        self._game_topics = set(topics)
        for topic, game in topics.items():
            self._channel.publish(topic, game)
        run = playing and {
            **{name: playing[name] for name in ("total", "began", "resumed")},
            "upcoming": playing["upcoming"][:_UPCOMING_GAMES],
            "games": [game["id"] for game in games],
        }
        self._channel.publish("run", run)

    async def publish_results(self) -> None:
        async with self._reading:
            try:
                # On a thread, as a large match takes seconds to read.
                if results := await asyncio.to_thread(self._read_results):
                    self._channel.publish("results", results)
            except (MatchError, OSError) as error:
                # The folder may not be there yet, or be mended by hand. The page keeps what it has.
                if self._follower and str(error) != self._complaint:
                    self._complaint = str(error)
                    print(f"yokai watch: {error}", file=sys.stderr)
                self._follower = None

    def _read_results(self) -> dict[str, Any] | None:
        """None if nothing has changed."""
        is_new = self._follower is None
        follower = self._follower = self._follower or Follower(self._folder)
        rows = follower.poll(index_row)
        if is_new or follower.generation != self._generation:
            self._generation, self.rows = follower.generation, []
            self._edition = secrets.token_hex(4)
        elif not rows:
            return None
        self.rows += rows
        results = follower.results
        return {
            "edition": self._edition,
            "title": title(results),
            "subtitle": subtitle(results),
            "games": len(self.rows),
            "total": results.total_games,
            "sprt": results.sprt is not None,
            "decided": results.decision is not None,
            "latest": self.rows[-_LATEST_GAMES:],
            "sections": "".join(sections(results, public=True)),
        }
