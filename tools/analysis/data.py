"""Analysis as JSON for programs. Moves are in USI."""

import json
from collections.abc import Sequence

from notation import Board, Game, Move

from .judgement import JUDGEMENTS, MoveReview, Summary, summarise
from .lines import AnyLine
from .problems import Answer
from .reasons import Reason
from .sentences import sentence
from .twins import mirror_twins

VERSION = 1


def position_json(game: Game, board: Board, lines: Sequence[AnyLine], exact: bool) -> str:
    twins = {move: twin.usi() for move, twin in mirror_twins(board).items()}
    rows = [{**_line(line), "twin": twins.get(line.pv[0])} for line in lines]
    return _dump("position", game, board, result=board.result(), exact=exact, lines=rows)


def mate_json(game: Game, board: Board, answer: Answer) -> str:
    fields: dict[str, object] = {
        "status": answer.result.status,
        "moves": _usi(answer.result.moves),
        "attacker": answer.attacker.name.lower(),
    }
    if answer.solutions:
        sign = 1 if answer.attacker is board.turn else -1
        fields["lines"] = [
            {"mate": sign * len(line), "pv": _usi(line)} for line in answer.solutions.lines
        ]
        fields["undecided"] = _usi(answer.solutions.undecided)
    return _dump("mate", game, board, **fields)


def review_json(game: Game, reviews: Sequence[MoveReview]) -> str:
    return _dump(
        "game",
        game,
        game.board(),
        result=game.result,
        headers=game.headers,
        moves=[*map(_review, reviews)],
        summary={each.side.name.lower(): _summary(each) for each in summarise(reviews)},
    )


def _review(review: MoveReview) -> dict[str, object]:
    return {
        "ply": review.ply,
        "side": review.side.name.lower(),
        "move": review.move.usi(),
        "judgement": review.judgement.name if review.judgement else None,
        "loss": round(review.loss, 4),
        "missed_mate": review.missed_mate,
        "allowed_mate": review.allowed_mate,
        "exact": review.exact,
        "book": review.imposed,
        "reason": review.reason and _reason(review.reason),
        "played": _line(review.played),
        "best": _line(review.best),
    }


def _reason(reason: Reason) -> dict[str, object]:
    return {
        "kind": reason.kind,
        "text": sentence(reason),
        "line": _usi(reason.line),
        "ending": reason.ending,
        "pieces": [kind.name for kind in reason.pieces],
        "price": [kind.name for kind in reason.price],
    }


def _summary(summary: Summary) -> dict[str, object]:
    return {
        **{kind.plural: summary.count_of(kind) for kind in JUDGEMENTS},
        "plies": [fault.ply for fault in summary.faults],
        "turning_point": _review(summary.turning_point) if summary.turning_point else None,
    }


def _line(line: AnyLine) -> dict[str, object]:
    return {
        "centipawns": line.score.centipawns,
        "mate": line.score.mate,
        "depth": line.depth,
        "nodes": line.nodes,
        "pv": _usi(line.pv),
    }


def _usi(moves: Sequence[Move]) -> list[str]:
    return [move.usi() for move in moves]


def _dump(kind: str, game: Game, board: Board, **fields: object) -> str:
    head = {"version": VERSION, "kind": kind, "variant": board.variant.name, "sfen": board.sfen()}
    return json.dumps({**head, "id": game.headers.get("id"), **fields})
