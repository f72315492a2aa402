"""Japanese notation: as printed (`３二銀右不成`), and as KIF files have it (`３二銀(23)`)."""

import re
import unicodedata
from functools import lru_cache

from .. import pieces
from ..board import Board
from ..errors import IllegalMoveError, quoted
from ..moves import Move
from ..pieces import PieceType
from ..variants import Variant
from .pattern import (
    Pattern,
    declines_promotion,
    malformed,
    movers,
    numbers_of,
    resolve,
    rivals,
    square_at,
    type_moved,
)

WIDE_DIGITS = "０１２３４５６７８９"
NUMERALS = "〇一二三四五六七八九"
SIDE_MARKS = {"▲": 0, "☗": 0, "△": 1, "☖": 1, "▽": 1}
# The name in moves, the one character in diagrams, then other names that are read.
NAMES = {
    pieces.CHICK: ("ひよこ", "ひ", "ヒヨコ", "歩"),
    pieces.ELEPHANT: ("ぞう", "ぞ", "ゾウ", "象", "角"),
    pieces.GIRAFFE: ("きりん", "き", "キリン", "飛"),
    pieces.LION: ("ライオン", "ラ", "らいおん", "玉", "王"),
    pieces.HEN: ("にわとり", "に", "ニワトリ", "と"),
    pieces.PAWN: ("歩", "歩", "ひよこ", "ひ"),
    pieces.SILVER: ("銀", "銀", "ねこ", "ネコ", "ね"),
    pieces.GOLD: ("金", "金", "いぬ", "イヌ", "い"),
    pieces.KING: ("玉", "玉", "王", "ライオン", "ラ"),
    pieces.TOKIN: ("と", "と", "と金", "にわとり", "に"),
    pieces.PROMOTED_SILVER: ("成銀", "全", "成ねこ", "成ネコ"),
}
_SHAPE = re.compile(
    r"(?P<side>[▲☗△☖▽])?(?:(?P<file>[1-9])(?P<rank>[1-9一二三四五六七八九]))?(?P<same>[同仝])?"
    r"(?P<name>\D+?)(?P<where>[左右直]?[上行引寄]?)(?P<action>打|不成|成|生)?"
    r"(?:\((?P<origin>[0-9][0-9])\))?"
)


def write(board: Board, move: Move) -> str:
    piece_type = type_moved(board, move)
    others = rivals(board, move, piece_type)
    text = _destination(board, move) + NAMES[piece_type][0]
    if move.from_square is None:
        return text + ("打" if others else "")
    if others:
        text += _distinction(board, move.from_square, others, move.to_square)
    if declines_promotion(board, move, piece_type):
        return text + "不成"
    return text + ("成" if move.promotion else "")


def write_kif(board: Board, move: Move) -> str:
    text = _destination(board, move) + NAMES[type_moved(board, move)][0]
    if move.from_square is None:
        return text + "打"
    file, rank = numbers_of(move.from_square, board.variant)
    return f"{text}{'成' if move.promotion else ''}({file}{rank})"


def _destination(board: Board, move: Move) -> str:
    if board.move_stack and board.peek().to_square == move.to_square:
        return "同　"
    file, rank = numbers_of(move.to_square, board.variant)
    return WIDE_DIGITS[file] + NUMERALS[rank]


def _bearings(board: Board, origin: int, target: int) -> tuple[str, str]:
    """As the mover sees it: the side that the piece comes from, and the way that it goes."""
    sign = -1 if board.turn else 1
    from_row, from_column = divmod(origin, board.variant.files)
    to_row, to_column = divmod(target, board.variant.files)
    way = "上寄引"[1 + sign * (to_row - from_row)]
    return ("左", "直" if way == "上" else "", "右")[1 + sign * (from_column - to_column)], way


def _distinction(board: Board, origin: int, others: list[int], target: int) -> str:
    """The way if that tells the piece from its rivals, else the side, else both."""
    side, way = _bearings(board, origin, target)
    theirs = [_bearings(board, other, target) for other in others]
    if all(way != their_way for _, their_way in theirs):
        return way
    return side if all(side != their_side for their_side, _ in theirs) else side + way


def read(board: Board, text: str) -> Move:
    """Either form, with digits of either width."""
    pattern, side, same, where = _parts(text, board.variant)
    if side is not None and side != board.turn:
        raise IllegalMoveError(f"illegal move {quoted(text)}: the {board.turn.label} is to move")
    if same:
        if not board.move_stack:
            raise IllegalMoveError(f"illegal move {quoted(text)}: 同 needs a move before it")
        pattern = pattern._replace(target=board.peek().to_square)
    if pattern.origins is None and not pattern.drop:
        origins = movers(board, pattern.piece_types, pattern.target)
        if where:
            fitting = [
                origin
                for origin in origins
                if set(where) <= set(_bearings(board, origin, pattern.target))
            ]
            pattern = pattern._replace(origins=fitting)
        elif not origins and board.reserve(board.turn).get(pattern.piece_types[0]):
            # In print, 打 is written only where a piece on the board could go there too.
            pattern = pattern._replace(drop=True)
    return resolve(board, pattern, text)


def type_of_name(name: str, variant: Variant) -> PieceType | None:
    return next((kind for kind in variant.piece_types if name in NAMES[kind]), None)


@lru_cache(maxsize=8192)
def _parts(text: str, variant: Variant) -> tuple[Pattern, int | None, bool, str]:
    """The pattern, the side if it is marked, whether 同 stands for the target, and the bearings."""
    match = _SHAPE.fullmatch("".join(unicodedata.normalize("NFKC", text).split()))
    if not match or not (match["file"] or match["same"]):
        raise malformed(text, "expected a move such as ３三歩(34), 同　金 or ２三歩打")
    piece_type = type_of_name(match["name"], variant)
    if piece_type is None:
        raise malformed(text, f"the {variant.grid} game has no piece {quoted(match['name'])}")
    target, origins = 0, None
    if rank := match["rank"]:
        number = NUMERALS.index(rank) if rank in NUMERALS else int(rank)
        target = square_at(int(match["file"]), number, variant, text)
    drop = match["action"] == "打" or match["origin"] == "00"
    if (origin := match["origin"]) and origin != "00":
        if drop:
            raise malformed(text, "a drop comes from no square")
        origins = (square_at(int(origin[0]), int(origin[1]), variant, text),)
    pattern = Pattern((piece_type,), target, origins, drop, match["action"] == "成")
    where = match["where"].replace("行", "上")
    return pattern, SIDE_MARKS.get(match["side"]), not match["file"], where
