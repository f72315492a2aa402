"""`yokai xboard`: play the engine with the mouse."""

import subprocess
import sys
import tempfile
from pathlib import Path

import click

from notation import get_variant

from ...errors import MatchError
from ...xboard.launch import write_pieces, xboard_command
from ..shared.variant import variant_option


@click.command("xboard")
@variant_option
@click.option("--level", type=click.IntRange(0, 20), help="0 is near random.  [default: 20]")
@click.argument("xboard_arguments", nargs=-1, type=click.UNPROCESSED)
def command(variant: str, level: int | None, xboard_arguments: tuple[str, ...]) -> None:
    """Open XBoard with the engine and yōkai pieces.

    Anything after -- goes to XBoard, as in `yokai xboard -- -size 72 -tc 10`.
    """
    with tempfile.TemporaryDirectory(prefix="yokai-pieces-") as folder:
        try:
            words = xboard_command(get_variant(variant), Path(folder), level)
        except MatchError as error:
            raise click.ClickException(f"{error}. Please install XBoard 4.9.") from error
        write_pieces(get_variant(variant), Path(folder))
        sys.exit(subprocess.call([*words, *xboard_arguments]))
