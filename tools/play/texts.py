"""What `yokai play` says at length."""

from collections.abc import Collection

from notation import Board, Side, Variant, format_move

# These say in words that a piece does not promote.
WORDY_NOTATIONS = ("english", "french", "japanese")

_COMMANDS = """\
  moves       list your moves
  hint        the best move, at full strength
  review      say what your mistakes lost or allowed
  undo        take back your last move
  level N     from 0, which is near random, to 20
  save FILE   as .pgn, .kif, .kifu or .usi
  rules       how the pieces move, and how to win
  board       draw the board again; flip turns it round
  resign, new, quit"""


def greeting(board: Board, people: Collection[Side], opponent: str) -> str:
    who = "Two people play"
    if len(people) == 1:
        (side,) = people
        letters = ("capital", "small")[side]
        who = f"You are the {side.label}, with the {letters} letters, against {opponent}"
    return f"Yōkaï no Mori {board.variant.grid}. {who}.\nType a move{_example(board)}, or help."


def help_text(board: Board) -> str:
    kodama = board.variant.kodama
    return (
        f"Type a move{_example(board)}. A square is a number and a letter.\n"
        f"To drop a piece from your reserve: {kodama.letter}*2c, or drop {kodama.name} 2c.\n"
        f"{_COMMANDS}"
    )


def rules_text(variant: Variant) -> str:
    lines = [
        "Move one piece one step, or drop one from your reserve on an empty square.",
        "A piece that you capture joins your reserve.",
        *(
            f"  {kind.letter:>2} {kind.name:<15}{_steps(kind.steps)}"
            for kind in variant.piece_types
        ),
    ]
    promoting = " or ".join(kind.name for kind in variant.piece_types if kind.promoted)
    if variant.promotion_ranks == 1:
        lines.append(f"A {promoting} that steps onto the far rank promotes.")
    else:
        lines.append(f"A {promoting} may promote on a step into, in or out of the two far ranks.")
    if variant.drop_limits:
        lines.append(
            "A kodama may not be dropped on the last rank, on a file with your own kodama,"
        )
        lines.append("or to give checkmate.")
    if variant.check_rule:
        lines.append("Win by checkmate: attack the koropokkuru so that it cannot get away.")
    else:
        lines.append("Win by capturing the koropokkuru.")
    if variant.try_rule:
        lines.append("You also win when your koropokkuru stands unattacked on the far rank.")
    lines.append(f"The same position {variant.repetition_limit} times is a draw.")
    if variant.perpetual_check_loses:
        lines.append("But a player who brought that about by checking all the time loses.")
    return "\n".join(lines)


def move_list(board: Board) -> str:
    """A line for each piece that can move or be dropped."""
    rows: dict[str, list[str]] = {}
    for move in board.legal_moves:
        if move.from_square is None:
            assert move.drop
            title = f"drop {move.drop.name}"
        else:
            piece = board.piece_at(move.from_square)
            assert piece
            title = f"{piece.type.name} on {board.variant.grid.usi_names[move.from_square]}"
        rows.setdefault(title, []).append(move.usi())
    width = max(map(len, rows))
    return "\n".join(f"  {title:<{width}}  {' '.join(moves)}" for title, moves in rows.items())


def remark(board: Board, people: Collection[Side]) -> str:
    """What a person should not overlook in the position."""
    outcome = board.outcome()
    if outcome is None:
        return "Your koropokkuru is attacked!" if board.is_check() else ""
    if outcome.winner is None or len(people) > 1:
        return ""
    return "You win!" if outcome.winner in people else "The engine wins."


def way_back(board: Board, people: Collection[Side], opponent: str) -> str:
    """A command that brings back a game that was not saved. `opponent` is its option."""
    root = board.root()
    start = "startpos" if root.sfen() == board.variant.start_sfen else f"sfen {root.sfen()}"
    moves = " ".join(move.usi() for move in board.move_stack)
    side = next(iter(people)).name.lower() if len(people) == 1 else "both"
    options = f"--variant {board.variant} --side {side} {opponent}"
    return f'To come back to this game:\nyokai play {options} "position {start} moves {moves}"'


def _example(board: Board) -> str:
    """A capture if there is one, since it is the likeliest to be worth playing."""
    move = max(board.legal_moves, key=board.is_capture, default=None)
    if move is None:
        return ""
    return f" such as {move.usi()} or '{format_move(board, move, 'english').split(',')[0]}'"


def _steps(steps: Collection[tuple[int, int]]) -> str:
    names = {
        (0, -1): "forward",
        (1, -1): "diagonally forward",
        (1, 0): "sideways",
        (0, 1): "back",
        (1, 1): "diagonally back",
    }
    found = [name for step, name in names.items() if step in steps]
    return "any way" if len(found) == len(names) else ", ".join(found)
