"""The 3x4 table, solved once for all the tests of a run.

Import the fixtures: `from support.solved import table, table_home  # noqa: F401`.
YOKAI_TEST_HOME may name a folder that keeps the table between runs. Never change the file.
"""

import csv
import os
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock

from usi_engine.perfect import Table, TableError

YOKAI = [sys.executable, "-c", "from yokai_tools.cli import main; main()"]


def _solved_home(tmp_path_factory):
    """Each module that imports a fixture has its own copy of it, and so has each xdist worker."""
    shared = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        shared = shared.parent
    home = Path(os.environ.get("YOKAI_TEST_HOME") or shared / "solved").resolve()
    with FileLock(shared / "solving.lock"):
        try:
            Table.open(home)
        except TableError:
            environment = {**os.environ, "YOKAI_HOME": str(home)}
            subprocess.run([*YOKAI, "solve"], env=environment, check=True)
    return home


@pytest.fixture(scope="session")
def table_home(tmp_path_factory):
    """A folder for YOKAI_HOME or Table_Path."""
    return _solved_home(tmp_path_factory)


@pytest.fixture(scope="session")
def table(tmp_path_factory):
    return Table.open(_solved_home(tmp_path_factory))


def reference_rows():
    """Another solver's values: dictionaries of sfen, result, plies and best."""
    text = (Path(__file__).parents[1] / "data" / "solved_3x4.tsv").read_text(encoding="utf-8")
    lines = [line for line in text.splitlines() if not line.startswith("#")]
    return list(csv.DictReader(lines, delimiter="\t"))
