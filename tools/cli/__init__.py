"""The `yokai` command. Each subcommand is a module of `commands`, and has its place in `GROUPS`."""

import importlib
import io
import os
import sys
from typing import Any

import click

from .shared.errors import plain_errors
from .shared.outputs import guarding_inputs

GROUPS = {
    "Play and study": ["gui", "play", "xboard", "analyse", "solve"],
    "Read and write records": ["show", "convert"],
    "Run matches": ["match", "watch", "results", "openings"],
    "Write a bot": ["bot"],
    "Test an engine": ["check", "suite", "tune", "bench"],
    "Build our engine's data": ["book", "train"],
}


class _Subcommands(click.Group):
    """Imports a subcommand only when it is used, so that no command pays for another."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in GROUPS.values() for name in names]

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.list_commands(ctx)))
        for heading, names in GROUPS.items():
            with formatter.section(heading):
                formatter.write_dl(
                    [
                        (name.ljust(width), command.get_short_help_str(200))
                        for name in names
                        if (command := self.get_command(ctx, name))
                    ]
                )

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
        with plain_errors():
            return super().invoke(ctx)


@click.group(cls=_Subcommands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="yokai-usi", prog_name="yokai")
def main() -> None:
    """Play, analyse, convert and run matches for Yōkaï no Mori."""
