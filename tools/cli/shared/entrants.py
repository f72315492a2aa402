"""`--entrants`, and the options of its guards."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from ...match.plan.submissions import DEFAULT_MEMORY, read_entrants
from ...players.spec import EngineSpec
from .options import FOLDER, together

entrant_options = together(
    click.option(
        "--entrants",
        type=FOLDER,
        metavar="FOLDER",
        help="Enter each NAME.py, and each subfolder with a bot.py or a bot.toml, in a sandbox.",
    ),
    click.option(
        "--memory",
        type=click.IntRange(1),
        metavar="MB",
        help="The limit for each of the folder's entrants.  [default: 256]",
    ),
    click.option(
        "--sandbox/--no-sandbox",
        default=True,
        help="Without it every entrant can read your files and use the network.",
    ),
)


def with_entrants(specs: Sequence[EngineSpec], options: Mapping[str, Any]) -> list[EngineSpec]:
    """The given engines, and then the folder's."""
    if options["entrants"]:
        memory = options["memory"] or DEFAULT_MEMORY
        specs = [*specs, *read_entrants(options["entrants"], memory=memory)]
    elif options["memory"]:
        raise click.UsageError("--memory needs --entrants; any other engine takes the word memory=")
    return [spec if options["sandbox"] else replace(spec, sandbox=False) for spec in specs]


def hand_back(folder: Path, specs: Sequence[EngineSpec]) -> None:
    if any(spec.handed_in for spec in specs):
        from ...authoring.pages import write_author_pages

        click.echo(f"A page for each author is in {write_author_pages(folder, specs)}", err=True)
