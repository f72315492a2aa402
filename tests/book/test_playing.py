"""The book's file, and the engine's use of it."""

import pytest
from support.conversation import InProcess, field

import usi_engine.book
from notation import Board, Move, Score
from usi_engine import Engine, Limit, OptionError
from usi_engine.book_file import format_book, read_book

START = "sfen sgkgs/5/1ppp1/1PPP1/5/SGKGS b - 1"
BOOK = f"""\
#YANEURAOU-DB2016 1.00
// Poor moves, which no search would choose.
{START}
3f3e 3a3b 777 32 5
5f5e none 770 30
1f1e 1a1b 700
sfen sgkgs/5/1ppp1/1PPP1/S4/1GKGS w - 2
5a5b
sfen sgkgs/5/1ppp1/1PPP1/2K2/SG1GS w - 2
3a3b 3e3f -777 9 1
sfen sg1gs/2k2/1ppp1/1PPP1/2K2/SG1GS b - 3
3e3f none 777 9 1
sfen sg1gs/2k2/1ppp1/1PPP1/5/SGKGS w - 4
3b3a none -777 9 1
"""
TIME = Limit(time=0.01)


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "定跡 book.db"
    path.write_text(BOOK)
    return path


@pytest.fixture
def client(path):
    conversation = InProcess()
    assert conversation.sync(f"setoption name Book_File value {path}") == []
    yield conversation
    conversation.close()


def after(moves, variant="yokai5x6"):
    board = Board(variant)
    for move in moves.split():
        board.push_usi(move)
    return board


def is_from_book(result):
    return result.lines[0].nodes == 0


@pytest.mark.parametrize("go", ["go btime 600000 wtime 600000", "go btime 500 wtime 500"])
def test_a_book_move_comes_with_its_score_and_line(client, go):
    note, info, answer = client.answer(go)
    assert note == "info string book move, score +777"
    assert field(info, "score", 2) == "cp 777" and info.endswith("pv 3f3e 3a3b 3e3f 3b3a")
    assert answer == "bestmove 3f3e ponder 3a3b"


def test_a_book_move_is_held_while_pondering(client):
    client.send("go ponder btime 1000 wtime 1000")
    client.until("info depth")
    assert client.sync() + client.sync() == []
    assert client.answer("ponderhit") == ["bestmove 3f3e ponder 3a3b"]


@pytest.mark.parametrize(
    "commands",
    [
        ["go depth 3"],
        ["go nodes 500 movetime 9999"],
        ["go movetime 10 searchmoves 3f3e 4d4c"],
        ["go infinite", "stop"],
        ["setoption name Skill_Level value 19", "go movetime 10"],
        ["setoption name USI_OwnBook value false", "go movetime 10"],
        ["uci", "setoption name OwnBook value false", "go movetime 10"],
        ["uci", "go mate 1"],
    ],
)
def test_when_the_book_is_not_used(client, commands):
    lines = client.answer(*commands)
    assert int(field(lines[-2], "nodes")) and not any("book move" in line for line in lines)


def test_xboard_plays_and_lists_book_moves(client):
    assert client.ping("xboard", "new", "bk") == [" c1c2 +777", " a1a2 +770", " e1e2 +700", ""]
    assert client.ping("go") == ["# book move, score +777", "move c1c2"]
    assert " c6c5 -777" in client.ping("analyze", "bk", "exit")


def test_a_seed_chooses_among_near_equal_moves(path):
    def choices(seed):
        engine = Engine(options={"Book_File": path, "Seed": seed})
        return [engine.play(Board(), TIME).move.usi() for _ in range(30)]

    assert set(choices(0)) == {"3f3e"}
    assert set(choices(1)) == {"3f3e", "5f5e"} and choices(1) == choices(1) != choices(2)


def test_a_position_stands_for_its_mirror_image(path):
    engine = Engine(options={"Book_File": path})
    assert engine.play(after("5f5e"), TIME).move.usi() == "5a5b"
    assert engine.play(after("1f1e"), TIME).move.usi() == "1a1b"


@pytest.mark.parametrize("variant", ["yokai5x6", "gorogoro"])
def test_a_repetition_is_left_to_the_search(path, variant):
    engine = Engine(variant, {"Book_File": path})
    assert is_from_book(engine.play(after("3f3e 3a3b", variant), TIME))
    for moves in ("3f3e 3a3b 3e3f", "3f3e 3a3b 3e3f 3b3a"):
        assert not is_from_book(engine.play(after(moves, variant), TIME))


def test_analysis_and_the_small_board_have_no_book(path):
    engine = Engine(options={"Book_File": path, "Use_Table": False})
    assert engine.analyse(Board(), TIME)[0].nodes
    engine.variant = "dobutsu"
    assert not is_from_book(engine.play(Board("dobutsu"), TIME))


def test_the_shipped_book_is_on_by_default_and_may_be_missing(monkeypatch, tmp_path):
    assert is_from_book(Engine().play(Board(), TIME))
    monkeypatch.setattr(usi_engine.book, "SHIPPED_BOOK", tmp_path / "missing.db")
    assert not is_from_book(Engine().play(Board(), TIME))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp932"])
def test_a_file_as_people_save_it(path, encoding):
    untidy = BOOK.replace("Poor", "悪い手です。").replace(" ", " \t").replace("\n", " \r\n\r\n")
    path.write_bytes(untidy.encode(encoding))
    lines = Engine(options={"Book_File": path}).book_lines(Board())
    assert [line.score.centipawns for line in lines] == [777, 770, 700]


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("1.00", "2.00", 1, "expected the header"),
        (f"{START}\n", "", 3, "expected sfen"),
        (START, "sfen lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL b - 1", 3, "size"),
        ("5f5e none", "5f5d none", 5, "illegal move 5f5d"),
        ("700", "9" * 20, 6, "between -32000 and 32000"),
        ("32 5", "99999 5", 4, "a depth is at most"),
        ("770", "7.7", 5, "'7.7'"),
        ("5a5b", "5a", 8, "malformed"),
    ],
)
def test_a_bad_file_is_refused_with_its_line_and_the_old_book_stays(path, old, new, line, cause):
    engine, bad = Engine(options={"Book_File": path}), path.with_name("bad.db")
    bad.write_text(BOOK.replace(old, new))
    with pytest.raises(OptionError, match=f"bad.db, line {line}: .*{cause}"):
        engine.configure({"Book_File": bad})
    assert engine.play(Board(), TIME).move == Move.from_usi("3f3e")


def test_the_count_breaks_a_tie_and_outlasts_rewriting(path):
    path.write_text(f"{START}\n2d2c none 0 0 1\n3d3c none 0 0 1000\n")
    for seed in (0, 1):
        engine = Engine(options={"Book_File": path, "Seed": seed})
        assert {engine.play(Board(), TIME).move.usi() for _ in range(10)} == {"3d3c"}
    assert "3d3c none 0 0 1000\n" in format_book(Board().variant, read_book(path)[1])


@pytest.mark.parametrize("reply", ["None", "1e1d", "resign"])
def test_a_reply_that_is_no_move_is_dropped(path, reply):
    path.write_text(f"{START}\n1f1e {reply} 5 3 1\n")
    (line,) = Engine(options={"Book_File": path}).book_lines(Board())
    assert (line.pv, line.score) == ((Move.from_usi("1f1e"),), Score(5))


@pytest.mark.parametrize(("value", "score"), [(31753, Score(31753)), (31754, Score(mate=246))])
def test_mates_begin_where_yaneuraous_do(path, value, score):
    path.write_text(f"{START}\n1f1e none {value}\n")
    assert Engine(options={"Book_File": path}).book_lines(Board())[0].score == score


def test_an_empty_file_is_no_book(path):
    path.write_text("# my notes\n")
    with pytest.raises(OptionError, match="no position in it"):
        Engine(options={"Book_File": path})


def test_a_missing_file_is_named():
    with pytest.raises(OptionError, match=r"no such\.db"):
        Engine(options={"Book_File": "no such.db"})
