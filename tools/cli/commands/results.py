"""`yokai results`: standings, ratings and a report from games played anywhere."""

from pathlib import Path

import click

from ..shared.records import reading_arguments, reading_options
from ..shared.signals import orderly_exit
from ..shared.summary import summarise
from ..shared.variant import record_variant_option


@click.command()
@click.argument("sources", nargs=-1, required=True, metavar="SOURCE...", type=Path)
@record_variant_option
@reading_options
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    default="yokai-results.html",
    show_default=True,
    help="Where to write the report.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the summary as JSON, as `match` does.")
@orderly_exit()
def command(sources: tuple[Path, ...], variant: str | None, out: Path, as_json: bool) -> None:
    """Give the standings, ratings and report of match folders and PGN files together.

    Engines of one name are one engine. No SOURCE is changed.
    """
    from ...match import read_results
    from ...match.report import write_page

    if out.suffix.lower() not in (".html", ".htm"):
        raise click.UsageError(f"the report is a page, so --out must end in .html, unlike {out}")
    results = read_results(sources, variant, **reading_arguments())
    write_page(out, results)
    summarise(results, out, as_json)
