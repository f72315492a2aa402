"""What a Python file imports and names, found by reading it and never by running it."""

import ast
import glob
import importlib.util
import os
import sys
import time
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from typing import NamedTuple

from .digests import combined, folder_digest

ENGINE = "usi_engine"
# These are libraries even where they are installed for editing.
LIBRARIES = sys.stdlib_module_names | {"notation", ENGINE, "yokai_tools"}
_IMPORTERS = ("import_module", "__import__", "run_module")
_SUFFIXES = (".py", *EXTENSION_SUFFIXES, ".pyc")
_LONGEST_NAME = 250
_SITES = ("lib/python3*/*-packages", "local/lib/python3*/*-packages", "Lib/site-packages")
# When each build was last looked at, and its digest.
_builds: dict[Path, tuple[float, str]] = {}


class Source(NamedTuple):
    modules: Sequence[str] = ()
    """Dotted names, with leading dots if relative. The last part may be no module."""
    texts: Sequence[str] = ()
    """Its short literals, of which some may name files. Not those that it opens to write."""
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
    outputs: set[ast.AST] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Call):
            outputs.update(_outputs(node))
        match node:
            case ast.Import(names):
                modules += [alias.name for alias in names]
            case ast.ImportFrom(module, names, level):
                base = "." * level + (f"{module}." if module else "")
                modules += [base + alias.name for alias in names]
            case ast.Constant(str(text)) if len(text) < _LONGEST_NAME and text.isprintable():
                texts += [text] * (node not in outputs)
            case ast.Call(ast.Name(name) | ast.Attribute(_, name), arguments) if name in _IMPORTERS:
                match arguments:
                    case [ast.Constant(str(text)), *_] if not text.startswith("."):
                        modules.append(text)
                    case _:
                        is_dynamic = True
    return Source(modules, list(dict.fromkeys(texts)), is_dynamic, b"sys.path" in content)


def _outputs(call: ast.Call) -> list[ast.expr]:
    given = [*call.args, *(keyword.value for keyword in call.keywords)]
    match call.func, given:
        case ast.Name("open"), [path, ast.Constant(str(mode)), *_] if mode[:1] in ("w", "a", "x"):
            return [path]
        case ast.Attribute(_, "basicConfig" | "FileHandler"), _:
            return given
    return []


def engine_digest(roots: Sequence[str], patience: float = 0) -> str:
    """Of a whole build of our engine, networks included: the first there, or else this one.

    Listing its files takes as long as a fast game, so a digest `patience` seconds old will do.
    """
    found, own = module_files(ENGINE, roots), importlib.util.find_spec(ENGINE)
    origin = Path(found[0][1] if found else (own and own.origin) or "")
    if origin not in _builds or time.monotonic() - _builds[origin][0] >= patience:
        paths = sorted(origin.parent.glob("**/*")) if origin.name == "__init__.py" else [origin]
        _builds[origin] = time.monotonic(), folder_digest(paths)
    return _builds[origin][1]


def library_digest(name: str, sites: Sequence[str]) -> str:
    """Of the hashes that its installer recorded. Empty if there are none."""
    for site in sites:
        with suppress(OSError):
            if digest := _library_digest(name, site, os.stat(site).st_mtime_ns):
                return digest
    return ""


@lru_cache(256)
def _library_digest(name: str, site: str, stamp: int) -> str:
    records = (path.read_text("utf-8", "replace") for path in Path(site).glob("*-info/RECORD"))
    lines = (line for text in records if name in text for line in text.splitlines())
    own = (line for line in lines if line.startswith((f"{name}/", f"{name}.")))
    return combined(sorted(line for line in own if ".pyc," not in line))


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
