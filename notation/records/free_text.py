"""What people put around moves in running text: numbers, arrows, glyphs and asides."""

import re
import unicodedata

from .glyphs import NULL_MOVES

# One character for one, so that a comment can be cut from the line as it was written.
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "\u3000\xa0−–‐", "  ---"
)
_HALF_WIDTH_KANA = re.compile("[\uff61-\uff9f]+")
_GAP = r"[\s,、。・→⇒~〜①-⑳]*+"
_NUMBER = r"(?:\(?(?P<number>[0-9]{1,6})(?:手目)?(?P<dots>\.\.\.)?[.):,]?\s*)?"
_GLYPH = r"(?P<glyph>[!?]{1,2}|\s*(?:\+/[-=]|[-=]/\+|\+=|=\+|[±∓∞⩲⩱]|\+-(?!\w)|-\+(?!\w)))?"
_NULL_MOVE = rf"[▲△☗☖▽]?(?P<null>{'|'.join(sorted(NULL_MOVES))})(?![\w:-])"
SKIP_GAP = re.compile(_GAP)
ASIDE = re.compile(_GAP + r"(?:\(([^()]*)\)|\{([^{}]*)\}|【([^【】]*)】)")
COMMENT_MARK = re.compile(r"[#;*'※]|//")
RULE = re.compile(r"[-=_─━]{3,}")


def steps_of(move: str) -> re.Pattern[str]:
    """A pattern for a move in running text, with its number and its glyph."""
    return re.compile(f"{_GAP}{_NUMBER}(?:(?P<move>{move})|{_NULL_MOVE}){_GLYPH}")


def tidy(text: str) -> tuple[str, str]:
    """The line, and the same at ASCII's width."""
    text = text.strip()
    if text.isascii():
        return text, text
    text = _HALF_WIDTH_KANA.sub(lambda kana: unicodedata.normalize("NFKC", kana[0]), text)
    text = unicodedata.normalize("NFC", text)
    return text, text.translate(_NARROW)
