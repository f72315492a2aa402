"""`yokai train tune`: the tuner, on our own search's constants."""

from pathlib import Path

import click

from notation import get_variant

from ._signals import orderly_exit
from ._terminal import progress_bar
from ._variant import VARIANT_NAME


@click.command()
@click.argument("names", nargs=-1)
@click.option("--variant", type=VARIANT_NAME, default="gorogoro", show_default=True)
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    required=True,
    help="The run's JSON file.",
)
@click.option("--pairs", type=click.IntRange(1, 10**7), default=2000, show_default=True)
@click.option("--nodes", type=click.IntRange(1), default=10_000, show_default=True)
@click.option("--tc", metavar="TIME+INC", help="Play on a clock instead, to tune its use as well.")
@click.option("--concurrency", type=click.IntRange(1, 1024), help="[default: all cores]")
@click.option("--scheduler", metavar="ADDRESS", help="Play on the workers of a Dask scheduler.")
def tune(
    names: tuple[str, ...],
    variant: str,
    out: Path,
    pairs: int,
    nodes: int,
    tc: str | None,
    concurrency: int | None,
    scheduler: str | None,
) -> None:
    """Tune the search's constants, or those in NAMES, by SPSA. The same command resumes."""
    from ..engines.errors import MatchError
    from ..engines.time_control import parse_limit
    from ..executors import ClusterError, open_workers
    from ..training.shards import TrainingError
    from ..training.tuning import open_tuning, run_tuning

    try:
        limit = parse_limit({"tc": tc} if tc else {"nodes": str(nodes)})
        assert limit is not None
        tuning = open_tuning(out, names, timed=bool(tc))
        with (
            orderly_exit(),
            open_workers(concurrency, scheduler) as workers,
            progress_bar("Tuning") as show,
        ):
            run_tuning(
                tuning,
                out,
                get_variant(variant),
                limit,
                pairs,
                workers,
                lambda _: show(tuning.pairs / pairs),
            )
    except (TrainingError, ClusterError, MatchError) as error:
        raise click.ClickException(str(error)) from None
    for name, value in tuning.rounded().items():
        click.echo(f"{name} = {value}")
