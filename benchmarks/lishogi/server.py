"""The part of lishogi's Bot API that a bot needs to accept a challenge and play it."""

import json
import threading
from collections.abc import Iterable, Iterator
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from queue import SimpleQueue
from typing import Any
from urllib.parse import unquote

from .game import BOT, Game

Message = dict[str, Any]
# For a bot to start up and open the game's stream.
PATIENCE = 60


class Site(ThreadingHTTPServer):
    """Serves one bot, one game at a time."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/"
        self.events: SimpleQueue[Message] = SimpleQueue()
        self._changed = threading.Condition()
        self._games: dict[str, Game] = {}
        self._opened: set[str] = set()

    def play(self, game: Game) -> None:
        """Challenge the bot, and wait for the game's end."""
        with self._changed:
            self._games[game.id] = game
            self.events.put({"type": "challenge", "challenge": game.challenge()})
            if not self._changed.wait_for(lambda: game.id in self._opened, PATIENCE):
                raise TimeoutError("the bot did not take up the game")
            while not game.ending:
                self._changed.wait(game.seconds_to_flag())
                if not game.ending and game.seconds_to_flag() <= 0:
                    game.ending = "lost on time"
                    self._changed.notify_all()

    def states(self, name: str) -> Iterator[Message]:
        game = self._games[name]
        with self._changed:
            game.begin()
            self._opened.add(name)
            self._changed.notify_all()
            full = game.full()
        yield full
        state = full["state"]
        while state["status"] == "started":
            with self._changed:
                while game.state() == state:
                    self._changed.wait()
                state = game.state()
            yield state

    def move(self, name: str, text: str) -> bool:
        game = self._games[name]
        with self._changed:
            self._changed.notify_all()
            return not game.ending and game.bot_moves(text)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Site

    def handle(self) -> None:
        # A bot drops a game's stream without reading it to the end.
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self) -> None:
        match self.path.split("/")[2:]:
            case ["account"]:
                self._send([{"username": BOT, "title": "BOT"}])
            case ["account", "playing"]:
                self._send([{"nowPlaying": []}])
            case ["stream", "event"]:
                self._send(iter(self.server.events.get, None))
            case ["bot", "game", "stream", name]:
                self._send(self.server.states(name))
            case _:
                self.send_error(404)

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        accepted = True
        match unquote(self.path).split("/")[2:]:
            case ["challenge", name, "accept"]:
                self.server.events.put({"type": "gameStart", "game": {"id": name}})
            case ["bot", "game", name, "move", text]:
                accepted = self.server.move(name, text)
        self._send([{"ok": accepted}], 200 if accepted else 400)

    def _send(self, messages: Iterable[Message], status: int = 200) -> None:
        self.send_response(status)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        for message in messages:
            line = json.dumps(message).encode() + b"\n"
            self.wfile.write(b"%x\r\n%s\r\n" % (len(line), line))
        self.wfile.write(b"0\r\n\r\n")

    def log_message(self, format: str, *args: object) -> None:
        """Nothing is logged."""
