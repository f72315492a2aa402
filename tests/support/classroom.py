"""Bots as a class hands them in. Each bad one stops by itself, should a guard fail."""

import psutil

HONEST = "def choose(board):\n    return list(board.legal_moves)[0]\n"
GLUTTON = """
kept = []
def choose(board):
    for _ in range(30):
        kept.append(b"x" * 10_000_000)
    del kept[30:]
    return list(board.legal_moves)[0]
"""
FLOOD = """
def choose(board):
    for _ in range(200):
        print("x" * 100_000)
    return list(board.legal_moves)[0]
"""
JAVASCRIPT = """
require("readline").createInterface({ input: process.stdin })
  .on("line", (line) => console.log(JSON.parse(line).legal.at(-1)));
"""


def hand_in(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def acting(*lines):
    """A bot that runs these lines before each move."""
    return HONEST.replace("\n", "".join(f"\n    {line}" for line in lines) + "\n", 1)


def processes_in(folder):
    """Those whose command names the folder, or that work in it."""
    found = (each.info for each in psutil.process_iter(["cmdline", "cwd"]))
    return [each for each in found if str(folder) in f"{each['cmdline']} {each['cwd']}"]
