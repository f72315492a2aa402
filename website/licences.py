"""One page with the licence of everything that the site bundles, from those packages' own files."""

import json
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path

from .toolchain import CONDA, EMSCRIPTEN_VERSION, LICENCES, NPM, PYODIDE_VERSION, PYTHON_VERSION


def licences() -> str:
    return "\n".join(f"{'=' * 80}\n{title}\n\n{text.strip()}\n" for title, text in _sections())


def _sections() -> Iterator[tuple[str, str]]:
    yield "Yokai: the engine, its networks and book, and the page", _read(Path("LICENSE"))
    yield (
        f"Pyodide {PYODIDE_VERSION}, with hiwire. Its standard library is shortened and compiled.\n"
        f"The source is at https://github.com/pyodide/pyodide/tree/{PYODIDE_VERSION}",
        json.loads(_read(NPM / "spdx-license-list/licenses/MPL-2.0.json"))["licenseText"],
    )
    yield "Python, in Pyodide", _read(CONDA / f"lib/python{PYTHON_VERSION}/LICENSE.txt")
    emscripten = CONDA / f"lib/emscripten-{EMSCRIPTEN_VERSION}"
    yield "Emscripten, in Pyodide", _read(emscripten / "LICENSE")
    yield "musl, in Pyodide", _read(emscripten / "system/lib/libc/musl/COPYRIGHT")
    yield "LLVM's libraries, in Pyodide", _read(emscripten / "system/lib/libcxx/LICENSE.TXT")
    for path in sorted(LICENCES.glob("*/*")):
        yield f"{path.parent.name}, in Pyodide", _read(path)
    chardet = distribution("chardet")
    yield f"chardet {chardet.version}", chardet.read_text("licenses/LICENSE") or ""


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")
