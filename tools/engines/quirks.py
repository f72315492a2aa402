"""What well-known engines need in order to play properly, applied without the user's asking."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from notation import Board, Move


@dataclass(frozen=True)
class Quirks:
    protocol: str | None = None
    """The one to use, of the several that the engine answers."""
    options: Mapping[str, object] = field(default_factory=dict)
    """Set where the engine has them and the user does not."""
    swapped_usi_clocks: bool = False
    node_command: str | None = None
    """Over XBoard, its own command for a node limit."""
    mate_score: int | None = None
    """Over XBoard, it reports a mate as this number less the plies to go."""
    assumes_check_rule: bool = False
    """It cannot read a position in which it may capture the koropokkuru."""


# By the start of the name that the engine gives; the first match counts.
_KNOWN = {
    "Fairy-Stockfish 11.1": Quirks(
        "uci",
        {"Move Overhead": 1, "Minimum Thinking Time": 0},
        swapped_usi_clocks=True,
        assumes_check_rule=True,
    ),
    "Fairy-Stockfish": Quirks("uci"),
    "Sjaak II": Quirks(
        "xboard", {"Claim repetitions": False}, node_command="maxnodes", mate_score=16_000
    ),
}


def quirks_of(identity: str) -> Quirks:
    return next((_KNOWN[start] for start in _KNOWN if identity.startswith(start)), Quirks())


def koropokkuru_capture(board: Board) -> Move | None:
    """A move that takes the enemy koropokkuru, if there is one."""
    if board.variant.check_rule:
        return None
    for square, piece in board.piece_map().items():
        if piece.type is board.variant.koropokkuru and piece.side != board.turn:
            if board.attackers(board.turn, square):
                return next((move for move in board.legal_moves if move.to_square == square), None)
            break
    return None
