"""A stand-in for Lishogi-Bot, which says to the engine what that program says."""

import json
import subprocess
from collections.abc import Iterator
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from .game import BOT

Settings = dict[str, Any]


def run_bot(settings: Settings) -> None:
    """Accept every challenge, and play it with a new engine."""
    for event in _request(settings, "GET", "stream/event"):
        if event["type"] == "gameStart":
            _play(settings, event["game"]["id"])
        elif event["challenge"]["variant"]["key"] in settings["challenge"]["variants"]:
            list(_request(settings, "POST", f"challenge/{event['challenge']['id']}/accept"))


def _request(settings: Settings, method: str, path: str) -> Iterator[Any]:
    with closing(HTTPConnection(urlsplit(settings["url"]).netloc)) as connection:
        connection.request(method, f"/api/{path}")
        yield from map(json.loads, connection.getresponse())


def _play(settings: Settings, name: str) -> None:
    states = _request(settings, "GET", f"bot/game/stream/{name}")
    full = next(states)
    program = Path(settings["engine"]["dir"], settings["engine"]["name"])
    pipe = subprocess.PIPE
    with subprocess.Popen([program], stdin=pipe, stdout=pipe, encoding="utf-8") as engine:

        def ask(command: str, answer: str) -> list[str]:
            assert engine.stdin and engine.stdout
            print(command, file=engine.stdin, flush=True)
            return next(line for line in engine.stdout if line.startswith(answer)).split()

        ask("usi", "usiok")
        options = settings["engine"]["usi_options"].items()
        ask("".join(f"setoption name {k} value {v}\n" for k, v in options) + "isready", "readyok")
        variant = f"setoption name USI_Variant value {full['variant']['name'].lower()}\n"
        state = full["state"]
        while state["status"] == "started":
            go = _go(state, full["sente"]["name"] == BOT, settings["move_overhead"])
            position = f"position {full['initialSfen']} moves {state['moves']}"
            move = ask(f"{variant}{position}\n{go}", "bestmove")[1]
            list(_request(settings, "POST", f"bot/game/{name}/move/{move}"))
            state, variant = next(states), ""


def _go(state: dict[str, Any], is_first: bool, overhead: int) -> str:
    if len(state["moves"].split()) < 2:
        return "go movetime 1000"
    words = ["go"]
    for letter, is_ours in (("b", is_first), ("w", not is_first)):
        increment = state[f"{letter}inc"]
        clock = state[f"{letter}time"] - is_ours * overhead - state["byo"] - increment
        words += [f"{letter}time {max(clock, 0)}"] + [f"{letter}inc {increment}"] * bool(increment)
    return " ".join(words + [f"byoyomi {state['byo']}"] * bool(state["byo"]))
