"""A game's result, from its record and its last position, and whether the two agree."""

import re
from typing import NamedTuple

from .game import Game
from .pieces import Side
from .position import Outcome
from .records.draft import Draft
from .records.endings import DOUBLE_FORFEIT, verdict_in
from .tree import Node

_ENDS_ON_THE_BOARD = re.compile(r"|normal|checkmate|no_moves|capture|try|repetition|perpetual.*")
_EXPLAINS_AN_END = re.compile(
    r"resign|on time|flag|forfeit|agree|abandon|disconnect|by adjudication|投了", re.I
)
_TELLS_OF_A_FOUL = re.compile(r"illegal|invalid move|infraction|\bfoul|反則|二歩", re.I)
_LOSS = ("0-1", "1-0")


class End(NamedTuple):
    """Where the main line stops."""

    node: Node
    outcome: Outcome | None
    turn: Side
    fouled: bool
    """Whether the side to move went on with an illegal move."""
    line: int


def is_foul(draft: Draft, side: Side, remarks: list[str]) -> bool:
    """Whether a side's illegal last move was really made: the record says so, or has it lose."""
    texts = draft.headers.get("Termination", ""), draft.summary, *remarks
    return draft.result == _LOSS[side] or any(map(_TELLS_OF_A_FOUL.search, texts))


def judge(game: Game, draft: Draft, end: End) -> None:
    """Give the game its result, and the draft its warnings and doubts."""
    if draft.result == DOUBLE_FORFEIT:
        game.headers.setdefault("Termination", "double_forfeit")
        draft.doubt(end.line, "the result 0-0 is a loss for both, so the game gives nobody points")
        return
    presumed = _presumed_result(draft, end)
    if end.fouled:
        game.headers.setdefault("Termination", "illegal_move")
    is_open = end.fouled and draft.result == "*"
    game.result = presumed if is_open else draft.result or presumed
    if game.result == "*":
        return
    if fact := _contradiction(game.result, presumed, end):
        draft.doubt(end.line, f"the record says {game.result}, but {fact}")
    elif not end.outcome and not _is_explained(game, draft, end):
        fact = f"the game stops early: under the rules of {game.variant} it is not over"
        draft.warn(end.line, f"the record says {game.result}, but {fact}")


def _presumed_result(draft: Draft, end: End) -> str:
    """By a foul, the board or the closing word."""
    if end.fouled:
        return _LOSS[end.turn]
    if end.outcome and draft.board_has_last_word:
        return end.outcome.result()
    if draft.presumed_result in ("win", "loss"):
        return _LOSS[end.turn ^ (draft.presumed_result == "win")]
    return draft.presumed_result


def _contradiction(result: str, presumed: str, end: End) -> str | None:
    if end.outcome:
        if end.outcome.result() == result:
            return None
        return f"the last position is {end.outcome.result()} by {end.outcome.reason}"
    if presumed not in ("*", result):
        return f"its {'foul' if end.fouled else 'closing word'} makes it {presumed}"
    verdict = verdict_in(end.node.comment)
    if verdict and verdict.result != result:
        return f"its last comment makes it {verdict.result}"
    return None


def _is_explained(game: Game, draft: Draft, end: End) -> bool:
    """Whether the record accounts for an end that the board does not show."""
    # A list of results has no moves, and KI2 ends a resigned game with only its summary.
    if not draft.moves or (draft.summary and draft.presumed_result == "*"):
        return True
    termination = game.headers.get("Termination", "").lower()
    return not _ENDS_ON_THE_BOARD.fullmatch(termination) or bool(
        _EXPLAINS_AN_END.search(end.node.comment)
    )
