"""KIF's board diagram, with its two reserve lines and the side to move."""

import re

from ..board import Board
from ..errors import MalformedError, quoted
from ..pieces import SIDES, Piece, Side
from ..spelling.japanese import NAMES, NUMERALS, WIDE_DIGITS, type_of_name
from ..variants import Variant, variant_of_size

SIDE_NAMES = ("先手", "後手")
SIDES_BY_NAME = {"先手": SIDES[0], "下手": SIDES[0], "後手": SIDES[1], "上手": SIDES[1]}
RESERVE = re.compile(r"(先手|下手|後手|上手)の(?:持ち?駒|手駒)\s*:(.*)")
FRAME = re.compile(r"\+-+\+|[1-9](?:\s+[1-9])+|A\s+B\s+C")
_TURN = re.compile(r"(先手|下手|後手|上手)番")
_PLIES = re.compile(r"手数\s*=\s*([0-9]{1,8})\b.*")
_CELL = re.compile(r"([vV]?)\^?(\S)")
_EMPTY = "・·."
_LONGEST_NAME_FIRST = sorted({name for names in NAMES.values() for name in names}, key=len)[::-1]
_HELD = re.compile(f"({'|'.join(_LONGEST_NAME_FIRST)}|\\S)([1-9{NUMERALS[1:]}]?)")
_MAX_LINE_LENGTH = 200
_MAX_RANKS = 9


def write_diagram(board: Board, file_names: str = "", rank_names: str = NUMERALS[1:]) -> list[str]:
    variant = board.variant
    edge = "+" + "---" * variant.files + "+"
    cells = [_cell(board.piece_at(square)) for square in variant.grid.squares]
    rows = [
        f"|{''.join(cells[row])}|{rank_names[rank]}" for rank, row in enumerate(variant.grid.rows)
    ]
    files = "  " + " ".join(file_names or WIDE_DIGITS[variant.files : 0 : -1])
    lines = [_reserve(board, SIDES[1]), files, edge, *rows, edge, _reserve(board, SIDES[0])]
    if board.ply():
        lines.append(f"手数＝{board.ply()}")
    return [*lines, "後手番"] if board.turn else lines


def _cell(piece: Piece | None) -> str:
    return " ・" if piece is None else " v"[piece.side] + NAMES[piece.type][1]


def _reserve(board: Board, side: Side) -> str:
    held = board.reserve(side).items()
    names = [
        NAMES[kind][0] + (NUMERALS[count] if count > 1 else "") for kind, count in held if count
    ]
    return f"{SIDE_NAMES[side]}の持駒：{'　'.join(names) or 'なし'}"


class Diagram:
    """Gathers a diagram's lines, which come with their characters already at one width."""

    def __init__(self) -> None:
        self.rows: list[list[tuple[str, str]]] = []
        self.reserves: dict[Side, str] = {}
        self.turn = SIDES[0]
        self.plies: int | None = None

    @staticmethod
    def holds(text: str) -> bool:
        """Whether the line is part of a diagram."""
        shapes = (RESERVE, FRAME, _TURN, _PLIES)
        is_part = text.startswith("|") or any(shape.fullmatch(text) for shape in shapes)
        return is_part and len(text) < _MAX_LINE_LENGTH

    def repeats(self, text: str) -> bool:
        """Whether the line must belong to another diagram."""
        match = RESERVE.fullmatch(text)
        return bool(match and SIDES_BY_NAME[match[1]] in self.reserves)

    def add(self, text: str) -> None:
        if match := RESERVE.fullmatch(text):
            held = match[2].strip()
            self.reserves[SIDES_BY_NAME[match[1]]] = "" if held in ("なし", "無し") else held
        elif match := _TURN.fullmatch(text):
            self.turn = SIDES_BY_NAME[match[1]]
        elif match := _PLIES.fullmatch(text):
            self.plies = int(match[1])
        elif text.startswith("|"):
            self.rows.append(_CELL.findall(text.split("|")[1]))
            if len(self.rows) > _MAX_RANKS:
                raise MalformedError(f"a board diagram has at most {_MAX_RANKS} ranks")

    def sfen(self, plies: int) -> str | None:
        """None if the record has no diagram."""
        if not self.rows:
            if self.turn or any(self.reserves.values()):
                raise MalformedError("a reserve or the side to move is given, but no board diagram")
            return None
        variant = variant_of_size(len(self.rows[0]), len(self.rows))
        board = "/".join(
            "".join(
                "1" if name in _EMPTY else _symbol(name, SIDES[bool(mark)], variant)
                for mark, name in row
            )
            for row in self.rows
        )
        reserves = "".join(
            (str(NUMERALS.index(count)) if count and count in NUMERALS else count)
            + _symbol(name, side, variant)
            for side, held in self.reserves.items()
            for name, count in _HELD.findall(held)
        )
        return f"{board} {'bw'[self.turn]} {reserves or '-'} {plies + 1}"


def _symbol(name: str, side: Side, variant: Variant) -> str:
    piece_type = type_of_name(name, variant)
    if piece_type is None:
        raise MalformedError(f"the {variant.grid} game has no piece {quoted(name)}")
    return Piece(piece_type, side).symbol()
