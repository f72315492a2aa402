"""Analysis as JSON for programs. Moves are in USI."""

import json
from collections.abc import Sequence

from notation import Board, Game
from usi_engine import Line
from usi_engine.mate import MateResult

from .review import MoveReview

VERSION = 1


def position_json(board: Board, lines: Sequence[Line], exact: bool) -> str:
    return _dump("position", board, result=board.result(), exact=exact, lines=[*map(_line, lines)])


def mate_json(board: Board, result: MateResult) -> str:
    return _dump("mate", board, status=result.status, moves=[move.usi() for move in result.moves])


def review_json(game: Game, reviews: Sequence[MoveReview]) -> str:
    moves = [
        {
            "ply": review.board.ply() + 1,
            "side": review.side.name.lower(),
            "move": review.move.usi(),
            "judgement": review.judgement.name if review.judgement else None,
            "loss": round(review.loss, 4),
            "exact": review.exact,
            "played": _line(review.played),
            "best": _line(review.best),
        }
        for review in reviews
    ]
    return _dump("game", game.board(), result=game.result, headers=game.headers, moves=moves)


def _line(line: Line) -> dict[str, object]:
    return {
        "centipawns": line.score.centipawns,
        "mate": line.score.mate,
        "depth": line.depth,
        "nodes": line.nodes,
        "moves": [move.usi() for move in line.pv],
    }


def _dump(kind: str, board: Board, **fields: object) -> str:
    head = {"version": VERSION, "kind": kind, "variant": board.variant.name, "sfen": board.sfen()}
    return json.dumps({**head, **fields})
