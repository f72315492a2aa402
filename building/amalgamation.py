"""Join the core's hot modules into one, so that the C compiler can inline across them.

The modules are also compiled apart, for any CPU. The amalgamation is a second, faster copy of their
functions: it defines no class, and no struct that another module's header uses.
"""

import ast
import re
from pathlib import Path

NAME = "usi_engine.core.amalgamation"
# Each header comes after those that it uses.
MEMBERS = (
    *("board.position", "board.movegen", "board.exchange", "board.tactics"),
    *("network.accumulator", "network.evaluation"),
    *("search.history", "search.picker", "search.selectivity", "search.repetition", "search.node"),
    *("search.quiescence", "search.principal_variation", "search.root"),
    *("selfplay.samples", "selfplay.games", "fitting.optimiser", "fitting.gradient", "calls"),
)
_MEMBER = rf"usi_engine\.core\.(?:{'|'.join(map(re.escape, MEMBERS))})"


def _source(path: Path) -> tuple[list[str], list[str]]:
    """A module's imports from outside the amalgamation, one name each, and its definitions."""
    imports, definitions = [], []
    for node in ast.parse(path.read_text(encoding="utf-8")).body[1:]:
        if not isinstance(node, ast.Import | ast.ImportFrom):
            definitions.append(ast.unparse(node))
        elif isinstance(node, ast.ImportFrom) and not re.search(f"{_MEMBER}$", node.module or ""):
            imports += [f"from {node.module} import {alias.name}" for alias in node.names]
    return imports, definitions


def _write(path: Path, text: str) -> None:
    """An unchanged file keeps its date, and so is not compiled again."""
    if not path.exists() or path.read_text(encoding="utf-8") != text:
        path.write_text(text, encoding="utf-8")


def write_amalgamation(core: Path, folder: Path) -> Path:
    """Write the module and its header in `folder`, and return the module's path."""
    imports, definitions, headers = {"import cython": None}, [], []
    for member in MEMBERS:
        path = core.joinpath(*member.split("."))
        its_imports, its_definitions = _source(path.with_suffix(".py"))
        imports |= dict.fromkeys(its_imports)
        definitions += its_definitions
        header = path.with_suffix(".pxd").read_text(encoding="utf-8")
        headers.append(re.sub(rf"(?m)^from {_MEMBER} cimport .*$", "", header))
    module = folder.joinpath(*NAME.split(".")).with_suffix(".py")
    module.parent.mkdir(parents=True, exist_ok=True)
    _write(module.with_suffix(".pxd"), "\n".join(headers))
    _write(module, "\n".join(["# cython: infer_types=True", *imports, *definitions]))
    return module
