"""`yokai analyse`: the best lines of a position, or the mistakes of a game."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import click

import notation

from ._records import (
    board_at,
    chosen,
    game_option,
    games_in_argument,
    names_files,
    protect_other_games,
)
from ._signals import orderly_exit
from ._terminal import Seconds, notation_option, open_console, progress_bar
from ._variant import record_variant_option

if TYPE_CHECKING:
    from usi_engine import Limit

    from ..analysis.analyst import Analyst

POSITION_SECONDS = 1.0
MOVE_SECONDS = 0.2
MATE_SECONDS = 10.0


@click.command()
@click.argument("source", metavar="[FILE... | POSITION]", nargs=-1)
@record_variant_option
@game_option
@click.option(
    "--ply",
    type=click.IntRange(min=0),
    metavar="N",
    help="Analyse only the position after N plies; 0 is the start.",
)
@click.option("--mate", is_flag=True, help="Solve the position as a mating problem, by checks.")
@click.option(
    "--lines",
    type=click.IntRange(1, 256),
    default=3,
    show_default=True,
    metavar="N",
    help="How many lines to give for a position.",
)
@click.option(
    "--time",
    type=Seconds(),
    help=f"Time for each search.  [default: {POSITION_SECONDS:g} for a position, "
    f"{MOVE_SECONDS:g} for a move of a game, {MATE_SECONDS:g} for --mate]",
)
@click.option("--depth", type=click.IntRange(1, 100), metavar="N", help="Search N plies deep.")
@click.option("--nodes", type=click.IntRange(1), metavar="N", help="Search N positions.")
@click.option("--threads", type=click.IntRange(1, 64), metavar="N", default=1, show_default=True)
@notation_option("usi")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
@click.option(
    "--out",
    type=click.Path(dir_okay=False, readable=False),
    help="Also write the annotated games to this .pgn, .kif or .kifu file.",
)
@orderly_exit()
def command(
    source: tuple[str, ...],
    variant: str | None,
    game_number: int | None,
    ply: int | None,
    mate: bool,
    lines: int,
    time: float | None,
    depth: int | None,
    nodes: int | None,
    threads: int,
    move_notation: str,
    as_json: bool,
    out: str | None,
) -> None:
    """Find a position's best lines, or a game's mistakes.

    A POSITION is an SFEN, a FEN, a list of moves, or a whole `position` command. A FILE is PGN,
    KIF or USI lines; - is standard input. Each game in it is gone through move by move.
    On 3x4 the answers are exact once `yokai solve` has built its table.
    """
    from usi_engine import Limit
    from usi_engine.search import MAX_GAME_PLIES

    from ..analysis.analyst import Analyst

    if mate and (depth or nodes):
        raise click.UsageError("--mate is limited by --time alone.")
    if out and (mate or ply is not None):
        raise click.UsageError("--out writes whole games, so it cannot go with --ply or --mate.")
    if out and not out.lower().endswith((".pgn", ".kif", ".kifu")):
        raise click.UsageError("--out needs a format with comments: .pgn, .kif or .kifu.")
    protect_other_games(source, game_number, out)
    analyst = Analyst({"Threads": threads}, lambda note: click.echo(note, err=True))
    printer = _Printer(analyst, move_notation, as_json)

    def limit(usual_seconds: float) -> Limit:
        usual = None if depth or nodes else usual_seconds
        return Limit(time=time or usual, depth=depth, nodes=nodes)

    def analysed() -> Iterator[notation.Game]:
        for game in chosen(games_in_argument(source, variant), game_number):
            if len(game.mainline_moves()[:ply]) > MAX_GAME_PLIES:
                raise click.ClickException(f"a game may have at most {MAX_GAME_PLIES} plies")
            if mate:
                printer.mate(board_at(game, ply), limit(MATE_SECONDS))
            elif game.variations and ply is None and (out or names_files(source)):
                printer.review(game, limit(MOVE_SECONDS), annotated=bool(out))
            else:
                printer.position(board_at(game, ply), limit(POSITION_SECONDS), lines)
            yield game

    if out:
        notation.write_games(out, analysed())
    else:
        for _ in analysed():
            pass


class _Printer:
    """Analyses one thing at a time, and prints each as soon as it is done."""

    def __init__(self, analyst: Analyst, move_notation: str, as_json: bool) -> None:
        self._analyst, self._notation, self._as_json = analyst, move_notation, as_json
        self._console = open_console()
        self._count = 0

    def position(self, board: notation.Board, limit: Limit, count: int) -> None:
        from ..analysis import data, wording

        with progress_bar("Analysing") as progress:
            lines = self._analyst.lines(board, limit, count, progress=progress)
        exact = self._analyst.is_exact(board)
        text = wording.position_text(board, lines, exact, self._notation)
        self._print(data.position_json(board, lines, exact), text, board)

    def mate(self, board: notation.Board, limit: Limit) -> None:
        from ..analysis import data, wording

        with progress_bar("Seeking a mate") as progress:
            result = self._analyst.mate(board, limit, progress)
        text = wording.mate_text(board, result, self._notation)
        self._print(data.mate_json(board, result), text, board)

    def review(self, game: notation.Game, limit: Limit, *, annotated: bool) -> None:
        from ..analysis import data, review, wording

        with progress_bar("Analysing the game") as progress:
            reviews = review.review_game(self._analyst, game, limit, progress)
        if annotated:
            review.annotate(game, reviews)
        self._print(
            data.review_json(game, reviews), wording.review_text(game, reviews, self._notation)
        )

    def _print(self, json: str, text: Iterable[str], board: notation.Board | None = None) -> None:
        from ..engines.spec import printable
        from ._board import render_board

        if self._as_json:
            return click.echo(json)
        if self._count:
            click.echo()
        self._count += 1
        if board:
            self._console.print(render_board(board))
            click.echo(f"SFEN: {board.sfen()}")
        for line in text:
            click.echo(printable(line))
