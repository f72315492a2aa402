"""report.html: one page that needs no other file and no network."""

import json
import os
from collections.abc import Iterator
from html import escape
from importlib import resources
from pathlib import Path
from typing import Any

from notation import Board, Piece, Side, Variant, get_variant
from notation.files import atomic_writer
from notation.svg import SQUARE_SIZE, piece_drawing

from .. import store
from ..record import GameRecord
from ..results import Results
from .sections import sections


def write_report(folder: str | os.PathLike[str], results: Results | None = None) -> Path:
    """Writes the folder's report.html, also while its match runs, and returns its path.

    `results` saves reading the folder where they are at hand.
    """
    folder = Path(folder)
    results = results or store.load_results(folder)
    write_page(folder / store.REPORT, results)
    return folder / store.REPORT


def write_page(path: str | os.PathLike[str], results: Results) -> None:
    with atomic_writer(path) as stream:
        stream.writelines(_page(results))


def _page(results: Results) -> Iterator[str]:
    title = (
        " vs ".join(results.names) if len(results.names) < 4 else f"{len(results.names)} engines"
    )
    yield (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<link rel="icon" href="data:,"><title>{escape(title)}</title>\n'
        f"<style>\n{_asset('page.css')}</style></head>\n<body><h1>{escape(title)}</h1>\n"
    )
    yield from sections(results)
    yield _asset("replay.html")
    variant = get_variant(results.variant)
    shared = {"names": results.names, **_variant_data(variant)}
    yield f'<script type="application/json" id="shared">{_json(shared)}</script>\n'
    # One game a line, streamed, so that memory does not grow with the match.
    yield '<script type="application/x-ndjson" id="records">\n'
    for game in results.records():
        yield _json(_game_data(game, results)) + "\n"
    yield f"</script>\n<script>\n{_asset('replay.js')}</script>\n</body></html>\n"


def _variant_data(variant: Variant) -> dict[str, Any]:
    pieces = [Piece(kind, side) for kind in variant.piece_types for side in Side]
    return {
        "files": variant.files,
        "ranks": variant.ranks,
        "zone": variant.promotion_ranks,
        "size": SQUARE_SIZE,
        "squares": variant.grid.usi_names,
        "reserve": [kind.letter for kind in variant.reserve_types],
        "pieces": {piece.symbol(): piece_drawing(piece) for piece in pieces},
    }


def _game_data(game: GameRecord, results: Results) -> dict[str, Any]:
    return {
        "round": game.round,
        "players": [results.names.index(name) for name in (game.first, game.second)],
        "result": game.result,
        "reason": game.reason,
        "detail": game.detail,
        "sfen": Board(game.variant, game.sfen).sfen(),
        "book": game.opening_plies,
        "moves": " ".join(game.moves),
        "scores": [s and (s.centipawns if s.mate is None else [s.mate]) for s in game.scores],
        "depths": game.depths,
        "ms": [seconds and round(1000 * seconds) for seconds in game.times],
    }


def _json(data: object) -> str:
    """With no `<`, so that nothing in it can end its script element."""
    return json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")


def _asset(name: str) -> str:
    return resources.files(__package__).joinpath(name).read_text(encoding="utf-8")
