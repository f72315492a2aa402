"""USI, spoken to the real program where pipes matter and in this process otherwise."""

import pytest
from support.conversation import field, principal_variation

from notation import VARIANTS, Board
from usi_engine.protocols.dispatcher import MAX_LINE
from usi_engine.search import MAX_GAME_PLIES

DOBUTSU = ("setoption name USI_Variant value dobutsu", "setoption name Use_Table value false")
GOROGORO = "setoption name USI_Variant value gorogoro"
NO_BOOK = "setoption name USI_OwnBook value false"
MATE_IN_ONE = "position sfen 4k/5/4P/5/5/K4 b G 1"
MATE_IN_THREE = "position sfen 5/4k/5/4P/5/K4 b 2G 1"
SHUFFLE = ["3f3e", "3a3b", "3e3f", "3b3a"]


def test_the_handshake_lists_the_options(process):
    process.send("usi")
    lines = process.until("usiok")
    assert lines[0].startswith("id name Yokai") and lines[1].startswith("id author ")
    assert {field(line, "name") for line in lines[2:-1]} == {
        *("USI_Variant", "USI_Hash", "USI_Ponder", "USI_MultiPV", "Move_Overhead", "Clear_Hash"),
        *("Threads", "Eval_File", "Table_Path", "Use_Table", "Skill_Level", "Seed"),
        *("Piece_Letters", "USI_OwnBook", "Book_File"),
    }
    assert all(line.split(" ")[3] == "type" for line in lines[2:-1])
    assert all(f" var {name}" in lines[2] for name in VARIANTS)


@pytest.mark.parametrize("variant", VARIANTS)
def test_info_lines_are_complete_and_their_moves_legal(engine, variant):
    *infos, answer = engine.answer(f"setoption name UCI_Variant value {variant}", "go depth 6")
    infos = [line for line in infos if not line.startswith("info string")]
    assert [field(line, "depth") for line in infos] == list("123456")
    for line in infos:
        assert "  " not in line and line == line.strip()
        for name in ("seldepth", "nodes", "nps", "time", "hashfull", "multipv"):
            assert field(line, name).isdigit()
        board = Board(variant)
        for word in principal_variation(line):
            board.push_usi(word)
    assert answer == "bestmove {} ponder {}".format(*principal_variation(infos[-1]))


@pytest.mark.parametrize(
    ("moves", "go", "least", "most"),
    [
        ("", "btime 300 wtime 600000", 0, 0.3),
        ("3f3e", "btime 600000 wtime 300", 0, 0.3),
        ("", "btime 0 wtime 0 byoyomi 1000", 0.9, 0.99),
        ("", "btime 0 wtime 0 binc 500 winc 500", 0.1, 0.5),
        ("", "btime -40 wtime 0 byoyomi 1000", 0.9, 0.99),
        ("", "btime 9000 wtime 9000 binc 99 winc 99 byoyomi 900 movetime 200 depth 50", 0.1, 0.2),
        ("", "btime 1000 wtime 1000 movestogo 1", 0.5, 0.99),
    ],
)
def test_the_time_for_a_move(engine, deadlines, moves, go, least, most):
    assert engine.best(f"position startpos moves {moves}", f"go {go}") != "resign"
    [(_, ceiling)] = deadlines
    assert least < ceiling < most


def test_byoyomi_is_used_move_after_move(process):
    moves = []
    process.send(NO_BOOK)
    for _ in range(2):
        position = f"position startpos moves {' '.join(moves)}"
        *_, info, answer = process.answer(position, "go btime 0 wtime 0 byoyomi 200")
        assert int(field(info, "time")) >= 140
        moves.append(answer.split()[1])


def test_a_node_limit_holds(engine):
    *_, info, _ = engine.answer("go nodes 5000")
    assert 4000 <= int(field(info, "nodes")) <= 7000


@pytest.mark.parametrize(
    ("go", "release"),
    [
        ("go ponder btime 1000 wtime 1000", "ponderhit"),
        ("go ponder btime 1000 wtime 1000", "gameover win"),
        ("go infinite", "stop"),
    ],
)
def test_a_known_answer_is_held_until_released(process, go, release):
    process.send(GOROGORO, MATE_IN_ONE, go)
    assert field(process.until("info depth")[-1], "score", 2) == "mate 1"
    assert not any(line.startswith("bestmove") for line in process.sync() + process.sync())
    assert process.answer(release)[-1] == "bestmove G*1b"
    assert process.sync("stop", "ponderhit") == []


def test_the_clock_starts_at_ponderhit(engine, deadlines):
    engine.send(NO_BOOK, "go ponder btime 1000 wtime 1000")
    engine.until("info depth 3")
    assert deadlines == []
    assert engine.best("ponderhit") != "resign"
    assert len(deadlines) == 1


def test_commands_during_a_search_wait_their_turn(engine):
    engine.send("go infinite", "setoption name USI_Hash value 2", MATE_IN_ONE, "go depth 2")
    assert Board().parse_usi(engine.best())
    assert engine.best() == "G*1b"


def test_mate_scores_count_plies(process):
    assert field(process.answer(GOROGORO, MATE_IN_THREE, "go depth 8")[-2], "score", 2) == "mate 3"


def test_go_mate(process):
    word, *moves = process.answer(GOROGORO, MATE_IN_THREE, "go mate 3000")[-1].split(" ")
    board = Board("gorogoro", MATE_IN_THREE.removeprefix("position sfen "))
    for move in moves:
        board.push_usi(move)
    assert (word, len(moves), board.is_checkmate()) == ("checkmate", 3, True)
    assert process.answer("position startpos", "go mate infinite") == ["checkmate nomate"]


def test_multipv_gives_each_move_one_line_a_depth(process):
    *infos, _ = process.answer(*DOBUTSU, "setoption name MultiPV value 10", "go depth 3")
    ranks = [(field(line, "depth"), field(line, "multipv")) for line in infos]
    assert ranks == [(depth, rank) for depth in "123" for rank in "1234"]


def test_searchmoves_restricts_the_search_and_names_an_illegal_move(engine):
    lines = engine.answer("go searchmoves 1f1e 1a1b depth 4")
    assert "1a1b" in lines[0] and lines[0].startswith("info string")
    assert lines[-1].startswith("bestmove 1f1e")


def test_a_refused_position_is_named_and_resigned(process):
    lines = process.answer(*DOBUTSU, "position startpos moves 2c2b 1a1b", "go")
    assert lines[0].startswith("info string") and "1a1b" in lines[0]
    assert lines[-1] == "bestmove resign"
    assert process.best("position startpos moves 2c2b", "go depth 1") != "resign"


def test_a_finished_game_is_resigned_and_a_try_is_a_move(engine):
    assert engine.best(f"{MATE_IN_ONE} moves G*1b", "go depth 3") == "resign"
    assert engine.best("position sfen g2/2L/l2/3 b - 1", "go depth 3") == "1b1a"


def test_the_board_size_picks_the_variant_unless_one_was_set(engine):
    assert "Variant: yokai3x4" in engine.sync("position sfen gle/1c1/1C1/ELG b -", "d")
    assert "board size" in engine.sync(GOROGORO, "position sfen gle/1c1/1C1/ELG b - 1")[0]


@pytest.mark.parametrize(
    ("position", "drop"),
    [
        ("sfen rkb/1p1/1P1/BKR b - 1 moves 2c2b 2a2b", "P*1c"),
        ("startpos moves 2c2b 3a3b P*2c 2a2b 2d3c 2b2a 3c2d 3b3a 2c2b 2a2b 2d3c P*1b 3c2d", None),
        ("sfen gle/1c1/1C1/ELG b - 1 moves 2c2b 2a2b", "C*1c"),
    ],
)
def test_answers_come_in_the_letters_of_the_position(engine, position, drop):
    engine.sync(*DOBUTSU, f"position {position}")
    if drop:
        assert engine.best("go depth 2 searchmoves C*1c") == drop
    else:
        assert any("P*" in line for line in engine.sync("d"))


def test_a_game_may_grow_shrink_and_branch(engine):
    for moves in (SHUFFLE[:2], SHUFFLE, SHUFFLE[:1], ["3f3e", "3c3d"], ["1f1e"], []):
        board = Board()
        for move in moves:
            board.push_usi(move)
        assert f"Sfen: {board.sfen()}" in engine.sync(
            f"position startpos moves {' '.join(moves)}", "d"
        )


def test_the_longest_game_plays_on_past_repetitions_and_a_longer_one_is_refused(engine):
    position = f"position startpos moves {' '.join(SHUFFLE * (MAX_GAME_PLIES // 4))}"
    assert Board().parse_usi(engine.best(position, "go depth 4"))
    lines = engine.answer(f"{position} 3f3e", "go depth 4")
    assert str(MAX_GAME_PLIES) in lines[0] and lines[-1] == "bestmove resign"


def test_an_overlong_line_is_refused_whole(process):
    lines = process.answer("position startpos moves " + "3f3e " * MAX_LINE, "go depth 1")
    assert str(MAX_LINE) in lines[0] and lines[-1] == "bestmove resign"


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("frobnicate", "frobnicate"),
        ("setoption", "expected setoption name"),
        ("setoption name Colour value blue", "Colour"),
        ("setoption name USI_Hash value lots", "lots"),
        ("setoption name USI_Hash value 0", "from 1"),
        ("setoption name Threads", "needs a value"),
        ("setoption name USI_Variant value chess", "gorogoro"),
        ("setoption name Eval_File value no such  file", "no such file"),
        ("position", "startpos"),
        ("position sfen 5/5 b - 1", "board size"),
        ("go perft deep", "deep"),
        ("bench 0", "depth"),
    ],
)
def test_bad_input_is_named_and_the_engine_carries_on(engine, command, cause):
    lines = engine.sync(command)
    assert all(line.startswith("info string") for line in lines) and cause in lines[0]
    assert engine.best("position startpos", "go depth 1") != "resign"


def test_an_unreadable_limit_still_gets_an_answer(engine):
    lines = engine.answer("go depth deep")
    assert "deep" in lines[0] and Board().parse_usi(lines[-1].split()[1])


def test_unknown_words_before_a_command_are_skipped(engine):
    engine.send("joho isready")
    assert len(engine.until("readyok")) == 2


def test_perft_lists_each_move_and_the_total(engine):
    engine.send("go perft 2")
    *rows, total = engine.until("Nodes searched")
    board, expected = Board(), {}
    for move in board.legal_moves:
        board.push(move)
        expected[move.usi()] = len(board.legal_moves)
        board.pop()
    assert sorted(rows) == sorted(f"{move}: {count}" for move, count in expected.items())
    assert total == f"Nodes searched: {sum(expected.values())}"


def test_a_stopped_perft_prints_no_count(engine):
    assert engine.sync("go perft 30", "stop") == [
        "info string stopped before the count was complete"
    ]


def test_bench_repeats_its_count_whatever_the_options(engine):
    totals = []
    for option in ("Threads value 1", "Threads value 2", "Skill_Level value 3"):
        engine.send(f"setoption name {option}", "bench 5")
        totals.append(engine.until("Nodes/second")[-2])
    assert len(set(totals)) == 1 and int(totals[0].removeprefix("Nodes searched: ")) > 1000


def test_commands_for_people(engine):
    assert int(engine.sync("position sfen 4k/5/5/5/5/K4 b 2G2S 1", "eval")[0].split()[1]) > 0
    assert any("go perft" in line for line in engine.sync("help"))
