"""Reads a tournament's TOML file into the words that the command line would have given."""

import os
import tomllib
from collections.abc import Callable, Collection
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from notation import NotationError
from notation.files import read_text

from ...errors import MatchError
from ...players.spec import EngineSpec, spec_from_settings
from ...players.time_control import LIMIT_KEYS
from ...values import option_text, parse_integer
from ..formats import Stage
from .slips import parse_toml

_VERSION = 1
_PATHS = ("out", "openings", "log", "entrants")
_WORD_LISTS = ("sprt", "resign", "draw")
_NAME_LISTS = ("withdraw", "disqualify", "replay")
_TABLES = {"option": "option", "options": "option", "env": "env", "environment": "env"}
_STAGE_KEYS: dict[str, Callable[[str], object]] = {"name": str, "format": str.lower}
_STAGE_KEYS |= dict.fromkeys(("rounds", "groups", "advance"), parse_integer)


class Config(NamedTuple):
    settings: dict[str, str | list[str]]
    """As text, by the names of the options."""
    engines: list[EngineSpec]
    stages: list[Stage]


def read_config(path: Path, known: Collection[str], encoding: str | None = None) -> Config:
    """Relative paths start from the file's folder, so that the file works from anywhere."""
    data = read_toml(path, encoding)
    try:
        take_version(data)
        return _config(data, path.parent, known)
    except MatchError as error:
        raise MatchError(f"{path}: {error}") from None


def read_toml(path: Path, encoding: str | None = None) -> dict[str, Any]:
    try:
        return parse_toml(read_text(path, encoding=encoding), path)
    except OSError as error:
        raise MatchError(f"cannot read {path}: {error.strerror}") from None
    except NotationError as error:
        raise MatchError(str(error)) from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise MatchError(f"{path} is not valid TOML: {error}") from None


def _config(data: dict[str, Any], folder: Path, known: Collection[str]) -> Config:
    settings: dict[str, str | list[str]] = {}
    defaults, engines = {}, []
    stages: list[Stage] = []
    for spelling, value in data.items():
        key, entries = spelling.lower().replace("-", "_"), _as_list(value)
        if key in ("engine", "engines"):
            engines += [engine_words(entry, "each engine", "[[engine]]") for entry in entries]
        elif key == "defaults":
            defaults = engine_words(value, "defaults", "[defaults]")
        elif key in ("stage", "stages"):
            stages += map(_stage, entries)
        elif key not in known:
            choices = ", ".join(sorted({*known, "defaults", "engine", "stage"}))
            raise MatchError(f"unknown setting {spelling!r}: choose from {choices}")
        elif key in _WORD_LISTS and isinstance(value, dict):
            settings[key] = " ".join(f"{word}={_text(word, value[word])}" for word in value)
        elif key in _NAME_LISTS:
            settings[key] = [_text(key, name) for name in entries]
        elif key in _PATHS or (key == "start" and os.path.isfile(folder / _text(key, value))):
            settings[key] = str(folder / os.path.expanduser(_text(key, value)))
        else:
            settings[key] = _text(key, value)
    if "name" in defaults:
        raise MatchError("the engines cannot share a name")
    # These are the match's, which an engine's own limit and the command line replace as a whole.
    for key in defaults.keys() & {*LIMIT_KEYS, "ponder", "timeout"}:
        if key in settings:
            raise MatchError(f"{key} is set both at the top and in [defaults]")
        settings[key] = " ".join(defaults.pop(key))
    return Config(settings, [_engine(defaults | own, folder) for own in engines], stages)


def take_version(data: dict[str, Any]) -> None:
    """Remove and check the version first: a later format's settings would only look unknown."""
    for spelling in [key for key in data if key.lower() == "version"]:
        version = _text("version", data.pop(spelling))
        if version != str(_VERSION):
            raise MatchError(f"this release reads version {_VERSION}, not {version!r}")


def engine_words(entry: Any, subject: str, heading: str) -> dict[str, list[str]]:
    if not isinstance(entry, dict):
        raise MatchError(f"{subject} is a table that starts with {heading}")
    words: dict[str, list[str]] = {}
    for key, value in entry.items():
        if key in _TABLES and isinstance(value, dict):
            words |= {f"{_TABLES[key]}.{name}": [_text(name, value[name])] for name in value}
        else:
            words[key] = [_text(key, word) for word in _as_list(value)]
    return words


def _engine(words: dict[str, list[str]], folder: Path) -> EngineSpec:
    own = os.path.expanduser(" ".join(words.get("dir", ".")))
    spec = spec_from_settings(words | {"dir": [os.path.abspath(folder / own)]})
    if not spec.sandbox or "dir" in words:
        return spec

    def placed(word: object) -> str:
        text = option_text(word)
        return os.path.abspath(folder / text) if os.path.isfile(folder / text) else text

    # A sandbox would show the whole of the file's folder, where the other engines are.
    options = {name: placed(value) for name, value in spec.options.items()}
    return replace(spec, command=list(map(placed, spec.command)), options=options, directory=None)


def _stage(entry: Any) -> Stage:
    values: dict[str, Any] = {}
    for key, words in engine_words(entry, "each stage", "[[stage]]").items():
        if key not in _STAGE_KEYS:
            raise MatchError(f"unknown stage setting {key!r}: choose from {', '.join(_STAGE_KEYS)}")
        values[key] = _STAGE_KEYS[key](" ".join(words))
    return Stage(**values)


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _text(key: str, value: Any) -> str:
    if isinstance(value, dict | list):
        raise MatchError(f"{key} takes a single value")
    return option_text(value)
