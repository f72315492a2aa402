"""What a bot's move costs the runner, and how well our own levels are graded. Not for Windows.

python benchmarks/bots.py cost [--games N]
python benchmarks/bots.py grades [LEVEL...]
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import click

from yokai_tools.match import GameRules, TimeControl, open_engine, play_game

_RANDOM_BOT = Path(__file__).parents[1] / "examples" / "random_bot.py"
_RANDOM_PROGRAM = """
import json, random, sys
for line in sys.stdin:
    print(random.choice(json.loads(line)["legal"]))
"""
_LEVEL_BOT = """
from usi_engine import Engine, Limit

engine = Engine({variant!r}, {{"Skill_Level": {level}, "Use_Table": False}})
engine.prepare()

def choose(board, seconds):
    return engine.play(board, Limit(time=seconds)).move
"""


@click.group()
def main() -> None:
    pass


@main.command()
@click.option("--games", default=40, show_default=True, help="Of each kind, in turn.")
def cost(games: int) -> None:
    """The CPU time of the runner's process for a move, between near-random players."""
    seconds: dict[str, float] = {}
    moves: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        (program := Path(folder, "program.py")).write_text(_RANDOM_PROGRAM)
        kinds = {
            "USI": "option.Skill_Level=0 option.Hash=1",
            "Python": str(_RANDOM_BOT),
            "JSON": f"{program} proto=json",
        }
        pairs = {k: [stack.enter_context(open_engine(kinds[k])) for _ in "ab"] for k in kinds}
        for _ in range(games):
            for kind, (first, second) in pairs.items():
                began = time.process_time()
                game = play_game(
                    first, second, TimeControl(movetime=5), rules=GameRules(max_plies=100)
                )
                seconds[kind] = seconds.get(kind, 0) + time.process_time() - began
                moves[kind] += len(game.moves)
    each = {kind: 1000 * seconds[kind] / moves[kind] for kind in kinds}
    for kind, cost in each.items():
        click.echo(f"{kind:6} {cost:.3f} ms a move, {cost / each['USI']:.2f} ({moves[kind]} moves)")


@main.command()
@click.argument("levels", type=int, nargs=-1)
def grades(levels: tuple[int, ...]) -> None:
    """Grades each level, entered as a Python bot, at 0.1 s a move."""
    for variant in ("dobutsu", "gorogoro"):
        for level in levels or (2, 8, 14):
            with tempfile.TemporaryDirectory() as folder:
                bot = Path(folder, "bot.py")
                bot.write_text(_LEVEL_BOT.format(variant=variant, level=level))
                command = [sys.executable, "-P", "-c", "from yokai_tools.cli import main; main()"]
                command += ["bot", "grade", str(bot), "--variant", variant, "--json"]
                before = os.times()
                said = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
                _, _, user, system, wall = (b - a for a, b in zip(before, os.times(), strict=True))
            (found,) = json.loads(said)["bots"]
            click.echo(
                f"{variant} level {level:2}: {found['level']:2} {found['range']} from "
                f"{found['games']} games, {found['faults']} faults, "
                f"{user + system:.1f} s of CPU, {wall:.0f} s"
            )


if __name__ == "__main__":
    main()
