"""`yokai bot`: writing, trying and grading a bot."""

import contextlib
import json
import logging
import shlex
import sys
import tempfile
from importlib import resources
from pathlib import Path
from typing import Any

import click
from rich.console import Console
from rich.text import Text

from notation.board import board_from_usi

from ... import authoring
from ...authoring.foreground import call_bot
from ...grading import MARKS, Grade, grade_entrants
from ...grading.examiner import DEFAULT_LIMIT
from ...match import GameRecord
from ...match.console.display import Listener
from ...match.console.lessons import Lessons
from ...players.spec import EngineSpec, parse_engines
from ...values import command_line
from ..shared.entrants import entrant_options, hand_back, with_entrants
from ..shared.errors import usage_errors
from ..shared.limits import limit_options, limited_engine, read_limit
from ..shared.options import FOLDER, concurrency_option
from ..shared.terminal import Seconds
from ..shared.variant import variant_option


@click.group()
def command() -> None:
    """Write a bot, which is one function, and grade it.

    A BOT is a Python file with a function choose(board), or a program in any language with the
    word proto=json, as in "node bot.js proto=json".
    """


@command.command()
@click.argument("file", type=click.Path(path_type=Path))
def new(file: Path) -> None:
    """Write a short bot to start from. No file is ever replaced."""
    if file.suffix.lower() != ".py":
        raise click.UsageError(f"a bot's name ends in .py, as in {file.stem or 'mybot'}.py")
    starter = resources.files(authoring).joinpath("starter.py").read_bytes()
    try:
        with file.open("xb") as stream:
            stream.write(starter)
    except FileExistsError:
        raise click.ClickException(f"{file} exists already, and is left as it is") from None
    click.echo(f"Wrote {file}. To see how strong it is:\nyokai bot grade {command_line(str(file))}")


@command.command()
@click.argument("bot")
@variant_option
@click.option("--sfen", help="Where the game began.  [default: the usual start]")
@click.option("--moves", default="", help="The moves since, as USI, in one argument.")
@click.option("--seconds", type=Seconds(), default=1, show_default=True, help="For this move.")
def call(bot: str, variant: str, sfen: str | None, moves: str, seconds: float) -> None:
    """Ask a bot for one move, in the foreground, where print() and breakpoint() work."""
    board = board_from_usi(variant, sfen, moves.split())
    click.echo(board, err=True)
    click.echo(call_bot(_spec(bot), board, seconds))


@command.command()
@click.argument("words", metavar="BOT", nargs=-1, required=True)
def serve(words: tuple[str, ...]) -> None:
    """Speak USI, UCI and XBoard's protocol for a bot, so that any GUI can play it."""
    from ...authoring.serving import serve_bot

    # GUIs split a command line in their own ways, and XBoard may add an empty word.
    first, *others = list(filter(None, words)) or [""]
    serve_bot(_spec(shlex.join([first, *others]) if others else first))


@command.command()
@click.argument("bots", metavar="[BOT]...", nargs=-1)
@entrant_options
@variant_option
@limit_options
@click.option("--out", type=FOLDER, help="A folder for the games and marks.csv, or one to resume.")
@concurrency_option(256, "Bots at a time.", default=1)
@click.option("--json", is_flag=True, help="Print the grades as JSON.")
def grade(bots: tuple[str, ...], variant: str, out: Path | None, **options: Any) -> None:
    """Find which of our levels, from 0 to 20, each bot or engine is a match for.

    Each plays the levels, with 0.1 s a move by default, until its grade is clear. The exit code is
    1 if one could not be graded.
    """
    with usage_errors():
        limit = read_limit(options) or DEFAULT_LIMIT
        entered = with_entrants(parse_engines(bots), options)
        specs = [limited_engine(spec, options, limit) for spec in entered]
    if not specs:
        raise click.UsageError("name a bot, or a folder of them with --entrants")
    try:
        with _Progress() as progress, progress.status, contextlib.ExitStack() as stack:
            grades = grade_entrants(
                specs,
                out or stack.enter_context(tempfile.TemporaryDirectory()),
                variant=variant,
                limit=limit,
                concurrency=options["concurrency"],
                on_game=progress.game,
            )
    except KeyboardInterrupt:
        with contextlib.suppress(OSError):
            click.echo("Stopped." + " The same command resumes the grading." * bool(out), err=True)
        raise
    if options["json"]:
        found = [each.to_dict() for each in grades]
        click.echo(json.dumps({"variant": variant, "limit": str(limit), "bots": found}, indent=2))
    else:
        click.echo("\n".join(map(_grade_line, grades)))
        if out:
            click.echo(f"The marks are in {out / MARKS}")
    if out:
        hand_back(out, specs)
    sys.exit(any(each.error for each in grades))


def _spec(words: str) -> EngineSpec:
    with usage_errors():
        return EngineSpec.parse(words)


def _grade_line(grade: Grade) -> str:
    if grade.error:
        return f"{grade.name}: not graded: {grade.error}"
    faults = f", {grade.faults} of them lost by a fault" if grade.faults else ""
    return f"{grade.name}: {grade}, from {grade.games} games{faults}"


class _Progress(Listener):
    """On standard error: notices, each kind of fault once, and on a terminal the grade so far."""

    def __init__(self) -> None:
        super().__init__()
        self._console = Console(stderr=True, markup=False, highlight=False, emoji=False)
        self.status = self._console.status("Starting", refresh_per_second=2)
        self._lessons = Lessons()

    def emit(self, record: logging.LogRecord) -> None:
        self._console.print(record.getMessage(), soft_wrap=True)

    def game(self, game: GameRecord, grade: Grade) -> None:
        if lesson := self._lessons.of(game):
            self._console.print(game.detail + lesson, soft_wrap=True)
        self.status.update(Text(f"{grade.name}: {grade} after {grade.games} games"))
