"""Which of algebraic notation's two dialects a record is in: is `+` a promotion or a check?"""

import re

from ..base_board import BaseBoard
from ..moves import Move
from ..spelling import Reader, parse_move, san
from .draft import Draft

# After two whole squares, as in UCI, a + is always a promotion.
CHECK_OR_PROMOTION = re.compile(r"(?![a-e][1-6][a-e][1-6])[PSC]?[a-e1-6x]*[a-e][1-6]\+")


def _or_any_notation(dialect: Reader) -> Reader:
    def read_move(board: BaseBoard, text: str) -> Move:
        return dialect(board, text) if san.SHAPE.fullmatch(text) else parse_move(board, text)

    return read_move


XBOARD, PYCHESS = _or_any_notation(san.read_xboard), _or_any_notation(san.read_pychess)


def leave_dialect_open(draft: Draft) -> None:
    """For a record that does not say who wrote it: its moves will decide."""
    draft.dialects = (XBOARD, PYCHESS)
    draft.dialects_can_clash = any(map(CHECK_OR_PROMOTION.fullmatch, draft.move_texts()))
