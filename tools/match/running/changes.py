"""How an engine or a match differs from what its folder has stored, in words."""

import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ...players.spec import EngineSpec
from ...values import option_text
from ..field.entrants import Entrant
from ..store.folder import SETTINGS
from .tasks import Examination


def settings_of(spec: EngineSpec) -> dict[str, Any]:
    return {
        "command": list(spec.command),
        "name": spec.name,
        "protocol": spec.protocol,
        "directory": spec.directory,
        "options": {name: option_text(value) for name, value in spec.options.items()},
        "environment": dict(spec.environment),
        "limit": str(spec.limit),
        "variant": spec.variant,
        "ponder": spec.ponder,
    }


def changed_settings(old: Entrant, spec: EngineSpec, folder: Path) -> dict[str, str]:
    """In words, by the setting."""
    was, now = old.settings, settings_of(spec)
    same = {"name", "directory"} if _has_moved(was, now, folder) else {"name"}
    found = {key: "; ".join(differences(was.get(key), now[key], key)) for key in now}
    return {key: text for key, text in found.items() if text and key not in same}


def changed_message(name: str, changes: str) -> str:
    return (
        f"{name} has changed since its earlier games ({changes}). --replay that engine's games, "
        "or count old and new as one with --allow-changed, or enter it under another name"
    )


def changed_files(old: Mapping[str, str], new: Mapping[str, str]) -> Iterator[str]:
    for role in old:
        if old[role] != new.get(role):
            subject = f"its {role}" if " " not in role else f"the file of its {role}"
            yield f"{subject} {'differs' if role in new else 'is gone'}"


def differences(old: Any, new: Any, name: str = "") -> Iterator[str]:
    """Between two settings as JSON holds them."""
    if isinstance(new, dict) and (isinstance(old, dict) or not new):
        for key in (old or {}) | new:
            yield from differences((old or {}).get(key), new.get(key), f"{name} {key}")
    elif old != new:
        was, now = ("unset" if value is None else json.dumps(value) for value in (old, new))
        yield f"{name.strip()} was {was}, now {now}"


def changes_of_program(old: Entrant, found: Examination) -> Iterator[str]:
    """What is missing from an engine that cannot start is no change, since it will not play."""
    yield from changed_files(
        old.files, {**old.files, **found.files} if found.error else found.files
    )
    # A launcher stays the same when the engine behind it is upgraded.
    if old.identity.name and not found.error and old.identity.name != found.identity.name:
        yield f"it called itself {old.identity.name!r}, now {found.identity.name!r}"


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
