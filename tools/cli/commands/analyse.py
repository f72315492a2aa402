"""`yokai analyse`: the best lines of a position, or the mistakes of a game."""

import contextlib
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise

import click

import notation
from usi_engine import Limit
from usi_engine.search import MAX_GAME_PLIES

from ...analysis.analyst import Analyst, Progress
from ...analysis.answers import Answer, Lines, Mate, Review
from ...analysis.games import review_game
from ...analysis.guest import AnyAnalyst, GuestAnalyst
from ...analysis.problems import solve
from ...analysis.rewriting import what_would_be_lost
from ...analysis.staff import Staff
from ...engines import EngineSpec, MatchError
from ...values import printable
from ...viewer import Fault, write_games_page
from ..shared.board import BoardPicture
from ..shared.errors import usage_errors
from ..shared.options import concurrency_option, is_typed, ply_option
from ..shared.records import (
    board_at,
    chosen,
    game_option,
    games_in_argument,
    match_folder,
    names_files,
    reading_arguments,
    reading_options,
)
from ..shared.terminal import Seconds, notation_option, open_console, progress_bar
from ..shared.variant import record_variant_option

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
@ply_option("Analyse only the position after N plies; 0 is the start.")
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
@concurrency_option(256, "Games or positions at a time, each with an engine of its own.", default=1)
@notation_option("usi")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
@click.option(
    "--out",
    type=click.Path(dir_okay=False, readable=False),
    help="Also write the annotated games to this .pgn, .kif, .kifu or .html file.",
)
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
    concurrency: int,
    move_notation: str,
    as_json: bool,
    out: str | None,
) -> None:
    """Find a position's best lines, or a game's mistakes.

    A POSITION is an SFEN, a FEN, a list of moves, or a whole `position` command. A FILE is any
    that `yokai convert` reads, or a match's folder; - is standard input. Each game in it is
    reviewed move by move. On 3x4 the answers are exact once `yokai solve` has built its table.
    """
    if mate and engine:
        raise click.UsageError("--mate uses our own solver, so it cannot go with --engine.")
    if mate and (depth or nodes):
        raise click.UsageError("--mate is limited by --time alone.")
    if out and (mate or ply is not None):
        raise click.UsageError("--out writes whole games, so it cannot go with --ply or --mate.")
    if out and not out.lower().endswith((".pgn", ".kif", ".kifu", ".html")):
        raise click.UsageError("--out needs a format with comments: .pgn, .kif, .kifu or .html.")
    every = is_typed("lines")
    in_place = bool(out and _is_among(out, source))
    if out:
        _refuse_loss(out, source, game_number, in_place=in_place)
    failures: list[MatchError] = []

    def limit(usual_seconds: float) -> Limit:
        usual = None if depth or nodes else usual_seconds
        return Limit(time=time or usual, depth=depth, nodes=nodes)

    def analyse(analyst: AnyAnalyst, game: notation.Game, progress: Progress) -> Answer:
        if len(game.mainline_moves()[:ply]) > MAX_GAME_PLIES:
            raise click.ClickException(f"a game may have at most {MAX_GAME_PLIES} plies")
        if not mate and game.variations and ply is None and (out or _is_record(game, source)):
            return Review(game, review_game(analyst, game, limit(MOVE_SECONDS), progress))
        board = board_at(game, ply)
        if mate:
            assert isinstance(analyst, Analyst)
            solved = solve(analyst, board, limit(MATE_SECONDS), progress, every=every)
            return Mate(game, board, solved)
        found = analyst.lines(board, limit(POSITION_SECONDS), lines, progress=progress)
        return Lines(game, board, found, analyst.is_exact(board))

    def analysed(staff: Staff) -> Iterator[tuple[notation.Game, Mapping[notation.Node, Fault]]]:
        """If an engine fails, the games before that one are written, and the rest unchanged."""
        games = chosen(games_in_argument(source, variant), game_number)
        for number, job in enumerate(staff.jobs(games, analyse)):
            faults: Mapping[notation.Node, Fault] = {}
            try:
                if not failures:
                    with progress_bar("Analysing") as progress:
                        answer = job.answer(progress)
                    _print(answer, move_notation, as_json=as_json, is_first=not number)
                    faults = answer.annotate(in_place=in_place) if out else {}
            except MatchError as error:
                if not (out and number):
                    raise
                failures.append(error)
                staff.stop()
            yield job.game, faults

    with contextlib.closing(_open_staff(engine, threads, concurrency)) as staff:
        _write(out, analysed(staff))
    if failures:
        raise click.ClickException(f"{failures[0]}. {out} has the reviews that were finished.")


def _is_record(game: notation.Game, source: Sequence[str]) -> bool:
    """Typed moves lead to a position, as does the move that an EPD puzzle supplies."""
    is_puzzle = "sm" in game.headers and len(game.mainline_moves()) == 1
    return names_files(source) and not is_puzzle


def _is_among(out: str, names: Iterable[str]) -> bool:
    """By any name, or as standard input."""
    for word in names:
        with contextlib.suppress(OSError):
            if os.path.samestat(os.stat(out), os.stat(0 if word == "-" else word)):
                return True
    return False


def _refuse_loss(
    out: str, source: Sequence[str], game_number: int | None, *, in_place: bool
) -> None:
    for folder in filter(None, map(match_folder, source)):
        from ...match.store import PGN, REPORT

        if _is_among(out, (str(folder / name) for name in (PGN, REPORT))):
            raise click.UsageError(f"{out} belongs to the match. Give --out another name.")
    if not in_place:
        return
    reading = reading_arguments()
    if game_number or reading["on_error"]:
        cause = "--game, only that game is" if game_number else "--skip-bad, only good games are"
        raise click.UsageError(
            f"With {cause} written, and the others in {out} would be lost. Give --out another name."
        )
    if lost := what_would_be_lost(out, reading):
        raise click.UsageError(f"Rewriting {out} would lose {lost}. Give --out another name.")


def _open_staff(engine: str | None, threads: int, concurrency: int) -> Staff:
    @cache
    def tell(note: str) -> None:
        click.echo(note, err=True)

    if engine is None:
        return Staff([Analyst({"Threads": threads}, tell) for _ in range(concurrency)])
    with usage_errors():
        spec = EngineSpec.parse(engine)
    if threads > 1:
        spec = replace(spec, options={"Threads": threads, **spec.options})
    return Staff([GuestAnalyst(spec, tell) for _ in range(concurrency)])


def _print(answer: Answer, move_notation: str, *, as_json: bool, is_first: bool) -> None:
    if as_json:
        return click.echo(answer.json())
    if not is_first:
        click.echo()
    if answer.board:
        open_console().print(BoardPicture(answer.board))
        click.echo(f"SFEN: {answer.board.sfen()}")
    for line in answer.text(move_notation):
        click.echo(printable(line))


def _write(
    out: str | None, analysed: Iterable[tuple[notation.Game, Mapping[notation.Node, Fault]]]
) -> None:
    if out is None:
        for _ in analysed:
            pass
    elif out.lower().endswith(".html"):
        if not os.path.isdir(os.path.dirname(out) or os.curdir):
            raise click.ClickException(f"{out}: No such folder")
        if not (finished := list(analysed)):
            raise click.ClickException("there is no game to write")
        faults = {node: fault for _, found in finished for node, fault in found.items()}
        write_games_page(out, [game for game, _ in finished], faults=faults)
    else:
        notation.write_games(out, (game for game, _ in analysed))
