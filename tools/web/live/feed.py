"""Follows a match's folder, and publishes what spectators may see of it."""

import asyncio
import math
import secrets
import sys
import time
from collections import deque
from pathlib import Path
from typing import Any

from notation.score import encode_score

from ...match import Follower, GameRecord, MatchError
from ...match.game.publicity import public_record
from ...match.report.headlines import is_finished
from ...match.report.packing import index_row
from ...match.report.sections import sections, subtitle, title
from ...match.results.results import Recorded
from .channel import Channel

_MOVE_SECONDS = 0.01
_RESULT_SECONDS = 0.25
_LONGEST_REST_SECONDS = 5
_REST_FACTOR = 10
"""After working out the results we rest this many times as long, to leave the CPU to the games."""
_LATEST_GAMES = 6
_UPCOMING_GAMES = 5
_RECENT_GAMES = 256
_ENDING_SECONDS = 10
"""For this long after a game has left the runner's list, spectators may be told how it ended."""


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
        self._shown: dict[str, tuple[dict[str, Any], float]] = {}
        """By topic: a game as the runner last listed it, and when it left that list."""
        self._recent: deque[Recorded] = deque(maxlen=_RECENT_GAMES)
        self._ended: dict[tuple[int, str, str], GameRecord | None] = {}
        """The recent games by round and players. Only `_recent` is the reading thread's."""
        self._complaint = ""
        channel.publish("run", None)

    async def follow_moves(self) -> None:
        while True:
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
        """A finished game, from 1."""
        await self.publish_results()  # The record may have been edited since it was last read.
        async with self._reading:
            if not self._follower or not 1 <= number <= len(self.rows):
                return None
            return public_record(self._follower.recorded_game(number - 1))

    async def publish_moves(self) -> None:
        playing = self._follower.playing() if self._follower else None
        if playing is self._playing:
            return
        self._playing = playing
        if playing is None:
            await self.publish_results()  # First, or a finished match would pass for a stopped one.
        games = playing["games"] if playing else []
        self._show(games)
        run = playing and {
            **{name: playing[name] for name in ("total", "began", "resumed")},
            "starting": playing.get("starting", False),
            "upcoming": playing["upcoming"][:_UPCOMING_GAMES],
            "games": [game["id"] for game in games],
        }
        self._channel.publish("run", run)

    def _show(self, games: list[dict[str, Any]]) -> None:
        now = time.monotonic()
        old = [topic for topic, (_, left) in self._shown.items() if now - left > _ENDING_SECONDS]
        self._channel.withdraw(old)
        self._shown = {
            topic: (game, min(left, now))
            for topic, (game, left) in self._shown.items()
            if topic not in old
        } | {f"game {game['id']}": (game, math.inf) for game in games}
        self._publish_games()

    def _publish_games(self) -> None:
        """The runner drops a game as it ends, so its last moves come from the record."""
        for topic, (game, _) in self._shown.items():
            record = self._ended.get((game["round"], game["first"], game["second"]))
            self._channel.publish(topic, game | _ending(record) if record else game)

    async def publish_results(self) -> None:
        async with self._reading:
            try:
                # On a thread, as a large match takes seconds to read.
                if results := await asyncio.to_thread(self._read_results):
                    self._ended = {
                        (game.round, game.first, game.second): game if counts else None
                        for game, counts in self._recent
                    }
                    self._publish_games()
                    self._channel.publish("results", results)
            except (MatchError, OSError) as error:
                # The folder may not be there yet, or be mended by hand. The page keeps what it has.
                if self._follower and str(error) != self._complaint:
                    self._complaint = str(error)
                    print(f"yokai watch: {error}", file=sys.stderr)
                self._follower = None

    def _note(self, entry: Recorded) -> str:
        self._recent.append(entry)
        return index_row(entry)

    def _read_results(self) -> dict[str, Any] | None:
        """None if nothing has changed."""
        is_new = self._follower is None
        follower = self._follower = self._follower or Follower(self._folder)
        rows = follower.poll_recorded(self._note)
        if is_new or follower.generation != self._generation:
            self._generation, self.rows = follower.generation, []
            while len(self._recent) > len(rows):
                self._recent.popleft()
            self._edition = secrets.token_hex(4)
        elif not rows:
            return None
        self.rows += rows
        results = follower.results
        return {
            "edition": self._edition,
            "title": title(results),
            "subtitle": subtitle(results),
            "time": time.time(),
            "games": results.games,
            "recorded": len(self.rows),
            "total": results.total_games,
            "sprt": results.sprt is not None,
            "finished": is_finished(results),
            "latest": self.rows[-_LATEST_GAMES:],
            "sections": "".join(sections(results, is_live=True)),
        }


def _ending(record: GameRecord) -> dict[str, Any]:
    facts = {name: getattr(record, name) for name in ("moves", "depths", "result", "reason")}
    return facts | {"scores": list(map(encode_score, record.scores)), "lines": [None, None]}
