"""Reads a game of a record file, whoever wrote it, as a match's game."""

import re
from itertools import takewhile

from notation import Game, Node

from ...values import printable
from ..field.entrants import plain_name
from ..formats import MAX_ROUNDS
from ..game.record import FORFEIT, RESULTS, GameRecord

# The Termination tags of cutechess and fastchess.
_REASONS = {
    "time forfeit": "time",
    "illegal move": "illegal_move",
    "stalled connection": "crash",
}


def why_uncounted(game: Game) -> str:
    """Empty for a game that can count."""
    first, second = tag(game, "White"), tag(game, "Black")
    if game.doubts:
        return "; ".join(game.doubts)
    if game.result not in RESULTS:
        return "it has no result"
    return (
        ""
        if first and second and plain_name(first) != plain_name(second)
        else "it lacks two different players"
    )


def record_of(game: Game) -> GameRecord:
    first, second = tag(game, "White"), tag(game, "Black")
    nodes, number = list(game.mainline()), tag(game, "Round").partition(".")[0]
    book = len(list(takewhile(_is_from_book, nodes)))
    reason = _reason(game)
    if book == len(nodes) and reason != FORFEIT and not any(node.comment for node in nodes):
        book = 0  # Nothing shows where the opening ends.
    evaluations = [node.evaluation for node in nodes]
    return GameRecord(
        variant=game.variant.name,
        round=min(max(int(number), 1), MAX_ROUNDS)
        if number.isdecimal() and len(number) < 10
        else 1,
        first=first,
        second=second,
        result=game.result,
        reason=reason,
        sfen=game.board().sfen(),
        opening_plies=book,
        moves=tuple(move.usi() for move in game.mainline_moves()),
        scores=tuple(evaluation and evaluation.score for evaluation in evaluations),
        depths=tuple(evaluation and evaluation.depth for evaluation in evaluations),
        times=tuple(node.seconds for node in nodes),
        limits=tuple(
            tag(game, f"{side}Limit") or tag(game, f"{side}TimeControl") or tag(game, "TimeControl")
            for side in ("White", "Black")
        ),
        finished=tag(game, "GameEndTime") or tag(game, "Date").replace(".", "-"),
        fingerprints=_tags(game, "Fingerprint"),
        stage=tag(game, "Stage"),
        authors=_tags(game, "Author"),
        versions=_tags(game, "Version"),
    )


def _reason(game: Game) -> str:
    termination = tag(game, "Termination").lower()
    end = game.end()
    # To cutechess and fastchess, that is an engine that has failed. Elsewhere it is a person.
    if termination == "abandoned" and re.search("disconnects|connection stalls", end.comment):
        return "crash"
    if termination not in ("", "normal"):
        return _REASONS.get(termination, termination)
    if outcome := end.board().outcome():
        return outcome.reason
    return "resign" if "resign" in end.comment.lower() else "unknown"


def _is_from_book(node: Node) -> bool:
    is_bare = node.evaluation is None and node.seconds is None
    return node.is_book or (is_bare and not node.comment)


def tag(game: Game, name: str) -> str:
    value = printable(game.headers.get(name, "")).strip()
    is_unknown = value.startswith("?") and not value.strip("?.")
    # An engine of our own matches is known, whatever it is called.
    return "" if is_unknown and f"{name}Fingerprint" not in game.headers else value


def _tags(game: Game, name: str) -> tuple[str, str]:
    return tag(game, f"White{name}"), tag(game, f"Black{name}")
