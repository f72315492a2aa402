"""Japanese notation: in print (`３二銀右不成`), KIF (`３二銀(23)`) and letters (`C3きりん`)."""

import re
import unicodedata
from functools import lru_cache

from .. import pieces
from ..base_board import BaseBoard
from ..errors import IllegalMoveError, quoted
from ..moves import Move
from ..pieces import PieceType
from ..variants import SMALL, Variant
from .pattern import (
    Pattern,
    declines_promotion,
    lettered_name,
    lettered_square,
    malformed,
    movers,
    numbers_of,
    resolve,
    square_at,
    type_moved,
)

WIDE_DIGITS = "０１２３４５６７８９"
NUMERALS = "〇一二三四五六七八九"
SIDE_MARKS = {"▲": 0, "☗": 0, "△": 1, "☖": 1, "▽": 1, "▼": 0}
# The name in moves, the one character in diagrams, then other names that are read.
NAMES = {
    pieces.CHICK: ("ひよこ", "ひ", "ヒヨコ", "歩", "雛", "コダマ", "こだま", "木霊", "kodama"),
    pieces.ELEPHANT: ("ぞう", "ぞ", "ゾウ", "象", "角", "キツネ", "きつね", "狐", "kitsune"),
    pieces.GIRAFFE: ("きりん", "き", "キリン", "麒麟", "飛", "タヌキ", "たぬき", "狸", "tanuki"),
    pieces.LION: (
        *("ライオン", "ラ", "らいおん", "獅子", "玉", "王"),
        *("コロポックル", "ころぽっくる", "コロボックル", "koropokkuru"),
    ),
    pieces.HEN: (
        *("にわとり", "に", "ニワトリ", "鶏", "と"),
        *("コダマサムライ", "こだまさむらい", "コダマ侍", "こだま侍", "木霊侍", "kodamasamurai"),
    ),
    pieces.PAWN: ("歩", "歩", "ひよこ", "ひ"),
    pieces.SILVER: ("銀", "銀", "ねこ", "ネコ", "ね"),
    pieces.GOLD: ("金", "金", "いぬ", "イヌ", "い"),
    pieces.KING: ("玉", "玉", "王", "ライオン", "ラ"),
    pieces.TOKIN: ("と", "と", "と金", "にわとり", "に"),
    pieces.PROMOTED_SILVER: ("成銀", "全", "成ねこ", "成ネコ"),
}
_NO_SQUARE = -1
SMALL_BOARD_NAMES = sorted(
    (name for kind in SMALL.piece_types for name in NAMES[kind]), key=len, reverse=True
)
_SHAPE = re.compile(
    r"(?P<side>[▲☗△☖▽▼])?(?P<same_first>[同仝](?=[A-Za-z][1-9]))?"
    r"(?:(?P<file>[1-9])(?P<rank>[1-9一二三四五六七八九])|(?P<square>[A-Za-z][1-9]))?(?P<same>[同仝])?"
    r"(?P<name>\D+?)(?P<where>[左右直]?[上行引寄下]?)(?:(?P<action>打|不成|成|生)[ちり]?)?"
    r"(?:\((?P<origin>[0-9A-Za-z][0-9])\))?"
)


def write(board: BaseBoard, move: Move) -> str:
    return _destination(board, move) + _piece_and_action(board, move)


def write_lettered(board: BaseBoard, move: Move) -> str:
    is_same = board.move_stack and board.peek().to_square == move.to_square
    return ("同" if is_same else lettered_name(move.to_square)) + _piece_and_action(board, move)


def _piece_and_action(board: BaseBoard, move: Move) -> str:
    piece_type = type_moved(board._position, move)
    others = board._position.movers(piece_type, move.to_square, besides=move.from_square)
    text = NAMES[piece_type][0]
    if move.from_square is None:
        return text + ("打" if others else "")
    if others:
        text += _distinction(board, move.from_square, others, move.to_square)
    if declines_promotion(board._position, move, piece_type):
        return text + "不成"
    return text + ("成" if move.promotion else "")


def write_kif(board: BaseBoard, move: Move) -> str:
    text = _destination(board, move) + NAMES[type_moved(board._position, move)][0]
    if move.from_square is None:
        return text + "打"
    file, rank = numbers_of(move.from_square, board.variant)
    return f"{text}{'成' if move.promotion else ''}({file}{rank})"


def _destination(board: BaseBoard, move: Move) -> str:
    if board.move_stack and board.peek().to_square == move.to_square:
        return "同　"
    file, rank = numbers_of(move.to_square, board.variant)
    return WIDE_DIGITS[file] + NUMERALS[rank]


def _bearings(board: BaseBoard, origin: int, target: int) -> tuple[str, str]:
    """As the mover sees it: the side that the piece comes from, and the way that it goes."""
    sign = -1 if board.turn else 1
    from_row, from_column = divmod(origin, board.variant.files)
    to_row, to_column = divmod(target, board.variant.files)
    way = "上寄引"[1 + sign * (to_row - from_row)]
    return ("左", "直" if way == "上" else "", "右")[1 + sign * (from_column - to_column)], way


def _distinction(board: BaseBoard, origin: int, others: list[int], target: int) -> str:
    """The way if that tells the piece from its rivals, else the side, else both."""
    side, way = _bearings(board, origin, target)
    theirs = [_bearings(board, other, target) for other in others]
    if all(way != their_way for _, their_way in theirs):
        return way
    return side if all(side != their_side for their_side, _ in theirs) else side + way


def read(board: BaseBoard, text: str) -> Move:
    """Any of the forms, with digits of either width."""
    pattern, side, same, where = _parts(text, board.variant)
    if side is not None and side != board.turn:
        raise IllegalMoveError(f"illegal move {quoted(text)}: the {board.turn.label} is to move")
    if same and pattern.target == _NO_SQUARE:
        if not board.move_stack:
            raise IllegalMoveError(f"illegal move {quoted(text)}: 同 needs a move before it")
        pattern = pattern._replace(target=board.peek().to_square)
    elif same and board.move_stack and board.peek().to_square != pattern.target:
        raise IllegalMoveError(f"illegal move {quoted(text)}: the last move went to another square")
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
    return next((kind for kind in variant.piece_types if name.lower() in NAMES[kind]), None)


@lru_cache(maxsize=8192)
def _parts(text: str, variant: Variant) -> tuple[Pattern, int | None, bool, str]:
    """The pattern, the side if it is marked, whether it has 同, and the bearings."""
    match = _SHAPE.fullmatch("".join(unicodedata.normalize("NFKC", text).split()))
    if not match or not (match["file"] or match["square"] or match["same"]):
        raise malformed(text, "expected a move such as ３三歩(34), 同　金 or ２三歩打")
    piece_type = type_of_name(match["name"], variant)
    if piece_type is None:
        raise malformed(text, f"the {variant.grid} game has no piece {quoted(match['name'])}")
    target, origins = _NO_SQUARE, None
    if square := match["square"]:
        target = lettered_square(square, variant, text)
    elif rank := match["rank"]:
        number = NUMERALS.index(rank) if rank in NUMERALS else int(rank)
        target = square_at(int(match["file"]), number, variant, text)
    drop = match["action"] == "打" or match["origin"] == "00"
    if (origin := match["origin"]) and origin != "00":
        if drop:
            raise malformed(text, "a drop comes from no square")
        if origin.isdigit():
            origins = (square_at(int(origin[0]), int(origin[1]), variant, text),)
        else:
            origins = (lettered_square(origin, variant, text),)
    pattern = Pattern((piece_type,), target, origins, drop, match["action"] == "成")
    where = match["where"].replace("行", "上").replace("下", "引")
    same = not match["file"] and bool(match["same"] or match["same_first"])
    return pattern, SIDE_MARKS.get(match["side"]), same, where
