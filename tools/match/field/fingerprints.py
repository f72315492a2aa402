"""Digests of an engine's program and files, by which a new build is told from the old one."""

import hashlib
import importlib.util
import os
import re
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from ...errors import EngineError
from ...players.spec import EngineSpec, find_command
from ...values import option_text

_PROGRAM, _SCRIPT = "program", "script"
# An engine writes to these, so they change by themselves.
_OUTPUT = re.compile(r"(?<![A-Za-z])(log|LOG)|Log|(?i:logfile|trace|debug)")
_LEFT_BY_BUILDS = (".pyc", ".c", ".o")
_LAUNCHER = os.path.join(sysconfig.get_path("scripts"), "yokai-engine")
_BLOCK = 1 << 18
# A larger file is known by its size and this many evenly spaced blocks.
_MOST_BLOCKS = 1024


def program_digests(spec: EngineSpec) -> dict[str, str]:
    """Of the program and of the script that it runs, if any. Quick, unless one has changed."""
    if not spec.command:
        return {}
    try:
        command = find_command(spec)
    except EngineError:
        return {}
    if _is_ours(command):
        return {}
    files = {_PROGRAM: command[0]}
    word = next((word for word in command[1:] if not re.fullmatch(r"-\w+", word)), "-")
    if not word.startswith("-") and not _OUTPUT.search(os.path.basename(word)):
        files[_SCRIPT] = _path(spec, word)
    return {role: digest for role in files if (digest := _digest(files[role]))}


def all_digests(spec: EngineSpec) -> dict[str, str]:
    """Those, and of each file that an argument, an option or a variable names, by its role."""
    digests = program_digests(spec)
    with suppress(EngineError):
        if _is_ours(find_command(spec)) and (package := importlib.util.find_spec("usi_engine")):
            digests[_PROGRAM] = _folder_digest(Path(package.origin or "").parent, "**/*")
    script = digests.get(_SCRIPT)
    for role, key, value in _given(spec):
        if value and not _OUTPUT.search(f"{key} {os.path.basename(value)}"):
            path = _path(spec, value)
            # Engines such as YaneuraOu are given the folder of their network.
            is_folder = role.startswith("option") and os.path.isdir(path)
            digest = _folder_digest(Path(path), "*") if is_folder else _digest(path)
            if digest and digest != script:
                digests[role] = digest
    return digests


def fingerprint(digests: Mapping[str, str]) -> str:
    """One short text for them all; empty for a program that was not found."""
    return _combined(f"{role}={digests[role]}" for role in sorted(digests))


def _given(spec: EngineSpec) -> Iterator[tuple[str, str, str]]:
    """Each value with its role, and with the word that says what it is for."""
    for number, word in enumerate(spec.command[1:], 1):
        key, _, value = word.rpartition("=")
        before = spec.command[number - 1]
        yield f"argument {number}", key or (before if before.startswith("-") else ""), value
    for name, setting in spec.options.items():
        yield f"option {name}", name, option_text(setting)
    for name, value in spec.environment.items():
        yield f"variable {name}", name, value


def _is_ours(command: list[str]) -> bool:
    """Then the program is only a launcher, and what counts is the package."""
    is_module = command[0] == sys.executable and "usi_engine" in command[2:4]
    return is_module or os.path.splitext(command[0])[0].lower() == _LAUNCHER.lower()


def _path(spec: EngineSpec, word: str) -> str:
    return os.path.abspath(os.path.join(spec.directory or "", os.path.expanduser(word)))


def _folder_digest(folder: Path, pattern: str) -> str:
    paths = (
        path
        for path in sorted(folder.glob(pattern))
        if path.suffix not in _LEFT_BY_BUILDS and not _OUTPUT.search(path.name)
    )
    return _combined(filter(None, map(_digest, map(str, paths))))


def _combined(parts: Iterable[str]) -> str:
    text = " ".join(parts)
    return text and hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def _digest(path: str) -> str:
    """Empty unless it is a file with something in it."""
    with suppress(OSError, ValueError):
        if os.path.isfile(path) and (status := os.stat(path)).st_size:
            return _read_digest(path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    return ""


@lru_cache(1024)
def _read_digest(path: str, size: int, *times: int) -> str:
    digest = hashlib.sha256(str(size).encode())
    with open(path, "rb") as stream:
        for start in range(0, size, max(_BLOCK, size // _MOST_BLOCKS)):
            stream.seek(start)
            digest.update(stream.read(_BLOCK))
    return digest.hexdigest()[:16]
