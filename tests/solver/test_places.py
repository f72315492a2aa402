"""Where the table is sought, on each system, and what it costs to start."""

import os
import subprocess
import sys
from pathlib import Path

import platformdirs
import pytest
from support.conversation import ENGINE

from usi_engine.perfect import default_table_path

NAME = "solved-3x4.table"


@pytest.fixture
def user(monkeypatch, tmp_path):
    """A new user's home folder, which is also the working folder."""
    for name in ("YOKAI_HOME", "XDG_DATA_HOME", "LOCALAPPDATA"):
        monkeypatch.delenv(name, raising=False)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.skipif(sys.platform != "linux", reason="the folders are Linux's")
@pytest.mark.parametrize(
    ("variable", "folder"),
    [(None, ".local/share/yokai-usi"), ("XDG_DATA_HOME", "data/yokai-usi"), ("YOKAI_HOME", "data")],
)
def test_a_table_is_sought_where_0_1_0_stored_it(user, monkeypatch, variable, folder):
    if variable:
        monkeypatch.setenv(variable, str(user / "data"))
    assert default_table_path() == user / folder / NAME


def test_a_new_table_goes_to_the_users_data_folder(user):
    assert default_table_path() == Path(platformdirs.user_data_dir(), "yokai-usi", NAME)


@pytest.mark.skipif(sys.platform == "win32", reason="its data folder cannot be moved")
@pytest.mark.parametrize("solved", [False, True])
@pytest.mark.parametrize("variant", ["yokai3x4", "yokai5x6"])
def test_no_library_is_imported_before_readyok(user, table, variant, solved):
    if solved:
        default_table_path().parent.mkdir(parents=True)
        default_table_path().symlink_to(table.path)
    commands = f"usi\nsetoption name USI_Variant value {variant}\nisready\ngo movetime 1\n"
    output = subprocess.check_output(
        ENGINE,
        input=commands,
        env={**os.environ, "PYTHONVERBOSE": "1"},
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    before, after = output.split("readyok\n")
    assert "import 'notation.board'" in before
    for library in ("filelock", "platformdirs", "chardet"):
        assert f"import '{library}" not in before
    if variant == "yokai3x4":
        assert ("score mate -78" if solved else "run `yokai solve`") in after
