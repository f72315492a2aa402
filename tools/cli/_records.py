"""Records and positions on the command line, for every subcommand that takes them."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice

import click

import notation
from notation import VARIANTS, Board, NotationError
from notation.variants import DEFAULT_VARIANT

variant_option = click.option(
    "--variant",
    type=click.Choice(list(VARIANTS), case_sensitive=False),
    help="The rules to read with. By default the record or the position tells.",
)
game_option = click.option(
    "--game",
    "game_number",
    type=click.IntRange(1, 10**9),
    metavar="N",
    help="Take only the Nth game, counting from 1.",
)
ply_option = click.option(
    "--ply",
    type=click.IntRange(min=0),
    metavar="N",
    help="Draw the position after N plies; 0 is the start. By default, the last.",
)


@contextmanager
def plain_errors() -> Iterator[None]:
    """Turn bad input, and files that cannot be read or written, into a message and exit code 1."""
    try:
        yield
    except BrokenPipeError:
        raise  # click ends quietly when the reader of a pipe has left.
    except NotationError as error:
        raise click.ClickException(str(error)) from None
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        raise click.ClickException(f"{place}{error.strerror or error}") from None


def games_in_files(names: Sequence[str], variant: str | None) -> Iterator[notation.Game]:
    """The games of each file in turn. `-` is standard input."""
    for name in names:
        yield from notation.read_games(sys.stdin.buffer if name == "-" else name, variant)


def games_in_argument(words: Sequence[str], variant: str | None) -> Iterator[notation.Game]:
    """Files, or else a position or moves typed as one word or many. Nothing means the start."""
    from notation.records import usi

    text = " ".join(words)
    if not words or text.split() in (["startpos"], ["position", "startpos"]):
        return iter([notation.Game(variant or DEFAULT_VARIANT)])
    # What has a suffix is a file's name, so a missing file is reported as missing.
    is_name = words[0] == "-" or os.path.exists(words[0]) or os.path.splitext(text)[1][1:].isalpha()
    is_game = usi.is_game(text) and (" " in text.strip() or "/" not in text)
    if is_name or not (is_game or " " in text):
        return games_in_files(words, variant)
    return notation.parse_games(text, variant)


def chosen(games: Iterable[notation.Game], game_number: int | None) -> Iterator[notation.Game]:
    """All the games, or the one that `--game` names, each after its warnings on standard error."""
    count = 0
    for count, game in enumerate(islice(games, game_number), 1):
        if game_number in (None, count):
            for warning in game.warnings:
                click.echo(f"Warning: {warning}", err=True)
            yield game
    if game_number and count < game_number:
        raise click.ClickException(f"there is no game {game_number}: the last is game {count}")


def board_at(game: notation.Game, ply: int | None) -> Board:
    """The board after this many plies of the main line, or after all."""
    board, moves = game.board(), game.mainline_moves()
    if ply is not None and ply > len(moves):
        raise click.ClickException(f"there is no ply {ply}: the game has {len(moves)}")
    for move in moves[:ply]:
        board.push(move)
    return board
