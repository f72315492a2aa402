import doctest
import re
import shlex
import subprocess
import sys
from pathlib import Path

import click
from click.testing import CliRunner

from yokai_tools.cli import main

ROOT = Path(__file__).parents[1]
README = ROOT / "README.md"


def test_the_python_example_runs():
    failed, attempted = doctest.testfile(str(README), module_relative=False, encoding="utf-8")
    assert (failed, attempted > 0) == (0, True)


def test_every_command_shown_is_accepted(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("game.kif", "game.pgn"):
        (tmp_path / name).touch()
    commands = re.findall(r"`yokai ([^`]+)`", README.read_text(encoding="utf-8"))
    assert commands
    for name, *arguments in map(shlex.split, commands):
        command = main.get_command(click.Context(main), name)
        if isinstance(command, click.Group):
            command = command.commands[arguments.pop(0)]
        assert command.make_context(name, arguments).args == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def test_every_link_leads_to_a_file_and_its_heading():
    for page in [README, *(ROOT / "docs").glob("*.md")]:
        text = page.read_text(encoding="utf-8")
        for name, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", text):
            target = page.parent / name if name else page
            assert target.exists(), f"{page.name} links to {name}"
            assert not anchor or anchor in anchors(target), f"{page.name} links to {name}#{anchor}"


def test_the_demo_plays_on_both_boards(tmp_path):
    command = [sys.executable, str(ROOT / "examples" / "demo.py")]
    output = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True, timeout=120)
    assert len(re.findall(rb"< bestmove (?:[1-5][a-f]|[A-Z]\*)[1-5][a-f]", output.stdout)) == 6


def test_the_shell_completes_subcommands():
    asking = {"_YOKAI_COMPLETE": "bash_complete", "COMP_WORDS": "yokai ma", "COMP_CWORD": "1"}
    assert CliRunner().invoke(main, env=asking, prog_name="yokai").output.split() == ["plain,match"]
