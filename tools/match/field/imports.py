"""What a Python file imports and names, found by reading it and never by running it."""

import ast
import glob
import os
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from typing import NamedTuple

# These are libraries even where they are installed for editing.
LIBRARIES = sys.stdlib_module_names | {"notation", "usi_engine", "yokai_tools"}
_IMPORTERS = ("import_module", "__import__", "run_module")
_SUFFIXES = (".py", *EXTENSION_SUFFIXES, ".pyc")
_LONGEST_NAME = 250
_SITES = ("lib/python3*/*-packages", "local/lib/python3*/*-packages", "Lib/site-packages")


class Source(NamedTuple):
    modules: Sequence[str] = ()
    """Dotted names, with leading dots if relative. The last part may be no module."""
    texts: Sequence[str] = ()
    """Its short literals, of which some may name files."""
    is_dynamic: bool = False
    """Whether it may import more than can be read."""
    extends_path: bool = False


def read_source(path: str) -> Source:
    status = os.stat(path)
    return _read_source(path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


@lru_cache(4096)
def _read_source(path: str, *stamp: int) -> Source:
    content = Path(path).read_bytes()
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(content)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return Source(is_dynamic=True)
    modules, texts, is_dynamic = [], [], False
    for node in ast.walk(tree):
        match node:
            case ast.Import(names):
                modules += [alias.name for alias in names]
            case ast.ImportFrom(module, names, level):
                base = "." * level + (f"{module}." if module else "")
                modules += [base + alias.name for alias in names]
            case ast.Constant(str(text)) if len(text) < _LONGEST_NAME and text.isprintable():
                texts.append(text)
            case ast.Call(ast.Name(name) | ast.Attribute(_, name), arguments) if name in _IMPORTERS:
                match arguments:
                    case [ast.Constant(str(text)), *_] if not text.startswith("."):
                        modules.append(text)
                    case _:
                        is_dynamic = True
    return Source(modules, list(dict.fromkeys(texts)), is_dynamic, b"sys.path" in content)


def module_files(name: str, roots: Sequence[str]) -> list[tuple[str, str]] | None:
    """Each package on the way to the module and the module itself, by name, if a root has them."""
    parts = name.split(".")
    for root in roots:
        found = []
        for length in range(1, len(parts) + 1):
            stem = os.path.join(root, *parts[:length])
            choices = (os.path.join(stem, "__init__.py"), *(stem + end for end in _SUFFIXES))
            if path := next(filter(os.path.isfile, choices), None):
                found.append((".".join(parts[:length]), path))
            if not os.path.isdir(stem):
                break
        if found:
            return found
    return None


@lru_cache(64)
def site_folders(interpreter: str) -> list[str]:
    """Where its libraries are installed."""
    folder = os.path.dirname(interpreter)
    prefixes = (os.path.dirname(folder), folder, os.path.expanduser("~/.local"))
    patterns = (os.path.join(glob.escape(prefix), site) for prefix in prefixes for site in _SITES)
    return [site for pattern in patterns for site in sorted(glob.glob(pattern))]


@lru_cache(64)
def edited_folders(interpreter: str) -> list[str]:
    """Those of projects that are installed for editing."""
    return [folder for site in site_folders(interpreter) for folder in _linked_folders(site)]


def _linked_folders(site: str) -> Iterator[str]:
    for link in sorted(Path(site).glob("*.pth")):
        with suppress(OSError):
            lines = filter(None, link.read_text(errors="replace").splitlines())
            folders = (os.path.join(site, line) for line in lines if not line.endswith("-packages"))
            yield from filter(os.path.isdir, folders)
    # setuptools lists the packages in a module instead.
    for finder in sorted(Path(site).glob("__editable__*_finder.py")):
        packages = filter(os.path.isabs, read_source(str(finder)).texts)
        yield from (os.path.dirname(package) for package in packages if len(package) > 1)
