"""The options that an engine declares, and the check of a value against them."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from ..errors import MatchError
from ..values import option_text, parse_integer, parse_switch

_USI_OPTION = re.compile(r"option\s+name\s+(.+?)\s+type\s+(\S+)(.*)")
_XBOARD_OPTION = re.compile(r"(.+?) -(\w+)(.*)")
_BUTTONS = ("button", "reset", "save")


@dataclass(frozen=True)
class Option:
    name: str
    kind: str
    choices: tuple[str, ...] = ()
    bounds: tuple[int, int] | None = None
    is_on: bool = False
    """Whether it is a switch that starts on."""

    def spell(self, value: object) -> str | None:
        """The value as the engine knows it, or None for a button."""
        text = option_text(value)
        if re.search("[\r\n]", text):
            raise MatchError("a value must be one line")
        if self.kind in _BUTTONS:
            return None
        if self.kind == "check":
            return option_text(parse_switch(text))
        if self.bounds and not self.bounds[0] <= parse_integer(text) <= self.bounds[1]:
            raise MatchError(f"{text} is not from {self.bounds[0]} to {self.bounds[1]}")
        if self.choices:
            for choice in self.choices:
                if choice.lower() == text.lower():
                    return choice
            raise MatchError(f"{text!r} is none of {', '.join(self.choices)}")
        return text


def option_key(name: str) -> str:
    """The same for `Move Overhead` and `move_overhead`, and for `Hash` and `USI_Hash`."""
    return re.sub("^u[sc]i_", "", name.lower().replace(" ", "_"))


def analysis_options(
    find: Callable[[str], Option | None], given: Mapping[str, object], multipv: int
) -> tuple[dict[str, object], dict[str, object]]:
    """What to set before an analysis, and after it. A book that was not asked for is closed."""
    chosen = {option_key(name): value for name, value in given.items()}
    before: dict[str, object] = {}
    after: dict[str, object] = {}
    if multipv > 1 or "multipv" in chosen:
        before["MultiPV"], after["MultiPV"] = multipv, chosen.get("multipv", 1)
    if "ownbook" not in chosen and (book := find("OwnBook")) and book.is_on:
        before["OwnBook"], after["OwnBook"] = False, True
    return before, after


def read_usi_option(line: str) -> Option | None:
    """USI and UCI declare options alike."""
    if not (found := _USI_OPTION.match(line)):
        return None
    name, kind, rest = found.groups()
    choices = re.split(r"\s+var\s+", rest)[1:] if kind == "combo" else []
    low, high = (re.search(rf"\b{word}\s+(-?\d{{1,20}})\b", rest) for word in ("min", "max"))
    bounds = (int(low[1]), int(high[1])) if kind == "spin" and low and high else None
    return Option(name, kind, tuple(choices), bounds, rest.lower().split() == ["default", "true"])


def read_xboard_option(feature: str) -> Option | None:
    if not (found := _XBOARD_OPTION.match(feature)):
        return None
    name, kind, rest = found.groups()
    choices = [word.strip().lstrip("*") for word in rest.split("///")] if kind == "combo" else []
    numbers = re.findall(r"-?\d{1,20}", rest) if kind in ("spin", "slider") else []
    bounds = (int(numbers[1]), int(numbers[2])) if len(numbers) == 3 else None
    return Option(name, kind, tuple(choices), bounds, kind == "check" and rest.strip() == "1")
