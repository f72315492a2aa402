"""Positions as text: USI's SFEN, and the FEN of UCI and XBoard.

The two share their board field. SFEN calls the first player `b` and counts plies; FEN calls
that player `w`, puts the reserves in brackets and counts whole moves.
"""

import re
from collections import Counter
from collections.abc import Iterator

from .errors import MalformedError, quoted
from .pieces import LISHOGI_LETTERS, SIDES, Piece, Side, letter_of
from .position import Position
from .set_up import set_up
from .variants import Variant, variant_of_size

MAX_POSITION_LENGTH = 400

_CELL = re.compile(r"[1-9]|\+?[^1-9]")
_RESERVE_ITEM = re.compile(r"([0-9]*)(\+?[^0-9])|[0-9]+")
_NUMBER = re.compile(r"[0-9]{1,9}")
_LISHOGI_LETTER = re.compile("[" + "".join(LISHOGI_LETTERS.values()).replace("+", "") + "]", re.I)


def variant_for_position(text: str) -> Variant:
    """The rulebook's variant for the board size of an SFEN or FEN."""
    rows = _split(text)[0].split("/")
    cells = _CELL.findall(rows[0])
    return variant_of_size(
        sum(int(cell) if cell in "123456789" else 1 for cell in cells), len(rows)
    )


def has_lishogi_letters(text: str, variant: Variant) -> bool:
    """Whether an SFEN, or a USI drop, has lishogi's `K R B P` for the 3x4 game's `L G E C`."""
    if variant.kodama not in LISHOGI_LETTERS:
        return False
    word = next(iter(text.split()), "")
    letters = word if "/" in word else word[:1] if word[1:2] == "*" else ""
    return bool(_LISHOGI_LETTER.search(letters))


def read_position(text: str, variant: Variant) -> tuple[Position, int]:
    """Read an SFEN or FEN in any dialect. Also return the number of plies played before it."""
    board, reserve, fields = _split(text)
    cells = _read_board(board, variant)
    if not fields or fields[0].lower() not in ("b", "w"):
        found = quoted(fields[0]) if fields else "nothing"
        raise MalformedError(f"expected the side to move, b or w, after the board, found {found}")
    side, tail = fields[0].lower(), fields[1:]
    # Without brackets, only FEN's counters (`w 0 1`, `w - - 0 1`) tell it from SFEN.
    is_fen = reserve is not None or tail[:2] == ["-", "-"] or (len(tail) == 2 and tail[0].isdigit())
    if is_fen:
        turn = SIDES[side == "b"]
        while tail[:1] == ["-"]:
            del tail[0]
        ply = 2 * (_read_move_number(tail, most_fields=2) - 1) + turn
    else:
        turn = SIDES[side == "w"]
        reserve = tail.pop(0) if tail else ""
        ply = _read_move_number(tail, most_fields=1) - 1
    return set_up(variant, cells, _read_reserves(reserve or "", variant), turn), ply


def _split(text: str) -> tuple[str, str | None, list[str]]:
    """The board, what its brackets hold if it has any, and the fields after it."""
    if len(text) > MAX_POSITION_LENGTH:
        raise MalformedError(f"a position has at most {MAX_POSITION_LENGTH} characters")
    fields = text.lstrip("\ufeff").split()
    if not fields or "/" not in fields[0]:
        raise MalformedError(f"expected an SFEN or FEN, with / between ranks, found {quoted(text)}")
    board, bracket, reserve = fields[0].partition("[")
    if bracket and not reserve.endswith("]"):
        raise MalformedError(f"the reserve in {quoted(fields[0])} lacks its closing ]")
    return board, reserve[:-1] if bracket else None, fields[1:]


def _read_board(text: str, variant: Variant) -> list[Piece | None]:
    rows = text.split("/")
    if len(rows) != variant.ranks:
        raise MalformedError(
            f"wrong board size: {len(rows)} ranks, but {variant} has {variant.ranks}"
        )
    cells: list[Piece | None] = []
    for row in rows:
        before = len(cells)
        for cell in _CELL.findall(row):
            cells += [None] * int(cell) if cell in "123456789" else [_read_piece(cell, variant)]
        if len(cells) - before != variant.files:
            raise MalformedError(
                f"wrong board size: rank {quoted(row)} has {len(cells) - before} squares, "
                f"but {variant} has {variant.files} files"
            )
    return cells


def _read_piece(symbol: str, variant: Variant) -> Piece:
    piece_type = variant.types_by_letter.get(symbol.upper()) if symbol.isascii() else None
    if piece_type is None:
        letters = " ".join(kind.letter for kind in variant.piece_types)
        raise MalformedError(f"unknown piece letter {quoted(symbol)}: {variant} has {letters}")
    return Piece(piece_type, SIDES[symbol.islower()])


def _read_reserves(text: str, variant: Variant) -> Counter[Piece]:
    pieces: Counter[Piece] = Counter()
    for count, symbol in _RESERVE_ITEM.findall("" if text == "-" else text):
        if not symbol or count.startswith("0"):
            raise MalformedError(f"malformed reserve {quoted(text)}: expected - or such as 2GPp")
        pieces[_read_piece(symbol, variant)] += int(count or 1)
    return pieces


def _read_move_number(fields: list[str], most_fields: int) -> int:
    if len(fields) > most_fields or not all(map(_NUMBER.fullmatch, fields)):
        raise MalformedError(f"expected a move number, found {quoted(' '.join(fields))}")
    return max(1, int(fields[-1])) if fields else 1


def write_sfen(position: Position, ply: int, lishogi: bool) -> str:
    reserves = "".join(
        f"{count if count > 1 else ''}{symbol}" for symbol, count in _reserves(position, lishogi)
    )
    return f"{_write_board(position, lishogi)} {'bw'[position.turn]} {reserves or '-'} {ply + 1}"


def write_fen(position: Position, move_number: int) -> str:
    reserves = "".join(symbol * count for symbol, count in _reserves(position, False))
    side = "wb"[position.turn]
    return f"{_write_board(position, False)}[{reserves or '-'}] {side} 0 {move_number}"


def _symbol(piece: Piece, lishogi: bool) -> str:
    letter = letter_of(piece.type, lishogi)
    return letter if piece.side is Side.FIRST else letter.lower()


def _write_board(position: Position, lishogi: bool) -> str:
    cells = [_symbol(piece, lishogi) if piece else "1" for piece in position.cells]
    return position.variant.grid.join(cells)


def _reserves(position: Position, lishogi: bool) -> Iterator[tuple[str, int]]:
    for side in SIDES:
        for piece_type, count in position.reserves[side].items():
            if count:
                yield _symbol(Piece(piece_type, side), lishogi), count
