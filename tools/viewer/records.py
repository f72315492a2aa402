"""A page for recorded games with their side lines and notes: a review, above all."""

import os
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import Any, NamedTuple

from notation import Game, Move, Node
from notation.files import atomic_writer
from notation.score import encode_score
from notation.tree import flattened

from .assets import asset
from .page import data_element, page


class Fault(NamedTuple):
    """What a review found wrong with a move. A record's own marks are shown, but not counted."""

    nag: int
    better: Move
    """The start of one of the side lines beside the move."""
    sentence: str
    punishment: Sequence[Move]
    """The moves after it that show what the sentence says."""
    is_turning_point: bool


def write_games_page(
    path: str | os.PathLike[str],
    games: Iterable[Game],
    *,
    title: str = "",
    summary: Sequence[str] = (),
    faults: Mapping[Node, Fault] | None = None,
) -> None:
    """Writes one HTML file that needs no other. Each line of `summary` is a paragraph of text.

    Evaluations make the graph, and `faults` are for moves of the main lines.
    """
    games = list(games)
    if not games:
        raise ValueError("a page needs at least one game")
    body = [
        '<div id="replay"></div>\n',
        summary_card(summary) if summary else "",
        data_element("games", [_game_data(game, faults or {}) for game in games]),
    ]
    variants = dict.fromkeys(game.variant for game in games)
    parts = page(
        title or (_title(games[0]) if len(games) == 1 else f"{len(games)} games"),
        body,
        variants=variants,
        script=asset("records.js"),
        subtitle=", ".join(variant.name for variant in variants),
    )
    with atomic_writer(path) as stream:
        stream.writelines(parts)


def summary_card(lines: Iterable[str]) -> str:
    paragraphs = "".join(f"<p>{escape(line)}</p>" for line in lines)
    return f'<section class="card summary"><h2>Summary</h2>{paragraphs}</section>\n'


def _header(game: Game, name: str) -> str:
    """Without PGN's marks for what is not known."""
    value = game.headers.get(name, "")
    return value if value.strip("?.") else ""


def _players(game: Game) -> list[str]:
    return [_header(game, "White") or "First player", _header(game, "Black") or "Second player"]


def _title(game: Game) -> str:
    return " vs ".join(_players(game))


def _game_data(game: Game, faults: Mapping[Node, Fault]) -> dict[str, Any]:
    nodes = flattened(game)
    return {
        "variant": game.variant.name,
        "sfen": game.board().sfen(),
        "players": _players(game),
        "result": game.result,
        "reason": _header(game, "Termination"),
        "about": [text for name in ("Event", "Site", "Date") if (text := _header(game, name))],
        "nodes": [_node_data(node, parent) for node, parent in nodes],
        "faults": [
            _fault_data(index, faults[node])
            for index, (node, _) in enumerate(nodes)
            if index and node in faults
        ],
    }


def _fault_data(index: int, fault: Fault) -> dict[str, Any]:
    moves = {"better": fault.better.usi(), "punishment": [move.usi() for move in fault.punishment]}
    return {"node": index, **fault._asdict(), **moves}


def _node_data(node: Node, parent: int) -> dict[str, Any]:
    comment = "" if node.comment == "book" else node.comment
    data: dict[str, Any] = {
        "parent": parent,
        "move": node.move and node.move.usi(),
        "comment": "\n".join(filter(None, (node.starting_comment, comment))) or None,
        "opening": node.is_book or None,
        "nags": node.nags or None,
        "seconds": node.seconds,
    }
    if evaluation := node.evaluation:
        data |= {"score": encode_score(evaluation), "depth": evaluation.depth}
    return {name: value for name, value in data.items() if value is not None}
