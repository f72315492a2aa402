"""Every test here runs once for each release that support/record_release.py has recorded."""

import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from yokai_tools.cli import main

RELEASES = sorted(Path(__file__).with_name("releases").iterdir())


@pytest.fixture(scope="session", params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture
def recorded(release):
    return lambda name: json.loads((release / f"{name}.json").read_text(encoding="utf-8"))


@pytest.fixture(autouse=True)
def no_table(monkeypatch, tmp_path):
    monkeypatch.setenv("YOKAI_HOME", str(tmp_path / "home"))


@pytest.fixture
def files(release, tmp_path, monkeypatch):
    """The working folder is a copy of the release's files."""
    monkeypatch.chdir(shutil.copytree(release, tmp_path / "files"))


@pytest.fixture
def yokai(files):
    """Runs a command among those files, and gives its standard output."""

    def run(*words, exit_code=0):
        result = CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)
        assert result.exit_code == exit_code, result.output
        return result.stdout

    return run
