"""The 3x4 table, as clients see it."""

import pytest
from support.conversation import field, principal_variation
from support.solved import reference_rows, table_home  # noqa: F401

from notation import Board


@pytest.fixture
def perfect(engine, table_home):  # noqa: F811
    options = ("USI_Variant value dobutsu", f"Table_Path value {table_home}")
    assert engine.sync(*(f"setoption name {option}" for option in options)) == []
    return engine


def test_the_start_is_lost_in_78_plies_at_once(perfect):
    info, _ = perfect.answer("go btime 9999999 wtime 9999999")
    assert field(info, "score", 2) == "mate -78"
    board = Board("dobutsu")
    for word in principal_variation(info):
        board.push_usi(word)
    assert (len(board.move_stack), board.result()) == (78, "0-1")


def test_multipv_gives_each_moves_exact_value(perfect):
    *infos, _ = perfect.answer("setoption name USI_MultiPV value 9", "go depth 1")
    assert [field(line, "mate") for line in infos] == ["-78", "-78", "-78", "-76"]


@pytest.mark.parametrize("option", ["Use_Table value false", "Skill_Level value 19"])
def test_it_searches_when_told_to_or_held_back(perfect, option):
    assert field(perfect.answer(f"setoption name {option}", "go depth 3")[-2], "score") == "cp"


def test_a_solved_draw_is_certain_and_not_yet_claimed(perfect):
    sfen = next(row["sfen"] for row in reference_rows() if row["result"] == "draw")
    perfect.sync("uci", "setoption name UCI_ShowWDL value true")
    info = perfect.answer(f"position sfen {sfen}", "go depth 1")[-2]
    assert field(info, "score", 6) == "cp 0 wdl 0 1000 0" and len(principal_variation(info)) > 1
