"""`on_move`, and following a folder from outside."""

import json
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from types import SimpleNamespace

import pytest
from support import scripted

import usi_engine
from notation import Board
from yokai_tools.match import (
    Follower,
    GameRules,
    GameTask,
    Score,
    TimeControl,
    Tournament,
    run_tournament,
)
from yokai_tools.match.running.broadcast import Broadcast
from yokai_tools.match.running.notes import Note
from yokai_tools.match.store import playing
from yokai_tools.workers.executors import open_workers

A, B = scripted.spec("a", score="cp 12"), scripted.spec("b", protocol="uci", seed=2)


def short(*engines, **settings):
    opening = Board()
    opening.push_usi("3f3e")
    usual = {"limit": usi_engine.Limit(nodes=9), "rounds": 1, "rules": GameRules(max_plies=4)}
    return Tournament(engines, openings=[opening], **usual | settings)


@pytest.mark.parametrize("in_processes", [False, True])
def test_on_move_gets_each_game_whole_and_in_order(out, in_processes):
    events, timed = [], replace(A, limit=TimeControl(time=600))
    with open_workers(1) as workers:
        executor = workers.executor if in_processes else None
        results = run_tournament(
            short(timed, B), out, concurrency=2, executor=executor, on_move=events.append
        )
    for number in (1, 2):
        start, *moves, end = (event for event in events if event.game == number)
        assert (start.kind, start.moves, end.kind) == ("start", ("3f3e",), "end")
        assert end.record in results.records() and end.board() == end.record.board()
        assert [move.pv for move in moves] == [(move,) for move in end.record.moves[1:]]
        assert tuple(move.score for move in moves) == end.record.scores[1:]
    own = next(event for event in events if event.score == Score(12) and event.first == "a")
    assert (own.depth, own.nodes, own.nps) == (3, 7, round(7 / own.seconds))
    assert own.clocks == (pytest.approx(600 - own.seconds), None)


def test_a_follower_sees_the_game_in_progress_and_then_only_what_is_new(out, tmp_path):
    go_on = tmp_path / "go-on"
    stalling = replace(scripted.spec("b", fault="stall", at=3, until=go_on), timeout=60)
    with ThreadPoolExecutor(1) as thread:
        match = thread.submit(run_tournament, short(A, stalling, rounds=2), out)
        try:
            scripted.wait_until((out / "playing.json").exists)
            follower = Follower(out)

            def stalled():
                games = (follower.playing() or {"games": []})["games"]
                return [g for g in games if g["id"] == 2 and len(g["moves"]) == 2 and g["lines"][1]]

            scripted.wait_until(stalled)
            [game], state = stalled(), follower.playing()
            assert (game["first"], game["scores"]) == ("b", [None, 12])
            assert game["lines"][1]["pv"] == game["moves"][1:]
            assert (state["total"], [game["round"] for game in state["upcoming"]]) == (4, [2, 2])
            first = follower.poll()
            assert (len(first), follower.poll()) == (1, [])
        finally:
            go_on.touch()
    assert first + follower.poll() == list(match.result().records())
    assert follower.game(3) == list(follower.results.records())[3]
    assert (follower.playing(), follower.generation) == (None, 0)

    run_tournament(short(A, stalling, scripted.spec("c")), out, disqualify=["b"])
    assert [game.first + game.second for game in follower.poll()] == ["ac", "ca"]
    assert (follower.generation, follower.results.names) == (1, ("a", "c"))


def test_games_that_race_by_unseen_slow_down_the_rewriting(tmp_path, monkeypatch):
    clock = SimpleNamespace()
    monkeypatch.setattr(playing, "time", clock)
    broadcast = Broadcast(tmp_path, on_move=None)

    def begin(number):
        broadcast.open(number, GameTask(A, B), stage="")
        broadcast.receive([Note(number, began=0, played=0, reply=None, clocks=(None, None))])
        broadcast.deliver()

    def go_on_to(number):
        broadcast.close(number - 1, record=None, notes=())
        begin(number)

    def shown_at(seconds):
        clock.monotonic = lambda: seconds
        broadcast.publish(dict)
        state = json.loads((tmp_path / "playing.json").read_bytes())
        return [game["id"] for game in state["games"]]

    begin(1)
    assert shown_at(0) == [1]
    go_on_to(2)
    assert (shown_at(0.05), shown_at(0.1)) == ([1], [2])
    go_on_to(3)
    go_on_to(4)  # Nobody has seen the third.
    assert (shown_at(0.2), shown_at(0.45), shown_at(0.55)) == ([2], [2], [4])
    go_on_to(5)
    assert shown_at(0.65) == [5]


def test_a_killed_runner_leaves_no_game_in_progress(out):
    run_tournament(short(A, B), out)
    (out / "playing.json").write_text('{"version": 1, "games": []}')
    assert Follower(out).playing()
    os.utime(out / "playing.json", (1, 1))
    assert Follower(out).playing() is None
