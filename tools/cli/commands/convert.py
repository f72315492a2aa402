"""`yokai convert`: game records from one format to another."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import click

import notation

from ..shared.records import (
    board_at,
    chosen,
    game_option,
    games_in_argument,
    out_option,
    ply_option,
    protect_other_games,
    reading_options,
)
from ..shared.signals import orderly_exit
from ..shared.variant import record_variant_option

MAX_PICTURES = 100


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option(
    "--to",
    "format",
    type=click.Choice([*notation.WRITABLE_FORMATS, "svg"], case_sensitive=False),
    help="The format to write. By default, the one that the suffix of --out names.",
)
@out_option
@reading_options
@record_variant_option
@game_option
@ply_option
@orderly_exit()
def command(
    files: tuple[str, ...],
    format: str | None,
    out: str,
    variant: str | None,
    game_number: int | None,
    ply: int | None,
) -> None:
    """Convert game records to another format, or to an SVG picture.

    Each FILE is in any format that --from lists, and in any usual encoding; - is standard input.
    A position typed as for `yokai show` will do too.

    The output is UTF-8, except that a file named .kif is cp932, as is the custom.
    """
    from notation.files import write_bytes
    from notation.records import FORMATS_BY_SUFFIX, format_games

    formats = {**FORMATS_BY_SUFFIX, ".svg": "svg"}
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
        raise click.UsageError(f"Name the format with --to {names} or svg.")
    if ply is not None and format != "svg":
        raise click.UsageError("--ply chooses the position of a picture, so it needs --to svg.")
    protect_other_games(files, game_number, out)
    games = chosen(games_in_argument(files, variant), game_number)
    if format != "svg" and out != "-":
        notation.write_games(out, games, format)
    elif format != "svg":
        _print(format_games(games, format))
    elif out != "-":
        write_bytes(out, _picture(games, ply).encode())
    else:
        _print([_picture(games, ply)])


def _print(texts: Iterable[str]) -> None:
    """As UTF-8, whatever the locale."""
    for text in texts:
        sys.stdout.buffer.write(text.encode())
    sys.stdout.buffer.flush()


def _picture(games: Iterator[notation.Game], ply: int | None) -> str:
    from notation.svg import board_svg, sheet_svg

    boards = [
        (f"Game {number}: {game.result}", board_at(game, ply))
        for number, game in enumerate(islice(games, MAX_PICTURES + 1), 1)
    ]
    if len(boards) > MAX_PICTURES:
        raise click.ClickException(
            f"a picture holds at most {MAX_PICTURES} games; choose one with --game"
        )
    return board_svg(boards[0][1]) if len(boards) == 1 else sheet_svg(boards)
