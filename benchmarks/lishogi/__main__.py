"""Plays the example configuration against the mock: `python -m benchmarks.lishogi`.

It exits with 1 if a move was refused or a game lost on time.
"""

import sys
import sysconfig
import threading
from collections import Counter
from pathlib import Path

import click
import yaml

from .bot import run_bot
from .game import Control, Game
from .server import Site

EXAMPLE = Path(__file__).parents[2] / "examples" / "lishogi-bot.yml"
# The site's tightest clocks of each kind. Each is played with both colours.
CONTROLS = [
    Control(0, 0, 1),
    Control(0, 1, 0),
    Control(0, 2, 1),
    Control(5, 0, 2),
    Control(45, 0, 0),
]


@click.command()
@click.option("--games", default=200, show_default=True)
@click.option(
    "--lag",
    default=0.8,
    show_default=True,
    help="Seconds added to each move. Between two bots the site itself adds 0.75.",
)
@click.option("--option", "options", multiple=True, metavar="NAME=VALUE", help="For the engine.")
@click.option(
    "--config",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the configuration here, and wait for a real bot in place of the stand-in.",
)
def main(games: int, lag: float, options: tuple[str, ...], config: Path | None) -> None:
    """Count how the games end."""
    site, settings = Site(), yaml.safe_load(EXAMPLE.read_text("utf-8"))
    threading.Thread(target=site.serve_forever, daemon=True).start()
    settings.update(url=site.url, token="none")
    settings["engine"]["dir"] = sysconfig.get_path("scripts")
    settings["engine"]["name"] += sysconfig.get_config_var("EXE")
    settings["engine"]["usi_options"].update(option.split("=", 1) for option in options)
    if config:
        config.write_text(yaml.safe_dump(settings), "utf-8")
    else:
        threading.Thread(target=run_bot, args=[settings], daemon=True).start()

    played = [Game(number, CONTROLS[number // 2 % len(CONTROLS)], lag) for number in range(games)]
    for game in played:
        site.play(game)
    endings = Counter(game.ending for game in played)
    moves = [move for game in played for move in game.board.move_stack[game.side :: 2]]
    names = ("won", "drawn", "lost", "refused", "lost on time")
    click.echo(
        f"{games} games: {', '.join(f'{endings[name]} {name}' for name in names)}; "
        f"{len(moves)} moves, of which {sum(bool(move.drop) for move in moves)} drops; "
        f"least time to spare {min(game.least_spare for game in played):.3f} s"
    )
    sys.exit(bool(endings["refused"] or endings["lost on time"]))


main()
