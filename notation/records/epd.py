"""EPD: a position a line, with operations such as `bm G@e5; id "x";`. They become headers."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace

from ..errors import quoted
from ..spelling import looks_like_a_move
from ..tree import GameTree
from ..variants import SMALL
from . import usi
from .algebraic import CHECK_OR_PROMOTION, leave_dialect_open
from .draft import Draft, NumberedLines
from .headers import rules_header, settle_variant, usual_spelling, wrap

_STRING = r'"(?:[^"\\]|\\.)*+"'
_STRINGS = re.compile(f"({_STRING}?)")
_OPCODE = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
_OPERANDS = re.compile(f'(?:{_STRING}|[^";])*+')
_OPERATION = re.compile(rf"[\s;]*+({_OPCODE.pattern})(?![^\s;])({_OPERANDS.pattern})(?:;|$)")
_OPERAND = re.compile(rf"{_STRING}|[^\s,]+")
_FEN_OR_SFEN = re.compile(
    r"\s*(?:position\s+)?(?:s?fen\s+)?([^\s;/]*/[^\s;]*\s+[bwBW]"
    r"(?:(?<!\]\s.)\s+(?:[1-9]?[KRBPLGECSkrbplgecs])++(?![^\s;]))?(?:\s+(?:-|[0-9]+)(?![^\s;]))*+)"
)
_USUAL_OPCODE = re.compile(r'\s+(?:[abdps]m|id|pv|ce|hmvc|fmvn|variant|[cv][0-9](?=\s+"))\s')
_TAKES_TEXT = re.compile(r"id|eco|nic|[cv][0-9]|[A-Z].*")
_LISTS_MOVES = ("bm", "am")
# An EPD line is its last position, so the way there goes into two operations of our own.
_START, _PLAYED = "played_from", "played"
_NOT_HEADERS = ("hmvc", "fmvn", _START, _PLAYED)


def operations(game: GameTree) -> dict[str, tuple[str, ...]]:
    found = {}
    for name, value in game.headers.items():
        is_text = _TAKES_TEXT.fullmatch(name)
        found[name] = (value,) if is_text else tuple(map(_unquoted, _OPERAND.findall(value)))
    return found | {"variant": (game.variant.name,)}


def _unquoted(text: str) -> str:
    return re.sub(r'\\(["\\])', r"\1", text[1:-1]) if re.fullmatch(_STRING, text) else text


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _is_allowed(name: str) -> bool:
    return bool(_OPCODE.fullmatch(name)) and name not in _NOT_HEADERS


def write(game: GameTree) -> str:
    start, end = game.board(), game.end().board()
    played = " ".join(move.uci() for move in end.move_stack)
    headers = wrap(game.headers, _is_allowed)
    is_puzzle = "sm" in headers and len(end.move_stack) == 1
    shown = start if is_puzzle else end
    if is_puzzle:
        headers["sm"] = played
    elif end.move_stack or not headers.keys() & _LISTS_MOVES:
        headers.pop("sm", None)
    if game.result != end.result():
        headers["Result"] = game.result
    # First, since a header's name there might pass for a move.
    headers = {"variant": game.variant.common_name, **rules_header(game), **headers}
    if shown.fullmove_number > 1:
        headers["fmvn"] = str(shown.fullmove_number)
    # FEN counts whole moves, so it cannot hold every SFEN's number.
    if shown.move_stack or start.ply() % 2 != start.turn:
        headers[_START] = _quoted(start.sfen())
    if shown.move_stack:
        headers[_PLAYED] = played
    written = (f" {name} {_operands(name, value)}".rstrip() for name, value in headers.items())
    # cutechess, which has only the small board, takes a shogi game's fourth field for its number.
    fourth = shown.fullmove_number if game.variant.grid is SMALL.grid else "-"
    return f"{' '.join(shown.fen().split()[:2])} - {fourth}{';'.join(written)};\n"


def _operands(opcode: str, value: str) -> str:
    is_text = _TAKES_TEXT.fullmatch(opcode) or not _OPERANDS.fullmatch(value)
    return _quoted(value) if is_text else value


def _plain(text: str) -> str:
    """At ASCII's width, but for what stands in quotes."""
    parts = _STRINGS.split(text if '"' in text else re.sub("[“”]", '"', text))
    parts[::2] = (unicodedata.normalize("NFKC", part) for part in parts[::2])
    return "".join(parts)


def read_line(draft: Draft, text: str) -> None:
    text = _plain(text).rstrip("; \t")
    position = _FEN_OR_SFEN.match(text)
    if not position:
        raise draft.error(draft.line, f"expected a FEN and its operations, found {quoted(text)}")
    start = position.end()
    while start < len(text):
        match = _OPERATION.match(text, start)
        if not match:
            rest = text[start:].lstrip("; \t")
            if not rest.startswith(("#", "//")):
                cause = f'expected an operation such as id "x"; found {quoted(rest)}'
                raise draft.error(draft.line, cause)
            draft.steps.append(("comment", draft.line, rest.lstrip("#/")))
            break
        name, value, start = usual_spelling(match[1]), match[2].strip(), match.end()
        draft.add_header(
            draft.line, name, _unquoted(value) if _TAKES_TEXT.fullmatch(name) else value
        )
    _settle(draft, position[1].split())


def _settle(draft: Draft, fields: list[str]) -> None:
    line, headers = draft.line, draft.headers
    headers.pop("hmvc", None)  # It counts towards a rule that these games lack.
    if number := headers.pop("fmvn", None):
        if "[" in fields[0] or fields[2:4] == ["-", "-"]:
            fields = [*fields[:2], "- - 0", number]
        else:
            fields = [*fields[:3], number]
    draft.position = " ".join(fields)
    supplied = _OPERAND.findall(headers.get("sm", ""))
    played = headers.pop(_PLAYED, "").split()
    if start := headers.pop(_START, None):
        draft.position, shown = _unquoted(start), draft.position
    for move in played:
        draft.add_move(line, move)
    if start:
        draft.steps.append(("position", line, shown))
    before = len(draft.steps)
    for move in supplied:
        draft.add_move(line, move)
    leave_dialect_open(draft)
    after = len(draft.steps)
    for opcode in _LISTS_MOVES:
        for move in map(_unquoted, _OPERAND.findall(headers.get(opcode, ""))):
            draft.steps.append(("candidate", line, move))
            if CHECK_OR_PROMOTION.fullmatch(move):
                draft.steps.append(("check_or_promotion", line, move))
    draft.result = draft.stated_result()
    settle_variant(draft)
    # Puzzles play sm first. In the standard, all of a line's moves start from its position.
    if supplied and len(draft.steps) > after:
        steps = [*draft.steps[:before], *draft.steps[after:]]
        steps += (("candidate", line, move) for move in supplied)
        draft.fallback = replace(draft, steps=steps)


def is_epd(text: str) -> bool:
    """Whether operations follow a position, and not moves or a remark in plain words."""
    text = _plain(text)
    if not (position := _FEN_OR_SFEN.match(text)):
        return False
    operation = _OPERATION.match(text, position.end())
    if _USUAL_OPCODE.match(text, position.end()):
        return True
    if not operation or ";" not in text:
        return False
    if text[position.end() :].lstrip().startswith(";"):
        return True
    word = operation[1].lower()
    return word != "moves" and not looks_like_a_move(operation[1]) and not word[1:2].isdigit()


def read(lines: NumberedLines, source: str) -> Iterator[Draft]:
    return usi.read(lines, source, read_line)


def read_among_usi_lines(lines: NumberedLines, source: str) -> Iterator[Draft]:
    """A position with no operation is a USI line too, so one file may hold both."""

    def read_either(draft: Draft, text: str) -> None:
        (read_line if is_epd(text) else usi.read_line)(draft, text)

    return usi.read(lines, source, read_either)
