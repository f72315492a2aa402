"""Records and positions on the command line, for every subcommand that takes them."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

import notation
from notation import Board, NotationError
from notation.board import board_after
from notation.errors import quoted
from notation.variants import DEFAULT_VARIANT

# By name, since the match runner takes long to import.
_MATCH_RECORD = "games.jsonl"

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


def _check_encoding(ctx: click.Context, param: click.Parameter, name: str | None) -> str | None:
    try:
        "".encode(name or "utf-8")
    except (LookupError, ValueError):
        raise click.BadParameter(f"{name} is no text encoding; try cp932 or utf-8.") from None
    _remember(ctx, param, name)
    return name


def _remember(ctx: click.Context, param: click.Parameter, value: object) -> None:
    ctx.meta[f"records.{param.name}"] = value


def _remembered(name: str) -> Any:
    ctx = click.get_current_context(silent=True)
    return ctx and ctx.meta.get(f"records.{name}")


_ENCODING: dict[str, Any] = {
    "metavar": "NAME",
    "callback": _check_encoding,
    "help": "The input's encoding, such as cp932 or cp1252. By default it is detected.",
}
encoding_option = click.option("--encoding", **_ENCODING)
SKIP_HELP = "Warn of a game that cannot be read, and go on to the next."


def reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds --from, --encoding and --skip-bad. They reach `games_in_argument`, not the command."""
    hidden: dict[str, Any] = {"expose_value": False, "callback": _remember}
    formats = click.Choice(notation.READABLE_FORMATS, case_sensitive=False)
    from_help = "The input's format. By default its content tells."
    command = click.option("--skip-bad", is_flag=True, help=SKIP_HELP, **hidden)(command)
    command = click.option("--encoding", expose_value=False, **_ENCODING)(command)
    return click.option("--from", "source_format", type=formats, help=from_help, **hidden)(command)


def reading_arguments() -> dict[str, Any]:
    """What `reading_options` were given, as arguments for `notation.read_games`."""
    return {
        "format": _remembered("source_format"),
        "encoding": _remembered("encoding"),
        "on_error": skip_game if _remembered("skip_bad") else None,
    }


def skip_game(error: NotationError) -> None:
    click.echo(f"Warning: skipped game {error.game}: {error}", err=True)
    click.get_current_context().meta["records.skipped"] = _skipped() + 1


def _skipped() -> int:
    return _remembered("skipped") or 0


def games_in_argument(words: Sequence[str], variant: str | None) -> Iterator[notation.Game]:
    """Files, or else a position or moves typed as one word or many. Nothing means the start."""
    text = " ".join(words)
    if not words or text.split() in (["startpos"], ["position", "startpos"]):
        yield notation.Game(variant or DEFAULT_VARIANT)
    elif names_files(words):
        yield from games_in_files(words, variant)
    elif not _remembered("source_format") and not _is_typed_game(text):
        raise click.ClickException(
            f"{words[0]}: No such file, and {quoted(text)} is not a position or a list of moves"
        )
    else:
        try:
            yield from notation.parse_games(text, variant, format=_remembered("source_format"))
        except NotationError as error:
            raise type(error)(str(error).removeprefix(f"{error.source}, line 1: ")) from None


def start_position(text: str | None, variant: str) -> str | None:
    """The SFEN that `--start` leads to."""
    if text is None:
        return None
    # A context of its own, since --from and its kin describe another input.
    with click.Context(click.Command("start")):
        return board_at(next(chosen(games_in_argument([text], variant), None)), None).sfen()


def names_files(words: Sequence[str]) -> bool:
    """Whether the first word is a file or standard input, or the last has a suffix."""
    if not words:
        return False
    return (
        words[0] == "-" or os.path.exists(words[0]) or os.path.splitext(words[-1])[1][1:].isalpha()
    )


def _is_typed_game(text: str) -> bool:
    from notation.records import clausecker, recognition

    if "/" in text and " " not in text and not clausecker.is_position(text):
        with suppress(NotationError):
            return bool(notation.variant_for_position(text))
        return False
    return "\n" in text or recognition.is_record(text)


def games_in_files(names: Sequence[str], variant: str | None) -> Iterator[notation.Game]:
    """Or matches; `-` is standard input. A missing file is refused before any game is read."""
    for name in names:
        if name != "-":
            os.stat(name)
    found = False
    for name in names:
        try:
            for game in _games_in_file(name, variant):
                found = True
                yield game
        except NotationError as error:
            if (error.game or 0) > 1 and _remembered("skip_bad") is False:
                hint = f"that is game {error.game}; --skip-bad would go on to the rest"
                raise type(error)(f"{error} ({hint})") from None
            raise
    if not found:
        raise click.ClickException("no game could be read")


def match_folder(name: str) -> Path | None:
    """The folder of the match that the name stands for, if it is a folder or a match's record."""
    path = Path(name)
    return path if path.is_dir() else path.parent if path.name == _MATCH_RECORD else None


def _games_in_file(name: str, variant: str | None) -> Iterator[notation.Game]:
    if not (folder := match_folder(name)):
        source = sys.stdin.buffer if name == "-" else name
        return notation.read_games(source, variant, **reading_arguments())
    from ...match.store import load_results

    results = load_results(folder)
    return map(results.game, results.records())


def chosen(games: Iterable[notation.Game], game_number: int | None) -> Iterator[notation.Game]:
    """All the games, or the one that `--game` names, each after its warnings on standard error."""
    return (game for _, game in numbered_games(games, game_number))


def numbered_games(
    games: Iterable[notation.Game], game_number: int | None
) -> Iterator[tuple[int, notation.Game]]:
    """As `chosen`, each with its number in the input, in which skipped games count."""
    count = 0
    for count, game in enumerate(games, 1):
        number = count + _skipped()
        if game_number in (None, number):
            for warning in game.warnings:
                click.echo(f"Warning: {warning}", err=True)
            yield number, game
        if number == game_number:
            return
        if game_number and number > game_number:
            break
    last = count + _skipped()
    if game_number and game_number <= last:
        raise click.ClickException(f"game {game_number} could not be read")
    if game_number:
        raise click.ClickException(f"there is no game {game_number}: the last is game {last}")


def board_at(game: notation.Game, ply: int | None) -> Board:
    """The board after this many plies of the main line, or after all."""
    moves = game.mainline_moves()
    if ply is not None and ply > len(moves):
        raise click.ClickException(f"there is no ply {ply}: the game has {len(moves)}")
    return board_after(game.board(), *moves[:ply])
