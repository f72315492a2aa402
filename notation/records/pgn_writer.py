"""Writing PGN that XBoard replays."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from ..board import Board
from ..pieces import betza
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
    tokens = [*_comment(game.comment), *_line(board, game.next(), 0), game.result]
    return f"{head}\n{_fill(tokens)}\n\n"


def _escaped(value: str) -> str:
    return value.replace("\\", "\\\\").replace('"', '\\"')


@cache
def _variant_men(variant: Variant) -> str:
    """The pieces' steps for XBoard. The tag also tells readers that a + is a promotion."""
    men = [f"{kind.letter}:{betza(kind)}" for kind in variant.piece_types]
    return ";".join(men + [man[:2].lower() + man[2:] for man in men if man.startswith("+")])


def _line(board: Board, node: Node | None, depth: int) -> Iterator[str]:
    """The tokens of a line and its side lines. A side line leaves the board as it was."""
    check_nesting(depth)
    start, numbered = len(board.move_stack), True
    while node and node.move and node.parent:
        if node.starting_comment:
            yield from _comment(node.starting_comment)
        move = san.write(board, node.move, may_mate=not node.variations)
        if not board.turn:
            move = f"{board.fullmove_number}. {move}"
        elif numbered:
            move = f"{board.fullmove_number}... {move}"
        yield move
        for nag in node.nags:
            yield f"${nag}"
        comments = _annotations(node)
        yield from comments
        siblings = node.parent.variations
        side_lines = siblings[1:] if node is siblings[0] else []
        numbered = bool(comments or side_lines)
        for sibling in side_lines:
            yield "("
            yield from _line(board, sibling, depth + 1)
            yield ")"
        board._play(node.move)
        node = node.next()
    while depth and len(board.move_stack) > start:
        board.pop()


def _annotations(node: Node) -> list[str]:
    notes, text = write_notes(node), _comment(node.comment) if node.comment else []
    # Only a move's first comment is read for a score, so text that looks like one comes second.
    if notes or (text and read_notes(text[0][1:-1])[0]):
        return [f"{{{notes}}}", *text]
    return text


def _comment(comment: str) -> list[str]:
    lines = comment_lines(comment)
    text = "\n".join(lines)
    if "}" in text or any(map(GAME_START.match, lines)) or XBOARD_DIAGRAM.fullmatch(text):
        # Braces cannot hold these, but PGN's other kind of comment can.
        return [f"; {line}".rstrip() for line in lines]
    return [f"{{{text}}}"] if text else []


def _fill(tokens: Iterable[str]) -> str:
    """Break lines between tokens only. A `;` comment has its line to itself."""
    lines = [""]
    for token in tokens:
        line = lines[-1]
        if not line:
            lines[-1] = token
        elif len(line) + len(token) >= _LINE_WIDTH or ";" in (line[0], token[0]):
            lines.append(token)
        else:
            lines[-1] = line + token if token == ")" or line[-1] == "(" else f"{line} {token}"
    return "\n".join(lines)
