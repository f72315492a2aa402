"""A sandboxed round robin of simple bots on 3x4, killed halfway and resumed.

python benchmarks/classroom.py [--bots 30] [--concurrency 2]
"""

import argparse
import contextlib
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

YOKAI = [sys.executable, "-c", "from yokai_tools.cli import main; main(prog_name='yokai')"]
BOT = """import random

def choose(board):
    return random.choice(list(board.legal_moves))
"""


def stored(folder: Path) -> list[bytes]:
    path = folder / "out/games.jsonl"
    return path.read_bytes().split(b"\n")[:-1] if path.exists() else []


def processes_in(folder: Path) -> list[psutil.Process]:
    everyone = psutil.process_iter(["cmdline"])
    return [each for each in everyone if str(folder) in " ".join(each.info["cmdline"] or ())]


def cpu_seconds(root: psutil.Process) -> float:
    """Of a process, its descendants and all that they have waited for."""
    total = 0.0
    for process in (root, *root.children(recursive=True)):
        with contextlib.suppress(psutil.Error):
            total += sum(process.cpu_times()[:4])
    return total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bots", type=int, default=30)
    parser.add_argument("--concurrency", type=int, default=2)
    options = parser.parse_args()
    total = options.bots * (options.bots - 1)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "class").mkdir()
        for number in range(options.bots):
            (folder / f"class/bot {number}.py").write_text(BOT)
        command = [*YOKAI, "match", "--entrants", "class", "--variant", "dobutsu", "--rounds", "1"]
        command += ["--movetime", "1", "--concurrency", str(options.concurrency), "--out", "out"]
        began = time.monotonic()
        first = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
        while first.poll() is None and len(stored(folder)) < total // 2:
            time.sleep(0.5)
        seconds = cpu_seconds(psutil.Process(first.pid))
        first.kill()
        first.wait()
        kept = stored(folder)
        psutil.wait_procs(processes_in(folder), 5)
        left = len(processes_in(folder))
        before = sum(psutil.Process().cpu_times()[2:4])
        done = subprocess.run([*command, "--json"], cwd=folder, capture_output=True, check=True)
        wall = time.monotonic() - began
        seconds += sum(psutil.Process().cpu_times()[2:4]) - before
        summary = json.loads(done.stdout)
        print(f"{summary['games']} of {total} games, ended by {summary['reasons']}")
        print(f"killed after {len(kept)}; all kept: {stored(folder)[: len(kept)] == kept}")
        print(f"processes left: {left} after the kill, {len(processes_in(folder))} at the end")
        bots = sum(row["cpu_seconds"] for row in summary["standings"])
        print(f"{wall:.0f} s on the clock, {seconds:.0f} s of CPU; the standings have {bots:.0f} s")


if __name__ == "__main__":
    main()
