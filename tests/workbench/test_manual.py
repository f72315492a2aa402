"""The examples in docs/workbench.md and docs/playing.md."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"
MANUAL = (DOCS / "workbench.md").read_text(encoding="utf-8")


def examples(language):
    found = re.findall(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)
    assert found
    return found


@pytest.mark.parametrize("code", examples("python"), ids=lambda code: code.split()[1])
def test_python_example(code, capsys):
    exec(code, {})
    assert capsys.readouterr().out


@pytest.mark.parametrize("line", examples("sh"), ids=lambda line: line.split()[1])
def test_command_example(line, yokai):
    result = yokai(*shlex.split(line)[1:])
    assert result.exit_code == 0 and result.stdout, result.output


def test_the_mating_examples():
    page = str(DOCS / "playing.md")
    failed, attempted = doctest.testfile(page, module_relative=False, encoding="utf-8")
    assert failed == 0 < attempted
