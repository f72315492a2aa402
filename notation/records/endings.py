"""How a game ended, as people and programs spell it: results, and the sentences that give one."""

import re
import unicodedata
from typing import NamedTuple

DRAW, DOUBLE_FORFEIT = "1/2-1/2", "0-0"

_HALF = "(?:1/2|½|0?[.,]5)"
_DASH = r"\s{0,3}[-‐‑–—−ー:]\s{0,3}"
_SPELLINGS = {
    "1-0": f"1(?:[.,]0|F)?{_DASH}[0O](?:[.,]0|F)?",
    "0-1": f"[0O](?:[.,]0|F)?{_DASH}1(?:[.,]0|F)?",
    DRAW: f"{_HALF}{_DASH}{_HALF}|1/2|½|0[.,]5|[Dd]raw|DRAW",
    DOUBLE_FORFEIT: f"0F?{_DASH}0F?",
    "*": r"\*",
}
RESULT = "(?:(?:" + "|".join(_SPELLINGS.values()) + r")\.?)"
"""A pattern for every spelling that may stand among moves."""
_RESULT = re.compile("|".join(rf"({pattern})\.?" for pattern in _SPELLINGS.values()))
_LAST_RESULT = re.compile(rf"(?<!\S){RESULT}$|(?<=[\w+=#!?])(?:\*|1-0|0-1|1/2-1/2)$")
# An arbiter's signs, which among moves would be glyphs.
_SIGNS = {"+-": "1-0", "-+": "0-1", "--": DOUBLE_FORFEIT, "=": DRAW, "==": DRAW, "=-=": DRAW}
_REMARK = re.compile(r"\s+\(?[^\W\d].*")

_SIDE = "(?P<side>White|Black|Sente|Gote)"
_LOSES = re.compile(
    rf"{_SIDE} (?:resign|lose|lost|forfeit|disconnect|left the game|ma[dk]es? an illegal move)"
)
_WINS = re.compile(rf"{_SIDE} (?:wins|won|mates)")
_DRAWN = re.compile("The game is a draw|Draw by")
_TERMINATIONS = {
    "resign": "resign",
    "on time": "time",
    "left the game": "abandoned",
    "illegal move": "illegal_move",
    "forfeit": "forfeit",
    "impasse": "impasse",
}


class Verdict(NamedTuple):
    result: str
    termination: str | None = None


def plain_word(word: str) -> str:
    """At ASCII's width, with `½–½` as `1/2-1/2`."""
    return unicodedata.normalize("NFKC", word).replace("⁄", "/").replace("–", "-")


def result_of(text: str) -> str | None:
    """One of `RESULTS`, or `DOUBLE_FORFEIT`, if the text is a result and nothing else."""
    match = _RESULT.fullmatch(text)
    return list(_SPELLINGS)[match.lastindex - 1] if match and match.lastindex else None


def result_in_header(value: str) -> str | None:
    """Also knows `+/-` and `1-0 (forfeit)`."""
    text = _REMARK.sub("", plain_word(value[:100]))
    return result_of(text) or _SIGNS.get(re.sub(r"[\s/:]", "", text))


def split_result(text: str) -> tuple[str, str | None]:
    """What stands before a closing result, and that result, which may be glued to a move."""
    match = _LAST_RESULT.search(text, max(0, len(text) - 20))
    return (text[: match.start()], result_of(match[0])) if match else (text, None)


def verdict_in(comment: str) -> Verdict | None:
    """What a last comment announces, in the sentences of lishogi, cutechess and XBoard."""
    sentence = comment.rpartition("\n")[2].strip().removeprefix("book").lstrip(", ")
    if _DRAWN.match(sentence):
        return Verdict(DRAW)
    match = (loses := _LOSES.match(sentence)) or _WINS.match(sentence)
    if not match:
        return None
    rest = sentence[match.end() :].rstrip(".!")
    # "White wins a piece" and "Black loses time" say nothing of the result.
    if not re.fullmatch(r"(?:s|ed)?(?:(?:: | by | on time| due to ).*)?", rest):
        return None
    is_second = match["side"] in ("Black", "Gote")
    reasons = (reason for words, reason in _TERMINATIONS.items() if words in sentence)
    return Verdict(("1-0", "0-1")[is_second ^ bool(loses)], next(reasons, None))
