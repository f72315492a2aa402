"""Scores in KIF's comment lines. Every program gives them as the first player sees them."""

import re
from functools import lru_cache

from ..score import Evaluation

_MAX_NOTE_LENGTH = 40
# ShogiHome's lines, which we write too, and lishogi's. They hold nothing but the score.
_NOTE = re.compile(
    r"\*(?:評価値=(?P<centipawns>[+-]?[0-9]{1,10})|深さ=(?P<depth>[0-9]{1,5})"
    r"|詰み=(?P<winner>[先後])手勝ち:(?P<plies>[0-9]{1,5})手)"
    r"| ?\[%eval (?:(?P<pawns>[+-]?[0-9]{1,7}(?:\.[0-9]{1,9})?)|mate(?P<mate>-?[0-9]{1,5}))\]"
)
# ShogiGUI, Shogidokoro and Kishin Analytics; Piyo and K-Shogi; floodgate.
_REMARK = re.compile(
    r"\*(?!.*候補(?!1\b)[0-9])(?P<head>.*\s)?評価値\s+(?P<sign>[+-]?)(?P<mate>詰\s*)?(?P<size>[0-9]{1,9})"
    r"|(?:#(?:形勢|指し手)\[|\* )(?P<value>[+-]?[0-9]{1,9})(?:\]|$| [-+0-9])"
)
_DEPTH = re.compile(r"深さ\s+([0-9]{1,5})")


def is_note(text: str) -> bool:
    return bool(_NOTE.fullmatch(text))


def read_note(text: str) -> Evaluation | None:
    return _read_note(text) if len(text) < _MAX_NOTE_LENGTH else None


@lru_cache(maxsize=4096)
def _read_note(text: str) -> Evaluation | None:
    match = _NOTE.fullmatch(text)
    if not match:
        return None
    if match["winner"]:
        return Evaluation(mate=int(match["plies"]) * (1 if match["winner"] == "先" else -1))
    if match["mate"]:
        return Evaluation(mate=_with_its_move(int(match["mate"])))
    if match["depth"]:
        return Evaluation(depth=int(match["depth"]))
    return Evaluation(int(match["centipawns"] or round(100 * float(match["pawns"]))))


def read_remark(text: str) -> Evaluation | None:
    """The score in a line that says more, or is not the player's own, and so stays a comment."""
    if text.startswith("#") and (research := read_note("*" + text[1:])):
        return research._replace(mate=research.mate and _with_its_move(research.mate))
    match = _REMARK.match(text[:300])
    if not match:
        return None
    if match["value"]:
        return Evaluation(int(match["value"]))
    head, size = match["head"] or "", int(match["sign"] + match["size"])
    depth = int(found[1]) if (found := _DEPTH.search(head)) else None
    if not match["mate"]:
        return Evaluation(size, None, depth)
    return Evaluation(None, size if head.startswith("対局") else _with_its_move(size), depth)


def _with_its_move(plies: int) -> int:
    """An analysis counts from the position after the move."""
    return plies + (1 if plies > 0 else -1)


def write_notes(evaluation: Evaluation) -> list[str]:
    centipawns, mate, depth = evaluation
    notes = [] if centipawns is None else [f"*評価値={centipawns}"]
    if mate is not None:
        notes.append(f"*詰み={'先' if mate > 0 else '後'}手勝ち:{abs(mate)}手")
    return notes if depth is None else [*notes, f"*深さ={depth}"]
