"""The shipped strategy: that it is whole and right, and when the engine plays it."""

from random import Random

import pytest

from notation import Board
from usi_engine import Engine, Limit
from usi_engine.core.solver.moves import WIN_SCORE, folded
from usi_engine.perfect import TableError
from usi_engine.perfect.positions import position_of
from usi_engine.perfect.strategy import SHIPPED_STRATEGY, SHORT_PLIES, Strategy, short_win

NO_TIME = Limit(byoyomi=0)


def after(moves, variant="dobutsu"):
    board = Board(variant)
    for move in moves.split():
        board.push_usi(move)
    return board


def test_it_has_a_quickest_win_against_every_defence_and_nothing_else(table):
    strategy, reader = Strategy.read(), table._reader
    lost, met, short = [position_of(Board("dobutsu"))], set(), []
    while lost:
        for _, won, score in reader.moves(lost.pop()):
            plies = WIN_SCORE + score - 1
            if plies <= SHORT_PLIES:
                short.append((won, plies))
            elif folded(won) not in met:
                met.add(folded(won))
                win = strategy.stored_win(won)
                assert (win.plies, reader.score(win.step[1])) == (plies, plies - 1 - WIN_SCORE)
                lost.append(win.step[1])
    assert sorted(met) == strategy.positions
    for won, plies in Random(1).sample([each for each in short if each[1]], 1000):
        win = short_win(won)
        assert (win.plies, reader.score(win.step[1])) == (plies, plies - 1 - WIN_SCORE)


def test_the_file_is_small_and_is_written_as_it_is_read(tmp_path):
    assert SHIPPED_STRATEGY.stat().st_size <= 200_000
    (tmp_path / "copy").write_bytes(Strategy.read().to_bytes())
    assert vars(Strategy.read(tmp_path / "copy")) == vars(Strategy.read())


@pytest.mark.parametrize("place", [3, 8, 5000, -1])
def test_a_damaged_or_later_file_is_refused(tmp_path, place):
    data = bytearray(SHIPPED_STRATEGY.read_bytes())
    data[place] ^= 2
    (tmp_path / "bad").write_bytes(data)
    with pytest.raises(TableError, match="cannot read the 3x4 strategy"):
        Strategy.read(tmp_path / "bad")


@pytest.mark.parametrize(("variant", "options"), [("dobutsu", {}), ("yokai3x4", {"Seed": 5})])
def test_with_no_table_and_no_time_every_move_is_a_best_one(table, variant, options):
    engine, chance = Engine(variant, options), Random(1)
    for game in range(12):
        board = Board(variant)
        while not board.is_game_over():
            probe = table.probe(board)
            if board.turn:
                result = engine.play(board, NO_TIME)
                assert result.move in probe.best_moves
                assert result.lines[0].score.mate == probe.plies
                board.push(result.move)
            else:
                slips = chance.random() < game / 50
                board.push(chance.choice(board.legal_moves if slips else probe.best_moves))
        assert board.result() == "0-1" and len(board.move_stack) <= 78


@pytest.mark.parametrize("multipv", [1, 3])
def test_with_time_the_whole_win_is_the_first_line(multipv):
    board = after("1d1c")
    lines = Engine("dobutsu").play(board, Limit(depth=3), multipv=multipv).lines
    assert len({line.pv[0] for line in lines}) == multipv and lines[0].score.mate == 77
    for move in lines[0].pv:
        board.push(move)
    assert (len(board.move_stack), board.result()) == (78, "0-1")


@pytest.mark.parametrize("options", [{"Use_Table": False}, {"Skill_Level": 19}])
def test_it_is_not_for_a_weaker_engine(options):
    [line] = Engine("dobutsu", options).play(after("1d1c"), Limit(depth=3)).lines
    assert line.score.mate is None


def test_it_is_not_for_analysis():
    assert Engine("dobutsu").analyse(after("1d1c"), Limit(depth=3))[0].score.mate is None


def test_root_moves_are_kept_to():
    engine, board = Engine("dobutsu"), after("1d1c")
    others = set(board.legal_moves) - {engine.play(board, NO_TIME).move}
    assert engine.play(board, NO_TIME, root_moves=others).move in others


def test_a_move_that_lets_the_loser_repeat_is_left_to_the_search():
    engine, board = Engine("dobutsu"), after("1d1c")
    there = engine.play(board, NO_TIME).move.usi()
    board = after(f"1d1c {there} 1c1d {there[2:]}{there[:2]} " * 2 + "1d1c")
    assert engine.play(board, Limit(depth=3)).lines[0].score.mate is None


def test_the_engine_plays_on_without_the_file(monkeypatch, tmp_path):
    monkeypatch.setattr(Strategy.read.__func__, "__defaults__", (tmp_path / "gone",))
    notes = []
    assert Engine("dobutsu", on_message=notes.append).play(after("1d1c"), Limit(depth=2)).move
    assert "cannot read the 3x4 strategy" in notes[-1]
