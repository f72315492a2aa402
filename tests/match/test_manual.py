"""The examples in docs/matches.md."""

import json
import re
from pathlib import Path

import pytest
from support import scripted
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


def test_stages_example(yokai, tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "tournaments.md").read_text(encoding="utf-8")
    [text] = re.findall(r"```toml\n(.*?)```", page, re.DOTALL)
    engine = json.dumps(scripted.command())
    (tmp_path / "cup.toml").write_text(f'{text}[defaults]\ncmd = {engine}\nproto = "usi"')
    words = ["--rounds", 1, "--opening-plies", 0, "--max-plies", 1]
    said = yokai("match", "--config", tmp_path / "cup.toml", *words).stdout
    assert "Groups, Group 1: 1. a 10; 1. d 10; 1. e 10" in said
    assert "Final: a vs b 3-3, won by a as the higher seed" in said
