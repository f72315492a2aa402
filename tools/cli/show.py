"""`yokai show`: a position or a record in the terminal."""

from __future__ import annotations

import io
import sys

import click

import notation

from ._records import (
    board_at,
    chosen,
    game_option,
    games_in_argument,
    plain_errors,
    ply_option,
    variant_option,
)


@click.command()
@click.argument("source", metavar="[FILE... | POSITION]", nargs=-1)
@variant_option
@game_option
@ply_option
@click.option(
    "--notation",
    "move_notation",
    type=click.Choice(notation.MOVE_NOTATIONS, case_sensitive=False),
    default="usi",
    show_default=True,
    help="How to write the moves.",
)
@click.option("--flip", is_flag=True, help="Draw the board from the second player's side.")
def command(
    source: tuple[str, ...],
    variant: str | None,
    game_number: int | None,
    ply: int | None,
    move_notation: str,
    flip: bool,
) -> None:
    """Draw a position, or the games of a record.

    A FILE is PGN, KIF or USI lines; - is standard input. A POSITION is an SFEN, a FEN, a list of
    moves such as 2c2b or Gc2, or a whole `position` command. With neither, it draws the start.
    """
    from rich.console import Console

    from notation.listing import list_game

    from ._board import render_board

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    console = Console(soft_wrap=True)
    with plain_errors():
        for index, game in enumerate(chosen(games_in_argument(source, variant), game_number)):
            board = board_at(game, ply)
            if index:
                click.echo()
            if listing := list_game(game, move_notation, ply):
                click.echo(listing + "\n")
            console.print(render_board(board, flipped=flip))
            click.echo(f"SFEN: {board.sfen()}")
