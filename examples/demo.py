"""Drive the engine over USI, as a GUI would, for a few moves on each board."""

import subprocess
import sys

from notation import Board

MOVES = 3


def main() -> None:
    command = [sys.executable, "-m", "usi_engine"]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, encoding="utf-8") as engine:
        assert engine.stdin and engine.stdout

        def send(line: str) -> None:
            print(">", line)
            print(line, file=engine.stdin, flush=True)

        for variant in ("yokai3x4", "yokai5x6"):
            board = Board(variant)
            send(f"setoption name USI_Variant value {variant}")
            for _ in range(MOVES):
                send(" ".join(["position startpos moves", *map(str, board.move_stack)]))
                send("go depth 8")
                for line in engine.stdout:
                    print("<", line, end="")
                    if line.startswith("bestmove"):
                        board.push_usi(line.split()[1])
                        break
            print(f"\n{board}\n")
        send("quit")


if __name__ == "__main__":
    main()
