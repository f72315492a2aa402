"""Compile the core: each module in usi_engine/core that has a .pxd header beside it."""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup

CORE = Path("usi_engine/core")
SHIPPED_FILES = [
    "py.typed",
    "networks/*.nnue",
    "books/*.db",
    "*.html",
    "*.css",
    "*.js",
    "*.svg",
    "*.epd",
    "*.xop",
]
SANITIZE = os.getenv("YOKAI_SANITIZE") == "1"
DIRECTIVES = {
    "language_level": 3,
    "boundscheck": SANITIZE,
    "wraparound": False,
    "cdivision": True,
    "initializedcheck": False,
    "auto_pickle": False,
}
# No -march flag: a wheel must run on every CPU of its architecture.
FLAGS = ["/O2"] if sys.platform == "win32" else ["-O3", "-g0"]
# Python's own flags make signed overflow wrap, which would hide it from the sanitizer.
# `undefined` checks arrays' bounds; `bounds-strict` would also reject Python's own tuples.
SANITIZERS = [
    "-O2",
    "-g",
    "-fno-wrapv",
    "-fsanitize=address,undefined",
    "-fno-sanitize-recover=all",
]

extensions = [
    Extension(
        ".".join(source.with_suffix("").parts),
        [source.as_posix()],
        include_dirs=[CORE.as_posix()],
        depends=[header.as_posix() for header in CORE.rglob("*.h")],
        extra_compile_args=SANITIZERS if SANITIZE else FLAGS,
        extra_link_args=SANITIZERS if SANITIZE else [],
    )
    for source in sorted(CORE.rglob("*.py"))
    if source.with_suffix(".pxd").exists()
]

setup(
    packages=[
        *find_packages(include=["notation*", "usi_engine*"]),
        "yokai_tools",
        *(f"yokai_tools.{name}" for name in find_packages("tools")),
    ],
    package_dir={"yokai_tools": "tools"},
    package_data={"": SHIPPED_FILES},
    include_package_data=False,
    ext_modules=cythonize(extensions, build_dir="build/cython", compiler_directives=DIRECTIVES),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
