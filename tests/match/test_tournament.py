"""Whole tournaments through the Python API."""

import json
import shlex
import shutil
import sys
import time
from dataclasses import replace
from pathlib import Path

import pytest
from support import scripted
from support.scripted_match import assert_each_game_once, first_moves, stored_games

from notation import Board, read_games
from yokai_tools.match import (
    GameRules,
    GameTask,
    MatchError,
    Score,
    Sprt,
    TimeControl,
    Tournament,
    load_results,
    run_tournament,
)
from yokai_tools.match.running.tasks import run_game_in
from yokai_tools.pool import EnginePool
from yokai_tools.workers.executors import open_workers

SAMPLE = Path(__file__).with_name("folder_version_1")


def quick(*engines, **settings):
    engines = engines or (scripted.spec("a", seed=1), scripted.spec("b", seed=2))
    usual = {"limit": TimeControl(nodes=10), "rounds": 2, "rules": GameRules(max_plies=8)}
    return Tournament(engines, **{"openings": [Board()], **usual, **settings})


def resigning(name):
    return replace(scripted.spec(name), options={"Resigns": True})


def interrupt_at(count):
    def on_game(game, results):
        if results.games == count:
            raise KeyboardInterrupt

    return on_game


def test_an_interrupt_in_mid_pair_resumes_and_more_rounds_extend(out):
    with pytest.raises(KeyboardInterrupt):
        run_tournament(quick(), out, on_game=interrupt_at(3))
    before = (out / "games.jsonl").read_bytes()
    assert (out / "report.html").exists()
    assert sum(load_results(out).pairing("a", "b").pairs) == 1
    seen = []
    results = run_tournament(
        quick(rounds=3), out, concurrency=2, on_game=lambda g, _: seen.append(g)
    )
    assert_each_game_once(out, rounds=3)
    assert (out / "games.jsonl").read_bytes().startswith(before)
    assert list(results.records())[3:] == seen
    assert results.summary() == load_results(out).summary()
    assert (results.games, results.pairing("a", "b").repeated_pairs) == (6, 2)
    from_pgn = [[move.usi() for move in g.mainline_moves()] for g in read_games(out / "games.pgn")]
    assert from_pgn == [game["moves"] for game in stored_games(out)]


@pytest.mark.parametrize(("cut", "replayed"), [(1, 0), (40, 1)])
def test_a_torn_last_line_is_mended(out, cut, replayed):
    run_tournament(quick(), out)
    for name in ("games.jsonl", "games.pgn"):
        (out / name).write_bytes((out / name).read_bytes()[: -cut - 9 * name.endswith("pgn")])
    seen = []
    run_tournament(quick(), out, on_game=lambda game, _: seen.append(game))
    assert len(seen) == replayed
    assert_each_game_once(out, rounds=2)
    assert [game.result for game in read_games(out / "games.pgn")] == ["1/2-1/2"] * 4


def test_other_settings_and_a_second_runner_are_refused(out):
    def intrude(game, results):
        with pytest.raises(MatchError, match="another match is running"):
            run_tournament(quick(rounds=1), out)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_tournament(quick(rounds=1), out, on_game=intrude)
    before = {path: path.read_bytes() for path in out.iterdir()}
    for change, cause in [
        ({"limit": TimeControl(nodes=11)}, 'engine 1 limit was "nodes=10", now "nodes=11"'),
        ({"openings": [Board(), Board()]}, "openings was"),
        ({"sprt": Sprt()}, "sprt was unset"),
    ]:
        with pytest.raises(MatchError, match=cause):
            run_tournament(quick(**change), out)
    assert before == {path: path.read_bytes() for path in out.iterdir()}


def test_openings_that_might_never_end_are_refused():
    with pytest.raises(MatchError, match="list of boards"):
        quick(openings=iter(Board, None))


def test_files_of_others_are_not_overwritten(out):
    out.mkdir()
    (out / "games.pgn").write_text("mine")
    with pytest.raises(MatchError, match=r"games\.pgn exists"):
        run_tournament(quick(), out)
    assert [path.read_text() for path in out.iterdir()] == ["mine"]


def test_games_are_stored_while_an_earlier_one_stalls(out, tmp_path):
    go_on = tmp_path / "go-on"
    stalling = scripted.spec("a", fault="stall", once=tmp_path / "stalled", until=go_on)
    on_disk = []

    def on_game(game, results):
        on_disk.append(len(stored_games(out)))
        if results.games == 5:
            go_on.touch()

    stalling = replace(stalling, timeout=60)
    run_tournament(
        quick(stalling, scripted.spec("b"), rounds=3), out, concurrency=2, on_game=on_game
    )
    assert on_disk == [1, 2, 3, 4, 5, 6]
    assert [(game["round"], game["reason"]) for game in stored_games(out)][-1] == (1, "max_plies")


def test_every_pair_split(out):
    results = run_tournament(quick(resigning("a"), resigning("b"), rounds=5, sprt=Sprt()), out)
    assert results.pairing("a", "b")[5:7] == ((0, 0, 1, 0, 0), 4)
    assert (results.duplicates, results.decision) == (9, None)
    json.dumps(results.summary(), allow_nan=False)


def test_a_decided_sprt_stops_and_stays_decided(out):
    engines, openings = (scripted.spec("a"), resigning("b")), first_moves()
    tournament = quick(*engines, rounds=500, sprt=Sprt(0, 100), openings=openings)
    results = run_tournament(tournament, out)
    assert (results.decision, results.pairing("b", "a").pairs) == ("H1", (10, 0, 0, 0, 0))
    json.dumps(results.summary(), allow_nan=False)
    assert run_tournament(tournament, out).games == 20


def test_a_round_robin_over_three_protocols_counts_faults_by_engine(out):
    field = [
        scripted.spec("sound", protocol="xboard"),
        scripted.spec("cheat", protocol="uci", fault="illegal", at=3),
        scripted.spec("frail", fault="crash"),
    ]
    table = run_tournament(quick(*field, rounds=1), out).standings()
    faults = [(row.name, row.points, row.illegal_moves, row.crashes) for row in table]
    assert faults == [("sound", 4, 0, 0), ("cheat", 2, 2, 0), ("frail", 0, 0, 4)]
    assert table[0].endings == {"won": {"crash": 2, "illegal_move": 2}, "drawn": {}, "lost": {}}


def test_swiss_pairs_winners_with_winners_also_after_a_resume(out):
    field = scripted.spec("a"), resigning("b"), resigning("c"), scripted.spec("d")
    with pytest.raises(KeyboardInterrupt):
        run_tournament(quick(*field, format="swiss"), out, on_game=interrupt_at(3))
    run_tournament(quick(*field, format="swiss"), out, concurrency=2)
    second_round = [g["first"] + g["second"] for g in stored_games(out) if g["round"] == 2]
    assert sorted(second_round) == ["ad", "bc", "cb", "da"]


def test_tasks_reuse_engines_across_option_values(pids):
    pool, a, b = EnginePool(), scripted.spec("a", pids=pids), scripted.spec("b", pids=pids)
    for resigns, reason in [(True, "resign"), (False, "max_plies"), (True, "resign")]:
        first = replace(a, options={"Resigns": resigns})
        task = GameTask(first, b, TimeControl(nodes=1), rules=GameRules(max_plies=2))
        assert run_game_in(pool, task).reason == reason
    assert len(list(pids.iterdir())) == 2
    # Without the option, only a new process has its default.
    assert run_game_in(pool, replace(task, first=a)).reason == "max_plies"
    pool.close()


def test_games_run_in_other_processes(out):
    with open_workers(1) as (executor, _):
        run_tournament(quick(), out, executor=executor, concurrency=2)
    assert_each_game_once(out, rounds=2)


def test_a_folder_of_version_1_loads():
    results = load_results(SAMPLE)
    assert results.pairing("a", "b")[:6] == ("a", "b", 3, 1, 0, (0, 0, 0, 1, 1))
    assert next(results.records()).scores[-1] == Score(mate=1)
    for game in results.records():
        assert game.board().result() == game.result
        assert game.scores[:4] == game.times[:4] == (None,) * 4


@pytest.mark.parametrize(
    ("line", "cause"),
    [(b"{oops", "not valid JSON"), (b'{"version":2}', "newer release"), (None, "recorded twice")],
)
def test_a_damaged_record_is_named(out, line, cause):
    shutil.copytree(SAMPLE, out)
    lines = (out / "games.jsonl").read_bytes().splitlines()
    (out / "games.jsonl").write_bytes(b"\n".join([lines[0], line or lines[0], *lines[1:], b""]))
    with pytest.raises(MatchError, match=rf"games\.jsonl, line 2: .*{cause}"):
        load_results(out)


def test_a_program_that_is_replaced_in_mid_match_stops_it(out, tmp_path):
    script = Path(shutil.copy(scripted.PROGRAM, tmp_path))
    tournament = quick(
        replace(scripted.spec("a"), command=[sys.executable, script]), scripted.spec("b")
    )

    def rebuild(game, results):
        script.write_text(script.read_text() + "# another build\n")

    with pytest.raises(MatchError, match=r"a has changed .*its script differs"):
        run_tournament(tournament, out, on_game=rebuild)
    assert len(stored_games(out)) == 1


def test_the_same_call_resumes_a_replay_that_was_interrupted(out):
    run_tournament(quick(), out)
    with pytest.raises(KeyboardInterrupt):
        run_tournament(quick(), out, replay=["a"], on_game=interrupt_at(3))
    results = run_tournament(quick(), out, replay=["a"])
    assert (results.games, len(results.decisions), len(stored_games(out))) == (4, 1, 9)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a shell")
def test_an_engine_that_will_not_restart_forfeits_the_rest(out, tmp_path):
    frail = shlex.join(scripted.command(fault="crash"))
    once = ["sh", "-c", f"mkdir {shlex.quote(str(tmp_path / 'started'))} && exec {frail}"]
    tournament = quick(scripted.spec("a"), replace(scripted.spec("b"), command=once))
    results = run_tournament(tournament, out, keep_going=True)
    assert results.standings()[1].endings["lost"] == {"crash": 1, "forfeit": 3}
    assert results.duplicates == 0


def test_a_folder_of_version_1_takes_a_late_entrant_and_keeps_its_record(out):
    shutil.copytree(SAMPLE, out)
    engines = ["name=a", "name=b nodes=100", resigning("c")]
    results = run_tournament(Tournament(engines, limit=TimeControl(nodes=500), rounds=2), out)
    assert [(row.name, row.points) for row in results.standings()] == [
        ("a", 7.5),
        ("b", 4.5),
        ("c", 0),
    ]
    assert (out / "games.jsonl").read_bytes().startswith((SAMPLE / "games.jsonl").read_bytes())


def test_a_game_starts_over_when_the_machine_has_slept(out, tmp_path, monkeypatch):
    """Then only the wall clock jumps."""
    go_on, now, kinds = tmp_path / "go-on", time.time, []
    stalling = scripted.spec("a", fault="stall", once=tmp_path / "stalled", until=go_on)

    def on_move(event):
        kinds.append(event.kind)
        if not go_on.exists():
            monkeypatch.setattr(time, "time", lambda: now() + 3600)
            go_on.touch()

    tournament = quick(replace(stalling, timeout=60), scripted.spec("b"), rounds=1)
    assert run_tournament(tournament, out, on_move=on_move).games == 2
    assert (kinds.count("start"), kinds.count("end")) == (3, 2)
