"""Imports run one way, folders stay small, and the core says so when it has not been built."""

import ast
import graphlib
import re
import shutil
import subprocess
import sys
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PACKAGES = ("notation", "usi_engine", "tools")
SOURCE_SUFFIXES = (".py", ".pxd", ".h", ".c", ".js", ".css", ".html")
COMPILER = ["cython", "libc", "cpython"]
BOARD = ["usi_engine.core.board", "usi_engine.core.intrinsics", *COMPILER]
# What each package may import, besides itself and the standard library.
LAYERS = {
    "notation": ["chardet"],
    "usi_engine": ["notation", "filelock", "platformdirs", *COMPILER],
    "usi_engine.core": COMPILER,
    "usi_engine.core.board": BOARD,
    "usi_engine.core.network": BOARD,
    "usi_engine.search": ["notation", "usi_engine.core", "usi_engine.translation"],
    "tools.bots": ["notation"],
    "tools.viewer": ["notation", "markupsafe"],
    **{
        f"tools.{name}": ["notation", "tools.errors", "tools.values", *more]
        for name, more in {
            "connections": ["psutil"],
            "players": ["tools.connections", "cloudpickle"],
            "engines": ["tools.bots", "tools.connections", "tools.players"],
        }.items()
    },
}
# The rooms of a folder. Each imports only those before it; what is not named may come anywhere.
ORDERS = {
    "tools": "errors values locks workers connections players engines pool viewer match "
    "grading web cli",
    "tools.match": "statistics formats game field plan results store report console running",
    "tools.web": "server live play",
    "tools.cli": "shared commands",
}


def is_within(module, *packages):
    return any(f"{module}.".startswith(f"{package}.") for package in packages)


def names_imported(path, package):
    """Every import in a file, in functions and for type checking too, by its full name."""
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".pxd":
        yield from re.findall(r"^from (\S+) cimport", text, re.MULTILINE)
        return
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) - node.level + 1] if node.level else ()
            module = ".".join([*base, *filter(None, [node.module])])
            yield from (f"{module}.{alias.name}" for alias in node.names)


@cache
def imports(root=ROOT):
    """Pairs of an importing module and an imported one. A header counts as its module."""
    names = defaultdict(list)
    for path in (path for package in PACKAGES for path in (root / package).rglob("*")):
        if path.suffix in (".py", ".pxd"):
            parts = path.relative_to(root).with_suffix("").parts
            names[".".join(parts).removesuffix(".__init__")] += names_imported(path, parts[:-1])

    def module_of(name):
        name = re.sub(r"^yokai_tools\b", "tools", name.removeprefix("cython.cimports."))
        return name if name in names else name.rpartition(".")[0] or name

    return sorted({(module, module_of(name)) for module in names for name in names[module]})


def circle_in(pairs):
    """A circle among the modules and folders of one package, or None."""
    graph = graphlib.TopologicalSorter()
    for user, used in pairs:
        user, used = user.split("."), used.split(".")
        shared = sum(user[:length] == used[:length] for length in range(1, len(user) + 1))
        if user != used:
            graph.add(".".join(used[: shared + 1]), ".".join(user[: shared + 1]))
    try:
        graph.prepare()
    except graphlib.CycleError as error:
        return " -> ".join(error.args[1])
    return None


@pytest.mark.parametrize("package", LAYERS)
def test_a_layer_imports_only_what_is_below_it(package):
    allowed = package, *LAYERS[package], *sys.stdlib_module_names
    own = [pair for pair in imports() if is_within(pair[0], package)]
    assert own
    assert [pair for pair in own if not is_within(pair[1], *allowed)] == []


@pytest.mark.parametrize("folder", ORDERS)
def test_a_room_imports_only_those_before_it(folder):
    rooms = [f"{folder}.{name}" for name in ORDERS[folder].split()]
    for place, room in enumerate(rooms):
        assert list(ROOT.glob(f"{room.replace('.', '/')}*"))
        own = [pair for pair in imports() if is_within(pair[0], room)]
        assert [pair for pair in own if is_within(pair[1], *rooms[place + 1 :])] == []


def test_a_match_reaches_our_engine_only_through_pipes():
    own = [pair for pair in imports() if is_within(pair[0], "tools.match", "tools.pool")]
    assert own and [pair for pair in own if is_within(pair[1], "usi_engine")] == []


def foreign_private_members(root):
    """Uses of `other._name`, and imports of `_name`, that the user's own folder does not define."""
    defined, used = defaultdict(set), []
    for path in root.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            match node:
                case (
                    ast.FunctionDef(name=name)
                    | ast.AsyncFunctionDef(name=name)
                    | ast.ClassDef(name=name)
                    | ast.Name(id=name, ctx=ast.Store())
                    | ast.Attribute(value=ast.Name(id="self"), attr=name, ctx=ast.Store())
                ):
                    defined[path.parent].add(name)
                case ast.Attribute(attr=name) | ast.alias(name=name) if re.match("_[^_]", name):
                    used.append((path, name))
    public = {"_asdict", "_replace", "_fields", "_make", "_exit"}  # Public, despite their spelling.
    return {
        f"{path.name}: {name}" for path, name in used if name not in defined[path.parent] | public
    }


def test_no_folder_of_the_tools_uses_anothers_private_members(tmp_path):
    assert foreign_private_members(ROOT / "tools") == set()
    (tmp_path / "a.py").write_text("def _own(player): player._think(); player._own()")
    assert foreign_private_members(tmp_path) == {"a.py: _think"}


def test_protocols_reach_the_core_through_the_engine():
    used = {used for user, used in imports() if is_within(user, "usi_engine.protocols")}
    assert "usi_engine.engine" in used
    assert not [name for name in used if is_within(name, "usi_engine.core") or "searcher" in name]


def test_only_the_engines_program_imports_the_protocols():
    users = {user for user, used in imports() if is_within(used, "usi_engine.protocols")}
    outside = {user for user in users if not is_within(user, "usi_engine.protocols", "tools")}
    assert outside == {"usi_engine.__main__"}


def test_no_imports_go_in_a_circle():
    assert circle_in(imports()) is None


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": "from .b import x", "b.py": "def f():\n from . import a"},
        {"__init__.py": "from .a import x", "a.py": "from notation import y"},
        {"a.py": "from .c.d import x", "c/d.py": "", "c/e.pxd": "from notation.a cimport y"},
    ],
    ids=["in a function", "through the package", "through a folder"],
)
def test_a_circle_is_noticed(tmp_path, files):
    (tmp_path / "notation/c").mkdir(parents=True)
    for name, text in files.items():
        (tmp_path / "notation" / name).write_text(text)
    assert "notation.a" in circle_in(imports(tmp_path))


def test_no_folder_holds_over_24_source_files():
    paths = (path for top in (*PACKAGES, "tests", "benchmarks") for path in (ROOT / top).rglob("*"))
    counts = Counter(path.parent for path in paths if path.suffix in SOURCE_SUFFIXES)
    assert counts
    assert {folder: count for folder, count in counts.items() if count > 24} == {}


def test_an_unbuilt_core_says_how_to_build_it(tmp_path):
    unbuilt = shutil.ignore_patterns("*.so", "*.pyd")
    shutil.copytree(ROOT / "usi_engine/core", tmp_path / "usi_engine/core", ignore=unbuilt)
    (tmp_path / "usi_engine/__init__.py").touch()
    command = [sys.executable, "-c", "import usi_engine.core.worker"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "pip install" in result.stderr
