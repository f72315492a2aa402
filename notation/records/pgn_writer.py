"""Writing PGN that XBoard replays."""

import re
from collections.abc import Iterable
from functools import cache

from ..pieces import betza
from ..position import Position
from ..spelling import san
from ..tree import GameTree, Node
from ..variants import Variant
from .draft import check_nesting, comment_lines
from .headers import rules_header, wrap
from .pgn_notes import read_notes, write_notes
from .pgn_reader import GAME_START, XBOARD_DIAGRAM

_LINE_WIDTH = 79
_TAG_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_]*")
_ROSTER = {
    "Event": "?",
    "Site": "?",
    "Date": "????.??.??",
    "Round": "?",
    "White": "?",
    "Black": "?",
}


def write(game: GameTree) -> str:
    board = game.board()
    tags = {
        **_ROSTER,
        "Result": game.result,
        **wrap(game.headers, _TAG_NAME.fullmatch),
        "Variant": game.variant.common_name,
        **rules_header(game),
        "VariantMen": _variant_men(game.variant),
        "FEN": board.fen(),
        "SetUp": "1",
    }
    if board.ply() % 2 != board.turn:
        tags["SFEN"] = board.sfen()  # FEN counts whole moves, so it cannot hold this number.
    head = "".join(f'[{name} "{_escaped(value)}"]\n' for name, value in tags.items())
    tokens = _comment(game.comment)
    _add_line(tokens, board._position, board.fullmove_number, game.next(), 0)
    tokens.append(game.result)
    return f"{head}\n{_fill(tokens)}\n\n"


def _escaped(value: str) -> str:
    return value.replace("\\", "\\\\").replace('"', '\\"')


@cache
def _variant_men(variant: Variant) -> str:
    """The pieces' steps for XBoard. The tag also tells readers that a + is a promotion."""
    men = [f"{kind.letter}:{betza(kind)}" for kind in variant.piece_types]
    return ";".join(men + [man[:2].lower() + man[2:] for man in men if man.startswith("+")])


def _add_line(
    tokens: list[str], position: Position, number: int, node: Node | None, depth: int
) -> None:
    """A line and its side lines, which is played on the position. `number` is its first move's."""
    check_nesting(depth)
    numbered = True
    while node and (move := node.move) and node.parent:
        if node.starting_comment:
            tokens += _comment(node.starting_comment)
        siblings, turn = node.parent.variations, position.turn
        side_lines = siblings[1:] if node is siblings[0] else []
        before = position.copy() if side_lines else position
        text = san.without_mate(position, move)
        position.play(move)
        if not node.variations:
            text += san.mate_mark(position)
        if not turn:
            text = f"{number}. {text}"
        elif numbered:
            text = f"{number}... {text}"
        tokens.append(text)
        for nag in node.nags:
            tokens.append(f"${nag}")
        notes = write_notes(node)
        comment = _comment(node.comment) if node.comment else []
        # Only a move's first comment is read for a score, so text that looks like one comes second.
        if notes or (comment and read_notes(comment[0][1:-1])[0]):
            tokens.append(f"{{{notes}}}")
        tokens += comment
        numbered = bool(notes or comment or side_lines)
        for sibling in side_lines:
            tokens.append("(")
            _add_line(tokens, before.copy(), number, sibling, depth + 1)
            tokens.append(")")
        number += turn
        node = node.next()


def _comment(comment: str) -> list[str]:
    lines = comment_lines(comment)
    text = "\n".join(lines)
    if "}" in text or any(map(GAME_START.match, lines)) or XBOARD_DIAGRAM.fullmatch(text):
        # Braces cannot hold these, but PGN's other kind of comment can.
        return [f"; {line}".rstrip() for line in lines]
    return [f"{{{text}}}"] if text else []


def _fill(tokens: Iterable[str]) -> str:
    """Break lines between tokens only. A `;` comment has its line to itself."""
    lines, line = [], ""
    for token in tokens:
        if not line:
            line = token
        elif len(line) + len(token) >= _LINE_WIDTH or line[0] == ";" or token[0] == ";":
            lines.append(line)
            line = token
        else:
            line = line + token if token == ")" or line[-1] == "(" else f"{line} {token}"
    return "\n".join([*lines, line])
