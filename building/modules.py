"""Which modules the core has, and their translation to C."""

import gc
import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension

from .amalgamation import MEMBERS, PORTABLE, PORTABLE_MEMBERS, redirected, write_joined
from .amalgamation import NAME as AMALGAMATION

CORE = Path("usi_engine/core")
GENERATED = Path("build/amalgamation")
REDIRECTED = Path("build/redirected")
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
    "emit_code_comments": False,
    "optimize.unpack_method_calls": False,
}
# Cython's short cuts into Python's objects are a tenth of what is compiled. Only `game` needs them.
_NO_SHORT_CUTS = [
    (f"CYTHON_{name}", "0")
    for name in (
        *("USE_PYLONG_INTERNALS", "USE_UNICODE_INTERNALS", "USE_PYLIST_INTERNALS"),
        *("FAST_THREAD_STATE", "COMPRESS_STRINGS"),
    )
]
_LEVELS = {
    # These only pass values between Python and C, or fill a table once. Such code is long, and
    # optimising it would take several times as long, to save microseconds a move.
    0: (
        *("worker", "signals", "calls", "board.rules", "network.features"),
        *("search.transposition", "fitting.workspace", "solver.index"),
    ),
    # These have loops, but are mostly glue too, or seldom run.
    1: (
        *("mate.solver", "fitting.targets", "selfplay.samples"),
        *("solver.audit", "solver.history", "solver.reader", "solver.samples"),
    ),
    # Only the search and the 3x4 solver gain from the highest level.
    3: ("amalgamation", "solver.moves", "solver.predecessors", "solver.retrograde"),
}


def optimisation_of(extension: Extension) -> int:
    """The level for GCC and Clang."""
    name = extension.name.removeprefix("usi_engine.core.")
    return next((level for level, names in _LEVELS.items() if name in names), 2)


def core_extensions() -> list[Extension]:
    """The two joined modules, then each other module that has a .pxd header beside it."""
    sources = {
        name: write_joined(CORE, GENERATED, name, members)
        for name, members in ((AMALGAMATION, MEMBERS), (PORTABLE, PORTABLE_MEMBERS))
    }
    for source in sorted(CORE.rglob("*.py")):
        name = ".".join(source.relative_to(CORE).with_suffix("").parts)
        if source.with_suffix(".pxd").exists() and name not in PORTABLE_MEMBERS:
            sources[f"usi_engine.core.{name}"] = redirected(source, REDIRECTED)
    headers = [header.as_posix() for header in CORE.rglob("*.h")]
    return [
        Extension(
            name,
            [source.as_posix()],
            include_dirs=[CORE.as_posix()],
            define_macros=[] if name == "usi_engine.core.game" else [*_NO_SHORT_CUTS],
            depends=headers,
        )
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
