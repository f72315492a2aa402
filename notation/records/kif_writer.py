"""Writing KIF."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..board import Board
from ..score import turned
from ..spelling import japanese
from ..tree import GameTree, Node
from .draft import check_nesting, comment_lines
from .headers import rules_header, wrap
from .kif_diagram import SIDE_NAMES, write_diagram
from .kif_notes import is_note, write_notes
from .kif_words import BOARD_NAMES, CLOSINGS, HEADER_NAMES, MOVES_HEADING, STANDARD_CLOSINGS

# Names that KIF gives a meaning of its own, or that would pass for a move, are wrapped.
_HEADER_NAME = re.compile(
    r"[A-Za-z][A-Za-z0-9_]*|(?!手|変化|同|.手(?:$|の持|の手|番))[一-龠][ぁ-龠]*"
)
_DATE = re.compile(r"[0-9?]{4}\.[0-9?]{2}\.[0-9?]{2}")
_TIME = re.compile(r"[0-9:]{5,8}")


class _Fork(NamedTuple):
    ply: int
    alternatives: list[Node]
    totals: list[float]
    """By side: the seconds spent before it."""


def write(game: GameTree) -> str:
    board = game.board()
    is_usual_start = board.sfen() == game.variant.start_sfen
    diagram = [] if is_usual_start else write_diagram(board)
    main_line, branches = _play_line(board, game.next(), [0.0, 0.0])
    word = closing_word(game, board)
    lines = [
        f"手合割：{BOARD_NAMES[game.variant.common_name]}",
        *header_lines(game, word),
        *diagram,
    ]
    lines += [MOVES_HEADING, *_comment(game.comment), *main_line]
    if word:
        lines.append(f"{board.ply() + 1:4} {word}")
    if game.result != "*":
        lines.append(f"まで{board.ply()}手で{verdict(game.result, word)}")
    lines += _side_lines(board, branches, 1)
    return "\n".join(lines) + "\n\n"


def _is_allowed(name: str) -> bool:
    return len(name) < 100 and bool(_HEADER_NAME.fullmatch(name))


def header_lines(game: GameTree, word: str | None) -> list[str]:
    headers = {**wrap(game.headers, _is_allowed), **rules_header(game)}
    if word and CLOSINGS[word].termination == headers.get("Termination", ""):
        del headers["Termination"]
    if _DATE.fullmatch(headers.get("Date", "")):
        time = f" {headers.pop('Time')}" if _TIME.fullmatch(headers.get("Time", "")) else ""
        headers["Date"] = headers["Date"].replace(".", "/") + time
    return [f"{HEADER_NAMES.get(name, name)}：{value}" for name, value in headers.items()]


def closing_word(game: GameTree, end: Board) -> str | None:
    """None where KIF has no word for the end, or the game does not say why it ended."""
    if game.result == "*":
        return "中断"
    ending = game.result
    if ending != "1/2-1/2":
        ending = "win" if ending == ("1-0", "0-1")[end.turn] else "loss"
    termination = game.headers.get("Termination", "").lower().replace("time forfeit", "time")
    for word, closing in STANDARD_CLOSINGS.items():
        if closing == (ending, termination):
            return word
    outcome = end.outcome()
    if outcome and outcome.result() == game.result:
        words = {"checkmate": "詰み", "capture": "詰み", "no_moves": "詰み", "repetition": "千日手"}
        return words.get(outcome.reason)
    return None


def verdict(result: str, word: str | None) -> str:
    if result == "1/2-1/2":
        return word or "引き分け"
    return f"{SIDE_NAMES[result == '0-1']}の勝ち"


def _play_line(
    board: Board, node: Node | None, totals: list[float]
) -> tuple[list[str], list[_Fork]]:
    """Play a line to its end. Return its text, and where side lines leave it."""
    lines, branches = [], []
    while node and node.move and node.parent:
        text = f"{board.ply() + 1:4} {japanese.write_kif(board, node.move)}"
        siblings = node.parent.variations
        if has_fork := len(siblings) > 1 and node is siblings[0]:
            branches.append(_Fork(board.ply(), siblings[1:], totals.copy()))
        if node.seconds is not None:
            totals[board.turn] += node.seconds
            text += "   " + _clock(max(0, round(node.seconds)), max(0, round(totals[board.turn])))
        lines.append(text + "+" if has_fork else text)
        if node.evaluation:
            evaluation = turned(node.evaluation) if board.turn else node.evaluation
            lines += [f"*{note}" for note in write_notes(evaluation)]
        if node.starting_comment or node.comment:
            lines += _comment(node.starting_comment) + _comment(node.comment)
        board._play(node.move)
        node = node.next()
    return lines, branches


def _side_lines(board: Board, branches: list[_Fork], depth: int) -> Iterator[str]:
    """The latest first: a reader finds each one's place by going back from the line above."""
    for ply, alternatives, totals in reversed(branches):
        check_nesting(depth)
        for node in alternatives:
            while board.ply() > ply:
                board.pop()
            lines, inner = _play_line(board, node, totals.copy())
            yield from ("", f"変化：{ply + 1}手", *lines)
            yield from _side_lines(board, inner, depth + 1)


def _clock(seconds: int, total: int) -> str:
    hours, minutes = divmod(total // 60, 60)
    return f"({seconds // 60:2}:{seconds % 60:02}/{hours:02}:{minutes:02}:{total % 60:02})"


def _comment(comment: str) -> list[str]:
    lines = comment_lines(comment)
    return [f"*  {line}" if is_note(line.lstrip(" ")) else f"*{line}" for line in lines]
