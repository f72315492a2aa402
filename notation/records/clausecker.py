"""Clausecker's positions (`S/gle/-c-/-C-/ELG/-`) and moves (`Gc4-c3`, `Cb2xb3`, `G*b3`).

The moves look algebraic, but ranks count from the top, so the same text is another move there.
"""

import re

from .. import pieces
from ..base_board import BaseBoard
from ..errors import quoted
from ..moves import Move
from ..pieces import SIDES, Piece
from ..spelling.pattern import (
    Pattern,
    lettered_name,
    lettered_square,
    malformed,
    resolve,
    type_moved,
)
from ..tree import GameTree
from .algebraic import PYCHESS, XBOARD
from .draft import Draft
from .free_text import steps_of, tidy
from .sheet import Sheet, check_board, ending

# His program calls the hen C in moves and R, for rooster, in positions.
_TYPES = {
    "C": (pieces.CHICK, pieces.HEN),
    "E": (pieces.ELEPHANT,),
    "G": (pieces.GIRAFFE,),
    "L": (pieces.LION,),
    "R": (pieces.HEN,),
}
_MOVE = r"(?i:[CEGLR](?: {0,2}\*|[a-c][1-4] ?[-x]? ?)[a-c][1-4])(?:\+(?![=/-]))?(?!\w)"
_MOVE_AS_WRITTEN = re.compile(r"[CEGLR](?:\*|[a-c][1-4][-x])[a-c][1-4]\+?")
_FIRST_MOVE = re.compile(r"Cb3|Ea4|Gc4|Lb4", re.I)
_POSITION = re.compile(
    r"(?:setup\s+)?([SG])((?:/[-CEGLRceglr]{3}){4})/(-|[CEGLceglRr]*)(?:\s+moves)?(?!\S)"
)
_DAMAGED_POSITION = re.compile(r"(?:setup\s+)?[A-Za-z]/\S{0,5}/\S*-")
_PROMPT = re.compile(r"My [0-9]+\. move is\s*:\s*")


def write(game: GameTree) -> str:
    check_board(game, "clausecker")
    board = game.board()
    lines = [_position(board)]
    for number, move in enumerate(game.mainline_moves(), 1):
        way = "*"
        if move.from_square is not None:
            way = lettered_name(move.from_square).lower() + "-x"[board.is_capture(move)]
        letter = type_moved(board._position, move).unpromoted.letter
        target = lettered_name(move.to_square)
        lines.append(f"{number:2}. {letter}{way}{target.lower()}{'+' * move.promotion}")
        board._play(move)
    return "\n".join([*lines, *ending(game, board, "resign")]) + "\n"


def _position(board: BaseBoard) -> str:
    cells = "".join(piece.symbol() if piece else "-" for piece in board._position.cells)
    cells = cells.replace("+C", "R").replace("+c", "r")
    held = "".join(
        Piece(kind, side).symbol() * count
        for side in SIDES
        for kind, count in board.reserve(side).items()
    )
    ranks = (cells[row] for row in board.variant.grid.rows)
    return "/".join(["SG"[board.turn], *ranks, held or "-"])


def read_move(board: BaseBoard, text: str) -> Move:
    word = text.replace(" ", "").removesuffix("+")
    kinds, target = _TYPES[word[0].upper()], lettered_square(word[-2:], board.variant, text)
    if "*" in word:
        move = resolve(board, Pattern(kinds, target, drop=True), text)
    else:
        origins = (lettered_square(word[1:3], board.variant, text),)
        move = resolve(board, Pattern(kinds, target, origins, capture="x" in word), text)
    # A kodama always promotes on this board, so a + on any other move can only be a check.
    if text.endswith("+") and not move.promotion and not board.gives_check(move):
        raise malformed(text, "it neither promotes nor gives check")
    return move


def is_position(text: str) -> bool:
    plain = tidy(text[:200])[1]
    return bool(_POSITION.match(plain) or _DAMAGED_POSITION.match(plain))


def begins_with_a_move(text: str, from_the_start: bool) -> bool:
    """No first move in this form is a legal first move in algebraic notation."""
    step = ClauseckerSheet.STEP.match(tidy(text[:200])[1])
    move = (step and step["move"]) or ""
    return bool(_FIRST_MOVE.match(move) if from_the_start else _MOVE_AS_WRITTEN.fullmatch(move))


def weigh_squares(draft: Draft) -> None:
    """After an SFEN or FEN, moves that fit both this form and algebraic are tried both ways."""
    from_the_bottom = draft.dialects if read_move not in draft.dialects else (XBOARD, PYCHESS)
    if draft.moves and all(map(_MOVE_AS_WRITTEN.fullmatch, draft.move_texts())):
        draft.dialects, draft.rival = (*from_the_bottom, read_move), read_move
        draft.dialects_can_clash = True


class ClauseckerSheet(Sheet):
    STEP = steps_of(_MOVE)
    DAMAGED_MOVE = re.compile(
        r"(?:[0-9]+\s*[.)]?\s*)?\S{0,2}(?:[a-z][0-9][-x]?[a-z]|[*@]\s?[a-z]?[0-9]|[a-z][0-9](?!\w))"
    )
    EXAMPLE = "Gc4-c3, Cb2xb3 or G*b3"
    read_move = staticmethod(read_move)

    def read_own_line(self, number: int, text: str, plain: str) -> int | None:
        if match := _POSITION.match(plain):
            board = match[2][1:].replace("-", "1").replace("R", "+C").replace("r", "+c")
            held = match[3].replace("R", "+C").replace("r", "+c")
            self.set_position(number, f"{board} {'bw'[match[1] == 'G']} {held or '-'}")
            return match.end()
        if _DAMAGED_POSITION.match(plain) or plain.startswith(("S/", "G/")):
            self.end_game()
            cause = f"expected a position such as S/gle/-c-/-C-/ELG/-, found {quoted(text)}"
            raise self.draft.error(number, cause)
        prompt = _PROMPT.match(plain)
        return prompt and prompt.end()


read = ClauseckerSheet.read
