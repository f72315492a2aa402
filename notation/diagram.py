"""A position as a plain-text diagram."""

from .pieces import SIDES, Piece, Side
from .position import Position


def draw_diagram(position: Position) -> str:
    """The board between the two reserves, the side to move, and a legend of yōkai names."""
    variant = position.variant
    names = variant.grid.usi_names
    edge = " +" + "-" * (3 * variant.files + 1) + "+"
    lines = [
        _reserve_line(position, SIDES[1]),
        "  " + "".join(f"{name[0]:>3}" for name in names[: variant.files]),
        edge,
    ]
    for start in range(0, len(names), variant.files):
        row = position.cells[start : start + variant.files]
        cells = "".join(f"{piece.symbol() if piece else '.':>3}" for piece in row)
        lines.append(f" |{cells} | {names[start][1]}")
    legend = ", ".join(f"{kind.letter} {kind.name}" for kind in variant.piece_types)
    lines += [edge, _reserve_line(position, SIDES[0]), f"The {position.turn.label} is to move."]
    return "\n".join([*lines, legend])


def _reserve_line(position: Position, side: Side) -> str:
    held = position.reserves[side].items()
    symbols = " ".join(Piece(kind, side).symbol() for kind, count in held for _ in range(count))
    return f"{side.label.capitalize()}'s reserve: {symbols or '-'}"
