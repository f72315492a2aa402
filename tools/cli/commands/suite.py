"""`yokai suite`: runs an engine through a file of test positions."""

import json
from typing import Any

import click

from ...engines import TimeControl
from ...suites import report
from ...suites.problems import find_suite, problems_of
from ...suites.solving import Attempt, run_suite
from ..shared.limits import limit_options, limited_engine
from ..shared.options import concurrency_option
from ..shared.records import chosen, games_in_argument, reading_options
from ..shared.variant import record_variant_option

_EPILOG = """\b
Examples:
  yokai suite mates-5x6 --engine fairy-stockfish --movetime 0.5
  yokai suite mine.epd --engine "cmd=./engine option.Hash=64" --nodes 100000 --concurrency 4

Exit codes: 0 every position was answered, rightly or not; 1 error; 2 bad usage.
"""


@click.command(epilog=_EPILOG)
@click.argument("file")
@click.option("--engine", metavar="ENGINE", help="As in `yokai match`.  [default: ours]")
@record_variant_option
@reading_options
@limit_options
@concurrency_option(1024, "Positions at a time, each with an engine of its own.", default=1)
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def command(
    file: str,
    engine: str | None,
    variant: str | None,
    concurrency: int,
    as_json: bool,
    **limits: Any,
) -> None:
    """Test an engine on an EPD suite of best moves (bm), moves to avoid (am) and mates (dm).

    FILE may also be one of ours: mates-5x6 or only-moves-3x4. Without a limit, each position gets
    one second.
    """
    spec = limited_engine(engine, limits, TimeControl(movetime=1))
    attempts: list[Attempt] = []

    def note(attempt: Attempt) -> None:
        attempts.append(attempt)
        click.echo(report.attempt_text(attempt), err=as_json)

    games = chosen(games_in_argument([find_suite(file)], variant), None)
    problems = problems_of(games, file)
    try:
        run_suite(problems, spec, concurrency, note)
    finally:
        if attempts:
            data = report.suite_data(spec, attempts, len(problems))
            click.echo(json.dumps(data) if as_json else report.total_text(attempts, len(problems)))
