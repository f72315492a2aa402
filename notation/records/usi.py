"""USI lines: one game or position a line, with or without the word `position`."""

import re
from collections.abc import Callable, Iterator

from ..errors import NotationError, quoted
from ..spelling import looks_like_a_move
from ..tree import GameTree
from .algebraic import leave_dialect_open
from .draft import Draft, NumberedLines
from .endings import plain_word, split_result
from .glyphs import split_glyphs

_REMARK = re.compile(r"(?:^|\s)(?:[#＃]|//)|[;；]")
BOARD = re.compile(r"(?=[^a-z]*[a-z])[+\w]+(?:/[+\w]+){2,}(?:\[\S*)?", re.I)
_KEYWORDS = ("startpos", "sfen", "fen", "moves")
_ALGEBRAIC_SUFFIX = re.compile(r"[a-e][1-6][+=]")


def write(game: GameTree) -> str:
    """Always with the SFEN, since `startpos` would not say which board."""
    moves = " ".join(move.usi() for move in game.mainline_moves())
    return f"position sfen {game.board().sfen()}{' moves ' if moves else ''}{moves}\n"


def is_game(text: str) -> bool:
    return _holds_a_game(words_of(text[:500]))


def words_of(text: str) -> list[str]:
    """Those before any remark."""
    text = plain_word(_REMARK.split(text, maxsplit=1)[0])
    return text.replace(",", " ").split()


def _holds_a_game(words: list[str]) -> bool:
    """A title may mention a move, but it does not begin with one or hold a position."""
    opening = [word.lower() for word in words[:2]]
    candidates = words if opening[:1] == ["position"] else words[:2]
    return (
        "startpos" in opening
        or opening in (["position", keyword] for keyword in _KEYWORDS)
        or any(looks_like_a_move(split_glyphs(word)[0]) for word in candidates)
        or any(BOARD.fullmatch(word) for word in words[:3])
    )


def take_position(words: list[str]) -> str | None:
    """Remove the position that the words begin with, and its keywords. None is the usual start."""

    def skip(*keywords: str) -> bool:
        found = bool(words) and words[0].lower() in keywords
        del words[:found]
        return found

    position = None
    skip("position")
    has_position = skip("sfen", "fen") or (words and "/" in words[0])
    if not skip("startpos") and has_position:
        # A reserve such as 2g2e looks like a move, so the third field always belongs to an SFEN.
        end = 2 if words and "[" in words[0] else 3
        while end < len(words) and (words[end] == "-" or words[end].isdigit()):
            end += 1
        fields = [word.lower() for word in words[:end]]
        end = fields.index("moves") if "moves" in fields else end
        position = " ".join(words[:end])
        del words[:end]
    skip("moves")
    return position


def read_line(draft: Draft, text: str) -> None:
    moves, draft.result = split_result(" ".join(words_of(text)))
    words = moves.split()
    draft.position = take_position(words)
    if words and words[-1].lower() == "resign":
        draft.headers["Termination"] = words.pop().lower()
        draft.presumed_result = "loss"
    for word in words:
        draft.add_move(draft.line, word)
    if remark := _REMARK.search(text):
        draft.steps.append(("comment", draft.line, text[remark.end() :]))
    if _ALGEBRAIC_SUFFIX.search(" ".join(words)):
        leave_dialect_open(draft)
    draft.squares_are_open = True


def read(
    lines: NumberedLines, source: str, read_game: Callable[[Draft, str], None] = read_line
) -> Iterator[Draft]:
    draft, above_first_game = Draft(source), True
    for number, text in lines:
        if not (words := words_of(text)):
            continue
        is_a_game = _holds_a_game(words)
        if above_first_game and not is_a_game:
            draft.pass_over(number, text)
            continue
        draft.line = draft.position_line = number
        try:
            draft.count(number, text)
            if not is_a_game:
                cause = f"expected a position or moves, found {quoted(text.strip())}"
                raise draft.error(number, cause)
            read_game(draft, text)
        except NotationError as error:
            draft.fail(error)
        yield draft
        draft, above_first_game = Draft(source), False
