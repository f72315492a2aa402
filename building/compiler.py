"""How the extensions are compiled: their flags, their order, and the amalgamation's profile."""

import os
import platform
import subprocess
import sys
import sysconfig
import tempfile
from concurrent.futures import Future, ThreadPoolExecutor
from distutils.command.build_ext import build_ext as plain_build_ext
from pathlib import Path

from setuptools import Extension
from setuptools.command.build_ext import build_ext

from .amalgamation import NAME as AMALGAMATION
from .modules import SANITIZE, optimisation_of, translate
from .profile_run import UNPROFILED

PROFILE_RUN = Path(__file__).with_name("profile_run.py")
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
# The default suits older processors too, and searches 2 % slower.
X86_64_TUNING = "-mtune=skylake"
FAST_MATHS = ["-fno-wrapv", "-fno-math-errno", "-fno-trapping-math"]
# These passes come after the counters are placed, so the profile is the same without them.
TAKE_PROFILE = [
    *("-fno-ipa-cp", "-fno-inline-functions-called-once"),
    *("--param=inline-unit-growth=0", "--param=large-unit-insns=0"),
    *("-fno-tree-loop-optimize", "-fno-tree-vectorize", "-fno-tree-dominator-opts"),
    *("-fno-tree-pre", "-fno-code-hoisting", "-fno-gcse", "-fno-gcse-after-reload"),
    *("-fno-dse", "-fno-rerun-cse-after-loop", "-fno-schedule-insns2", "-fira-region=one"),
]
# Code that the profile never reached, such as that for other vectors, is optimised as usual.
USE_PROFILE = ["-fprofile-partial-training", "-Wno-missing-profile"]


def _is_x86_64() -> bool:
    if flags := os.getenv("ARCHFLAGS"):
        return "x86_64" in flags and "arm64" not in flags
    return sysconfig.get_platform().endswith(("x86_64", "amd64"))


class BuildCore(build_ext):
    """Cython runs on this thread, and each module goes to a C compiler as soon as it is ready."""

    def build_extensions(self) -> None:
        amalgamation, *others = self.extensions
        wants_profile = self._wants_profile()
        with tempfile.TemporaryDirectory() as profiles, ThreadPoolExecutor(os.cpu_count()) as pool:

            def begin(extension: Extension, *flags: str) -> Future[None]:
                translate(extension)
                return pool.submit(self._compile, extension, *flags)

            counting = [f"-fprofile-generate={profiles}", *TAKE_PROFILE]
            builds = [begin(amalgamation, *counting * wants_profile)]
            builds += [begin(each) for each in others if not each.name.startswith(UNPROFILED)]
            if wants_profile:
                builds.append(pool.submit(self._use_profile, amalgamation, profiles, [*builds]))
            builds += [begin(each) for each in others if each.name.startswith(UNPROFILED)]
            for build in builds:
                build.result()

    def _flags(self, extension: Extension) -> list[str]:
        is_amalgamation = extension.name == AMALGAMATION
        is_wide = is_amalgamation and _is_x86_64()
        if self.compiler.compiler_type == "msvc":
            return ["/O2", "/arch:AVX2"] if is_wide else ["/O2"]
        level = optimisation_of(extension)
        flags = [*SANITIZERS] if SANITIZE else [f"-O{level}", "-g0"]
        if level == 2:
            flags.append("-ftree-vectorize")
        if is_amalgamation:
            flags += [*FAST_MATHS, "-fno-semantic-interposition"]
        return [*flags, *X86_64_V3, X86_64_TUNING] if is_wide else flags

    def _compile(self, extension: Extension, *profile_flags: str) -> None:
        extension.extra_compile_args = [*self._flags(extension), *profile_flags]
        extension.extra_link_args = [*SANITIZERS] if SANITIZE else [*profile_flags]
        if profile_flags:
            Path(self.get_ext_fullpath(extension.name)).unlink(missing_ok=True)
        # setuptools' own method would call Cython again, which is not safe on several threads.
        plain_build_ext.build_extension(self, extension)  # type: ignore[arg-type]

    def _wants_profile(self) -> bool:
        """GCC from version 10 needs no further tool to read a profile."""
        if SANITIZE or os.getenv("YOKAI_QUICK_BUILD") == "1" or platform.system() != "Linux":
            return False
        command = [*self.compiler.compiler_so, *USE_PROFILE, "-Werror", "-E", "-x", "c", os.devnull]
        return subprocess.run(command, capture_output=True).returncode == 0

    def _use_profile(self, extension: Extension, profiles: str, needed: list[Future[None]]) -> None:
        for build in needed:
            build.result()
        run = subprocess.run([sys.executable, "-I", PROFILE_RUN, os.getcwd(), self.build_lib])
        if run.returncode:
            self.warn("the profile could not be taken, so the search is built without one")
        use = [] if run.returncode else [f"-fprofile-use={profiles}"]
        self._compile(extension, *use, *USE_PROFILE)
