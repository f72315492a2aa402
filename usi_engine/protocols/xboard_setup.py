"""Teaching XBoard a variant that it does not know: its board, pieces and legal moves."""

from notation import Board, Move, PieceType, Variant

# XBoard's piece types, by their places in its table. A promoted piece stands 11 places on.
_PAWN, _BISHOP, _SILVER, _GOLD, _PROMOTED = 0, 2, 5, 9, 11
_TABLE_LENGTH = 18

# Betza's notation, for sets of steps from the largest down.
_ATOMS = (
    ("W", {(0, -1), (0, 1), (-1, 0), (1, 0)}),
    ("F", {(-1, -1), (1, -1), (-1, 1), (1, 1)}),
    ("fW", {(0, -1)}),
    ("fF", {(-1, -1), (1, -1)}),
)


def setup_lines(variant: Variant) -> list[str]:
    """The answer to `variant`: a `setup` line, and one `piece` line for each piece."""
    table = _piece_table(variant)
    size = f"{variant.files}x{variant.ranks}+{len(variant.reserve_types)}"
    rows = [f"setup ({table}{table.lower()}) {size}_shogi {Board(variant).fen()}"]
    for kind in variant.piece_types:
        drops = f"@{variant.ranks}" if kind in variant.reserve_types else ""
        rows.append(f"piece {kind.letter}& {_betza(kind)}{drops}")
    return rows


def _piece_table(variant: Variant) -> str:
    # XBoard enforces the three limits on pawn drops, so a kodama without them is no pawn.
    places = (_PAWN if variant.drop_limits else _BISHOP, _SILVER, _GOLD)
    table = ["."] * _TABLE_LENGTH
    for place, kind in zip(places, variant.piece_types, strict=False):
        table[place] = kind.letter
        if kind.promoted:
            table[place + _PROMOTED] = "+"
    table[-1] = variant.koropokkuru.letter
    return "".join(table)


def _betza(kind: PieceType) -> str:
    steps, text = set(kind.steps), ""
    for name, atom in _ATOMS:
        if atom <= steps:
            steps -= atom
            text += name
    return "K" if text == "WF" else text


def highlight(board: Board, moves: list[Move]) -> str:
    """A `highlight` line that lets the mouse make only `moves`, all by one piece."""
    variant = board.variant
    marks = ["1"] * (variant.files * variant.ranks)
    for move in moves:
        if is_forced_promotion(board, move):
            marks[move.to_square] = "B"
        else:
            marks[move.to_square] = "R" if board.is_capture(move) else "Y"
    text = "/".join(
        "".join(marks[start : start + variant.files])
        for start in range(0, len(marks), variant.files)
    )
    for run in range(variant.files, 1, -1):
        text = text.replace("1" * run, str(run))
    return f"highlight {text}"


def is_forced_promotion(board: Board, move: Move) -> bool:
    """Whether XBoard must not offer the choice."""
    return move.promotion and not board.is_legal(move._replace(promotion=False))
