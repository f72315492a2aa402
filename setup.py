"""Compile the core: each module in usi_engine/core that has a .pxd header beside it."""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup

# Build backends run this file without its folder on the path.
sys.path.insert(0, str(Path(__file__).parent))
from building.amalgamation import NAME as AMALGAMATION
from building.amalgamation import write_amalgamation
from building.compiler import SANITIZE, BuildCore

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
GENERATED = Path("build/amalgamation")
DIRECTIVES = {
    "language_level": 3,
    "boundscheck": SANITIZE,
    "wraparound": False,
    "cdivision": True,
    "initializedcheck": False,
    "auto_pickle": False,
}
sources = {
    ".".join(source.with_suffix("").parts): source
    for source in sorted(CORE.rglob("*.py"))
    if source.with_suffix(".pxd").exists()
}
sources[AMALGAMATION] = write_amalgamation(CORE, GENERATED)
extensions = [
    Extension(
        name,
        [source.as_posix()],
        include_dirs=[CORE.as_posix()],
        depends=[header.as_posix() for header in CORE.rglob("*.h")],
    )
    for name, source in sources.items()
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
    ext_modules=cythonize(
        extensions,
        build_dir="build/cython",
        include_path=[".", GENERATED.as_posix()],
        compiler_directives=DIRECTIVES,
    ),
    cmdclass={"build_ext": BuildCore},
    options={"build_ext": {"parallel": os.cpu_count()}},
)
