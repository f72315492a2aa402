"""The examples in docs/matches.md."""

import re
from pathlib import Path

import pytest
from support.scripted_match import stored_games

MANUAL = (Path(__file__).parents[2] / "docs" / "matches.md").read_text(encoding="utf-8")


def examples(language):
    found = re.findall(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)
    assert found
    return found


@pytest.mark.parametrize("code", examples("python"), ids=lambda code: code.splitlines()[-1].strip())
def test_python_example(code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(code, {})


def test_config_example(yokai, tmp_path):
    config = tmp_path / "odds.toml"
    config.write_text(*examples("toml"))
    assert yokai("match", "--config", config, "--rounds", 1, "--max-plies", 5).exit_code == 4
    assert stored_games(tmp_path / "odds")[0]["limits"] == ["tc=4+0.04", "tc=2+0.02"]
