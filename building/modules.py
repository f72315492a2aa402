"""Which modules the core has, and their translation to C."""

import gc
import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension

from .amalgamation import NAME as AMALGAMATION
from .amalgamation import write_amalgamation

CORE = Path("usi_engine/core")
GENERATED = Path("build/amalgamation")
SANITIZE = os.getenv("YOKAI_SANITIZE") == "1"
DIRECTIVES = {
    "language_level": 3,
    "boundscheck": SANITIZE,
    "wraparound": False,
    "cdivision": True,
    "initializedcheck": False,
    "auto_pickle": False,
    # Plain C functions need much less code than those that mimic Python's.
    "binding": False,
}
# These only pass values between Python and C, or fill a table once. Such code is long, and
# optimising it would make it several times as slow to compile, for no gain.
_GLUE = (
    *("worker", "signals", "calls", "board.rules", "network.features"),
    *("search.transposition", "fitting.workspace", "solver.index"),
)


def is_glue(extension: Extension) -> bool:
    return extension.name.removeprefix("usi_engine.core.") in _GLUE


def core_extensions() -> list[Extension]:
    """The amalgamation, then each module that has a .pxd header beside it."""
    sources = {AMALGAMATION: write_amalgamation(CORE, GENERATED)} | {
        ".".join(source.with_suffix("").parts): source
        for source in sorted(CORE.rglob("*.py"))
        if source.with_suffix(".pxd").exists()
    }
    headers = [header.as_posix() for header in CORE.rglob("*.h")]
    return [
        Extension(name, [source.as_posix()], include_dirs=[CORE.as_posix()], depends=headers)
        for name, source in sources.items()
    ]


def translate(extension: Extension) -> None:
    """Replace the extension's source by C, which is written only if it is out of date."""
    # At the usual threshold, Cython spends a sixth of its time in the garbage collector.
    gc.set_threshold(100_000)
    (translated,) = cythonize(
        extension,
        build_dir="build/cython",
        include_path=[".", GENERATED.as_posix()],
        compiler_directives=DIRECTIVES,
    )
    extension.sources = translated.sources
