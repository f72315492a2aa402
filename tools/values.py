"""Settings as people type them: numbers, durations, switches and lists of key=value words."""

import math
import re
import shlex
import subprocess
import sys
from collections.abc import Callable, Mapping
from typing import Any

from .errors import MatchError

_SWITCHES = {"true": True, "yes": True, "on": True, "1": True}
_SWITCHES |= {"false": False, "no": False, "off": False, "0": False}
_MAX_SECONDS = 1e6


def command_line(*words: str) -> str:
    """As this system's shell wants it typed."""
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


def parse_integer(text: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise MatchError(f"{text!r} is not a whole number") from None


def parse_number(text: str) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise MatchError(f"{text!r} is not a number")
    return number


def parse_seconds(text: str) -> float:
    """Reads `1.5`, `1.5s`, `200ms` or `2:30`."""
    found = re.fullmatch(r"(?:(\d{1,6}):)?(\d+\.?\d*|\.\d+)\s*(ms|s|)", text.strip())
    if not found:
        raise MatchError(f"{text!r} is not a time: write seconds, as in 1.5, 200ms or 2:30")
    minutes, amount, unit = found.groups()
    seconds = 60 * int(minutes or 0) + float(amount) / (1000 if unit == "ms" else 1)
    check_seconds(text, seconds)
    return seconds


def check_seconds(name: str, seconds: float) -> None:
    if not 0 <= seconds <= _MAX_SECONDS:
        raise MatchError(f"{name} must be from 0 to {_MAX_SECONDS:,.0f} seconds")


def parse_switch(text: str) -> bool:
    try:
        return _SWITCHES[text.strip().lower()]
    except KeyError:
        raise MatchError(f"{text!r} is neither true nor false") from None


def parse_words(text: str, readers: Mapping[str, Callable[[str], Any]]) -> dict[str, Any]:
    """Reads `a=1 b=2` or `a=1,b=2`, each value with the reader for its key."""
    values = {}
    for word in re.sub(r"\s*=\s*", "=", text).replace(",", " ").split():
        key, equals, value = word.partition("=")
        if not equals or key.lower() not in readers:
            known = ", ".join(f"{name}=" for name in readers)
            raise MatchError(f"cannot read {word!r}: the words here are {known}")
        values[key.lower()] = readers[key.lower()](value)
    return values


def option_text(value: object) -> str:
    """A Python or TOML value as the protocols spell it."""
    return str(value).lower() if isinstance(value, bool) else str(value)


def printable(text: str) -> str:
    """`text` without what could end a line, steer a terminal or fail to encode."""
    return re.sub("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]", " ", text)
