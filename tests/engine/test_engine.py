"""The engine in-process, and its options."""

import doctest
import shutil
import threading
from pathlib import Path
from random import Random

import pytest

import usi_engine
from notation import VARIANTS, Board, IllegalMoveError, Move, Side
from usi_engine import Control, Engine, Limit, OptionError, skill
from usi_engine.search import Searcher
from yokai_tools.match import TimeControl

DEPTH = Limit(depth=4)


def opening(engine, plies=8):
    engine.new_game()
    board = Board(engine.variant)
    while len(board.move_stack) < plies and not board.is_game_over():
        board.push(engine.play(board, DEPTH).move)
    return tuple(board.move_stack)


def test_the_examples_in_the_docs():
    page = Path(__file__).parents[2] / "docs" / "protocols.md"
    assert doctest.testmod(usi_engine) == (0, 4)
    assert doctest.testfile(str(page), module_relative=False, encoding="utf-8") == (0, 13)


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_whole_game(variant):
    engine, board = Engine(variant, {"Use_Table": False}), Board(variant)
    while not board.is_game_over():
        board.push(engine.play(board, Limit(nodes=300)).move)
    assert len(board.move_stack) > 4


def test_analysis_is_sorted_and_reported_by_depth():
    depths = []
    lines = Engine().analyse(
        Board(), DEPTH, multipv=3, on_lines=lambda lines: depths.append(lines[0].depth)
    )
    assert depths == [1, 2, 3, 4]
    assert len({line.pv[0] for line in lines}) == 3
    assert [line.score for line in lines] == sorted((line.score for line in lines), reverse=True)


def test_a_finished_game_has_no_move():
    board = Board("yokai5x6", "4k/4G/4P/5/5/K4 w - 1")
    for options in ({}, {"Skill_Level": 3}, {"Seed": 1}):
        assert Engine(options=options).play(board, DEPTH) == (None, None, [])


def test_a_control_stops_an_endless_search():
    control = Control()
    threading.Timer(0.02, control.stop).start()
    engine = Engine(options={"OwnBook": False})
    assert engine.play(Board(), Limit(), control=control).move in Board().legal_moves


def test_misuse_is_named():
    engine = Engine()
    with pytest.raises(ValueError, match="never end"):
        engine.play(Board(), Limit())
    with pytest.raises(ValueError, match="dobutsu"):
        engine.play(Board("dobutsu"), DEPTH)
    with pytest.raises(IllegalMoveError, match="1a1b"):
        engine.analyse(Board(), DEPTH, root_moves=[Move.from_usi("1a1b")])


def test_options_take_any_spelling_and_keep_their_value_when_refused(tmp_path):
    engine = Engine(options={"usi_hash": "2", "Skill Level": 5})
    (tmp_path / "bad.nnue").write_bytes(b"not a network")
    for refused in ({"Hash": 0}, {"Skill_Level": 2.5}, {"Eval_File": tmp_path / "bad.nnue"}):
        with pytest.raises(OptionError, match=next(iter(refused))):
            engine.configure(refused)
    assert [engine.options[name] for name in ("Hash", "Skill_Level", "Eval_File")] == [2, 5, ""]


def test_a_network_may_be_named_before_its_board(tmp_path):
    [shipped] = (Path(usi_engine.__file__).parent / "networks").glob("3x4-*")
    path, messages = Path(shutil.copy(shipped, tmp_path)), []
    engine = Engine("gorogoro", {"Eval_File": path}, on_message=messages.append)
    assert engine.evaluate(Board("gorogoro")) == Engine().evaluate(Board())
    engine.variant = "dobutsu"
    assert len(messages) == 1 and "other board" in messages[0]
    path.unlink()
    engine.variant = "yokai3x4"
    assert len(messages) == 2 and "refused" in messages[1]


def test_a_hash_that_cannot_be_allocated_is_reported(monkeypatch):
    def fail(self, megabytes):
        raise MemoryError

    engine = Engine(options={"Hash": 2})
    monkeypatch.setattr(Searcher, "resize", fail)
    with pytest.raises(OptionError, match="60000 MB"):
        engine.configure({"Hash": 60_000})
    assert engine.options["Hash"] == 2 and engine.play(Board(), DEPTH).move


def test_a_missing_table_is_mentioned_once_and_only_on_its_board():
    messages = []
    engine = Engine(on_message=messages.append)
    opening(engine, 2)
    assert messages == []
    engine.variant = "dobutsu"
    opening(engine)
    assert len(messages) == 1 and "yokai solve" in messages[0]


def test_a_damaged_table_is_named_and_ignored(tmp_path):
    path, messages = tmp_path / "damaged table", []
    path.write_bytes(bytes(1000))
    assert opening(Engine("dobutsu", {"Table_Path": path}, on_message=messages.append), 2)
    assert len(messages) == 1 and path.name in messages[0]


def test_full_strength_is_deterministic_until_it_is_seeded():
    assert opening(Engine()) == opening(Engine())
    assert len({opening(Engine(options={"Seed": seed}), 12) for seed in range(1, 9)}) > 1


def test_a_seed_repeats_a_series_of_games_that_differ():
    engines = [Engine(options={"Skill_Level": 6, "Seed": 5}) for _ in range(2)]
    first, second = ([opening(engine) for _ in range(3)] for engine in engines)
    assert first == second and len(set(first)) == 3


def test_the_lowest_level_plays_any_move_but_takes_a_win():
    engine = Engine(options={"Skill_Level": 0, "Seed": 1})
    assert {engine.play(Board(), DEPTH).move for _ in range(300)} == set(Board().legal_moves)
    assert engine.play(Board("yokai5x6", "4k/5/4P/5/5/K4 b G 1"), DEPTH).move.usi() == "G*1b"


@pytest.mark.parametrize("variant", ["yokai3x4", "yokai5x6"])
def test_each_level_is_held_back_less_than_the_last(variant):
    rules = Board(variant).variant
    handicaps = [skill.handicap(level, rules) for level in range(skill.FULL_STRENGTH)]
    attention, nodes, margins = zip(*handicaps, strict=True)
    assert list(attention) == sorted(attention) and list(nodes) == sorted(set(nodes))
    assert list(margins) == sorted(margins, reverse=True)


@pytest.mark.parametrize("variant", ["yokai3x4", "yokai5x6"])
def test_a_much_higher_level_wins(variant):
    random, wins = Random(1), 0
    for side in [*Side] * 3:
        levels = {side: 16, side.opponent: 4}
        players = {
            player: Engine(variant, {"Skill_Level": level, "Seed": random.randrange(1, 999)})
            for player, level in levels.items()
        }
        board = Board(variant)
        while not board.is_game_over():
            board.push(players[board.turn].play(board, Limit(time=60)).move)
        wins += board.outcome().winner is side
    assert wins >= 5


def test_the_runners_kind_of_limit_is_taken_too(deadlines):
    engine = Engine(options={"OwnBook": False})
    assert engine.play(Board(), TimeControl(depth=2)).lines[0].depth == 2
    assert engine.analyse(Board(), TimeControl(nodes=90))[0].nodes < 2000
    for control in (TimeControl(movetime=2), TimeControl(byoyomi=2), TimeControl(increment=2)):
        engine.play(Board(), control)
    assert [0.5 < ceiling < 2 for _, ceiling in deadlines] == [True] * 3
    mate = engine.find_mate(Board(sfen="4k/5/4P/5/5/K4 b G 1"), Limit(mate=1))
    assert isinstance(mate, usi_engine.MateResult)
    with pytest.raises(TypeError, match="Limit"):
        engine.play(Board(), 0.1)
