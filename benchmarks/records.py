"""Whether reading records takes linear time and flat memory, in every format.

    python benchmarks/records.py [--games 10000]

Each format is read at a tenth of the size too. Times are CPU time. Memory is the most that
Python's allocator holds between games, beyond what it held before the file was opened.
"""

import argparse
import gc
import json
import random
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import notation
from notation import Board, Game

PLIES = 20
DIFFERENT_GAMES = 200


def random_game(seed: int) -> Game:
    generator, board = random.Random(seed), Board("dobutsu")
    while len(board.move_stack) < PLIES and not board.is_game_over():
        board.push(generator.choice(board.legal_moves))
    return Game.from_board(board)


def text_of(game: Game, format: str) -> str:
    if format == "lishogi":
        moves = " ".join(move.usi(lishogi=True) for move in game.mainline_moves())
        return json.dumps({"variant": "dobutsu", "moves": moves}) + "\n"
    return notation.format_game(game, format) + ("/\n" if format == "tanaka" else "")


def measure(path: Path, texts: list[str], count: int) -> tuple[float, int]:
    """Microseconds a game, and the most blocks of memory."""
    path.write_text("".join(islice(cycle(texts), count)), encoding="utf-8")
    gc.collect()
    before, most, found, seconds = sys.getallocatedblocks(), 0, 0, 0.0
    began = time.process_time()
    for found, _ in enumerate(notation.read_games(path), 1):
        if found % max(1, count // 20) == 0:
            seconds += time.process_time() - began
            gc.collect()  # A game's nodes point at each other, so only this frees them.
            most = max(most, sys.getallocatedblocks() - before)
            began = time.process_time()
    assert found == count
    return 1e6 * (seconds + time.process_time() - began) / count, most


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", type=int, default=10_000)
    count = parser.parse_args().games
    games = [random_game(seed) for seed in range(DIFFERENT_GAMES)]
    print(f"{'format':12}{'µs a game':>22}{'blocks held':>22}   ({count // 10} and {count} games)")
    with tempfile.TemporaryDirectory() as folder:
        for format in notation.READABLE_FORMATS:
            path, texts = Path(folder, format), [text_of(game, format) for game in games]
            measure(path, texts, DIFFERENT_GAMES)  # Fills the caches.
            (few, held), (many, most) = (measure(path, texts, n) for n in (count // 10, count))
            print(f"{format:12}{few:11.0f}{many:11.0f}{held:11}{most:11}", flush=True)


if __name__ == "__main__":
    main()
