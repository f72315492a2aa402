"""Compile the core: each module in usi_engine/core that has a .pxd header beside it."""

import sys
from pathlib import Path

from setuptools import find_packages, setup

# Build backends run this file without its folder on the path.
sys.path.insert(0, str(Path(__file__).parent))
from building.compiler import BuildCore
from building.modules import core_extensions

SHIPPED_FILES = [
    "py.typed",
    "networks/*.nnue",
    "books/*.db",
    "strategies/*.strategy",
    "*.html",
    "*.css",
    "*.js",
    "*.svg",
    "*.epd",
    "*.xop",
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
    ext_modules=core_extensions(),
    cmdclass={"build_ext": BuildCore},
)
