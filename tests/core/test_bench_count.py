"""The search's fingerprint. Change it only in a commit that means to change the search."""

import os
import subprocess
import sys

from usi_engine.bench import DEPTH, run_bench
from usi_engine.search import Control

NODES = 417_503


def test_the_search_is_unchanged():
    assert sum(nodes for _, nodes in run_bench(DEPTH, Control())) == NODES


def test_the_modules_apart_search_as_the_amalgamation_does():
    program = (
        "from usi_engine.search.calls import IS_AMALGAMATED; assert not IS_AMALGAMATED\n"
        "from usi_engine.__main__ import main; main()"
    )
    environment = os.environ | {"YOKAI_PORTABLE": "1"}
    command = [sys.executable, "-c", program, "bench"]
    result = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    assert f"Nodes searched: {NODES}" in result.stdout
