"""The `yokai` command. Each subcommand is a module of `commands`, and has its place in `GROUPS`."""

import importlib
import io
import os
import sys
from typing import Any

import click

from .shared.errors import plain_errors
from .shared.outputs import guarding_inputs
from .shared.signals import orderly_exit

# With the summaries here, `yokai --help` imports no command.
GROUPS = {
    "Play and study": {
        "gui": "Play, learn and analyse in a browser.",
        "play": "Play a game in the terminal.",
        "xboard": "Open XBoard with the engine and yōkai pieces.",
        "analyse": "Find a position's best lines, or a game's mistakes.",
        "solve": "Solve the 3x4 game, so that the engine plays it perfectly.",
    },
    "Read and write records": {
        "show": "Draw a position, or the games of a record.",
        "convert": "Convert records to another format, a table or a picture.",
    },
    "Run matches": {
        "match": "Play a match or a tournament between engines.",
        "watch": "Follow a running or finished match in a browser.",
        "results": "Give the standings of match folders and PGN files together.",
        "openings": "Write distinct openings, one USI position a line.",
    },
    "Write a bot": {
        "bot": "Write a bot, which is one function, and grade it.",
    },
    "Test an engine": {
        "check": "Test that an engine keeps to USI, UCI or XBoard's protocol.",
        "suite": "Test an engine on an EPD suite of best moves and mates.",
        "tune": "Tune any engine's options by SPSA.",
        "bench": "Measure speed, start-up, latency and memory.",
    },
    "Build our engine's data": {
        "book": "Build, show or export an opening book for the 5x6 game.",
        "train": "Train an evaluation network, or tune the search.",
    },
}


class _Subcommands(click.Group):
    """Imports a subcommand only when it is used, so that no command pays for another."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in GROUPS.values() for name in names]

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.list_commands(ctx)))
        for heading, summaries in GROUPS.items():
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(width), text) for name, text in summaries.items()])

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        names = self.list_commands(ctx)
        if cmd_name in names:
            command: click.Command = importlib.import_module(
                f".commands.{cmd_name}", __name__
            ).command
            return guarding_inputs(command)
        from difflib import get_close_matches

        if not ctx.resilient_parsing and (near := get_close_matches(cmd_name.lower(), names, 1)):
            ctx.fail(f"No such command {cmd_name!r}. Did you mean {near[0]!r}?")
        return None

    def main(self, *args: Any, **kwargs: Any) -> Any:
        # Windows would give pipes its code page, which has no Japanese. A terminal, or a user who
        # names an encoding, keeps theirs. Input may be any bytes.
        for stream in (sys.stdin, sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                is_chosen = stream.isatty() or os.environ.get("PYTHONIOENCODING")
                stream.reconfigure(encoding=None if is_chosen else "utf-8", errors="replace")
        if sys.stdin is None:
            sys.stdin = io.TextIOWrapper(io.BytesIO())  # A closed input is an empty one.
        return super().main(*args, **kwargs)

    def invoke(self, ctx: click.Context) -> Any:
        with plain_errors(), orderly_exit():
            return super().invoke(ctx)


@click.group(cls=_Subcommands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="yokai-usi", prog_name="yokai")
def main() -> None:
    """Play, analyse, convert and run matches for Yōkaï no Mori."""
