"""Reads a tournament's TOML file into the words that the command line would have given."""

import os
import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import Any

from notation import NotationError
from notation.files import read_text

from ..engines.errors import MatchError
from ..engines.spec import EngineSpec, spec_from_settings
from ..engines.values import option_text

_VERSION = 1
_PATHS = ("out", "openings", "log")
_WORD_LISTS = ("sprt", "resign", "draw")


def read_config(path: Path, known: Collection[str]) -> tuple[dict[str, str], list[EngineSpec]]:
    """The settings as text, by their keys among `known`, and the engines.

    Relative paths start from the file's folder, so that the file works from anywhere.
    """
    try:
        data = tomllib.loads(read_text(path))
    except OSError as error:
        raise MatchError(f"cannot read {path}: {error.strerror}") from None
    except NotationError as error:
        raise MatchError(str(error)) from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise MatchError(f"{path} is not valid TOML: {error}") from None
    settings, engines = {}, []
    try:
        _take_version(data)
        for spelling, value in data.items():
            key = spelling.lower().replace("-", "_")
            if key in ("engine", "engines"):
                entries = value if isinstance(value, list) else [value]
                engines += [_engine(entry, path.parent) for entry in entries]
            elif key not in known:
                choices = ", ".join(sorted({*known, "engine"}))
                raise MatchError(f"unknown setting {spelling!r}: choose from {choices}")
            elif key in _WORD_LISTS and isinstance(value, dict):
                settings[key] = " ".join(f"{word}={_text(word, value[word])}" for word in value)
            elif key in _PATHS:
                settings[key] = str(path.parent / os.path.expanduser(_text(key, value)))
            else:
                settings[key] = _text(key, value)
    except MatchError as error:
        raise MatchError(f"{path}: {error}") from None
    return settings, engines


def _take_version(data: dict[str, Any]) -> None:
    """Remove and check the version first: a later format's settings would only look unknown."""
    for spelling in [key for key in data if key.lower() == "version"]:
        version = _text("version", data.pop(spelling))
        if version != str(_VERSION):
            raise MatchError(f"this release reads version {_VERSION}, not {version!r}")


def _engine(entry: Any, folder: Path) -> EngineSpec:
    if not isinstance(entry, dict):
        raise MatchError("each engine is a table that starts with [[engine]]")
    words: dict[str, list[str]] = {}
    for key, value in entry.items():
        if key in ("option", "options") and isinstance(value, dict):
            words |= {f"option.{name}": [_text(name, value[name])] for name in value}
        else:
            words[key] = [
                _text(key, word) for word in (value if isinstance(value, list) else [value])
            ]
    words["dir"] = [os.path.abspath(folder / os.path.expanduser(" ".join(words.get("dir", "."))))]
    return spec_from_settings(words)


def _text(key: str, value: Any) -> str:
    if isinstance(value, dict | list):
        raise MatchError(f"{key} takes a single value")
    return option_text(value)
