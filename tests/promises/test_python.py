"""Programs that follow the manual of a release keep working."""

import doctest
import pkgutil
from pathlib import Path

import pytest
from support.manual import members, parameters
from support.solved import table, table_home  # noqa: F401

import notation
import usi_engine
from yokai_tools import match

MANUALS = Path(__file__).with_name("manuals")
# A page that two releases share runs once.
PAGES = {page.read_bytes(): page for page in sorted(MANUALS.glob("*/*.txt"))}
# Each has an upgrade step in the changelog.
REMOVED = ("match.Limit", "RECORD_FORMATS", "Line.moves")


def broken_names():
    for listing in MANUALS.glob("*/names.list"):
        for name, *shown in map(str.split, listing.read_text(encoding="utf-8").splitlines()):
            if any(part in name for part in REMOVED):
                continue
            home, _, short = name.rpartition(".")
            owner = pkgutil.resolve_name(home)
            exists = hasattr(owner, short) or (isinstance(owner, type) and short in members(owner))
            kept = [each for each in parameters(getattr(owner, short, None)) if each in shown]
            if not exists or kept != shown:
                yield name


def test_every_name_and_argument_shown_is_kept():
    assert list(broken_names()) == []


def test_a_break_is_noticed(monkeypatch):
    monkeypatch.delattr(match, "run_game")
    monkeypatch.delattr(notation.Board, "san")
    monkeypatch.setattr(usi_engine.Engine, "perft", lambda self, depth, board: 0)
    expected = {"yokai_tools.match.run_game", "notation.Board.san", "usi_engine.Engine.perft"}
    assert set(broken_names()) == expected


@pytest.mark.parametrize("page", PAGES.values(), ids=lambda page: f"{page.parent.name}-{page.stem}")
def test_the_examples_run(page, request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    code = page.read_text(encoding="utf-8")
    if page.stem == "solver":
        monkeypatch.setenv("YOKAI_HOME", str(request.getfixturevalue("table").path.parent))
    if page.stem == "watching":
        pytest.importorskip("aiohttp")
    if ">>>" in code:
        failed, attempted = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
        assert failed == 0 < attempted
    else:
        exec(code, {})
