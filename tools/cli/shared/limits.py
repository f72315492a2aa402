"""The options that limit an engine's search, and those that end a game early."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import click

from ...engines import EngineSpec, TimeControl
from ...engines.connect import as_spec
from ...match import DrawRule, GameRules, ResignRule
from ...players.time_control import LIMIT_KEYS, parse_limit
from ...values import parse_seconds
from .errors import usage_errors
from .options import together

limit_options = together(
    click.option(
        "--tc",
        metavar="[MOVES/]TIME[+INC]",
        help="The clock, in seconds; with MOVES it is refilled after that many.",
    ),
    click.option("--byoyomi", metavar="SECONDS", help="Time for a move once the clock is empty."),
    click.option("--movetime", "--time", metavar="SECONDS", help="A fixed time for each move."),
    click.option("--nodes", metavar="N", help="Nodes for each move."),
    click.option("--depth", metavar="N", help="Depth for each move."),
    click.option(
        "--timeout", metavar="SECONDS", help="The silence that is a fault without a clock."
    ),
)


rule_options = together(
    click.option(
        "--time-margin", metavar="SECONDS", help="How far a clock may overrun.  [default: 0.1]"
    ),
    click.option("--resign", metavar="WORDS", help="As in 'movecount=3 score=800 twosided=false'."),
    click.option("--draw", metavar="WORDS", help="As in 'movenumber=40 movecount=8 score=10'."),
    click.option(
        "--max-plies",
        type=int,
        metavar="N",
        help="A game this long is drawn.  [default: 512; in tuning: 240]",
    ),
)


def given(options: Mapping[str, Any], **readers: Callable[[Any], Any]) -> dict[str, Any]:
    """Those of the options that have a value, each as its reader makes it."""
    return {key: read(options[key]) for key, read in readers.items() if options[key] is not None}


def read_limit(options: Mapping[str, Any]) -> TimeControl | None:
    return parse_limit(given(options, **dict.fromkeys(LIMIT_KEYS, str)))


def read_rules(options: Mapping[str, Any], usual: GameRules) -> GameRules:
    rules = given(
        options,
        max_plies=int,
        time_margin=parse_seconds,
        resign=ResignRule.parse,
        draw=DrawRule.parse,
    )
    return replace(usual, **rules)


def limited_engine(
    engine: EngineSpec | str | None, options: Mapping[str, Any], usual: TimeControl
) -> EngineSpec:
    """The engine with its limit: its own words come first, then the options, then `usual`."""
    with usage_errors():
        spec = as_spec(engine)
        limit = read_limit(options)
        timeout = None if options["timeout"] is None else parse_seconds(options["timeout"])
    return replace(spec, limit=spec.limit or limit or usual, timeout=spec.timeout or timeout)
