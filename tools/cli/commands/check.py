"""`yokai check`: test an engine's protocol."""

import json
import sys
from collections import Counter
from contextlib import closing

import click
from rich.console import Console

from notation import get_variant

from ...check.candidate import Patience
from ...check.runner import CHECKS, Finding, check_engine
from ...engines import EngineSpec
from ..shared.terminal import Seconds, open_console
from ..shared.variant import VARIANT_NAME

JSON_VERSION = 1
_CHECK = click.Choice([each.name for each in CHECKS])
_STYLES = {"pass": "green", "warn": "yellow", "fail": "bold red", "skip": "dim"}


@click.command()
@click.argument("engine")
@click.option(
    "--protocol",
    "protocols",
    type=click.Choice(["usi", "uci", "xboard"], case_sensitive=False),
    multiple=True,
    help="May be repeated; xboard is CECP.  [default: the one that a match would use]",
)
@click.option(
    "--variant",
    "variants",
    type=VARIANT_NAME,
    multiple=True,
    help="May be repeated.  [default: each board that the engine offers]",
)
@click.option(
    "--only", type=_CHECK, metavar="CHECK", multiple=True, help="Run this check; may be repeated."
)
@click.option(
    "--timeout",
    type=Seconds(),
    default=5,
    show_default=True,
    help="How long to wait for an answer that is due at once.",
)
@click.option(
    "--time-margin",
    type=Seconds(),
    default=0.25,
    show_default=True,
    help="By how much a clock may be overrun.",
)
@click.option("--strict", is_flag=True, help="Exit with 1 on a warning too.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each check.")
def command(
    engine: str,
    protocols: tuple[str, ...],
    variants: tuple[str, ...],
    only: tuple[str, ...],
    timeout: float,
    time_margin: float,
    strict: bool,
    as_json: bool,
) -> None:
    """Test that an engine keeps to USI, UCI or XBoard's protocol.

    ENGINE is a command line, or settings as for `yokai match`, such as
    "cmd=./engine proto=uci option.Hash=64". The exit status is 1 if a check fails.
    """
    console = open_console()
    counts: Counter[str] = Counter()
    heading = ""
    spec = EngineSpec.parse(engine)
    if spec.variant and len(variants) != 1:
        raise click.UsageError("With variant= in ENGINE, name the game it is with --variant.")
    findings = check_engine(
        spec,
        [*dict.fromkeys(protocols)],
        [*map(get_variant, dict.fromkeys(variants))],
        Patience(timeout, time_margin),
        only,
    )
    with closing(findings):
        for finding in findings:
            counts[finding.status] += 1
            if as_json:
                click.echo(json.dumps({"version": JSON_VERSION, **finding._asdict()}))
                continue
            if finding.protocol and heading != (heading := ", ".join(finding[:2])):
                console.print(heading, style="bold")
            _print(console, finding)
    if not as_json:
        passed, warned, failed, skipped = (counts[status] for status in _STYLES)
        console.print(f"{passed} passed, {failed} failed, {warned} warned, {skipped} skipped")
    sys.exit(1 if counts["fail"] or (strict and counts["warn"]) else 0)


def _print(console: Console, finding: Finding) -> None:
    console.print(f"  {finding.status.upper()}", style=_STYLES[finding.status], end="")
    console.print(f"  {finding.check:<16} {finding.message}")
    for line in finding.exchange:
        console.print(f"          {line}", style="dim")
