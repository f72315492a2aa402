"""pip hides a build's warnings, so a profile that failed would only show as a slower search."""

import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from usi_engine.search.calls import IS_AMALGAMATED

ROOT = Path(__file__).parents[2]
UNPROFILED = runpy.run_path(str(ROOT / "building/profile_run.py"))["UNPROFILED"]


@pytest.mark.skipif(not IS_AMALGAMATED, reason="only the amalgamation has a profile")
@pytest.mark.skipif(sys.platform != "linux", reason="only GCC on Linux takes one")
def test_the_profile_needs_no_library_and_no_module_that_is_compiled_after_it():
    built = Path(sys.modules["usi_engine"].__file__).parents[1]
    bare_python = sys.executable, "-I", "-S", "-X", "importtime"
    command = [*bare_python, ROOT / "building/profile_run.py", ROOT, built]
    run = subprocess.run(command, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr[-1000:]
    imported = [line.rpartition("|")[2].strip() for line in run.stderr.splitlines()]
    assert "usi_engine.core.worker" in imported
    assert [name for name in imported if name.startswith(UNPROFILED)] == []
