"""Records and positions on the command line, for every subcommand that takes them."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress

import click

import notation
from notation import Board, NotationError
from notation.errors import quoted
from notation.variants import DEFAULT_VARIANT

game_option = click.option(
    "--game",
    "game_number",
    type=click.IntRange(min=1),
    metavar="N",
    help="Take only the Nth game, counting from 1.",
)
out_option = click.option(
    "--out",
    type=click.Path(dir_okay=False, allow_dash=True, readable=False),
    default="-",
    help="Write to this file, whole or not at all, instead of standard output.",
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


def games_in_argument(words: Sequence[str], variant: str | None) -> Iterator[notation.Game]:
    """Files, or else a position or moves typed as one word or many. Nothing means the start."""
    text = " ".join(words)
    if not words or text.split() in (["startpos"], ["position", "startpos"]):
        yield notation.Game(variant or DEFAULT_VARIANT)
    elif names_files(words):
        yield from _games_in_files(words, variant)
    elif not _is_typed_game(text):
        raise click.ClickException(
            f"{words[0]}: No such file, and {quoted(text)} is not a position or a list of moves"
        )
    else:
        try:
            yield from notation.parse_games(text, variant)
        except NotationError as error:
            raise type(error)(str(error).removeprefix(f"{error.source}, line 1: ")) from None


def names_files(words: Sequence[str]) -> bool:
    """Whether the first word is a file or standard input, or the last has a suffix."""
    if not words:
        return False
    return (
        words[0] == "-" or os.path.exists(words[0]) or os.path.splitext(words[-1])[1][1:].isalpha()
    )


def _is_typed_game(text: str) -> bool:
    from notation.records import pgn_reader, usi

    if "/" in text and " " not in text:
        with suppress(NotationError):
            return bool(notation.variant_for_position(text))
        return False
    is_pgn = pgn_reader.TAG_START.match(text) or pgn_reader.NUMBERED.match(text)
    return bool(is_pgn) or "\n" in text or usi.is_game(text)


def protect_other_games(words: Sequence[str], game_number: int | None, out: str | None) -> None:
    """Refuses to replace a file of games with the one game that was chosen from it."""
    if not (game_number and out):
        return
    for word in words:
        with suppress(OSError):
            if os.path.samefile(word, out):
                raise click.UsageError(
                    f"With --game, only that game is written, and the others in {out} would be "
                    "lost. Give --out another name."
                )


def _games_in_files(names: Sequence[str], variant: str | None) -> Iterator[notation.Game]:
    """`-` is standard input. A missing file is refused before any game is read."""
    for name in names:
        if name != "-":
            os.stat(name)
    for name in names:
        yield from notation.read_games(sys.stdin.buffer if name == "-" else name, variant)


def chosen(games: Iterable[notation.Game], game_number: int | None) -> Iterator[notation.Game]:
    """All the games, or the one that `--game` names, each after its warnings on standard error."""
    count = 0
    for count, game in enumerate(games, 1):
        if game_number in (None, count):
            for warning in game.warnings:
                click.echo(f"Warning: {warning}", err=True)
            yield game
        if count == game_number:
            return
    if game_number:
        raise click.ClickException(f"there is no game {game_number}: the last is game {count}")


def board_at(game: notation.Game, ply: int | None) -> Board:
    """The board after this many plies of the main line, or after all."""
    board, moves = game.board(), game.mainline_moves()
    if ply is not None and ply > len(moves):
        raise click.ClickException(f"there is no ply {ply}: the game has {len(moves)}")
    for move in moves[:ply]:
        board.push(move)
    return board
