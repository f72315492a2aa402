"""Imports run one way, and the core says so when it has not been built."""

import ast
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def imports_under(folder):
    """Every module that the folder's files import, by its full name."""
    paths = list((ROOT / folder).rglob("*.py"))
    assert paths
    for path in paths:
        package = path.relative_to(ROOT).parts[:-1]
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((path.name, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                base = package[: len(package) - node.level + 1] if node.level else ()
                module = ".".join([*base, *filter(None, [node.module])])
                for alias in node.names:
                    yield path.name, f"{module}.{alias.name}".removeprefix("cython.cimports.")


@pytest.mark.parametrize(
    ("folder", "allowed"),
    [
        ("notation", ["notation"]),
        ("usi_engine", ["notation", "usi_engine", "cython", "libc", "cpython"]),
        ("usi_engine/core", ["usi_engine.core", "cython", "libc", "cpython"]),
        ("usi_engine/search", ["notation", "usi_engine.core", "usi_engine.search"]),
        ("tools/engines", ["notation", "tools.engines"]),
        ("tools/match", ["notation", "tools.engines", "tools.match", "tools.executors", "rich"]),
    ],
)
def test_a_layer_imports_only_what_is_below_it(folder, allowed):
    prefixes = tuple(f"{name}." for name in [*allowed, *sys.stdlib_module_names])
    assert [
        found for found in imports_under(folder) if not f"{found[1]}.".startswith(prefixes)
    ] == []


def test_protocols_reach_the_core_through_the_engine():
    modules = [module for _, module in imports_under("usi_engine/protocols")]
    assert "usi_engine.engine.Engine" in modules
    assert not [module for module in modules if ".core." in module or module.endswith("Searcher")]


def test_only_the_program_imports_the_protocols():
    protocols = {path.name for path in (ROOT / "usi_engine/protocols").glob("*.py")}
    users = {name for name, module in imports_under("usi_engine") if ".protocols" in module}
    assert users - protocols == {"__main__.py"}


def test_an_unbuilt_core_says_how_to_build_it(tmp_path):
    unbuilt = shutil.ignore_patterns("*.so", "*.pyd")
    shutil.copytree(ROOT / "usi_engine/core", tmp_path / "usi_engine/core", ignore=unbuilt)
    (tmp_path / "usi_engine/__init__.py").touch()
    command = [sys.executable, "-c", "import usi_engine.core.search.worker"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "pip install" in result.stderr
