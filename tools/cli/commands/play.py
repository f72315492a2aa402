"""`yokai play`: a game in the terminal."""

import contextlib
import random

import click

from notation import Side
from usi_engine import Limit
from usi_engine.options import SEED

from ...analysis.analyst import Analyst
from ...engines import open_engine
from ...play.sitting import Guest, Sitting
from ..shared.board import BoardPicture
from ..shared.options import is_typed, ply_option
from ..shared.records import board_at, chosen, game_option, games_in_argument, reading_options
from ..shared.terminal import Seconds, notation_option, open_console
from ..shared.variant import record_variant_option


@click.command()
@click.argument("source", metavar="[FILE | POSITION]", nargs=-1)
@reading_options
@record_variant_option
@click.option(
    "--level",
    type=click.IntRange(0, 20),
    default=4,
    show_default=True,
    metavar="N",
    help="The engine's strength: 0 is near random, 20 is its best.",
)
@click.option(
    "--engine", metavar="ENGINE", help="Play a bot or another engine, written as for yokai match."
)
@click.option(
    "--side",
    type=click.Choice(["first", "second", "both"], case_sensitive=False),
    help="The side that you play; both is for two people.  [default: the side to move]",
)
@click.option(
    "--time",
    type=Seconds(),
    default=1,
    show_default=True,
    help="The most that the engine thinks about a move or a hint.",
)
@click.option(
    "--seed",
    type=click.IntRange(1, SEED.high),
    metavar="N",
    help="Make the engine's random choices the same in each game.",
)
@game_option
@ply_option("Take up the record after N plies. By default, at its end.")
@notation_option("english")
def command(
    source: tuple[str, ...],
    variant: str | None,
    level: int,
    engine: str | None,
    side: str | None,
    time: float,
    seed: int | None,
    game_number: int | None,
    ply: int | None,
    move_notation: str,
) -> None:
    """Play a game in the terminal.

    It starts on the 5x6 board; --variant yokai3x4 is the small one. To go on from somewhere else,
    give a saved FILE, or a POSITION: an SFEN, a FEN or a list of moves. In the game, type help.
    """
    if "-" in source:
        raise click.UsageError("Standard input is for your moves, so it cannot hold the game too.")
    if engine is not None and (is_typed("level") or side == "both"):
        raise click.UsageError("--engine goes with neither --level nor --side both.")
    board = board_at(next(chosen(games_in_argument(source, variant), game_number)), ply)
    people = list(Side) if side == "both" else [Side[side.upper()] if side else board.turn]
    with contextlib.suppress(ImportError):
        import readline  # noqa: F401 - gives `input` line editing and a history
    console = open_console()
    options = {"Skill_Level": level, "Seed": seed or random.randint(1, SEED.high)}
    with contextlib.ExitStack() as stack:
        guest = None
        if engine is not None:
            guest = Guest(stack.enter_context(open_engine(engine, board.variant)), engine)
        Sitting(
            board,
            people,
            Analyst(options, lambda note: console.print(note, style="dim")),
            limit=Limit(time=time),
            move_notation=move_notation,
            console=console,
            draw=BoardPicture,
            guest=guest,
        ).run()
