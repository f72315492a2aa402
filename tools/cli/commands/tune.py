"""`yokai tune`, and `yokai train tune`, which is the same for our own search's constants."""

import json
from collections.abc import Callable, Mapping
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import click

from notation import Board, get_variant

from ...engines import EngineSpec, TimeControl
from ...engines.options import option_key
from ...errors import MatchError
from ...match.field.identity import unseen_notice
from ...match.plan.openings import LARGE_FILE
from ...tuning import constants
from ...tuning.display import showing
from ...tuning.games import RULES, Conditions, run_tuning
from ...tuning.run_file import FORMAT_VERSION, RunFile, claim_run_file, describe
from ...tuning.spsa import Parameter, parse_parameter
from ...values import parse_number, printable
from ..shared.errors import usage_errors
from ..shared.limits import limit_options, limited_engine, read_rules, rule_options
from ..shared.options import FILE, concurrency_option
from ..shared.records import chosen, games_in_files, reading_options
from ..shared.variant import VARIANT_NAME, variant_option

_EPILOG = """\b
Examples:
  yokai tune yokai-engine --parameter Skill_Level=0:20:6 --nodes 300 --pairs 150 --out skill.json
  yokai tune ./engine --parameter Margin=50:400:150 --parameter Slope=0.5:2:1 --out run.json
"""


@click.command(epilog=_EPILOG)
@click.argument("engine")
@click.option(
    "--parameter",
    "parameters",
    metavar="NAME=LOW:HIGH:START[:SHIFT]",
    multiple=True,
    help="An option to tune. SHIFT is how far each side strays.  [default: a tenth of the range]",
)
@click.option("--out", type=FILE, required=True, help="The run's JSON file.")
@click.option(
    "--pairs",
    type=click.IntRange(1, 10**7),
    default=2000,
    show_default=True,
    help="Pairs of games in the whole run.",
)
@variant_option
@limit_options
@rule_options
@click.option("--openings", type=FILE, help="As in `yokai match`.  [default: random level ones]")
@reading_options
@click.option("--seed", type=int, default=0, show_default=True, help="Chooses openings and shifts.")
@click.option(
    "--rate",
    metavar="R",
    help="How many shifts a won game moves a value at the end.  [default: 0.5 / sqrt(pairs)]",
)
@concurrency_option(1024, "Pairs at a time.  [default: all cores]")
@click.option("--scheduler", metavar="ADDRESS", help="Play on the workers of a Dask scheduler.")
@click.option("--allow-changed", is_flag=True, help="Go on with another engine, option or limit.")
@click.option("--json", is_flag=True, help="Print the result as JSON.")
def command(engine: str, parameters: tuple[str, ...], **options: Any) -> None:
    """Tune any engine's options by SPSA.

    ENGINE is as in `yokai match`. Without a limit, each move gets 10,000 nodes.
    The same command resumes, and more pairs extend the run.
    """
    with usage_errors():
        given = dict(map(parse_parameter, parameters))
    if len(set(map(option_key, given))) < len(parameters):
        raise click.UsageError("a parameter is given twice")

    def choose(file: RunFile) -> Mapping[str, Parameter]:
        if given and file.values and given.keys() != file.values.keys():
            raise MatchError(f"{file.path} tunes other parameters: {', '.join(file.values)}")
        if not (given or file.parameters):
            raise click.UsageError("Say what to tune, with --parameter NAME=LOW:HIGH:START.")
        return given or file.parameters

    _run(engine, choose, options)


@click.command(
    "tune",
    params=[
        each for each in command.params if each.name not in ("engine", "parameters", "variant")
    ],
)
@click.argument("names", nargs=-1)
@click.option("--variant", type=VARIANT_NAME, default="gorogoro", show_default=True)
def tune_constants(names: tuple[str, ...], **options: Any) -> None:
    """Run `yokai tune` on the search's constants, or on those in NAMES.

    With --tc the constants of the clock are tuned as well.
    """
    _run(constants.ENGINE, partial(constants.choose, names, timed=bool(options["tc"])), options)


def _conditions(engine: EngineSpec | str, options: Mapping[str, Any]) -> Conditions:
    rate = None if options["rate"] is None else parse_number(options["rate"])
    if rate is not None and not 0 < rate <= 1:
        raise MatchError("--rate must be above 0, and at most 1")
    return Conditions(
        limited_engine(engine, options, TimeControl(nodes=10_000)),
        get_variant(options["variant"]),
        read_rules(options, RULES),
        options["seed"],
        rate,
    )


def _openings(path: Path, conditions: Conditions, pairs: int) -> list[Board]:
    """A pair from a finished game would always be split, and would teach nothing."""
    games = chosen(games_in_files([str(path)], conditions.variant.name), None)
    is_large = path.is_file() and path.stat().st_size > LARGE_FILE
    boards = [game.end().board() for game in islice(games, pairs if is_large else None)]
    for number, board in enumerate(boards, 1):
        if board.is_game_over() or len(board.move_stack) >= conditions.rules.max_plies:
            raise click.ClickException(f"{path}: opening {number} leaves no move to play")
    return boards


def _run(
    engine: EngineSpec | str,
    choose: Callable[[RunFile], Mapping[str, Parameter]],
    options: Mapping[str, Any],
) -> None:
    with usage_errors():
        conditions = _conditions(engine, options)
    pairs, tuning, resumed = options["pairs"], None, 0
    openings = _openings(options["openings"], conditions, pairs) if options["openings"] else []
    try:
        with claim_run_file(options["out"], options["allow_changed"]) as file:
            tuning = file.resume(choose(file))
            resumed = tuning.pairs
            with showing(tuning, pairs) as show:

                def keep() -> None:
                    file.save(tuning)
                    show()

                where = {key: options[key] for key in ("concurrency", "scheduler")}
                run_tuning(tuning, conditions, file, pairs, keep, openings=openings, **where)
    finally:
        if tuning and resumed < tuning.pairs < pairs:
            click.echo(f"{tuning.pairs} pairs are saved. The same command resumes.", err=True)
    unseen = list(file.entrant.unseen) if file.entrant else []
    if resumed >= pairs and file.entrant and unseen:
        click.echo(printable(f"Warning: {unseen_notice(file.entrant)}"), err=True)
    if options["json"]:
        result = {"version": FORMAT_VERSION, "values": tuning.result()} | describe(tuning)
        result["unseen"] = unseen
        click.echo(json.dumps(result))
    else:
        for name, value in tuning.result().items():
            click.echo(printable(f"{name} = {value}"))
