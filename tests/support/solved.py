"""The 3x4 table, solved once for all the tests of a run.

Import the fixtures: `from support.solved import table, table_home  # noqa: F401`.
YOKAI_TEST_HOME may name a folder that keeps the table between runs. Never change the file.
"""

import atexit
import csv
import os
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

import pytest

from usi_engine.perfect import Table, TableError

YOKAI = [sys.executable, "-c", "from yokai_tools.cli import main; main()"]


# Each module that imports a fixture gets its own copy of it, so pytest's cache is not enough.
@cache
def _solved_home():
    if not (home := os.environ.get("YOKAI_TEST_HOME")):
        home = tempfile.mkdtemp(prefix="yokai-table-")
        atexit.register(shutil.rmtree, home, ignore_errors=True)
    try:
        Table.open(home)
    except TableError:
        subprocess.run([*YOKAI, "solve"], env={**os.environ, "YOKAI_HOME": home}, check=True)
    return Path(home).resolve()


@pytest.fixture(scope="session")
def table_home():
    """A folder for YOKAI_HOME or Table_Path."""
    return _solved_home()


@pytest.fixture(scope="session")
def table():
    return Table.open(_solved_home())


def reference_rows():
    """Another solver's values: dictionaries of sfen, result, plies and best."""
    text = (Path(__file__).parents[1] / "data" / "solved_3x4.tsv").read_text(encoding="utf-8")
    lines = [line for line in text.splitlines() if not line.startswith("#")]
    return list(csv.DictReader(lines, delimiter="\t"))
