"""A USI engine in two small Python files, which starts quickly and resigns at a set ply."""

from .shell_engines import MOVES

_BOT = """#!/usr/bin/env python3
import sys

import {module}

for line in sys.stdin:
    command, *words = line.split()
    if command == "usi":
        print("id name Small")
        print("option name USI_Variant type combo default yokai5x6 var yokai5x6")
        for name in ("EvalFile", "Token", "Depth"):
            print("option name", name, "type string default none")
        print("usiok")
    elif command == "isready":
        print("readyok")
    elif command == "position":
        ply = len(line.partition("moves")[2].split())
    elif command == "go":
        {thought}
        print("bestmove", "{moves}".split()[ply] if ply < {module}.PLIES else "resign")
    elif command == "quit":
        break
    sys.stdout.flush()
"""


def install_bot(path, module="search", thought="pass"):
    """`thought` is a line that it runs for each move."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(_BOT.format(module=module, thought=thought, moves=MOVES))
    path.chmod(0o755)
    path.with_name(f"{module}.py").write_text("PLIES = 4\n")
    return path
