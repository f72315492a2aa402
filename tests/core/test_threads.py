import gc
import threading

import pytest

from notation import Board
from usi_engine.search import Control, Searcher, searcher


def searcher_on(cores, threads, monkeypatch):
    monkeypatch.setattr(searcher, "usable_cores", lambda: cores)
    team = Searcher("gorogoro")
    team.set_threads(threads)
    before = set(threading.enumerate())
    team.prepare()
    return team, set(threading.enumerate()) - before


@pytest.mark.parametrize(("cores", "threads", "started"), [(8, 4, 3), (2, 64, 1), (1, 32, 0)])
def test_threads_start_before_the_search_and_never_outnumber_the_cores(
    cores, threads, started, monkeypatch
):
    team, helpers = searcher_on(cores, threads, monkeypatch)
    assert len(helpers) == started
    running, during = set(threading.enumerate()), set()
    team.search(
        Board("gorogoro"),
        Control(),
        depth=6,
        on_lines=lambda _: during.update(threading.enumerate()),
    )
    assert during <= running


def test_threads_end_with_their_searcher(monkeypatch):
    team, helpers = searcher_on(8, 3, monkeypatch)
    team.search(Board("gorogoro"), Control(), depth=6)
    del team
    gc.collect()
    for thread in helpers:
        thread.join(30)
    assert not any(thread.is_alive() for thread in helpers)


def test_a_callback_that_raises_leaves_the_threads_fit_for_the_next_search(monkeypatch):
    team, _ = searcher_on(8, 4, monkeypatch)
    board = Board("gorogoro")
    with pytest.raises(ZeroDivisionError):
        team.search(board, Control(), on_lines=lambda lines: 1 // (5 - lines[0].depth))
    (line,) = team.search(board, Control(), depth=7)
    assert line.depth == 7 and line.pv[0] in board.legal_moves
