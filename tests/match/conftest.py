import pytest
from click.testing import CliRunner

from yokai_tools.cli import main

FIRST_MOVES = "3d3c 2d2c 3f3e 4d4c 1f1e 1f2e 2f1e 2f2e 2f3e 3f2e 3f4e 4f4e"


@pytest.fixture
def book(tmp_path):
    """A file of openings, which spares a test the start of a judge."""
    path = tmp_path / "book.txt"
    path.write_text("".join(f"position startpos moves {m}\n" for m in FIRST_MOVES.split()))
    return path


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def pids(tmp_path):
    folder = tmp_path / "pids"
    folder.mkdir()
    return folder


@pytest.fixture
def yokai():
    """Runs the command in this process. A traceback fails the test."""
    return lambda *words: CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)
