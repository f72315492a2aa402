"""A book as a page. It holds positions, not lines, so that every way into one goes on."""

import os
from typing import Any

from notation import Board
from notation.files import atomic_writer
from notation.score import encode_score
from usi_engine.book import Book

from ..viewer.assets import asset
from ..viewer.page import data_element, page
from ..viewer.records import summary_card
from .export import walk


def write_book_page(
    path: str | os.PathLike[str],
    book: Book,
    start: Board,
    plies: int | None,
    margin: int | None,
    summary: str,
) -> None:
    positions: dict[str, list[Any]] = {}
    for board, known, twin in walk(book, start, plies, margin):
        score = encode_score(known.score)
        moves = positions.setdefault(board.sfen().rpartition(" ")[0], [])
        moves += ([move.usi(), score] for move in (known.move, twin) if move)
    data = {
        "variant": start.variant.name,
        "sfen": start.root().sfen(),
        "opening": [move.usi() for move in start.move_stack],
        "plies": plies,
        "positions": positions,
    }
    parts = page(
        "Opening book",
        ['<div id="replay"></div>\n', summary_card([summary]), data_element("book", data)],
        variants=[start.variant],
        script=asset("book.js", __package__),
        subtitle=start.variant.name,
    )
    with atomic_writer(path) as stream:
        stream.writelines(parts)
