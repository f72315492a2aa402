"""Tanaka's moves (`+C4C3KI`, `-00B2HI`) and diagrams, which follow the CSA format of 9x9 shogi."""

import re

from .. import pieces
from ..base_board import BaseBoard
from ..errors import IllegalMoveError, quoted
from ..moves import Move
from ..pieces import SIDES, Piece
from ..spelling.pattern import Pattern, lettered_name, lettered_square, resolve, type_moved
from ..tree import GameTree
from .free_text import steps_of, tidy
from .kif_words import CLOSINGS, Closing, close, settle_headers
from .sheet import Sheet, check_board, ending

SEPARATOR = "/\n"
_TYPES = {
    "HI": pieces.CHICK,
    "ZO": pieces.ELEPHANT,
    "KI": pieces.GIRAFFE,
    "LI": pieces.LION,
    "NI": pieces.HEN,
}
_NAMES = {kind: name for name, kind in _TYPES.items()}
_HELD = (pieces.CHICK, pieces.ELEPHANT, pieces.GIRAFFE)
_PIECE = f"(?ai:{'|'.join(_TYPES)})"
_MOVE = rf"[+-](?:00|[A-Ca-c][1-4])[A-Ca-c][1-4]{_PIECE}(?![A-Za-z0-9])"
_CELL = re.compile(rf"([+-])({_PIECE})|\.")
_ROW = re.compile(rf"(?!\.\.\.)(?:\s*(?:{_CELL.pattern})){{3}}")
_DAMAGED_ROW = re.compile(r"(?:\s*(?:[+-][A-Za-z]{2}|\.(?!\.))){2,}")
_RESERVES = re.compile(r"[0-9]{6}")
_TIME = re.compile(r"T([0-9]{1,6}(?:\.[0-9]{1,6})?)")
_STATEMENTS = re.compile(r"[-+%T][-+.\w]*(?:,[-+%T][-+.\w]*)+")
_VERSION = re.compile(r"V[0-9](?:\.[0-9])?")
_INFORMATION = re.compile(r"\$([A-Z_]+[+-]?):")
_HEADER_NAMES = {"EVENT": "Event", "SITE": "Site", "START_TIME": "Date", "OPENING": "Opening"}
_PLAYER = re.compile(r"N([+-])")
# His program prints each position, its value, every move's value, and the move that it takes.
_VALUE = re.compile(r"(?:[0-9]+ : \S{7}[ ,](?:wl=)?)?-?[01]\([0-9]+\)")
_TAKEN = re.compile(r"Move\s*:\s*")
_CLOSINGS = {
    "%TORYO": CLOSINGS["投了"],
    "%CHUDAN": CLOSINGS["中断"],
    "%SENNICHITE": CLOSINGS["千日手"],
    "%TIME_UP": CLOSINGS["切れ負け"],
    "%ILLEGAL_MOVE": CLOSINGS["反則負け"],
    "%+ILLEGAL_ACTION": Closing("0-1", "illegal_move"),
    "%-ILLEGAL_ACTION": Closing("1-0", "illegal_move"),
    "%JISHOGI": CLOSINGS["持将棋"],
    "%HIKIWAKE": Closing("1/2-1/2", "draw"),
    "%MAX_MOVES": CLOSINGS["最大手数"],
    "%TSUMI": CLOSINGS["詰み"],
    "%FUZUMI": CLOSINGS["不詰"],
    "%KACHI": CLOSINGS["入玉勝ち"],
    "%ERROR": Closing("*", "error"),
}


def write(game: GameTree) -> str:
    """The diagram comes only where it is needed, since his programs take one or the other."""
    check_board(game, "tanaka")
    board, moves = game.board(), game.mainline_moves()
    is_usual_start = board.sfen().split()[:3] == game.variant.start_sfen.split()[:3]
    lines = [] if moves and is_usual_start else _diagram(board)
    for move in moves:
        origin = "00" if move.from_square is None else lettered_name(move.from_square)
        name = _NAMES[pieces.HEN if move.promotion else type_moved(board._position, move)]
        lines.append(f"{'+-'[board.turn]}{origin}{lettered_name(move.to_square)}{name}")
        board._play(move)
    return "\n".join([*lines, *ending(game, board, "%TORYO")]) + "\n"


def _diagram(board: BaseBoard) -> list[str]:
    cells = [
        "+-"[piece.side] + _NAMES[piece.type] if piece else " . " for piece in board._position.cells
    ]
    rows = ["".join(cells[row]) for row in board.variant.grid.rows]
    held = "".join(str(board.reserve(side)[kind]) for side in SIDES for kind in _HELD)
    return [*rows, held, "+-"[board.turn]]


def read_move(board: BaseBoard, text: str) -> Move:
    """The piece is named as it stands after the move."""
    if text[0] != "+-"[board.turn]:
        raise IllegalMoveError(f"illegal move {quoted(text)}: the {board.turn.label} is to move")
    kind, target = _TYPES[text[5:].upper()], lettered_square(text[3:5], board.variant, text)
    if text[1:3] == "00":
        return resolve(board, Pattern((kind,), target, drop=True), text)
    origin = lettered_square(text[1:3], board.variant, text)
    promotes = kind is pieces.HEN and board.piece_at(origin) == (pieces.CHICK, board.turn)
    pattern = Pattern((pieces.CHICK if promotes else kind,), target, (origin,), promotion=promotes)
    return resolve(board, pattern, text)


def begins(text: str) -> bool:
    """Whether the line shows this form."""
    plain = tidy(text[:200])[1]
    step = TanakaSheet.STEP.match(_TAKEN.sub("", plain))
    return bool((step and step["move"]) or (_ROW.fullmatch(plain) and re.search(_PIECE, plain)))


class TanakaSheet(Sheet):
    STEP = steps_of(_MOVE)
    DAMAGED_MOVE = re.compile(r"[+-]\s?\w{2,}|%|\S{0,2}[A-Za-z][0-9][A-Za-z][0-9]|00[A-Za-z][0-9]")
    EXAMPLE = "+C4C3KI or -00B2HI"
    read_move = staticmethod(read_move)

    def __init__(self, source: str) -> None:
        self._diagram: list[str] = []
        """Its lines so far: four rows, then the reserves."""
        self._diagram_line = 0
        self._is_printout = False
        super().__init__(source)

    def read_line(self, number: int, line: str) -> None:
        """CSA may join a move or an ending and its time with a comma."""
        is_joined = (",T" in line or ",%" in line) and _STATEMENTS.fullmatch(line.strip())
        for statement in line.split(",") if is_joined else (line,):
            super().read_line(number, statement)

    def read_own_line(self, number: int, text: str, plain: str) -> int | None:
        if self._diagram or _ROW.fullmatch(plain) or _DAMAGED_ROW.fullmatch(plain):
            self._read_diagram(number, plain)
        elif taken := _TAKEN.match(plain):
            self._is_printout = True
            return taken.end()
        elif player := _PLAYER.match(plain):
            self.end_game()
            self.draft.add_header(number, ("White", "Black")[player[1] == "-"], text[2:])
        elif information := _INFORMATION.match(plain):
            if self.draft.moves:
                self.end_game()
            name = _HEADER_NAMES.get(information[1], information[1])
            self.draft.add_header(number, name, text[information.end() :])
        elif not _VERSION.fullmatch(plain) and (plain not in ("+", "PI") or self.draft.moves):
            return None
        return len(plain)

    def read_ending(self, number: int, plain: str) -> bool:
        if re.fullmatch(r"%[-+]?\w+", plain):
            if self.draft.headers:  # A game that was given up before its first move.
                self.mark_as_game(number)
            draft = self.closing_draft(number)
            if closing := _CLOSINGS.get(plain.upper()):
                close(draft, closing)
            else:
                draft.doubt(number, f"ignored the unknown closing word {quoted(plain)}")
        elif time := _TIME.fullmatch(plain):
            if self.draft.moves:  # Else it is the time of a closing word.
                self.draft.steps.append(("seconds", number, float(time[1])))
        elif _VALUE.fullmatch(plain):
            self.add_comment(number, plain)
        else:
            return super().read_ending(number, plain)
        return True

    def _read_diagram(self, number: int, plain: str) -> None:
        lines, self._diagram = self._diagram, []
        if not lines:
            self._diagram_line = number
        if len(lines) < 4:
            expected, fits = "a rank such as -KI . +ZO", _ROW.fullmatch(plain)
        elif len(lines) == 4:
            plain = plain.replace(" ", "")
            expected, fits = "six digits for the reserves", _RESERVES.fullmatch(plain)
        else:
            expected, fits = "+ or - for the side to move", re.fullmatch("[+-]", plain)
        if not fits:
            if not self.draft.failure:
                self.end_game()
            raise self.draft.error(number, f"expected {expected}, found {quoted(plain)}")
        if len(lines) < 5:
            self._diagram = [*lines, plain]
            return
        position = _sfen(lines[:4], lines[4], plain)
        if not (self._is_printout and self._has_reached(position)):
            self.set_position(self._diagram_line, position)
        self._is_printout = False

    def _has_reached(self, position: str) -> bool:
        board = self.board()
        return board is not None and _sfen_of(board) == position

    def finish(self) -> None:
        settle_headers(self.draft)

    def end_file(self) -> None:
        if self._diagram:
            self.end_game()
            raise self.draft.error(
                self._diagram_line,
                "the diagram is cut short: it has four ranks, six digits, and + or -",
            )


def _sfen_of(board: BaseBoard) -> str:
    *rows, held, turn = _diagram(board)
    return _sfen(rows, held, turn)


def _sfen(rows: list[str], held: str, turn: str) -> str:
    def symbol(sign: str, name: str) -> str:
        return Piece(_TYPES[name.upper()], SIDES[sign == "-"]).symbol() if name else "1"

    board = "/".join("".join(symbol(*cell) for cell in _CELL.findall(row)) for row in rows)
    kinds = (Piece(kind, side).symbol() for side in SIDES for kind in _HELD)
    reserves = "".join(letter * int(count) for letter, count in zip(kinds, held, strict=True))
    return f"{board} {'bw'[turn == '-']} {reserves or '-'}"


read = TanakaSheet.read
