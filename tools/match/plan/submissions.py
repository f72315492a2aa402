"""A folder of other people's programs, as entrants. Nothing in it is trusted."""

import logging
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ...connections.sandbox import try_sandbox
from ...errors import EngineError, MatchError
from ...players.spec import EngineSpec, find_sandbox, spec_from_settings
from ...players.time_control import LIMIT_KEYS
from ...values import printable
from ..field.entrants import plain_name
from .config import engine_words, read_toml, take_version

DEFAULT_MEMORY = 256
_PROGRAM, _WORDS = "bot.py", "bot.toml"
_WANTED = f"An entrant is a NAME.py, or an unpacked folder with a {_PROGRAM} or a {_WORDS}"
_ORGANISERS_WORDS = ("name", "dir", "sandbox", "memory", "ponder", "timeout", *LIMIT_KEYS)
_LARGEST_WORDS = 1 << 16

_log = logging.getLogger(__name__)


def read_entrants(
    folder: str | os.PathLike[str], *, memory: int = DEFAULT_MEMORY, sandbox: bool = True
) -> list[EngineSpec]:
    """Each NAME.py, and each subfolder NAME with a bot.py or a bot.toml, in the order of names.

    One that cannot be entered is listed all the same, and forfeits with the cause.
    """
    try:
        paths = sorted(_contents(Path(folder).resolve()), key=lambda path: _name(path.name))
    except OSError as error:
        raise MatchError(f"cannot read {folder}: {error.strerror}") from None
    specs: dict[str, EngineSpec] = {}
    others: list[str] = []
    for path in paths:
        if not _is_entrant(path):
            others.append(_name(path.name))
            continue
        name = _name(path.name if os.path.isdir(path) else path.stem)
        while name in specs or name in ("", "?"):
            name += path.suffix or "_"
        try:
            spec = _enter(path, name)
        except MatchError as error:
            spec = EngineSpec([str(path)], defect=printable(str(error).replace(f"{path}/", "")))
        specs[name] = replace(spec, name=name, memory=memory, sandbox=sandbox, handed_in=True)
    if not specs:
        raise MatchError(f"{folder} holds no entrant. {_WANTED}")
    # Any of these may be all that somebody handed in, unless it is named after an entrant.
    entered = tuple(f"{name}." for name in specs)
    if left_out := [name for name in others if not name.startswith(entered)]:
        _log.warning("warning: left out: %s. %s", ", ".join(left_out), _WANTED)
    return list(specs.values())


def check_sandboxes(specs: Sequence[EngineSpec], folder: str | os.PathLike[str]) -> None:
    """Refuses a sandbox that cannot be had or would hide too little."""
    private = {"the match's folder": folder, "the home folder": os.path.expanduser("~")}
    for spec in specs:
        with suppress(EngineError):  # Then it will not start.
            if not (sandbox := find_sandbox(spec)):
                continue
            try_sandbox()
            others = (
                {"the other entrants": os.path.dirname(sandbox.own[0])} if spec.handed_in else {}
            )
            for name, path in (private | others).items():
                if sandbox.shows(path):
                    raise MatchError(
                        f"in its sandbox {spec.label} would see {name}, {path}: move one of them"
                    )


def _name(text: str) -> str:
    """macOS writes an accent apart from its letter."""
    return plain_name(printable(text))


def _is_entrant(path: Path) -> bool:
    if not os.path.isdir(path):
        return path.suffix.lower() == ".py"
    marks = (_unwrapped(path) / name for name in (_PROGRAM, _WORDS))
    return not os.access(path, os.X_OK) or any(map(os.path.lexists, marks))


def _contents(folder: Path) -> list[Path]:
    """Without strays, such as .DS_Store and __MACOSX."""
    return [path for path in folder.iterdir() if not path.name.startswith((".", "__"))]


def _unwrapped(folder: Path) -> Path:
    """An archive is often unpacked into a folder that holds nothing but another."""
    with suppress(OSError, ValueError):
        while True:
            [inner] = _contents(folder)
            if inner.is_symlink() or not inner.is_dir():
                break
            folder = inner
    return folder


def _enter(path: Path, name: str) -> EngineSpec:
    if path.is_symlink():
        raise MatchError("it is a link, which could lead to anybody's files")
    if not os.access(path, os.R_OK):
        raise MatchError("it may not be read")
    if not path.is_dir():
        return EngineSpec([str(_own_file(path, path.parent))])
    path = _unwrapped(path)
    words = _read_words(path) if os.path.lexists(path / _WORDS) else {}
    if ignored := [key for key in _ORGANISERS_WORDS if words.pop(key, None) is not None]:
        _log.warning("warning: %s's %s cannot set %s", name, _WORDS, ", ".join(ignored))
    if not words.get("cmd"):
        if not os.path.lexists(path / _PROGRAM):
            raise MatchError(f"its {_WORDS} has no cmd, and there is no {_PROGRAM}")
        words["cmd"] = [_own_file(path / _PROGRAM, path).name]
    spec = spec_from_settings(words | {"dir": [str(path)]})
    if not spec.command or any("\0" in word for word in spec.command):
        raise MatchError(f"the cmd of its {_WORDS} is no command")
    return spec


def _read_words(folder: Path) -> dict[str, list[str]]:
    path = _own_file(folder / _WORDS, folder)
    if path.stat().st_size > _LARGEST_WORDS:
        raise MatchError(f"{_WORDS} has over {_LARGEST_WORDS >> 10} KB")
    data = read_toml(path)
    take_version(data)
    return engine_words(data, _WORDS, "no heading")


def _own_file(path: Path, folder: Path) -> Path:
    if not Path(os.path.realpath(path)).is_relative_to(folder):
        raise MatchError(f"{path.name} is a link that leaves its folder")
    if not path.is_file():
        raise MatchError(f"{path.name} is not a file")
    return path
