"""Compile the core for Pyodide: the same C as for any other system, one side module each."""

import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from setuptools import Extension

from building.amalgamation import NAME as AMALGAMATION
from building.compiler import FAST_MATHS
from building.modules import CORE, core_extensions, optimisation_of, translate

from . import toolchain

# Under the toolchain, so that another version of it compiles everything again.
_BUILT = toolchain.FOLDER / "core"
_HEADERS = toolchain.FOLDER / "include"
_POINTER_SIZED = "(?:SIZEOF|ALIGNOF)_(?:LONG|SIZE_T|VOID_P|UINTPTR_T|PTHREAD_T)"


def compile_core() -> dict[str, Path]:
    """Each module's file, by its name. Only those that are out of date are compiled."""
    _write_headers()
    _BUILT.mkdir(exist_ok=True)
    extensions = core_extensions()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        builds = {}
        for extension in extensions:
            translate(extension)
            builds[extension.name] = pool.submit(_compile, extension)
        return {name: build.result() for name, build in builds.items()}


def _write_headers() -> None:
    """Pyodide's package has no headers, so the toolchain's Python lends its own, set to 32 bits."""
    own = toolchain.CONDA / f"include/python{toolchain.PYTHON_VERSION}"
    shutil.copytree(own, _HEADERS, dirs_exist_ok=True)
    settings = _HEADERS / "pyconfig.h"
    settings.write_text(re.sub(rf"(#define {_POINTER_SIZED}) 8", r"\1 4", settings.read_text()))


def _compile(extension: Extension) -> Path:
    module, (source,) = _BUILT / f"{extension.name}.so", extension.sources
    inputs = source, *extension.depends, __file__
    if module.exists() and module.stat().st_mtime > max(map(os.path.getmtime, inputs)):
        return module
    level = "-O3" if optimisation_of(extension) else "-O1"
    flags = [level, "-msimd128", "-fPIC", "-DNDEBUG", "-w"]
    flags += [*FAST_MATHS, "-mrelaxed-simd"] if extension.name == AMALGAMATION else ["-fwrapv"]
    compiled = module.with_suffix(".o")
    toolchain.run("emcc", "-c", *flags, f"-I{_HEADERS}", f"-I{CORE}", source, "-o", compiled)
    # A link at a higher level runs binaryen, and conda-forge's is too old for its emscripten.
    entry = f"-sEXPORTED_FUNCTIONS=_PyInit_{extension.name.rpartition('.')[2]}"
    toolchain.run("emcc", "-O0", "-sSIDE_MODULE=2", entry, compiled, "-o", module)
    return module
