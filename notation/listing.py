"""A game as a list for people to read: headers, then the main line, one ply a line."""

from itertools import islice

from .board import Board
from .game import Game, Node
from .spelling import format_move


def list_game(game: Game, notation: str, plies: int | None = None) -> str:
    """Empty for a bare position. `plies` cuts the list short."""
    lines = [f"{name}: {value}" for name, value in game.headers.items()]
    if lines and (game.comment or game.variations):
        lines.append("")
    lines += game.comment.splitlines()
    board = game.board()
    for node in islice(game.mainline(), plies):
        assert node.move
        move = format_move(board, node.move, notation)
        lines.append(f"{board.ply() + 1:4}. {move:<8}{_remarks(board, node, notation)}".rstrip())
        lines += (f"      {line}" for line in node.comment.splitlines())
        board.push(node.move)
    return "\n".join(lines)


def _remarks(board: Board, node: Node, notation: str) -> str:
    remarks = []
    if node.evaluation:
        centipawns, mate, depth = node.evaluation
        if centipawns is not None:
            remarks.append(f"{centipawns / 100:+.2f}")
        if mate is not None:
            remarks.append(f"mate {mate}")
        if depth is not None:
            remarks.append(f"depth {depth}")
    if node.seconds is not None:
        remarks.append(f"{node.seconds:g} s")
    others = node.parent.variations[1:] if node.parent else []
    remarks += (
        f"(or {format_move(board, other.move, notation)})" for other in others if other.move
    )
    return "".join(f"  {remark}" for remark in remarks)
