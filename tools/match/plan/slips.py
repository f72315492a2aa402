"""Parses TOML, and names the slips that it would misread, or only call an invalid value."""

import re
import tomllib
from pathlib import Path
from typing import Any

from ...errors import MatchError

_LONGEST_FILE = 200_000
# The parser's time and memory grow with the square of their number.
_MOST_KEY_PARTS = 20
_STRING_OR_REMARK = re.compile(r""""(?:[^"\\]|\\.)*+(?:"|(?P<open>))|'[^']*'|#.*""")
_MEANT_ESCAPE = re.compile(r'\\(?:[\\"]|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8})')
_PATH_SEPARATOR = re.compile(r"[\w:.~]\\\S")
# What a word processor or a web page puts in.
_LOOKALIKES = {
    "[\u2018-\u201f«»]": "a curly quote; type a straight one",
    "[\xa0\u2000-\u200b\u202f\u3000]": "a no-break or other special space; type a plain one",
    "[\u2010-\u2015\u2212]": "a dash; type a plain hyphen",
}


def parse_toml(text: str, path: Path) -> dict[str, Any]:
    if len(text) > _LONGEST_FILE:
        raise MatchError(f"{path}: a tournament file has at most {_LONGEST_FILE:,} characters")
    lines = text.split("\n")
    for number, line in enumerate(lines, 1):
        words = re.split("[=,]", _STRING_OR_REMARK.sub("", line))
        if any(word.count(".") >= _MOST_KEY_PARTS for word in words):
            raise MatchError(f"{path}, line {number}: a key has at most {_MOST_KEY_PARTS} parts")
        strings = (found[0] for found in _STRING_OR_REMARK.finditer(line) if found[0][0] == '"')
        if any(_PATH_SEPARATOR.search(_MEANT_ESCAPE.sub("", string)) for string in strings):
            raise MatchError(
                f"{path}, line {number}: between double quotes a backslash begins an escape. "
                r"Write a path in single quotes, as in 'C:\tools\new.exe', or with /"
            )
    try:
        data = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        if place := re.search(r"at line (\d+)", str(error)):
            unquoted = _STRING_OR_REMARK.sub(_if_left_open, lines[int(place[1]) - 1])
            for lookalike, cause in _LOOKALIKES.items():
                if re.search(lookalike, unquoted):
                    raise MatchError(f"{path}, line {place[1]} has {cause}") from None
        raise
    if all(data[key] in ({}, []) for key in data if key.lower() != "version"):
        raise MatchError(f"{path} is empty: it names no engine and no setting")
    return data


def _if_left_open(string: re.Match[str]) -> str:
    return "" if string["open"] is None else string[0]
