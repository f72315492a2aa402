#!/usr/bin/env python3
import sys

import search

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
        pass
        print("bestmove", "1f1e 1a1b 2f2e 2a2b 3f3e 3a3b 4f4e 4a4b 5f5e 5a5b 1e2f 1b2a 5e4f 5b4a".split()[ply] if ply < search.PLIES else "resign")
    elif command == "quit":
        break
    sys.stdout.flush()
