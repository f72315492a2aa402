"""`yokai train`: self-play, fitting and export."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from notation import get_variant
from notation.files import write_bytes
from usi_engine.search import NetworkError
from usi_engine.search.helpers import usable_cores
from usi_engine.search.network_file import read_network, shipped_network_path

from ...training import fitting
from ...training.dataset import Dataset
from ...training.material import material_network
from ...training.model import Model, Shape, king_buckets
from ...training.restoring import model_of
from ...training.selfplay import SelfPlay, run_selfplay
from ...training.shards import TrainingError, find_shards
from ...training.solved import write_solved_samples
from ...workers.executors import open_workers
from ..shared.options import FOLDER, concurrency_option
from ..shared.terminal import progress_bar
from ..shared.variant import VARIANT_NAME
from .tune import tune_constants

EXISTING_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)

variant_option = click.option(
    "--variant",
    type=VARIANT_NAME,
    default="gorogoro",
    show_default=True,
    help="One network serves both variants of a board.",
)
seed_option = click.option("--seed", type=click.IntRange(0, 2**32), default=1, show_default=True)


@contextmanager
def _training_errors() -> Iterator[None]:
    try:
        yield
    except (TrainingError, NetworkError) as error:
        raise click.ClickException(str(error)) from None
    except ModuleNotFoundError as error:
        if error.name != "matplotlib":
            raise
        advice = 'run `pip install ".[train]"` in the project\'s folder'
        raise click.ClickException(f"this step needs {error.name}: {advice}") from None


@contextmanager
def _progress(title: str, total: int) -> Iterator[Callable[[int], None]]:
    """Gives a function that takes how much more is done."""
    done = 0

    def advance(count: int) -> None:
        nonlocal done
        done += count
        show(done / total)

    with progress_bar(title) as show:
        yield advance


@click.group()
def command() -> None:
    """Train an evaluation network, or tune the search."""


@command.command()
@variant_option
@click.option("--out", type=FOLDER, required=True, help="The folder for the samples.")
@click.option("--positions", type=click.IntRange(1, 10**10), default=1_000_000, show_default=True)
@click.option(
    "--nodes",
    type=click.IntRange(1, 10**8),
    default=1000,
    show_default=True,
    help="A move's search finishes the depth at which it passes this many nodes.",
)
@click.option(
    "--resign",
    type=click.IntRange(100, 10_000),
    metavar="SCORE",
    help="Start most games level, and end them once a side is this far ahead.  [default: never]",
)
@click.option(
    "--network",
    metavar="FILE",
    help="The network that plays, or `material` to start from nothing.  [default: the shipped one]",
)
@concurrency_option(1024, "Games at a time.  [default: all cores]")
@click.option("--scheduler", metavar="ADDRESS", help="Play on the workers of a Dask scheduler.")
@seed_option
def selfplay(
    variant: str,
    out: Path,
    positions: int,
    nodes: int,
    resign: int | None,
    network: str | None,
    concurrency: int | None,
    scheduler: str | None,
    seed: int,
) -> None:
    """Play games and store their positions. The same command resumes; more positions extend."""
    rules = get_variant(variant)
    with _training_errors():
        if network == "material":
            player = material_network(rules)
        else:
            player = read_network(network or shipped_network_path(rules), rules)[0]
        settings = SelfPlay(rules, player, nodes, seed, resign or 0)
        with (
            open_workers(concurrency, scheduler) as workers,
            _progress("Playing", positions) as advance,
        ):
            stored = run_selfplay(settings, out, positions, workers, advance)
    click.echo(f"{out} holds {stored:,} positions")


@command.command()
@click.option("--out", type=FOLDER, required=True, help="A new folder for the samples.")
@click.option("--positions", type=click.IntRange(1, 10**10), default=24_000_000, show_default=True)
@seed_option
def solved(out: Path, positions: int, seed: int) -> None:
    """Store 3x4 positions with exact scores, from the table that `yokai solve` builds."""
    with _training_errors(), _progress("Sampling", positions) as advance:
        write_solved_samples(out, positions, seed, advance)
    click.echo(f"{out} holds {positions:,} positions")


@command.command()
@click.argument("data", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@variant_option
@click.option("--out", type=FOLDER, required=True, help="A new folder for the model and its plot.")
@click.option(
    "--start",
    type=click.Path(exists=True, path_type=Path),
    help="Go on from an earlier fit's folder, or from a network file, with its width.",
)
@click.option(
    "--width",
    type=click.Choice([str(width) for width in range(128, 1025, 128)]),
    default="256",
    show_default=True,
    help="Hidden units for each side.",
)
@click.option(
    "--king-ranks",
    type=click.IntRange(0, 6),
    help="Give the king's file, on so many groups of ranks, inputs of its own.  [default: 0]",
)
@click.option("--epochs", type=click.IntRange(1, 10_000), default=6, show_default=True)
@click.option("--learning-rate", type=click.FloatRange(1e-6, 1), default=0.002, show_default=True)
@click.option(
    "--result-weight",
    type=click.FloatRange(0, 1),
    default=0.0,
    show_default=True,
    help="The game result's part in the target; the rest is the search's score.",
)
@click.option(
    "--lookahead",
    type=click.FloatRange(0, 1),
    default=0.4,
    show_default=True,
    help="The next position's part in a position's score, as in TD(λ).",
)
@click.option("--threads", type=click.IntRange(1, 1024), help="[default: all cores]")
@seed_option
def fit(
    data: tuple[Path, ...],
    variant: str,
    out: Path,
    start: Path | None,
    width: str,
    king_ranks: int | None,
    epochs: int,
    learning_rate: float,
    result_weight: float,
    lookahead: float,
    threads: int | None,
    seed: int,
) -> None:
    """Fit a network to the samples in DATA, which are folders or files."""
    with _training_errors():
        from ...training import checkpoint

        if checkpoint.stored_model(out).exists():
            raise TrainingError(f"{out} already holds a model: choose another folder")
        rules = get_variant(variant)
        if start is None:
            model = Model.untrained(
                Shape(rules, int(width), king_buckets(rules, king_ranks or 0)), seed
            )
        elif start.is_dir():
            model = checkpoint.load_run(start)[0]
        else:
            model = model_of(read_network(start, rules)[0], rules)
        rules = model.shape.variant
        if king_ranks is not None:
            model = model.regrouped(king_buckets(rules, king_ranks))
        dataset = Dataset(find_shards(data), rules, lookahead, result_weight)
        count, held_out = dataset.survey()
        out.mkdir(parents=True, exist_ok=True)
        click.echo(f"{count:,} positions to fit, {len(held_out):,} held out")
        recipe = fitting.Recipe(epochs, learning_rate, seed, threads or usable_cores())
        history = []
        with _progress("Fitting", epochs * count) as advance:
            for losses in fitting.fit(model, dataset, count, held_out, recipe, advance):
                history.append(losses)
                checkpoint.save_run(out, model, fitting.calibrate(model, held_out), history)
                # Not click.echo, which would write through the progress bar.
                print(
                    f"epoch {len(history)}: loss {losses.training:.5f}, "
                    f"held out {losses.held_out:.5f}, best quiet move {losses.policy_hits:.1%}",
                    flush=True,
                )
    click.echo(f"The model and {checkpoint.PLOT_NAME} are in {out}")


@command.command()
@click.argument("fitted", type=EXISTING_FOLDER)
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    help="A file, or a folder in which to name it by its content.  [default: FITTED]",
)
@click.option(
    "--gain",
    type=click.IntRange(10, 1000),
    default=100,
    show_default=True,
    help="Show scores times this percentage, which makes them true at the depth of real play.",
)
def export(fitted: Path, out: Path | None, gain: int) -> None:
    """Write the model in the folder FITTED as a network for Eval_File, and print its path."""
    with _training_errors():
        from ...training.checkpoint import load_run

        network = load_run(fitted)[1]._replace(gain=gain)
        content = network.to_bytes()
        path = out or fitted
        if path.is_dir():
            board = f"{network.files}x{network.ranks}"
            path /= f"{board}-{hashlib.sha256(content).hexdigest()[:12]}.nnue"
        write_bytes(path, content)
    click.echo(path)


command.add_command(tune_constants)
