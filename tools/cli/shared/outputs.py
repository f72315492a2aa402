"""Keeps every command from writing over what it reads."""

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from fnmatch import fnmatch
from functools import cache, wraps
from pathlib import Path
from typing import Any

import click

from ...errors import MatchError

_OUTPUTS = ("out", "log")
_ENGINES = ("engine", "engines", "judge")
# These commands see for themselves that a file which they rewrite loses nothing.
_REWRITTEN = {"analyse": "source", "tune": "engine"}
# What is read of a folder, or could not be made again.
_FOLDER_INPUTS = ("match.json", "games.jsonl", "games.pgn", "openings.txt", "model.*", "*.samples")


@cache  # So that a command which is looked up again is wrapped once.
def guarding_inputs(command: click.Command) -> click.Command:
    """Makes the command and its subcommands call `refuse_overwriting` first."""
    for each in command.commands.values() if isinstance(command, click.Group) else ():
        guarding_inputs(each)
    if run := command.callback:

        @wraps(run)
        def guarded(*arguments: Any, **options: Any) -> Any:
            refuse_overwriting(options)
            return run(*arguments, **options)

        command.callback = guarded
    return command


def refuse_overwriting(options: Mapping[str, Any]) -> None:
    """Every other word of the command that names a file is taken for an input."""
    context = click.get_current_context()
    for output in _OUTPUTS:
        if not (target := options.get(output)) or target == "-" or os.path.isdir(target):
            continue
        for parameter in context.command.params:
            if parameter.name == output or isinstance(parameter.type, click.Choice):
                continue
            is_rewritten = _REWRITTEN.get(context.info_name or "") == parameter.name
            for word in _words(options.get(parameter.name or "")):
                if (word == "-" or not is_rewritten) and _reads(parameter, word, Path(target)):
                    raise click.UsageError(
                        f"{target} is an input of this command, and what it holds would be lost. "
                        f"Give --{output} another name."
                    )


def _words(value: object) -> Iterator[str]:
    for each in value if isinstance(value, tuple | list) else [value]:
        if isinstance(each, str | Path):
            yield str(each)


def _reads(parameter: click.Parameter, word: str, target: Path) -> bool:
    paths = [Path(word)]
    if parameter.name in _ENGINES and target.is_file():
        from ...match.field.survey import survey
        from ...players.spec import EngineSpec

        with suppress(MatchError):
            paths += map(Path, survey(EngineSpec.parse(word), is_quick=True).paths)
    with suppress(OSError, ValueError):
        if word == "-":
            return target.is_file() and os.path.samestat(
                os.fstat(sys.stdin.fileno()), target.stat()
            )
        # A match's record stands for its folder.
        is_record = paths[0].name in _FOLDER_INPUTS[:2]
        folder, real = paths[0].parent if is_record else paths[0], target.resolve()
        if folder.resolve() == real.parent and any(fnmatch(real.name, n) for n in _FOLDER_INPUTS):
            return True
        return target.is_file() and any(path.exists() and path.samefile(target) for path in paths)
    return False
