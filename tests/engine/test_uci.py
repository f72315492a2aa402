import pytest
from support.conversation import field, principal_variation

from notation import Board, get_variant
from usi_engine import Score
from usi_engine.protocols.thinking import mate_in_moves
from usi_engine.wdl import win_draw_loss

MATE_IN_TWO = "position fen 5/4k/5/4P/5/K4[GG] w 0 1"
# The only mate in two begins with a quiet move.
QUIET_MATE = "position fen 4k/5/5/5/5/K4[GS] w 0 1"


@pytest.fixture
def uci(engine):
    engine.sync("uci", "setoption name Use Table value false", "setoption name OwnBook value 0")
    return engine


def test_the_handshake_uses_ucis_names(process):
    process.send("uci")
    lines = process.until("uciok")
    names = {line.split(" type ")[0].removeprefix("option name ") for line in lines[2:-1]}
    assert names >= {"UCI_Variant", "Hash", "Ponder", "MultiPV", "Skill Level", "UCI_ShowWDL"}
    assert "option name EvalFile type string default <empty>" in lines
    assert process.sync("ucinewgame", "setoption name clear hash value true") == []


def test_white_moves_first_and_has_wtime(uci, deadlines):
    assert Board().parse_uci(uci.best("position startpos", "go wtime 300 btime 600000 winc 900"))
    uci.best("position startpos moves c1c2", "go wtime 600000 btime 300")
    assert [budget.ceiling < 0.3 for budget in deadlines] == [True, True]


@pytest.mark.parametrize("tail", ["[-] w 0 1", "[] w - 1", "[] w - - 0 1"])
def test_fen_tails_drops_and_promotions(uci, tail):
    position = f"position fen gle/1c1/1C1/ELG{tail} moves b2b3 a4a3"
    assert uci.best(position, "go depth 1 searchmoves b3b4") == "b3b4+"
    assert uci.best(position, "go depth 1 searchmoves C@b2") == "C@b2"


def test_mate_scores_count_moves(process):
    assert field(process.answer("uci", MATE_IN_TWO, "go depth 8")[-2], "score", 2) == "mate 2"
    assert [mate_in_moves(plies) for plies in (1, 2, 3, -1, -2, -4)] == [1, 1, 2, -1, -1, -2]


@pytest.mark.parametrize("position", [MATE_IN_TWO, QUIET_MATE])
def test_go_mate_counts_moves_and_allows_quiet_ones(uci, position):
    *_, info, answer = uci.answer(position, "go mate 2")
    assert field(info, "score", 2) == "mate 2"
    assert answer.split()[1] == principal_variation(info)[0]


def test_go_mate_gives_up_with_a_legal_move(uci):
    assert Board().parse_uci(uci.best("go mate 1"))


def test_a_finished_game(uci):
    lines = uci.answer("position fen 4k/5/4P/5/5/K4[G] w 0 1 moves G@e5", "go depth 3")
    assert lines == ["info depth 0 score mate 0", "bestmove (none)"]


def test_a_score_comes_before_a_move_even_with_no_time(uci):
    assert " score " in uci.answer("go wtime 0 btime 0")[-2]


def test_only_a_real_draw_is_a_zero_score_with_one_move(uci):
    shuffle = ["c1c2", "c6c5", "c2c1", "c5c6", "c1c2", "c6c5", "c2c1"]
    for plies, length in ((7, 1), (5, 2)):
        move = shuffle[plies - 4]
        position = f"position startpos moves {' '.join(shuffle[:plies])}"
        info = uci.answer(position, f"go depth 1 searchmoves {move}")[-2]
        drawn = field(info, "score", 2) == "cp 0" and len(principal_variation(info)) == 1
        assert drawn == (length == 1)


def test_wdl_is_optional(uci):
    assert " wdl " not in uci.answer("go depth 2")[-2]
    info = uci.answer("setoption name UCI_ShowWDL value true", MATE_IN_TWO, "go depth 8")[-2]
    assert field(info, "wdl", 3) == "1000 0 0"


@pytest.mark.parametrize("variant", ["dobutsu", "gorogoro"])
@pytest.mark.parametrize("centipawns", [0, 30, 200, 900, 20_000])
def test_wdl_is_symmetric_and_keeps_the_expected_result(variant, centipawns):
    ours, theirs = (
        win_draw_loss(Score.from_centipawns(value), get_variant(variant))
        for value in (centipawns, -centipawns)
    )
    assert ours == theirs[::-1] and sum(ours) == 1000 and min(ours) >= 0
    assert ours[0] + ours[1] / 2 == pytest.approx(1000 / (1 + 10 ** (-centipawns / 400)), abs=1)


def test_options_outlast_a_change_of_protocol(uci):
    uci.sync("setoption name UCI_Variant value dobutsu", "usi")
    assert Board("dobutsu").parse_usi(uci.best("go depth 1"))
