"""`yokai show`: a position or a record in the terminal."""

import click

from notation.listing import list_game

from ..shared.board import BoardPicture
from ..shared.options import ply_option
from ..shared.records import (
    board_at,
    chosen,
    game_option,
    games_in_argument,
    reading_options,
)
from ..shared.terminal import notation_option, open_console
from ..shared.variant import record_variant_option


@click.command()
@click.argument("source", metavar="[FILE... | POSITION]", nargs=-1)
@reading_options
@record_variant_option
@game_option
@ply_option("Draw the position after N plies; 0 is the start. By default, the last.")
@notation_option("usi")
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

    A FILE is in any format that --from lists; - is standard input. A POSITION is an SFEN, a FEN,
    moves such as 2c2b or Gc2, or any other record of one line. With neither, it draws the start.
    """
    console = open_console()
    for index, game in enumerate(chosen(games_in_argument(source, variant), game_number)):
        board = board_at(game, ply)
        if index:
            click.echo()
        if listing := list_game(game, move_notation, ply):
            click.echo(listing + "\n")
        console.print(BoardPicture(board, flipped=flip))
        click.echo(f"SFEN: {board.sfen()}")
