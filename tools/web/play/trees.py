"""Records, to and from the page's tree of moves.

A tree is `variant`, `sfen`, `headers` and a flat list of `nodes`, each with its parent's index.
"""

import base64
import io
from itertools import islice

from notation import Evaluation, Game, Node, NotationError, format_game, read_games
from notation.score import encode_score
from notation.tree import flattened

from .messages import MOST_MOVES, Message, RefusalError, checked, field, moves_in, number, words

LARGEST_FILE = 1_000_000
_MOST_GAMES = 200
_MOST_WARNINGS = 5
_LARGEST_NUMBER = 10**9


class _Upload(io.BytesIO):
    name = ""
    """Only for errors to quote. Nothing is opened by it."""


def read_record(question: Message) -> Message:
    """`data` is a file in base 64. The answer lists its games, and has the tree of game `index`."""
    try:
        upload = _Upload(base64.b64decode(field(question, "data", str), validate=True))
    except ValueError:
        raise RefusalError("data is not in base 64") from None
    if len(upload.getvalue()) > LARGEST_FILE:
        raise RefusalError(f"a record may have {LARGEST_FILE:,} bytes at most")
    upload.name = words(question, "name")
    errors: list[NotationError] = []
    games = list(islice(read_games(upload, on_error=errors.append), _MOST_GAMES + 1))
    if not games:
        raise errors[0]
    game = games[int(number(question, "index", 0, len(games) - 1))]
    warnings = [f"only the first {_MOST_GAMES} games are listed"] * (len(games) > _MOST_GAMES)
    warnings += [*game.warnings, *map(str, errors)]
    return {
        "games": [
            [each.headers.get(name, "") for name in ("White", "Black", "Result")]
            for each in games[:_MOST_GAMES]
        ],
        "tree": _tree_of(game),
        "warnings": warnings[:_MOST_WARNINGS],
    }


def write_record(question: Message) -> Message:
    """The tree as text in `format`."""
    headers = field(question, "headers", dict, {})
    game = Game(words(question, "variant"), words(question, "sfen"))
    game.headers.update({name: field(headers, name, str) for name in headers})
    game.result = game.result  # The setter checks it.
    nodes: list[Node] = []
    for data in moves_in(question, "nodes"):
        data = checked(data, "a node", dict)
        parent = nodes[int(number(data, "parent", 0, len(nodes) - 1))] if nodes else None
        nodes.append(parent.add_variation(words(data, "move")) if parent else game)
        _add_notes(nodes[-1], data)
    return {"text": format_game(game, words(question, "format"))}


def _tree_of(game: Game) -> Message:
    nodes = flattened(game)
    if len(nodes) > MOST_MOVES:
        raise RefusalError(f"a game may have {MOST_MOVES} moves at most")
    return {
        "variant": game.variant.name,
        "sfen": game.board().sfen(),
        "headers": game.headers,
        "nodes": [
            {
                "parent": parent,
                "move": node.move and node.move.usi(),
                "comment": node.comment,
                "starting_comment": node.starting_comment,
                "nags": node.nags,
                "seconds": node.seconds,
                "score": encode_score(node.evaluation),
                "depth": node.evaluation and node.evaluation.depth,
            }
            for node, parent in nodes
        ],
    }


def _add_notes(node: Node, data: Message) -> None:
    def whole(holder: Message, name: str, low: int = -_LARGEST_NUMBER) -> int:
        return int(number(holder, name, low, _LARGEST_NUMBER))

    node.comment = field(data, "comment", str, "")
    node.starting_comment = field(data, "starting_comment", str, "")
    node.nags = tuple(whole({"nag": nag}, "nag", 0) for nag in field(data, "nags", list, []))
    if data.get("seconds") is not None:
        node.seconds = number(data, "seconds", 0, _LARGEST_NUMBER)
    if (score := data.get("score")) is not None:
        depth = None if data.get("depth") is None else whole(data, "depth", 0)
        if isinstance(score, dict):
            node.evaluation = Evaluation(None, whole(score, "mate"), depth)
        else:
            node.evaluation = Evaluation(whole(data, "score"), None, depth)
