"""report.html: one page that needs no other file and no network."""

import os
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from notation import get_variant
from notation.files import atomic_writer

from ...viewer.assets import asset
from ...viewer.page import data_element, page
from .. import store
from ..game.record import GameRecord
from ..results.results import Results
from .packing import index_row, pack, pack_block
from .sections import sections, subtitle, title

_BLOCK_GAMES = 500
_GAMES_WITH_EFFORT = 10_000
"""Later games go without their depths and times, which would take a third of the file."""


def write_report(folder: str | os.PathLike[str], results: Results | None = None) -> Path:
    """Writes the folder's report.html, also while its match runs, and returns its path.

    `results` saves reading the folder where they are at hand.
    """
    path = Path(folder) / store.REPORT
    write_page(path, results or store.load_results(folder))
    return path


def write_page(path: str | os.PathLike[str], results: Results) -> None:
    parts = page(
        title(results),
        _body(results),
        variants=[get_variant(results.variant)],
        script=asset("archive.js", __name__) + asset("report.js", __name__),
        style=asset("match.css", __name__),
        subtitle=subtitle(results),
        views=("Results", "Games"),
    )
    with atomic_writer(path) as stream:
        stream.writelines(parts)


def _body(results: Results) -> Iterator[str]:
    yield f'<div id="results-view">{"".join(sections(results, public=False))}</div>\n'
    yield '<div id="games-view" hidden></div>\n'
    yield data_element("report", {"variant": results.variant, "blockGames": _BLOCK_GAMES})
    # A block at a time, so that the games are never all in memory, here or in the browser.
    rows: list[str] = []

    def indexed() -> Iterator[GameRecord]:
        for game in results.records():
            rows.append(index_row(game))
            yield game

    games = indexed()
    for number, first in enumerate(games):
        block = chain([first], islice(games, _BLOCK_GAMES - 1))
        with_effort = number * _BLOCK_GAMES < _GAMES_WITH_EFFORT
        yield _packed_element(f"block-{number}", pack_block(block, with_effort=with_effort))
        rows[number:] = [",".join(rows[number:])]  # One text takes less room than many.
    yield _packed_element("index", pack([f"[{','.join(rows)}]".encode()]))


def _packed_element(name: str, text: str) -> str:
    return f'<script type="text/plain" id="{name}">{text}</script>\n'
