"""The compiler and the Python for WebAssembly, which are installed once into the build folder."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

FOLDER = Path("build/toolchain").absolute()
CONDA = FOLDER / "conda"
EMSCRIPTEN_VERSION = "4.0.9"
PYODIDE_VERSION = "0.29.5"
PYTHON_VERSION = "3.13"
NPM = FOLDER / "npm/node_modules"
PYODIDE = NPM / "pyodide"
LICENCES = FOLDER / "licences"
# A module loads only if its emscripten, and its Python's minor version, are those of Pyodide.
_CONDA_PACKAGES = (
    f"emscripten={EMSCRIPTEN_VERSION}",
    f"python={PYTHON_VERSION}.16",
    "clang=21.1.8",
    "nodejs=26.10.0",
)
_NPM_PACKAGES = (f"pyodide@{PYODIDE_VERSION}", "spdx-license-list@6.12.0")
# Pyodide's Python has these built in. Its package has no licences, but conda-forge's have.
_LIBRARIES = ("bzip2", "libexpat", "libffi", "libmpdec", "libzlib")


def run(program: str, *arguments: object) -> None:
    """Run one of the toolchain's programs."""
    path = f"{CONDA / 'bin'}{os.pathsep}{os.environ['PATH']}"
    command = [str(CONDA / "bin" / program), *map(str, arguments)]
    subprocess.run(command, check=True, env={**os.environ, "PATH": path})


def npm_install(folder: Path, *packages: str) -> None:
    quietly = "--no-package-lock", "--no-audit", "--no-fund", "--loglevel=error"
    run("npm", "install", "--prefix", folder, "--ignore-scripts", *quietly, *packages)


def install() -> None:
    """Do nothing if these versions are there already."""
    stamp = FOLDER / " ".join([*_CONDA_PACKAGES, *_NPM_PACKAGES])
    if stamp.exists():
        return
    if not shutil.which("micromamba"):
        sys.exit("micromamba is missing: install it, to fetch emscripten from conda-forge")
    print("Installing emscripten and Pyodide", flush=True)
    shutil.rmtree(FOLDER, ignore_errors=True)
    create = "micromamba", "create", "--quiet", "--yes", "--prefix", str(CONDA)
    channel = "--override-channels", "--channel", "conda-forge"
    subprocess.run([*create, *channel, *_CONDA_PACKAGES], check=True)
    npm_install(NPM.parent, *_NPM_PACKAGES)
    for library in _LIBRARIES:
        (record,) = CONDA.glob(f"conda-meta/{library}-[0-9]*.json")
        package = Path(json.loads(record.read_bytes())["extracted_package_dir"])
        shutil.copytree(package / "info/licenses", LICENCES / library)
    stamp.touch()
