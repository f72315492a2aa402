"""`yokai book`: builds an opening book for the 5x6 game, shows it and exports it."""

import json
from collections.abc import Sequence
from pathlib import Path

import click
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TimeElapsedColumn

import notation
from notation import VARIANTS, Board, Variant, get_variant
from notation.variants import DEFAULT_VARIANT
from usi_engine.book import SHIPPED_BOOK, Book
from usi_engine.book_file import GAME, Entry, read_book

from ...book.building import Plan, grow
from ...book.export import as_game, level_openings
from ...book.graph import Graph
from ...book.listing import least_nodes, rows_of, summary, table_of
from ...book.page import write_book_page
from ...locks import holding
from ...workers.executors import ClusterError, open_workers
from ..shared.options import FILE, concurrency_option
from ..shared.records import board_at, chosen, games_in_argument, out_option, reading_options
from ..shared.terminal import notation_option

DEFAULT_NODES = 3_000_000
DEFAULT_POSITIONS = 3000
OPENING_PLIES = 6
OPENING_MARGIN = 100
_FORMATS_BY_SUFFIX = {
    "": "pgn",
    ".pgn": "pgn",
    ".kif": "kif",
    ".kifu": "kif",
    ".html": "html",
    ".txt": "openings",
}
# A comment names a move as the format itself does.
_NOTATIONS = {"pgn": "san", "kif": "japanese"}

moves_argument = click.argument("words", metavar="[MOVES | POSITION]", nargs=-1)
book_option = click.option(
    "--book",
    "path",
    type=FILE,
    default=SHIPPED_BOOK,
    help="The book to read.  [default: the engine's own]",
)


@click.group()
def command() -> None:
    """Build, show or export an opening book for the 5x6 game."""


@command.command()
@click.argument("path", metavar="FILE", type=FILE)
@click.option(
    "--variant",
    type=click.Choice([name for name in VARIANTS if VARIANTS[name].common_name == GAME], False),
    help=f"The rules.  [default: the book's, or {DEFAULT_VARIANT}]",
)
@click.option(
    "--positions",
    type=click.IntRange(1),
    metavar="N",
    help=f"Stop when the book has this many.  [default: {DEFAULT_POSITIONS}, without --time]",
)
@click.option(
    "--time",
    "seconds",
    type=click.IntRange(1, 10**9),
    metavar="SECONDS",
    help="Start no search after this long.",
)
@click.option(
    "--main-line",
    type=click.IntRange(0, 100),
    default=0,
    metavar="PLIES",
    help="At the end, go on until the main line is this long.",
)
@click.option(
    "--nodes",
    type=click.IntRange(1, 10**12),
    metavar="N",
    help=f"For each search.  [default: the book's, or {DEFAULT_NODES}]",
)
@click.option(
    "--moves",
    type=click.IntRange(1, 256),
    default=4,
    show_default=True,
    metavar="N",
    help="How many moves each search scores.",
)
@concurrency_option(10_000, "Searches at a time.  [default: all cores]")
@click.option("--scheduler", metavar="ADDRESS", help="Search on the workers of a Dask scheduler.")
def build(
    path: Path,
    variant: str | None,
    positions: int | None,
    seconds: int | None,
    main_line: int,
    nodes: int | None,
    moves: int,
    concurrency: int | None,
    scheduler: str | None,
) -> None:
    """Grow a book from the start position, best lines first.

    FILE is saved after every search. The same command resumes, and a larger budget extends it.
    """
    with holding(Path(f"{path}.lock"), f"{path} is being built by another run"):
        rules, entries = _book_to_extend(path, variant)
        graph = Graph(rules, entries)
        wanted = positions or (None if seconds else DEFAULT_POSITIONS)
        nodes = nodes or least_nodes(entries) or DEFAULT_NODES
        plan = Plan(nodes, moves, wanted, seconds, main_line)
        console = Console(stderr=True)
        columns = (*Progress.get_default_columns(), MofNCompleteColumn(), TimeElapsedColumn())
        progress = Progress(*columns, console=console, disable=not console.is_terminal)
        bar = progress.add_task("Searching", total=wanted, completed=len(entries))
        hundreds = len(entries) // 100

        def show_progress() -> None:
            nonlocal hundreds
            progress.update(bar, completed=len(entries))
            if not console.is_terminal and len(entries) // 100 > hundreds:
                hundreds = len(entries) // 100
                click.echo(summary(rules, entries), err=True)

        try:
            with open_workers(concurrency, scheduler) as workers, progress:
                searches = grow(graph, path, plan, workers, show_progress)
        except ClusterError as error:
            raise click.ClickException(f"{error}; the same command resumes") from None
    click.echo(f"{path}, after {searches:,} searches: {summary(rules, entries)}")


@command.command()
@moves_argument
@reading_options
@book_option
@notation_option("usi")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def show(words: tuple[str, ...], path: Path, move_notation: str, as_json: bool) -> None:
    """List a position's book moves, with their scores and main lines.

    MOVES lead from the start, in any notation. Scores are for the side to move.
    """
    rules, entries, board = _open(path, words)
    rows = rows_of(Book(entries), board, move_notation)
    if as_json:
        about = {"variant": rules.name, "positions": len(entries), "nodes": least_nodes(entries)}
        moves = [row._asdict() for row in rows]
        click.echo(json.dumps({**about, "sfen": board.sfen(), "moves": moves}, indent=2))
    else:
        click.echo(f"{summary(rules, entries)}\nSFEN: {board.sfen()}\n")
        click.echo("\n".join(table_of(rows)) if rows else "This position is not in the book.")


@command.command()
@moves_argument
@reading_options
@book_option
@click.option(
    "--format",
    "kind",
    type=click.Choice(["pgn", "kif", "html", "openings"], case_sensitive=False),
    help="[default: pgn, or by --out's suffix: .pgn, .kif, .kifu, .html or .txt]",
)
@click.option(
    "--plies",
    type=click.IntRange(1),
    metavar="N",
    help=f"The length of the lines.  [default: all; for openings, {OPENING_PLIES}]",
)
@click.option(
    "--margin",
    type=click.IntRange(0),
    metavar="CP",
    help="The most that a line may give away; for openings, the largest score that counts as "
    f"level.  [default: any; for openings, {OPENING_MARGIN}]",
)
@out_option
def export(
    words: tuple[str, ...],
    path: Path,
    kind: str | None,
    plies: int | None,
    margin: int | None,
    out: str,
) -> None:
    """Write the book, or its part after MOVES, as a record, a page or openings for matches."""
    kind = kind or _FORMATS_BY_SUFFIX.get(Path(out).suffix.lower())
    if kind is None:
        raise click.UsageError(f"The name {out} does not tell the format: give --format.")
    if kind == "html" and out == "-":
        raise click.UsageError("A page needs --out.")
    rules, entries, board = _open(path, words)
    book = Book(entries)
    if not book.moves(board):
        raise click.ClickException(f"the book does not have the position {board.sfen()}")
    if kind == "html":
        write_book_page(out, book, board, plies, margin, summary(rules, entries))
        return
    if kind == "openings":
        plies, margin = plies or OPENING_PLIES, OPENING_MARGIN if margin is None else margin
        games = list(map(notation.Game.from_board, level_openings(book, board, plies, margin)))
        if not games:
            raise click.ClickException(f"no line of {plies} plies ends within {margin} of level")
    else:
        games = [as_game(book, board, plies, margin, _NOTATIONS[kind])]
    record_format = "usi" if kind == "openings" else kind
    if out == "-":
        click.echo("".join(notation.format_game(game, record_format) for game in games), nl=False)
    else:
        notation.write_games(out, games, record_format)


def _book_to_extend(path: Path, variant: str | None) -> tuple[Variant, dict[str, Entry]]:
    if not path.exists() or not path.stat().st_size:
        return get_variant(variant or DEFAULT_VARIANT), {}
    rules, entries = read_book(path)
    if rules is None:
        raise click.ClickException(f"{path} was not made by this command, so it is left alone")
    if variant and get_variant(variant) is not rules:
        raise click.ClickException(f"{path} was built for {rules}, not {variant}")
    return rules, entries


def _open(path: Path, words: Sequence[str]) -> tuple[Variant, dict[str, Entry], Board]:
    rules, entries = read_book(path)
    rules = rules or DEFAULT_VARIANT
    game = next(chosen(games_in_argument(words, rules.name), None))
    return rules, entries, board_at(game, None)
