"""USI lines: one game or position a line, with or without the word `position`."""

import re
import unicodedata
from collections.abc import Iterator

from ..errors import quoted
from ..game import RESULTS, Game
from ..spelling import looks_like_a_move
from .draft import Draft, NumberedLines

_REMARK = re.compile(r"(?:^|\s)(?:#|//)|;")
_BOARD = re.compile(r"(?=[^a-z]*[a-z])[+\w]+(?:/[+\w]+){2,}(?:\[\S*)?", re.I)
_KEYWORDS = ("startpos", "sfen", "fen", "moves")


def write(game: Game) -> str:
    """Always with the SFEN, since `startpos` would not say which board."""
    moves = " ".join(move.usi() for move in game.mainline_moves())
    return f"position sfen {game.board().sfen()}{' moves ' if moves else ''}{moves}\n"


def is_game(text: str) -> bool:
    return _holds_a_game(_words(text[:500]))


def _words(text: str) -> list[str]:
    text = _REMARK.split(unicodedata.normalize("NFKC", text), maxsplit=1)[0]
    return text.replace(",", " ").split()


def _holds_a_game(words: list[str]) -> bool:
    """A title may mention a move, but it does not begin with one or hold a position."""
    opening = [word.lower() for word in words[:2]]
    return (
        "startpos" in opening
        or opening in (["position", keyword] for keyword in _KEYWORDS)
        or any(map(looks_like_a_move, words if opening[:1] == ["position"] else words[:2]))
        or any(_BOARD.fullmatch(word) for word in words[:3])
    )


def read(lines: NumberedLines, source: str) -> Iterator[Draft]:
    draft, above_first_game = Draft(source), True
    for number, text in lines:
        if not (words := _words(text)):
            continue
        if _holds_a_game(words):
            draft.line = number
            _read_game(words, draft)
            yield draft
            draft, above_first_game = Draft(source), False
        elif above_first_game:
            draft.pass_over(number, text)
        else:
            raise draft.error(number, f"expected a position or moves, found {quoted(text.strip())}")


def _read_game(words: list[str], draft: Draft) -> None:
    def skip(*keywords: str) -> bool:
        found = bool(words) and words[0].lower() in keywords
        del words[:found]
        return found

    skip("position")
    has_position = skip("sfen", "fen") or (words and "/" in words[0])
    if not skip("startpos") and has_position:
        # A reserve such as 2g2e looks like a move, so the third field always belongs to an SFEN.
        end = 2 if words and "[" in words[0] else 3
        while end < len(words) and (words[end] == "-" or words[end].isdigit()):
            end += 1
        fields = [word.lower() for word in words[:end]]
        end = fields.index("moves") if "moves" in fields else end
        draft.position, draft.position_line = " ".join(words[:end]), draft.line
        del words[:end]
    skip("moves")
    if words and words[-1] in RESULTS:
        draft.result = words.pop()
    if words and words[-1].lower() == "resign":
        draft.headers["Termination"] = words.pop().lower()
        draft.presumed_result = "loss"
    for word in words:
        draft.add_move(draft.line, word)
