"""The signs that annotators put beside moves, and the move that is none."""

import re
from functools import lru_cache

from ..spelling import looks_like_a_move

NULL_MOVES = frozenset(("--", "Z0", "0000", "@@@@", "null", "pass", "パス"))
# By their numbers in PGN. There, as here, White is the first player.
_SPELLINGS = {
    1: "!",
    2: "?",
    3: "!!",
    4: "??",
    5: "!?",
    6: "?!",
    7: "□",
    10: "=",
    13: "∞ ~",
    14: "+= +/= ⩲",
    15: "=+ =/+ ⩱",
    16: "+/- ±",
    17: "-/+ ∓",
    18: "+-",
    19: "-+",
    20: "+-- ++-",
    21: "--+ -++",
    22: "⨀",
    32: "⟳",
    36: "↑",
    40: "→",
    44: "=/∞ =∞",
    132: "⇆",
    140: "∆",
    146: "N",
}
GLYPHS = {glyph: nag for nag, glyphs in _SPELLINGS.items() for glyph in glyphs.split()}
_NAG = re.compile(r"\$(25[0-5]|2[0-4][0-9]|1?[0-9]{1,2})")
# On a move, a lone = declines a promotion, and a sign that begins with + is read at its shortest.
_ATTACHED = sorted(set(GLYPHS) - {"=", "N", "++-"}, key=len, reverse=True)
_LAST_GLYPH = re.compile(f"(.+?)({'|'.join(map(re.escape, _ATTACHED))})")
_MAX_WORD_LENGTH = 40


def split_glyphs(word: str) -> tuple[str, tuple[int, ...]]:
    """The move in a word, which may be empty, and the numbers of its glyphs."""
    return _split(word) if len(word) < _MAX_WORD_LENGTH else (word, ())


@lru_cache(maxsize=8192)
def _split(word: str) -> tuple[str, tuple[int, ...]]:
    word = word.replace("−", "-").replace("–", "-")
    if nag := _NAG.fullmatch(word):
        return "", (int(nag[1]),) if int(nag[1]) else ()
    if word in GLYPHS:
        return "", (GLYPHS[word],)
    if not looks_like_a_move(word) and (match := _LAST_GLYPH.fullmatch(word)):
        move, nags = _split(match[1])
        return move, (*nags, GLYPHS[match[2]])
    return word, ()
