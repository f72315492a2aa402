"""`yokai convert`: game records from one format to another."""

import os
import sys
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import click

import notation
from notation.files import atomic_writer
from notation.records import FORMATS_BY_SUFFIX, format_games
from notation.svg import board_svg, sheet_svg

from ..shared.move_table import move_table
from ..shared.options import ply_option
from ..shared.records import (
    board_at,
    game_option,
    games_in_argument,
    numbered_games,
    out_option,
    reading_options,
)
from ..shared.variant import record_variant_option

MAX_PICTURES = 100


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option(
    "--to",
    "format",
    type=click.Choice([*notation.WRITABLE_FORMATS, "csv", "svg"], case_sensitive=False),
    help="The format to write. By default, the one that the suffix of --out names.",
)
@out_option
@reading_options
@record_variant_option
@game_option
@ply_option("Draw the position after N plies; 0 is the start. By default, the last.")
def command(
    files: tuple[str, ...],
    format: str | None,
    out: str,
    variant: str | None,
    game_number: int | None,
    ply: int | None,
) -> None:
    """Convert game records to another format, a table of moves or an SVG picture.

    Each FILE is in any format that --from lists, and in any usual encoding; - is standard input.
    A position typed as for `yokai show` will do too.

    The output is UTF-8, except that a file named .kif is cp932, as is the custom.
    """
    formats = {**FORMATS_BY_SUFFIX, ".csv": "csv", ".svg": "svg"}
    last = Path(files[-1])
    if (
        len(files) > 1
        and out == "-"
        and last.suffix.lower() in formats
        and not os.path.exists(last)
    ):
        raise click.ClickException(f"{last}: No such file. To write to it, use --out {last}")
    format = format or formats.get(Path(out).suffix.lower())
    if format is None:
        names = ", ".join(notation.WRITABLE_FORMATS)
        raise click.UsageError(f"Name the format with --to {names}, csv or svg.")
    if ply is not None and format != "svg":
        raise click.UsageError("--ply chooses the position of a picture, so it needs --to svg.")
    numbered = numbered_games(games_in_argument(files, variant), game_number)
    games = (game for _, game in numbered)
    texts: Iterable[str]
    if format == "csv":
        texts = move_table(numbered)
    elif format == "svg":
        texts = [_picture(games, ply)]
    elif out == "-":
        texts = format_games(games, format)
    else:
        return notation.write_games(out, games, format)
    if out == "-":
        return _print(texts)
    with atomic_writer(out) as stream:
        stream.writelines(texts)


def _print(texts: Iterable[str]) -> None:
    """As UTF-8, whatever the locale."""
    for text in texts:
        sys.stdout.buffer.write(text.encode())
    sys.stdout.buffer.flush()


def _picture(games: Iterator[notation.Game], ply: int | None) -> str:
    boards = [
        (f"Game {number}: {game.result}", board_at(game, ply))
        for number, game in enumerate(islice(games, MAX_PICTURES + 1), 1)
    ]
    if len(boards) > MAX_PICTURES:
        raise click.ClickException(
            f"a picture holds at most {MAX_PICTURES} games; choose one with --game"
        )
    return board_svg(boards[0][1]) if len(boards) == 1 else sheet_svg(boards)
