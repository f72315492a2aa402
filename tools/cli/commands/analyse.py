"""`yokai analyse`: the best lines of a position, or the mistakes of a game."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

import notation

from ..shared.errors import usage_errors
from ..shared.records import (
    board_at,
    chosen,
    game_option,
    games_in_argument,
    names_files,
    protect_other_games,
    reading_options,
)
from ..shared.signals import orderly_exit
from ..shared.terminal import Seconds, notation_option, open_console, progress_bar
from ..shared.variant import record_variant_option

if TYPE_CHECKING:
    from usi_engine import Limit

    from ...analysis.analyst import Analyst
    from ...analysis.guest import GuestAnalyst

POSITION_SECONDS = 1.0
MOVE_SECONDS = 0.2
MATE_SECONDS = 10.0
_MOST_LINES = 256


class _Command(click.Command):
    """`--lines` may go without its number, so it must not take a file or a position for one."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        args = list(args)
        for index, (word, following) in enumerate(pairwise(args)):
            if word == "--lines" and following.strip("+-.0123456789"):
                args[index] = f"--lines={_MOST_LINES}"
        return super().parse_args(ctx, args)


@click.command(cls=_Command)
@click.argument("source", metavar="[FILE... | POSITION]", nargs=-1)
@click.option(
    "--engine", metavar="ENGINE", help="Any engine, as in `yokai match`.  [default: ours]"
)
@record_variant_option
@reading_options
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
    type=click.IntRange(1, _MOST_LINES),
    is_flag=False,
    flag_value=_MOST_LINES,
    default=3,
    show_default=True,
    metavar="N",
    help="How many lines to give for a position. With --mate: every first move that mates.",
)
@click.option(
    "--time",
    "--movetime",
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
    help="Also write the annotated games to this .pgn, .kif, .kifu or .html file.",
)
@orderly_exit()
def command(
    source: tuple[str, ...],
    engine: str | None,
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

    A POSITION is an SFEN, a FEN, a list of moves, or a whole `position` command. A FILE is any
    that `yokai convert` reads; - is standard input. Each game in it is reviewed move by move.
    On 3x4 the answers are exact once `yokai solve` has built its table.
    """
    from usi_engine import Limit
    from usi_engine.search import MAX_GAME_PLIES

    from ...engines import MatchError

    if mate and engine:
        raise click.UsageError("--mate uses our own solver, so it cannot go with --engine.")
    if mate and (depth or nodes):
        raise click.UsageError("--mate is limited by --time alone.")
    if out and (mate or ply is not None):
        raise click.UsageError("--out writes whole games, so it cannot go with --ply or --mate.")
    if out and not out.lower().endswith((".pgn", ".kif", ".kifu", ".html")):
        raise click.UsageError("--out needs a format with comments: .pgn, .kif, .kifu or .html.")
    protect_other_games(source, game_number, out)
    every = click.get_current_context().get_parameter_source("lines") is not ParameterSource.DEFAULT
    failures: list[MatchError] = []

    def limit(usual_seconds: float) -> Limit:
        usual = None if depth or nodes else usual_seconds
        return Limit(time=time or usual, depth=depth, nodes=nodes)

    def analyse(game: notation.Game) -> None:
        if len(game.mainline_moves()[:ply]) > MAX_GAME_PLIES:
            raise click.ClickException(f"a game may have at most {MAX_GAME_PLIES} plies")
        if mate:
            printer.mate(board_at(game, ply), limit(MATE_SECONDS), every=every)
        elif game.variations and ply is None and (out or _is_record(game, source)):
            printer.review(game, limit(MOVE_SECONDS), annotated=bool(out))
        else:
            printer.position(board_at(game, ply), limit(POSITION_SECONDS), lines)

    def analysed() -> Iterator[notation.Game]:
        """If the engine fails, the games that it finished are written, and the rest unchanged."""
        for number, game in enumerate(chosen(games_in_argument(source, variant), game_number)):
            try:
                if not failures:
                    analyse(game)
            except MatchError as error:
                if not (out and number):
                    raise click.ClickException(str(error)) from None
                failures.append(error)
            yield game

    with _open_analyst(engine, threads) as analyst:
        printer = _Printer(analyst, move_notation, as_json)
        _write(out, analysed(), printer)
    if failures:
        raise click.ClickException(f"{failures[0]}. {out} has the reviews that were finished.")


def _is_record(game: notation.Game, source: Sequence[str]) -> bool:
    """Typed moves lead to a position, as does the move that an EPD puzzle supplies."""
    is_puzzle = "sm" in game.headers and len(game.mainline_moves()) == 1
    return names_files(source) and not is_puzzle


@contextlib.contextmanager
def _open_analyst(engine: str | None, threads: int) -> Iterator[Analyst | GuestAnalyst]:
    from dataclasses import replace
    from functools import cache

    from ...analysis.analyst import Analyst
    from ...analysis.guest import GuestAnalyst
    from ...engines import EngineSpec

    @cache
    def tell(note: str) -> None:
        click.echo(note, err=True)

    if engine is None:
        yield Analyst({"Threads": threads}, tell)
        return
    with usage_errors():
        spec = EngineSpec.parse(engine)
    if threads > 1:
        spec = replace(spec, options={"Threads": threads, **spec.options})
    with contextlib.closing(GuestAnalyst(spec, tell)) as analyst:
        yield analyst


def _write(out: str | None, games: Iterable[notation.Game], printer: _Printer) -> None:
    if out is None:
        for _ in games:
            pass
    elif out.lower().endswith(".html"):
        from ...viewer import write_games_page

        if not os.path.isdir(os.path.dirname(out) or os.curdir):
            raise click.ClickException(f"{out}: No such folder")
        if not (finished := list(games)):
            raise click.ClickException("there is no game to write")
        write_games_page(out, finished, summary=printer.turning_points(len(finished) > 1))
    else:
        notation.write_games(out, games)


class _Printer:
    """Analyses one thing at a time, and prints each as soon as it is done."""

    def __init__(self, analyst: Analyst | GuestAnalyst, move_notation: str, as_json: bool) -> None:
        self._analyst, self._notation, self._as_json = analyst, move_notation, as_json
        self._console = open_console()
        self._count = 0
        self._turning_points: list[tuple[int, str]] = []

    def position(self, board: notation.Board, limit: Limit, count: int) -> None:
        from ...analysis import data, wording

        with progress_bar("Analysing") as progress:
            lines = self._analyst.lines(board, limit, count, progress=progress)
        exact = self._analyst.is_exact(board)
        text = wording.position_text(board, lines, exact, self._notation)
        self._print(data.position_json(board, lines, exact), text, board)

    def mate(self, board: notation.Board, limit: Limit, *, every: bool) -> None:
        from ...analysis import data, problems, wording
        from ...analysis.analyst import Analyst

        assert isinstance(self._analyst, Analyst)
        with progress_bar("Seeking a mate") as progress:
            answer = problems.solve(self._analyst, board, limit, progress, every=every)
        text = wording.mate_text(board, answer, self._notation)
        self._print(data.mate_json(board, answer), text, board)

    def review(self, game: notation.Game, limit: Limit, *, annotated: bool) -> None:
        from ...analysis import annotation, data, games, judgement, wording

        with progress_bar("Analysing the game") as progress:
            reviews = games.review_game(self._analyst, game, limit, progress)
        self._print(
            data.review_json(game, reviews), wording.review_text(game, reviews, self._notation)
        )
        if annotated:
            annotation.annotate(game, reviews)
            for summary in judgement.summarise(reviews):
                turn = wording.turning_point_text(summary, self._notation)
                text = f"The {summary.side.label}'s turning point: {turn}"
                self._turning_points += [(self._count, text)] * bool(summary.faults)

    def turning_points(self, numbered: bool) -> list[str]:
        return [f"Game {number}. " * numbered + text for number, text in self._turning_points]

    def _print(self, json: str, text: Iterable[str], board: notation.Board | None = None) -> None:
        from ...values import printable
        from ..shared.board import render_board

        self._count += 1
        if self._as_json:
            return click.echo(json)
        if self._count > 1:
            click.echo()
        if board:
            self._console.print(render_board(board))
            click.echo(f"SFEN: {board.sfen()}")
        for line in text:
            click.echo(printable(line))
