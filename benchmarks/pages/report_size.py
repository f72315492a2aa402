"""The size of a large match's report, and how soon a browser shows a game of it.

It repeats the games of FOLDER, a match of two engines. They must be at least a block's worth,
since blocks are compressed apart, and so the repeats save nothing.
"""

import tempfile
import time
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

import click
from browser import chromium

from yokai_tools.match import load_results, report
from yokai_tools.match.game.record import encode_record
from yokai_tools.match.store import GAMES, SETTINGS


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--games", default=50_000, show_default=True)
def main(folder: Path, games: int) -> None:
    played = sorted(load_results(folder).records(), key=lambda game: game.round)
    if len(played) < report._BLOCK_GAMES:
        raise click.ClickException(f"the match needs {report._BLOCK_GAMES} games or more")
    plies = sum(len(game.moves) for game in played) / len(played)
    with tempfile.TemporaryDirectory() as large, chromium() as browser:
        Path(large, SETTINGS).write_bytes((folder / SETTINGS).read_bytes())
        with Path(large, GAMES).open("wb") as stream:
            for number, game in enumerate(islice(cycle(played), games)):
                stream.write(encode_record(replace(game, round=1 + number // 2)))
        began = time.process_time()
        path = report.write_report(large)
        click.echo(
            f"{games:,} games of {plies:.0f} plies: {path.stat().st_size / 1e6:.1f} MB, "
            f"read and written in {time.process_time() - began:.0f} s of CPU"
        )
        for _ in range(5):
            page = browser.new_page()
            tools = page.context.new_cdp_session(page)
            tools.send("Performance.enable")
            began = time.monotonic()
            page.goto(f"{path.as_uri()}#game={games}", wait_until="commit")
            page.locator("#replay .board").wait_for()
            seconds, metrics = time.monotonic() - began, tools.send("Performance.getMetrics")
            cpu = next(
                each["value"] for each in metrics["metrics"] if each["name"] == "ProcessTime"
            )
            click.echo(f"the last game shows after {seconds:.2f} s, {cpu:.2f} s of the page's CPU")
            page.close()


if __name__ == "__main__":
    main()
