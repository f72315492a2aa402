"""What PGN and KIF share about headers."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from functools import lru_cache

from ..errors import quoted
from ..tree import GameTree
from ..variants import VARIANTS, Variant, get_variant
from .draft import Draft, one_line

# Other programs know one variant a board, so the rulebook's rules are named in a header of ours.
RULES_HEADER = "YokaiVariant"
DERIVED = ("Result", "Variant", RULES_HEADER, "VariantMen", "FEN", "SFEN", "SetUp")
"""Headers that writers make from the game itself."""
_KNOWN = "Event Site Date Round White Black Time TimeControl Termination WhiteElo BlackElo"
_BY_LOWER_CASE = {name.lower(): name for name in (*_KNOWN.split(), *DERIVED)}
_WRAPPER = re.compile(r"Header[0-9]+")
_VARIANT_WORDS = {
    "dobutsu": ("dobutsu", "doubutsu", "どうぶつ", "動物"),
    "gorogoro": ("gorogoro", "ごろごろ", "ゴロゴロ"),
}
_PLUS = re.compile(r"(gorogoro)[\s_-]*(?:plus|\+)(?:\s*shou?gi)?", re.I)
_LANCE_OR_KNIGHT = re.compile("[LNln]")
_FILLER = re.compile(r"[\W_]|shou?gi|しょうぎ|将棋|56")


def usual_spelling(name: str) -> str:
    return _BY_LOWER_CASE.get(name.lower(), name)


def variant_named(name: str) -> Variant | None:
    """Also knows spellings such as `Dōbutsu Shogi` and `ごろごろどうぶつしょうぎ`."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name.lower()))
    word = _FILLER.sub("", unicodedata.normalize("NFC", plain))
    for variant, spellings in _VARIANT_WORDS.items():
        if word in spellings or word.removesuffix("どうぶつ") in spellings:
            return get_variant(variant)
    return VARIANTS.get(word)


def settle_variant(draft: Draft) -> None:
    """Take the variant from the headers that name it, ours before the usual one."""
    for header in ("Variant", RULES_HEADER):
        if name := draft.headers.get(header):
            if plain := _PLUS.fullmatch(name):
                _check_plain_gorogoro(draft, name, draft.header_lines[header])
            draft.variant = variant_named(plain[1] if plain else name)
            if draft.variant is None:
                cause = f"the variant {quoted(name)} is not one of {', '.join(VARIANTS)}"
                raise draft.error(draft.header_lines[header], cause)


def _check_plain_gorogoro(draft: Draft, name: str, line: int) -> None:
    """pychess's game is ours only from a position that lacks its two extra pieces."""
    if not draft.position or _LANCE_OR_KNIGHT.search(draft.position.split()[0]):
        raise draft.error(
            line,
            f"this game of {quoted(name)} has lances or knights, so it is not one of ours; "
            "pychess's start 'Original (No N+L)' has none",
        )


def rules_header(game: GameTree) -> dict[str, str]:
    variant = game.variant
    return {} if variant.name == variant.common_name else {RULES_HEADER: variant.name}


def wrap(headers: Mapping[str, str], is_allowed: Callable[[str], object]) -> dict[str, str]:
    """The game's own headers. One whose name the format cannot hold goes inside a `HeaderN`."""
    written: dict[str, str] = {}
    for name, value in headers.items():
        own_name, text = _wrapped(name, str(value), is_allowed)
        if own_name not in DERIVED:
            written[own_name or f"Header{len(written) + 1}"] = text
    return written


@lru_cache(maxsize=256)  # A match's games share most of their headers.
def _wrapped(name: str, value: str, is_allowed: Callable[[str], object]) -> tuple[str, str]:
    """The name, if it needs no wrapper, and the text."""
    usual = usual_spelling(name)
    if usual in DERIVED or (is_allowed(name) and not _WRAPPER.fullmatch(name)):
        return usual, one_line(value)
    return "", one_line(f"{name}: {value}")


def unwrap(headers: Mapping[str, str]) -> dict[str, str]:
    """The inverse of `wrap`."""
    read = {}
    for name, value in headers.items():
        inner_name, colon, inner_value = f"{value} ".partition(": ")
        if colon and _WRAPPER.fullmatch(name):
            name, value = inner_name, inner_value.strip()
        if usual_spelling(name) not in DERIVED:
            read[usual_spelling(name)] = value
    return read
