"""Join the core's hot modules into one, so that the C compiler can inline across them.

The amalgamation is a second, faster copy of their functions: it defines no class, and no struct
that another module's header uses. The first copy runs on any CPU. Most of that is joined too, as
the portable module, because each module that is compiled apart repeats Cython's boilerplate.
"""

import ast
import re
from collections.abc import Sequence
from pathlib import Path

NAME = "usi_engine.core.amalgamation"
# Each header comes after those that it uses.
MEMBERS = (
    *("board.position", "board.movegen", "board.exchange", "board.tactics"),
    *("network.accumulator", "network.evaluation"),
    *("search.history", "search.picker", "search.selectivity", "search.repetition"),
    *(
        "search.memory",
        "search.node",
        "search.quiescence",
        "search.principal_variation",
        "search.root",
    ),
    *("selfplay.samples", "selfplay.games", "fitting.optimiser", "fitting.gradient", "calls"),
)
PORTABLE = "usi_engine.core.portable"
# Other modules' headers use the board and the samples, and Python imports `calls` by its name.
PORTABLE_MEMBERS = tuple(
    member for member in MEMBERS if not member.startswith(("board.", "selfplay.samples", "calls"))
)


def _any_of(members: Sequence[str]) -> str:
    return rf"usi_engine\.core\.(?:{'|'.join(map(re.escape, members))})\b"


def _source(path: Path, joined: str) -> tuple[list[str], list[str]]:
    """A module's imports from outside those `joined`, one name each, and its definitions."""
    imports, definitions = [], []
    for node in ast.parse(path.read_text(encoding="utf-8")).body[1:]:
        if not isinstance(node, ast.Import | ast.ImportFrom):
            definitions.append(ast.unparse(node))
        elif isinstance(node, ast.ImportFrom) and not re.search(joined, node.module or ""):
            imports += [f"from {node.module} import {alias.name}" for alias in node.names]
    return imports, definitions


def _write(path: Path, text: str) -> None:
    """An unchanged file keeps its date, and so is not compiled again."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists() or path.read_text(encoding="utf-8") != text:
        path.write_text(text, encoding="utf-8")


def write_joined(core: Path, folder: Path, name: str, members: Sequence[str]) -> Path:
    """Write the module and its header in `folder`, and return the module's path."""
    imports, definitions, headers, joined = {"import cython": None}, [], [], _any_of(members)
    for member in members:
        path = core.joinpath(*member.split("."))
        its_imports, its_definitions = _source(path.with_suffix(".py"), joined)
        imports |= dict.fromkeys(its_imports)
        definitions += its_definitions
        header = path.with_suffix(".pxd").read_text(encoding="utf-8")
        headers.append(re.sub(rf"(?m)^from {joined} cimport .*$", "", header))
    module = folder.joinpath(*name.split(".")).with_suffix(".py")
    _write(module.with_suffix(".pxd"), "\n".join(headers))
    _write(module, "\n".join(["# cython: infer_types=True", *imports, *definitions]))
    return module


def redirected(source: Path, folder: Path) -> Path:
    """The source, or if it uses the portable module's members, a copy that finds them there."""
    text, count = re.subn(_any_of(PORTABLE_MEMBERS), PORTABLE, source.read_text(encoding="utf-8"))
    if not count:
        return source
    header = source.with_suffix(".pxd")
    _write(folder / header, header.read_text(encoding="utf-8"))
    _write(folder / source, text)
    return folder / source
