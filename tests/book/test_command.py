"""`yokai book`, with real searches of a few nodes."""

import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from click.testing import CliRunner
from filelock import FileLock
from support.scripted import wait_until

from notation import Board, parse_games
from usi_engine.book_file import key_of, read_book
from yokai_tools.book import building
from yokai_tools.cli import main
from yokai_tools.workers import executors

SMALL = ("--variant", "gorogoro", "--nodes", 300, "--concurrency", 1)


@contextmanager
def threads(concurrency, scheduler):
    with ThreadPoolExecutor(concurrency) as executor:
        yield executors.Workers(executor, concurrency)


def book(*words, status=0):
    with pytest.MonkeyPatch.context() as patch:
        # Starting a process for each small book would take longer than its searches.
        patch.setattr("yokai_tools.cli.commands.book.open_workers", threads)
        result = CliRunner().invoke(main, ["book", *map(str, words)], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output if status else result.stdout


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    path = tmp_path_factory.mktemp("book") / "small.db"
    book("build", path, *SMALL, "--positions", 40)
    return path


def positions_in(path):
    try:
        return path.read_text().count("sfen")
    except (FileNotFoundError, PermissionError):  # Windows opens no file that is being replaced.
        return 0


def test_a_killed_run_resumes_to_the_book_of_an_unbroken_one(tmp_path):
    killed, unbroken = tmp_path / "killed.db", tmp_path / "unbroken.db"
    words = ["book", "build", killed, *SMALL, "--positions", 100_000]
    program = "from yokai_tools.cli import main; main()"
    with subprocess.Popen(
        [sys.executable, "-c", program, *map(str, words)], stderr=subprocess.DEVNULL
    ) as run:
        try:
            wait_until(lambda: positions_in(killed) > 10, 60)
        finally:
            run.kill()
    size = len(read_book(killed)[1]) + 10
    book("build", killed, "--positions", size, "--concurrency", 1)
    book("build", unbroken, *SMALL, "--positions", size)
    assert killed.read_text() == unbroken.read_text()
    assert len(read_book(killed)[1]) == size


def test_many_workers_search_nothing_twice_and_keep_to_the_budget(tmp_path, monkeypatch):
    searched, search = [], building.search_position

    def record(rules, key, known, *limits):
        searched.append((key, len(known)))
        return search(rules, key, known, *limits)

    monkeypatch.setattr(building, "search_position", record)
    book("build", tmp_path / "a.db", *SMALL, "--concurrency", 5, "--positions", 50)
    assert len(set(searched)) == len(searched)
    assert len(read_book(tmp_path / "a.db")[1]) == sum(not known for _, known in searched) == 50


def test_a_time_budget_ends_the_run_and_the_main_line_is_finished(built, tmp_path, monkeypatch):
    ticks, path = iter(range(1000)), shutil.copy(built, tmp_path)
    monkeypatch.setattr(building, "monotonic", lambda: next(ticks))
    book("build", path, "--time", 6, "--concurrency", 1)
    assert 40 < len(read_book(path)[1]) <= 45
    book("build", path, "--positions", 1, "--main-line", 7, "--concurrency", 1)
    assert len(json.loads(book("show", "--book", path, "--json"))["moves"][0]["pv"]) >= 7


def test_a_cluster_builds_the_same_book(built, tmp_path):
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=1, processes=False, **local) as cluster:
        words = ["build", tmp_path / "a.db", *SMALL, "--positions", 40, "--scheduler"]
        result = CliRunner().invoke(main, ["book", *map(str, words), cluster.scheduler_address])
    assert (tmp_path / "a.db").read_text() == built.read_text(), result.output


def test_what_is_not_built_upon(built, tmp_path):
    assert "built for gorogoro" in book("build", built, "--variant", "yokai5x6", status=1)
    with FileLock(f"{built}.lock"):
        assert "another run" in book("build", built, status=1)
    for text, cause in (("my notes\n", "line 1"), ("#YANEURAOU-DB2016 1.00\n", "left alone")):
        (tmp_path / "other.db").write_text(text)
        assert cause in book("build", tmp_path / "other.db", status=1)
        assert (tmp_path / "other.db").read_text() == text


def test_show_ranks_the_moves_with_twins_together(built):
    shown = json.loads(book("show", "--book", built, "--json"))
    assert (shown["variant"], shown["positions"], shown["nodes"]) == ("gorogoro", 40, 300)
    rows = shown["moves"]
    moves = [move for row in rows for move in (row["move"], row["twin"]) if move]
    assert len(rows) == 9 and sorted(moves) == sorted(map(str, Board().legal_moves))
    scores = [row["centipawns"] for row in rows]
    assert scores == sorted(scores, reverse=True)
    [reply, *_] = json.loads(book("show", rows[0]["move"], "--book", built, "--json"))["moves"]
    assert (reply["move"], -reply["centipawns"]) == (rows[0]["pv"][1], scores[0])
    assert "Pxd4 = Pxb4" in book("show", "--book", built, "--notation", "san")
    assert "not in the book" in book("show", "4k/5/5/5/5/K4 b - 1", "--book", built)
    assert "1a1b" in book("show", "1a1b", "--book", built, status=1)


def test_pgn_continues_each_position_once(built):
    [game] = parse_games(book("export", "--book", built))
    continued, nodes = [], [game]
    while nodes:
        node = nodes.pop()
        nodes += node.variations
        continued += [key_of(node.board())[0]] if node.variations else []
    assert sorted(continued) == sorted(read_book(built)[1])
    [best] = parse_games(book("export", "--book", built, "--margin", 0, "--plies", 2))
    assert best.mainline_moves() == game.mainline_moves()[:2] and len(best.variations) < 9


def test_openings_are_distinct_and_level(built, tmp_path):
    def openings(margin):
        book("export", "--book", built, "--plies", 2, "--margin", margin, "--out", out)
        return [game.end().board() for game in parse_games(out.read_text())]

    out = tmp_path / "openings.txt"
    level, every = openings(100), openings(30_000)
    assert {len(board.move_stack) for board in every} == {2}
    assert 0 < len(level) < len(every) == len({key_of(board)[0] for board in every})


def test_a_page_and_what_is_not_exported(built, tmp_path):
    book("export", "--book", built, "--out", tmp_path / "book.html")
    assert "40 positions" in (tmp_path / "book.html").read_text("utf-8")
    assert "--format" in book("export", "--book", built, "--out", tmp_path / "a.doc", status=2)
    assert "is an input" in book("export", "--book", built, "--out", built, status=2)
    assert "no line" in book("export", "--book", built, "--format=openings", "--plies=99", status=1)


@pytest.mark.parametrize(
    ("name", "twins"),
    [("a.pgn", "Pxd4 Pxb4"), ("a.kifu", "２三歩 ４三歩")],
)
def test_a_comment_names_a_twin_as_its_file_names_moves(built, tmp_path, name, twins):
    book("export", "--book", built, "--plies", 1, "--out", tmp_path / name)
    text = " ".join((tmp_path / name).read_text("utf-8").split())
    assert any(f"as is {twin}" in text for twin in twins.split())


def test_a_record_is_read_as_by_the_other_commands(built, tmp_path):
    (tmp_path / "games.txt").write_text("1a1b\n3d3c\n", "utf-16-le")
    reading = ("--from", "usi", "--encoding", "utf-16-le", "--skip-bad")
    shown = book("show", tmp_path / "games.txt", *reading, "--book", built)
    assert shown == book("show", "3d3c", "--book", built)
