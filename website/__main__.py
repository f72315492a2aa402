"""Write the site into build/site. `make site` runs this, in the project's folder."""

import hashlib
import json
import shutil
import sys
from pathlib import Path
from subprocess import CalledProcessError

from yokai_tools.web.play.page import playing_page

from . import archives, toolchain
from .core import compile_core
from .licences import licences

SITE = Path("build/site")
_SCRIPTS = Path(__file__).with_name("scripts")


def main() -> None:
    toolchain.install()
    core = compile_core()
    shutil.rmtree(SITE, ignore_errors=True)
    _write_engine(core)
    _write("index.html", playing_page(_script("link.js")))
    _write("licences.txt", licences())
    files = _files(SITE)
    addresses = [path.relative_to(SITE).as_posix().replace("index.html", "./") for path in files]
    _write("offline.js", _script("offline.js", VERSION=_digest(files), FILES=addresses))
    print(f"The site is in {SITE}. Try it with: python3 -m http.server --directory {SITE}")


def _write_engine(core: dict[str, Path]) -> None:
    folder = SITE / "engine"
    folder.mkdir(parents=True)
    # Some servers do not know that .mjs is JavaScript.
    shutil.copyfile(toolchain.PYODIDE / "pyodide.mjs", folder / "pyodide.js")
    for name in ("pyodide.asm.js", "pyodide.asm.wasm"):
        shutil.copyfile(toolchain.PYODIDE / name, folder / name)
    archives.write_standard_library(folder / "python_stdlib.zip")
    archives.write_engine(folder / "engine.zip", core)
    archives.write_page(folder / "page.zip")
    # Named by its content, so that no cache can mix the files of two builds.
    folder = folder.rename(SITE / f"engine-{_digest(_files(folder))}")
    sizes = {path.name: path.stat().st_size for path in _files(folder)}
    lock = json.loads((toolchain.PYODIDE / "pyodide-lock.json").read_bytes()) | {"packages": {}}
    worker = _script("yokai-engine.js", FOLDER=f"{folder.name}/", SIZES=sizes, LOCK=lock)
    _write("yokai-engine.js", worker)


def _script(name: str, **constants: object) -> str:
    lines = (f"const {key} = {json.dumps(value)};\n" for key, value in constants.items())
    return "".join(lines) + (_SCRIPTS / name).read_text(encoding="utf-8")


def _write(name: str, text: str) -> None:
    (SITE / name).write_text(text, encoding="utf-8")


def _files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())


def _digest(files: list[Path]) -> str:
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()[:12]


if __name__ == "__main__":
    try:
        main()
    except CalledProcessError as error:
        sys.exit(f"the site was not built, as {Path(error.cmd[0]).name} failed")
