"""How the extensions are compiled: flags, and the amalgamation's profile-guided build."""

import os
import platform
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

from setuptools import Extension
from setuptools.command.build_ext import build_ext

from .amalgamation import NAME as AMALGAMATION

PROFILE_RUN = Path(__file__).with_name("profile_run.py")
SANITIZE = os.getenv("YOKAI_SANITIZE") == "1"
# Python's own flags make signed overflow wrap, which would hide it from the sanitizer.
# `undefined` checks arrays' bounds; `bounds-strict` would also reject Python's own tuples.
SANITIZERS = [
    "-O2",
    "-g",
    "-fno-wrapv",
    "-fsanitize=address,undefined",
    "-fno-sanitize-recover=all",
]
# What `has_x86_64_v3` in intrinsics.h checks for. No other module may use more than the baseline.
X86_64_V3 = ["-mavx2", "-mbmi", "-mbmi2", "-mfma", "-mpopcnt"]
# Code that the profile never reached, such as that for other vectors, is optimised as usual.
USE_PROFILE = ["-fprofile-partial-training", "-Wno-missing-profile"]


def _is_x86_64() -> bool:
    if flags := os.getenv("ARCHFLAGS"):
        return "x86_64" in flags and "arm64" not in flags
    return sysconfig.get_platform().endswith(("x86_64", "amd64"))


class BuildCore(build_ext):
    def build_extensions(self) -> None:
        is_msvc = self.compiler.compiler_type == "msvc"
        for extension in self.extensions:
            optimised = ["/O2"] if is_msvc else ["-O3", "-g0"]
            extension.extra_compile_args = [*(SANITIZERS if SANITIZE else optimised)]
            extension.extra_link_args = [*SANITIZERS] if SANITIZE else []
        everything = self.extensions
        self.extensions = [each for each in everything if each.name != AMALGAMATION]
        super().build_extensions()
        self.extensions = everything
        (amalgamation,) = (each for each in everything if each.name == AMALGAMATION)
        if _is_x86_64():
            amalgamation.extra_compile_args += ["/arch:AVX2"] if is_msvc else X86_64_V3
        if not is_msvc:
            amalgamation.extra_compile_args += [
                "-fno-wrapv",
                "-fno-math-errno",
                "-fno-trapping-math",
                "-fno-semantic-interposition",
            ]
        if is_msvc or not self._wants_profile():
            self.build_extension(amalgamation)
        else:
            self._build_with_profile(amalgamation)

    def _wants_profile(self) -> bool:
        """GCC from version 10 needs no further tool to read a profile."""
        if SANITIZE or os.getenv("YOKAI_QUICK_BUILD") == "1" or platform.system() != "Linux":
            return False
        command = [*self.compiler.compiler_so, *USE_PROFILE, "-Werror", "-E", "-x", "c", os.devnull]
        return subprocess.run(command, capture_output=True).returncode == 0

    def _build_with_profile(self, extension: Extension) -> None:
        flags = extension.extra_compile_args
        self.force = True
        with tempfile.TemporaryDirectory() as profiles:
            extension.extra_compile_args = [*flags, f"-fprofile-generate={profiles}"]
            extension.extra_link_args = ["-fprofile-generate"]
            self.build_extension(extension)
            run = subprocess.run([sys.executable, "-I", PROFILE_RUN, os.getcwd(), self.build_lib])
            if run.returncode:
                self.warn("the profile could not be taken, so the search is built without one")
            use = [] if run.returncode else [f"-fprofile-use={profiles}", *USE_PROFILE]
            extension.extra_compile_args = [*flags, *use]
            extension.extra_link_args = []
            self.build_extension(extension)
