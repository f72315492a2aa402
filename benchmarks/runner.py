"""The runner's own CPU time a move and its peak memory, in each of several installations in turn.

    python benchmarks/runner.py PYTHON... [--rounds N] [--runs N] [--nodes N]

All referee the same games, between engines of the first installation. Not for Windows.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from itertools import islice
from pathlib import Path

from yokai_tools.match import generate_openings, load_results
from yokai_tools.match.plan.openings import format_opening

_MEASURED = """
import json, resource, sys, time
from yokai_tools.cli import main
main(sys.argv[1:], standalone_mode=False)
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print(json.dumps([time.process_time(), peak / (1 << (20 if sys.platform == "darwin" else 10))]))
"""


def measure(python: str, arguments: list[str], rounds: int) -> tuple[float, float, int]:
    """CPU seconds, megabytes and moves."""
    with tempfile.TemporaryDirectory() as out:
        words = ["match", *arguments, "--rounds", str(rounds), "--out", out]
        command = [python, "-P", "-c", _MEASURED, *words]
        said = subprocess.run(command, capture_output=True, check=True).stdout
        moves = sum(len(game.moves) - game.opening_plies for game in load_results(out).records())
    seconds, megabytes = json.loads(said.splitlines()[-1])
    return seconds, megabytes, moves


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("pythons", nargs="*", default=[sys.executable])
    parser.add_argument("--rounds", type=int, default=60)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--nodes", default="50")
    options = parser.parse_args()
    engines = [f"{options.pythons[0]} -P -m usi_engine proto=usi name={name}" for name in "ab"]
    found: dict[str, list[tuple[float, float, float]]] = {python: [] for python in options.pythons}
    with tempfile.TemporaryDirectory() as folder:
        book = Path(folder, "openings.txt")
        boards = islice(generate_openings(), options.rounds)
        book.write_text("".join(f"{format_opening(board)}\n" for board in boards))
        arguments = [*engines, "--nodes", options.nodes, "--openings", str(book)]
        for _ in range(options.runs):
            for python in options.pythons:
                # A match of one round gives the cost of starting.
                start, _, few = measure(python, arguments, 1)
                seconds, megabytes, moves = measure(python, arguments, options.rounds)
                found[python].append((1000 * (seconds - start) / (moves - few), start, megabytes))
    for python, runs in found.items():
        move, start, megabytes = map(statistics.median, zip(*runs, strict=True))
        # The machine's speed drifts, so runs are compared with their neighbours.
        pairs = zip(runs, found[options.pythons[0]], strict=True)
        ratio = statistics.median(own[0] / first[0] for own, first in pairs)
        print(
            f"{python}: {move:.3f} ms a move ({ratio:.2f}), "
            f"{start:.2f} s to start, {megabytes:.1f} MB"
        )


if __name__ == "__main__":
    main()
