"""`yokai tune`, and `yokai train tune`, which is the same for our own search's constants."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from notation import Board, get_variant

from ..shared.limits import limit_options, limited_engine
from ..shared.records import chosen, games_in_files, reading_options
from ..shared.signals import orderly_exit
from ..shared.variant import VARIANT_NAME, variant_option

if TYPE_CHECKING:
    from ...tuning.games import Conditions
    from ...tuning.run_file import RunFile
    from ...tuning.spsa import Parameter

_FILE = click.Path(dir_okay=False, path_type=Path)
_EPILOG = """\b
Examples:
  yokai tune yokai-engine --parameter Skill_Level=0:20:6 --nodes 300 --pairs 150 --out skill.json
  yokai tune ./engine --parameter Margin=50:400:150 --parameter Slope=0.5:2:1 --out run.json
"""

_out_option = click.option("--out", type=_FILE, required=True, help="The run's JSON file.")
_pairs_option = click.option(
    "--pairs",
    type=click.IntRange(1, 10**7),
    default=2000,
    show_default=True,
    help="Pairs of games in the whole run.",
)
_concurrency_option = click.option(
    "--concurrency", type=click.IntRange(1, 1024), help="Pairs at a time.  [default: all cores]"
)
_scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Play on the workers of a Dask scheduler."
)


@click.command(epilog=_EPILOG)
@click.argument("engine")
@click.option(
    "--parameter",
    "parameters",
    metavar="NAME=LOW:HIGH:START[:SHIFT]",
    multiple=True,
    help="An option to tune. SHIFT is how far each side strays.  [default: a tenth of the range]",
)
@_out_option
@_pairs_option
@variant_option
@limit_options
@click.option("--time-margin", metavar="SECONDS", help="How far a clock may overrun.")
@click.option("--resign", metavar="WORDS", help="As in `yokai match`.")
@click.option("--draw", metavar="WORDS", help="As in `yokai match`.")
@click.option("--max-plies", type=int, metavar="N", help="[default: 240]")
@click.option("--openings", type=_FILE, help="As in `yokai match`.  [default: random level ones]")
@reading_options
@click.option("--seed", type=int, default=0, show_default=True, help="Chooses openings and shifts.")
@click.option(
    "--rate",
    metavar="R",
    help="How many shifts a won game moves a value at the end.  [default: 0.5 / sqrt(pairs)]",
)
@_concurrency_option
@_scheduler_option
@click.option("--json", is_flag=True, help="Print the result as JSON.")
@orderly_exit()
def command(engine: str, parameters: tuple[str, ...], **options: Any) -> None:
    """Tune any engine's options by SPSA.

    ENGINE is as in `yokai match`. Without a limit, each move gets 10,000 nodes.
    The same command resumes, and more pairs extend the run.
    """
    from ...engines import MatchError
    from ...engines.options import option_key
    from ...tuning.spsa import parse_parameter

    try:
        conditions = _conditions(engine, options)
        given = dict(map(parse_parameter, parameters))
    except MatchError as error:
        raise click.UsageError(str(error)) from None
    if len(set(map(option_key, given))) < len(parameters):
        raise click.UsageError("a parameter is given twice")

    def choose(file: RunFile) -> Mapping[str, Parameter]:
        if given and file.values and given.keys() != file.values.keys():
            raise MatchError(f"{file.path} tunes other parameters: {', '.join(file.values)}")
        if not (given or file.parameters):
            raise click.UsageError("Say what to tune, with --parameter NAME=LOW:HIGH:START.")
        return given or file.parameters

    openings = _openings(options["openings"], conditions) if options["openings"] else []
    _run(choose, conditions, options, openings)


@click.command("tune")
@click.argument("names", nargs=-1)
@click.option("--variant", type=VARIANT_NAME, default="gorogoro", show_default=True)
@_out_option
@_pairs_option
@click.option("--nodes", type=click.IntRange(1), default=10_000, show_default=True)
@click.option("--tc", metavar="TIME+INC", help="Play on a clock instead, to tune its use as well.")
@_concurrency_option
@_scheduler_option
@orderly_exit()
def tune_constants(names: tuple[str, ...], nodes: int, tc: str | None, **options: Any) -> None:
    """Tune the search's constants, or those in NAMES, by SPSA. The same command resumes."""
    from dataclasses import replace

    from usi_engine.search import tunable_parameters

    from ...engines import MatchError
    from ...players.time_control import parse_limit
    from ...tuning import constants
    from ...tuning.games import Conditions

    def choose(file: RunFile) -> Mapping[str, Parameter]:
        if not file.values:
            return constants.as_parameters(names or constants.usual_names(timed=bool(tc)))
        gone = file.values.keys() - tunable_parameters().keys()
        constants.as_parameters(set(names) - gone)
        if names and set(names) - gone != file.values.keys() - gone:
            raise MatchError(f"{file.path} tunes other constants: {', '.join(file.values)}")
        if gone == file.values.keys():
            raise MatchError(f"the search no longer has any of the constants in {file.path}")
        if gone:
            click.echo(f"The search no longer has {', '.join(sorted(gone))}.", err=True)
        return constants.as_parameters(name for name in file.values if name not in gone)

    try:
        limit = parse_limit({"tc": tc} if tc else {"nodes": str(nodes)})
    except MatchError as error:
        raise click.ClickException(str(error)) from None
    engine = replace(constants.ENGINE, limit=limit)
    _run(choose, Conditions(engine, get_variant(options["variant"])), options)


def _conditions(engine: str, options: Mapping[str, Any]) -> Conditions:
    from dataclasses import replace

    from ...engines import MatchError, TimeControl
    from ...match import DrawRule, ResignRule
    from ...tuning.games import RULES, Conditions
    from ...values import parse_number, parse_seconds

    readers: dict[str, Callable[[Any], Any]] = {
        "max_plies": int,
        "time_margin": parse_seconds,
        "resign": ResignRule.parse,
        "draw": DrawRule.parse,
    }
    rules = {key: read(options[key]) for key, read in readers.items() if options[key] is not None}
    rate = None if options["rate"] is None else parse_number(options["rate"])
    if rate is not None and not 0 < rate <= 1:
        raise MatchError("--rate must be above 0, and at most 1")
    return Conditions(
        limited_engine(engine, options, TimeControl(nodes=10_000)),
        get_variant(options["variant"]),
        replace(RULES, **rules),
        options["seed"],
        rate,
    )


def _openings(path: Path, conditions: Conditions) -> list[Board]:
    """A pair from a finished game would always be split, and would teach nothing."""
    games = chosen(games_in_files([str(path)], conditions.variant.name), None)
    boards = [game.end().board() for game in games]
    for number, board in enumerate(boards, 1):
        if board.is_game_over() or len(board.move_stack) >= conditions.rules.max_plies:
            raise click.ClickException(f"{path}: opening {number} leaves no move to play")
    return boards


def _run(
    choose: Callable[[RunFile], Mapping[str, Parameter]],
    conditions: Conditions,
    options: Mapping[str, Any],
    openings: Sequence[Board] = (),
) -> None:
    from ...engines import MatchError
    from ...tuning.display import showing
    from ...tuning.games import run_tuning
    from ...tuning.run_file import FORMAT_VERSION, claim_run_file, describe
    from ...values import printable
    from ...workers.executors import ClusterError

    pairs, tuning = options["pairs"], None
    try:
        with claim_run_file(options["out"]) as file:
            tuning = file.resume(choose(file))
            for key, now in conditions.describe().items():
                if (before := file.conditions.get(key, now)) != now:
                    click.echo(printable(f"Warning: the {key} was {before}, not {now}."), err=True)
                file.conditions[key] = now
            with showing(tuning, pairs) as show:

                def keep() -> None:
                    file.save(tuning)
                    show()

                where = {key: options[key] for key in ("concurrency", "scheduler")}
                run_tuning(tuning, conditions, pairs, keep, openings=openings, **where)
    except (MatchError, ClusterError) as error:
        raise click.ClickException(printable(str(error))) from None
    finally:
        if tuning and 0 < tuning.pairs < pairs:
            click.echo(f"{tuning.pairs} pairs are saved. The same command resumes.", err=True)
    if options.get("json"):
        result = {"version": FORMAT_VERSION, "values": tuning.result()} | describe(tuning)
        click.echo(json.dumps(result))
    else:
        for name, value in tuning.result().items():
            click.echo(printable(f"{name} = {value}"))
