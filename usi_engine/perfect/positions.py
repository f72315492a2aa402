"""Translates between a `Board` and the solver's positions, which are plain numbers."""

from functools import cache

from notation import Board, Move, Piece, Side, Variant, get_variant

from ..core.solver.moves import describe, pack, unpack

SOLVED = get_variant("yokai3x4")


def has_solved_rules(variant: Variant) -> bool:
    rules = ("files", "ranks", "box", "promotion_ranks", "check_rule", "try_rule", "drop_limits")
    return all(getattr(variant, rule) == getattr(SOLVED, rule) for rule in rules)


def has_every_piece(board: Board) -> bool:
    return len(_pieces(board)) == sum(SOLVED.box.values())


def position_of(board: Board) -> int:
    """The board must have every piece."""
    return pack(_pieces(board), board.turn is Side.SECOND)


def move_of(position: int, turn: Side, number: int) -> Move:
    return _move(turn, *describe(position, number))


@cache
def _move(turn: Side, kind: int, origin: int | None, target: int, promotion: bool) -> Move:
    if origin is None:
        return Move(None, _seen_by(turn, target), False, SOLVED.piece_types[kind], SOLVED.grid)
    return Move(_seen_by(turn, origin), _seen_by(turn, target), promotion, None, SOLVED.grid)


def sfen_of(position: int) -> str:
    """The position with the first player to move."""
    cells, reserve = ["1"] * (SOLVED.files * SOLVED.ranks), ""
    for kind, square, promoted, movers in unpack(position):
        piece = Piece(SOLVED.piece_types[kind], Side.FIRST if movers else Side.SECOND)
        if square is None:
            reserve += piece.symbol()
        else:
            cells[square] = "+" * promoted + piece.symbol()
    return Board(SOLVED, f"{SOLVED.grid.join(cells)} b {reserve or '-'} 1").sfen()


def _pieces(board: Board) -> list[tuple[int, int | None, bool, bool]]:
    turn, kind_of = board.turn, SOLVED.piece_types.index
    pieces: list[tuple[int, int | None, bool, bool]] = [
        (kind_of(kind.unpromoted), _seen_by(turn, square), kind.unpromoted != kind, side is turn)
        for square, (kind, side) in board.piece_map().items()
    ]
    for side in Side:
        for kind, count in board.reserve(side).items():
            pieces += [(kind_of(kind), None, False, side is turn)] * count
    return pieces


def _seen_by(side: Side, square: int) -> int:
    """The solver reverses the ranks for the second player. Doing it twice undoes it."""
    row, column = divmod(square, SOLVED.files)
    return square if side is Side.FIRST else (SOLVED.ranks - 1 - row) * SOLVED.files + column
