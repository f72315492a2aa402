import json
import shutil

import pytest
from click.testing import CliRunner

from yokai_tools.cli import main


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    """To work in, and as a home with no 3x4 table."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("YOKAI_HOME", str(tmp_path))


@pytest.fixture
def yokai():
    """Runs the command in this process. A traceback fails the test."""
    return lambda *words: CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


@pytest.fixture
def data(yokai):
    """The first JSON object of a command that must succeed."""

    def run(*words):
        result = yokai(*words, "--json")
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout.splitlines()[0])

    return run


@pytest.fixture
def fairy():
    found = shutil.which("fairy-stockfish") or shutil.which("/usr/games/fairy-stockfish")
    return found or pytest.skip("fairy-stockfish is not installed")


@pytest.fixture(params=["usi", "uci", "xboard"])
def protocol(request):
    return request.param
