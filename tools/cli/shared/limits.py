"""The options that limit an engine's search, as `yokai match` has them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from ...engines import EngineSpec, TimeControl

_OPTIONS = (
    click.option("--tc", metavar="[MOVES/]TIME[+INC]", help="The clock, in seconds."),
    click.option("--byoyomi", metavar="SECONDS", help="Time for a move once the clock is empty."),
    click.option("--movetime", "--time", metavar="SECONDS", help="A fixed time for each move."),
    click.option("--nodes", metavar="N", help="Nodes for each move."),
    click.option("--depth", metavar="N", help="Depth for each move."),
    click.option(
        "--timeout", metavar="SECONDS", help="The silence that is a fault without a clock."
    ),
)


def limit_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def limited_engine(
    engine: str | None, options: Mapping[str, Any], usual: TimeControl
) -> EngineSpec:
    """The engine with its limit: its own words come first, then the options, then `usual`."""
    from dataclasses import replace

    from ...engines import MatchError
    from ...engines.connect import as_spec
    from ...players.time_control import LIMIT_KEYS, parse_limit
    from ...values import parse_seconds

    try:
        spec = as_spec(engine)
        limit = parse_limit({key: options[key] for key in LIMIT_KEYS if options[key] is not None})
        timeout = None if options["timeout"] is None else parse_seconds(options["timeout"])
    except MatchError as error:
        raise click.UsageError(str(error)) from None
    return replace(spec, limit=spec.limit or limit or usual, timeout=spec.timeout or timeout)
