"""Runs `yokai match` as a user would, and looks at what it leaves behind."""

import json
import subprocess
import sys

from notation import Board

YOKAI = [sys.executable, "-c", "from yokai_tools.cli import main; main(prog_name='yokai')"]


def start_match(*arguments, **options):
    options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True} | options
    return subprocess.Popen([*YOKAI, "match", *map(str, arguments)], **options)


def first_moves():
    """An opening for each."""
    boards = [Board() for _ in Board().legal_moves]
    for board, move in zip(boards, Board().legal_moves, strict=True):
        board.push(move)
    return boards


def stored_games(folder):
    """The whole lines of games.jsonl, read without the code under test."""
    path = folder / "games.jsonl"
    lines = path.read_bytes().split(b"\n")[:-1] if path.exists() else []
    return [json.loads(line) for line in lines]


def assert_each_game_once(folder, rounds):
    """For a match of engines named a and b."""
    games = [(game["round"], game["first"], game["second"]) for game in stored_games(folder)]
    wanted = [(number, *order) for number in range(1, rounds + 1) for order in ("ab", "ba")]
    assert sorted(games) == wanted
    assert (folder / "games.pgn").read_text(encoding="utf-8").count("[Event ") == len(wanted)


def running(pid_folder):
    """Which of the processes that left their ids in the folder still run. Not for Windows."""
    pids = ",".join(path.name for path in pid_folder.iterdir())
    if not pids:
        return []
    listing = subprocess.run(["ps", "-o", "pid=,stat=", "-p", pids], capture_output=True, text=True)
    return [line for line in listing.stdout.splitlines() if "Z" not in line]
