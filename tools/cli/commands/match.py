"""`yokai match`: plays a match or a tournament."""

import contextlib
import gc
import sys
from typing import Any

import click

from notation import READABLE_FORMATS, NotationError

from ...errors import FaultError
from ...live import watching
from ...match import (
    EngineSpec,
    GameRules,
    MatchError,
    Results,
    Sprt,
    Stage,
    Tournament,
    load_results,
    run_tournament,
)
from ...match.console.display import Display
from ...match.formats import FORMATS
from ...match.plan.config import read_config
from ...match.plan.openings import OpeningFile
from ...match.plan.tournament import DEFAULT_LIMIT
from ...match.store import REPORT
from ...players.spec import parse_engines
from ...players.time_control import LIMIT_KEYS
from ...values import parse_seconds
from ...workers.executors import open_workers
from ..shared.entrants import entrant_options, hand_back, with_entrants
from ..shared.errors import usage_errors
from ..shared.limits import given, limit_options, read_limit, read_rules, rule_options
from ..shared.options import FILE, FOLDER, concurrency_option, is_typed
from ..shared.outputs import refuse_overwriting
from ..shared.records import SKIP_HELP, encoding_option, skip_game, start_position
from ..shared.serving import live_options, show_address
from ..shared.summary import EXIT_FOR_DECISION, summarise
from ..shared.variant import variant_option

_TOURNAMENT_OPTIONS = ["variant", "rounds", "format", "opening_plies", "shuffle", "seed", "ponder"]
_TOURNAMENT_OPTIONS += ["swap", "event", "site"]
_RUN_OPTIONS = ("log", "withdraw", "disqualify", "replay", "allow_changed", "keep_going")
_EPILOG = """\b
Examples:
  yokai match --tc 1+0.01
  yokai match yokai-engine fairy-stockfish sjaakii --variant gorogoro
  yokai match "cmd=./new name=new" "cmd=./old name=old" --nodes 5000 --sprt 0,10
  yokai match "name=quick tc=1+0.01 option.Hash=64" "name=slow tc=10+0.1"

\b
Exit codes: 0 finished (SPRT: H1), 1 error, 2 bad usage, 3 SPRT accepted H0,
4 SPRT undecided, 130 or 143 stopped by a signal.
"""


@click.command(epilog=_EPILOG)
@click.argument("engines", nargs=-1, metavar="[ENGINE]...")
@entrant_options
@variant_option
@click.option(
    "--rounds",
    type=int,
    metavar="N",
    help="Openings, each played with both colours by each pairing.  [default: 10; SPRT: 20000]",
)
@click.option(
    "--out",
    type=FOLDER,
    default="yokai-match",
    show_default=True,
    help="The folder to store in, or to resume.",
)
@click.option(
    "--format",
    type=click.Choice(list(FORMATS), case_sensitive=False),
    default="round-robin",
    show_default=True,
    help="A gauntlet pairs the first engine with each other. A knockout is seeded in the order "
    "given; a level tie gets up to two more rounds, and then goes to the higher seed.",
)
@limit_options
@click.option("--ponder/--no-ponder", help="Let engines think in the opponent's time.")
@click.option(
    "--openings",
    type=FILE,
    help="Lines of SFEN, FEN or moves, or a PGN or KIF file.  [default: random ones]",
)
@click.option(
    "--from",
    type=click.Choice(READABLE_FORMATS, case_sensitive=False),
    help="The format of --openings. By default its content tells.",
)
@click.option("--skip-bad", is_flag=True, help=SKIP_HELP)
@click.option(
    "--opening-plies",
    type=int,
    metavar="N",
    help="The length of random openings, or where to cut the file's.  [default: 4; a file's: all]",
)
@click.option(
    "--start", metavar="POSITION", help="Where random openings start: a position, moves or a file."
)
@click.option(
    "--swap/--no-swap",
    default=True,
    help="Without it a round has one game, with the engine given earlier as the first player.",
)
@click.option("--shuffle/--no-shuffle", help="Take the file's openings in a random order.")
@click.option("--seed", type=int, default=0, show_default=True, help="Chooses the openings.")
@click.option(
    "--sprt",
    metavar="ELO0,ELO1",
    help="Stop when a test of the first engine decides. "
    "Or: 'elo0=0 elo1=5 alpha=0.05 beta=0.05 model=normalised|logistic'.",
)
@rule_options
@click.option("--event", metavar="NAME", default="", help="For the PGN and the report.")
@click.option("--site", metavar="NAME", default="", help="For the PGN and the report.")
@click.option(
    "--withdraw", metavar="NAME", multiple=True, help="Keep its results, and schedule no more."
)
@click.option(
    "--disqualify", metavar="NAME", multiple=True, help="Keep its games on record, and count none."
)
@click.option("--replay", metavar="NAME", multiple=True, help="Play its games again.")
@click.option(
    "--allow-changed", is_flag=True, help="Count a changed program as one with its predecessor."
)
@click.option(
    "--keep-going",
    is_flag=True,
    help="An engine that cannot start forfeits, and an SPRT counts faults as losses.",
)
@concurrency_option(10_000, "Games at a time.  [default: 1; on a cluster, its threads]")
@click.option("--scheduler", metavar="ADDRESS", help="Play the games on this Dask cluster.")
@click.option(
    "--config",
    type=FILE,
    help="A TOML file with engines and any of these options; the command line overrides it.",
)
@click.option("--log", type=FILE, help="Append all engine traffic to this file.")
@click.option("--live", is_flag=True, help="Serve the match to browsers while it runs.")
@live_options
@encoding_option
@click.option("--json", is_flag=True, help="Print the summary as JSON, and progress to stderr.")
@click.pass_context
def command(context: click.Context, /, engines: tuple[str, ...], **options: Any) -> None:
    """Play a match or a tournament between engines.

    An ENGINE is a command line, or words in one argument: cmd= args= name= dir= variant=
    proto=usi|uci|xboard|json tc= byoyomi= movetime= nodes= depth= ponder= timeout= memory=
    sandbox= option.NAME= env.NAME=. It may also be a bot's Python file: see yokai bot.
    Without cmd= it is our engine. With no ENGINE ours plays itself, and a single one plays ours.
    Without a limit the clock is 10+0.1.

    The same command again resumes the match; more rounds extend it, and a new ENGINE joins it.
    """
    with usage_errors():
        specs = parse_engines(engines)
        from_file, stages = _apply_config(context, options) if options["config"] else ([], [])
        refuse_overwriting(options)  # Again, with those of the file.
        tournament = _tournament(with_entrants(specs or from_file, options), stages, options)
    for name in () if options["live"] else ("host", "port", "open"):
        if is_typed(name):
            raise click.UsageError(f"--{name} needs --live")
    results = _run(tournament, options)
    hand_back(options["out"], tournament.specs())
    if results.sprt:
        context.exit(EXIT_FOR_DECISION[results.decision])


def _apply_config(
    context: click.Context, options: dict[str, Any]
) -> tuple[list[EngineSpec], list[Stage]]:
    """Fills in what the command line left out, and returns the file's engines and stages."""
    path = options["config"]
    settings, engines, stages = read_config(path, options.keys() - {"config"}, options["encoding"])
    typed = set(filter(is_typed, options))
    if typed.intersection(LIMIT_KEYS):
        typed.update(LIMIT_KEYS)
    for parameter in context.command.params:
        if parameter.name in settings.keys() - typed:
            try:
                value = settings[parameter.name]
                options[parameter.name] = parameter.type_cast_value(context, value)
            except click.BadParameter as error:
                raise MatchError(f"{path}: {parameter.name}: {error.message}") from None
    return engines, [] if "format" in typed else stages


def _tournament(
    engines: list[EngineSpec], stages: list[Stage], options: dict[str, Any]
) -> Tournament:
    openings = options["openings"]
    reading = {"format": options["from"], "encoding": options["encoding"]}
    reading["on_error"] = skip_game if options["skip_bad"] else None
    if openings and any(reading.values()):
        openings = OpeningFile(openings, reading)
    try:
        start = start_position(options["start"], options["variant"])
    except (NotationError, click.ClickException) as error:
        raise click.UsageError(f"--start: {error}") from None
    return Tournament(
        engines,
        limit=read_limit(options) or DEFAULT_LIMIT,
        rules=read_rules(options, GameRules()),
        **given(options, sprt=Sprt.parse, timeout=parse_seconds),
        openings=openings,
        start=start,
        stages=stages,
        **{key: options[key] for key in _TOURNAMENT_OPTIONS},
    )


def _run(tournament: Tournament, options: dict[str, Any]) -> Results:
    folder, concurrency, executor = options["out"], options["concurrency"] or 1, None
    # Each game leaves cycles, and the usual threshold would look for them after every one.
    gc.set_threshold(10_000)
    display = Display(sys.stderr if options["json"] else sys.stdout)
    try:
        with display, contextlib.ExitStack() as stack:
            if options["live"]:
                page = watching(folder, host=options["host"], port=options["port"])
                show_address("Watch", stack.enter_context(page), options["open"])
            if options["scheduler"]:
                cluster = open_workers(options["concurrency"], options["scheduler"])
                executor, concurrency = stack.enter_context(cluster)
            results = run_tournament(
                tournament,
                folder,
                concurrency=concurrency,
                executor=executor,
                on_start=display.start,
                on_game=display.game,
                **{key: options[key] for key in _RUN_OPTIONS},
            )
    except FaultError:
        summarise(load_results(folder), folder / REPORT, options["json"])
        raise
    except KeyboardInterrupt:
        # After a hang-up there is no terminal to write to.
        with contextlib.suppress(OSError):
            if display.started:
                summarise(load_results(folder), folder / REPORT, options["json"])
            click.echo("Stopped. The same command resumes the match.", err=True)
        raise
    summarise(results, folder / REPORT, options["json"])
    return results
