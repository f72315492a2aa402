"""A position as a plain-text diagram."""

from .pieces import SIDES, Piece, Side
from .position import Outcome, Position
from .variants import Variant


def draw_diagram(position: Position, status: str, flipped: bool) -> str:
    """The board between the two reserves, a status line, and a legend of yōkai names."""
    variant = position.variant
    order = -1 if flipped else 1
    names, pieces = variant.grid.usi_names[::order], position.cells[::order]
    edge = " +" + "-" * (3 * variant.files + 1) + "+"
    lines = [
        _reserve_line(position, SIDES[not flipped]),
        "  " + "".join(f"{name[0]:>3}" for name in names[: variant.files]),
        edge,
    ]
    for row in variant.grid.rows:
        cells = "".join(f"{piece.symbol() if piece else '.':>3}" for piece in pieces[row])
        lines.append(f" |{cells} | {names[row.start][1]}")
    lines += [edge, _reserve_line(position, SIDES[flipped]), status, legend(variant)]
    return "\n".join(lines)


def legend(variant: Variant) -> str:
    return ", ".join(f"{kind.letter} {kind.name}" for kind in variant.piece_types)


def status_line(turn: Side, outcome: Outcome | None) -> str:
    if outcome is None:
        return f"The {turn.label} is to move."
    reason = outcome.reason.replace("_", " ")
    if outcome.winner is None:
        return f"Drawn ({reason})."
    return f"The {outcome.winner.label} has won ({reason})."


def _reserve_line(position: Position, side: Side) -> str:
    held = position.reserves[side].items()
    symbols = " ".join(Piece(kind, side).symbol() for kind, count in held for _ in range(count))
    return f"{side.label.capitalize()}'s reserve: {symbols or '-'}"
