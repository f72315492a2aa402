"""report.html: one page that needs no other file and no network."""

import os
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from notation import Variant, get_variant
from notation.files import atomic_writer
from notation.spelling.japanese import NAMES

from ...viewer.assets import asset
from ...viewer.page import data_element, page
from .. import store
from ..game.record import GameRecord
from ..results.results import Recorded, Results
from .headlines import progress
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
    write_archive_page(
        path,
        title(results),
        " · ".join(filter(None, (subtitle(results), progress(results)))),
        get_variant(results.variant),
        sections(results, is_live=False),
        results.recorded(),
        event=results.event,
        site=results.site,
    )


def write_archive_page(
    path: str | os.PathLike[str],
    heading: str,
    subheading: str,
    variant: Variant,
    cards: Iterable[str],
    games: Iterable[Recorded],
    *,
    event: str = "",
    site: str = "",
    style: str = "",
) -> None:
    """`cards` are the HTML of its first view. The second replays the games."""
    parts = page(
        heading,
        _body(variant, cards, games, event, site),
        variants=[variant],
        script="".join(
            asset(f"{name}.js", __name__) for name in ("archive", "downloads", "report")
        ),
        style=asset("match.css", __name__) + style,
        subtitle=subheading,
        views=("Results", "Games"),
    )
    with atomic_writer(path) as stream:
        stream.writelines(parts)


def _body(
    variant: Variant, cards: Iterable[str], entries: Iterable[Recorded], event: str, site: str
) -> Iterator[str]:
    yield f'<div id="results-view">{"".join(cards)}</div>\n'
    yield '<div id="games-view" hidden></div>\n'
    names = {kind.letter: NAMES[kind][0] for kind in variant.piece_types}
    setting = {"variant": variant.name, "blockGames": _BLOCK_GAMES, "japaneseNames": names}
    yield data_element("report", setting)
    # A block at a time, so that the games are never all in memory, here or in the browser.
    rows: list[str] = []

    def indexed() -> Iterator[GameRecord]:
        for entry in entries:
            rows.append(index_row(entry))
            yield entry.game

    games = indexed()
    for number, first in enumerate(games):
        block = chain([first], islice(games, _BLOCK_GAMES - 1))
        with_effort = number * _BLOCK_GAMES < _GAMES_WITH_EFFORT
        packed = pack_block(block, event, site, with_effort=with_effort)
        yield _packed_element(f"block-{number}", packed)
        rows[number:] = [",".join(rows[number:])]  # One text takes less room than many.
    yield _packed_element("index", pack([f"[{','.join(rows)}]".encode()]))


def _packed_element(name: str, text: str) -> str:
    return f'<script type="text/plain" id="{name}">{text}</script>\n'
