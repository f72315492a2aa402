"""`yokai results`: standings, ratings and a report from games played anywhere."""

from pathlib import Path
from typing import Any

import click

from notation.files import write_bytes

from ...match import Results, Sprt, read_results
from ...match.report import write_page
from ...match.running.runner import check_faults
from ...spreadsheet import Cell, csv_lines
from ..shared.errors import usage_errors
from ..shared.options import FILE
from ..shared.records import reading_arguments, reading_options
from ..shared.summary import EXIT_FOR_DECISION, summarise
from ..shared.variant import record_variant_option


@click.command()
@click.argument("sources", nargs=-1, required=True, metavar="SOURCE...", type=Path)
@record_variant_option
@reading_options
@click.option(
    "--out",
    type=FILE,
    default="yokai-results.html",
    show_default=True,
    help="Where to write the report, or with .csv a row for each engine.",
)
@click.option(
    "--sprt",
    metavar="ELO0,ELO1",
    help="Judge two engines' games, with the words and exit codes of `match`.",
)
@click.option(
    "--first",
    metavar="NAME",
    help="The engine that --sprt tests.  [default: the match's first; else the first named]",
)
@click.option("--keep-going", is_flag=True, help="Let --sprt count faults as losses.")
@click.option("--allow-changed", is_flag=True, help="Count engines of one name as one.")
@click.option("--json", "as_json", is_flag=True, help="Print the summary as JSON, as `match` does.")
def command(
    sources: tuple[Path, ...], out: Path, sprt: str | None, as_json: bool, **options: Any
) -> None:
    """Give the standings, ratings and report of match folders and PGN files together.

    A copy of a game counts once, and namesakes that differ are told apart. No SOURCE is changed,
    and - is standard input.
    """
    writers = {".html": write_page, ".htm": write_page, ".csv": _write_marks}
    if not (write := writers.get(out.suffix.lower())):
        raise click.UsageError(f"--out must end in .html or .csv, unlike {out}")
    with usage_errors():
        test = None if sprt is None else Sprt.parse(sprt)
    results = read_results(sources, sprt=test, **options, **reading_arguments())
    write(out, results)
    summarise(results, out, as_json)
    if test:
        check_faults(results, "Count")
        click.get_current_context().exit(EXIT_FOR_DECISION[results.decision])


def _write_marks(path: Path, results: Results) -> None:
    header = ["rank", "name", "points", "games", "rating", "error", "faults"]
    header += ["cpu_seconds", "peak_memory_mb"]
    rows: list[list[Cell]] = []
    standings, has_groups = results.standings(), len(results.groups()) > 1
    for row in standings:
        points = int(row.points) if row.points.is_integer() else row.points
        rating = (round(each) if row.games else None for each in (row.elo, row.error))
        figures = points, row.games, *rating, row.faults
        used = row.cpu_seconds, row.peak_memory_mb
        rows.append([row.rank, row.name, *figures, *used, *[row.group] * has_groups])
    write_bytes(path, "".join(csv_lines(header + ["group"] * has_groups, rows)).encode())
