"""How an engine or a match differs from what its folder has stored, in words."""

import json
import os
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...players.spec import EngineSpec
from ..field.entrants import Entrant
from ..field.identity import settings_of, traits
from ..store.folder import SETTINGS

_WITH_PATHS = {"command", "options", "environment"}


def changed_settings(old: Entrant, spec: EngineSpec, folder: Path) -> dict[str, str]:
    """In words, by the setting."""
    was, now = old.settings, settings_of(spec)
    same = {"name", "directory"} if _has_moved(was, now, folder) else {"name"}
    found = {key: "; ".join(differences(was.get(key), now[key], key)) for key in now}
    return {key: text for key, text in found.items() if text and key not in same}


def beyond_paths(changes: dict[str, str], old: Entrant, new: Entrant) -> dict[str, str]:
    """Without the settings in which only paths differ, as the files themselves are compared."""
    terms = {key: old.settings.get(key) for key in old.settings if key not in _WITH_PATHS}
    if traits(old) != traits(replace(new, settings={**new.settings, **terms})):
        return changes
    return {key: text for key, text in changes.items() if key not in _WITH_PATHS}


def changed_traits(old: Entrant, new: Entrant) -> Iterator[str]:
    return differences(traits(old), traits(new))


def changed_message(name: str, changes: str) -> str:
    return (
        f"{name} has changed since its earlier games ({changes}). --replay that engine's games, "
        "or count old and new as one with --allow-changed, or enter it under another name"
    )


def differences(old: Any, new: Any, name: str = "") -> Iterator[str]:
    """Between two settings as JSON holds them."""
    if isinstance(new, dict) and (isinstance(old, dict) or not new):
        for key in (old or {}) | new:
            yield from differences((old or {}).get(key), new.get(key), f"{name} {key}")
    elif old != new:
        was, now = ("unset" if value is None else json.dumps(value) for value in (old, new))
        yield f"{name.strip()} was {was}, now {now}"


def _has_moved(was: Mapping[str, Any], now: Mapping[str, Any], folder: Path) -> bool:
    """Whether an engine's working folder is gone, or was copied along with the match's."""
    old, new = was.get("directory"), now["directory"]
    if not (old and new):
        return False
    try:
        original = Path(old, os.path.relpath(folder, new), SETTINGS)
    except ValueError:  # They are on two drives.
        return not os.path.isdir(old)
    is_copy = original.exists() and not original.samefile(folder / SETTINGS)
    return is_copy or not os.path.isdir(old)
