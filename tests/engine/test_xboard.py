import pytest

from notation import Board

MATE_IN_TWO = "setboard 5/4k/5/4P/5/K4[GG] w 0 1"
SHUFFLE = [f"usermove {move}" for move in ("c1c2", "c6c5", "c2c1", "c5c6")]


@pytest.fixture
def xboard(engine):
    options = ("option Use Table=0", "option OwnBook=0")
    engine.ping("xboard", "protover 2", "accepted ping", *options, "new", "sd 3")
    return engine


def moves_in(lines):
    return [line.split()[1] for line in lines if line.startswith("move ")]


def test_features_and_options(process):
    process.send("xboard", "protover 2")
    text = "\n".join(process.until("feature done=1"))
    assert 'variants="yokai5x6,yokai3x4,dobutsu,gorogoro"' in text
    assert 'feature option="Skill Level -spin 20 0 20"' in text
    assert process.ping("random", "computer", "memory 8", "cores 1", "level 0 0:04 0") == []


def test_each_board_is_described(xboard):
    assert xboard.ping("variant dobutsu") == [
        "setup (..C..E...G...+...L..c..e...g...+...l) 3x4+3_shogi gle/1c1/1C1/ELG[-] w 0 1",
        *("piece C& fW@4", "piece E& F@4", "piece G& W@4", "piece L& K", "piece +C& WfF"),
    ]
    assert xboard.ping("variant gorogoro")[:3] == [
        "setup (P....S...G.+....+Kp....s...g.+....+k) 5x6+3_shogi "
        "sgkgs/5/1ppp1/1PPP1/5/SGKGS[-] w 0 1",
        *("piece P& fW@6", "piece S& fWF@6"),
    ]


def test_it_replies_as_black_and_pongs_only_after_its_move(xboard):
    board = Board()
    board.push_uci("c3c4")
    [reply] = moves_in(xboard.ping("usermove c3c4"))
    assert board.parse_uci(reply)


def test_force_go_playother_undo_and_remove(xboard):
    assert xboard.ping("force", "c1c2", "c6c5", "undo", "undo") == []
    [move] = moves_in(xboard.ping("go"))
    assert Board().parse_uci(move)
    assert len(moves_in(xboard.ping("force", "undo", "playother", "usermove c1c2"))) == 1
    assert len(moves_in(xboard.ping("remove", "usermove c1c2"))) == 1


def test_undo_after_setboard_is_an_error(process):
    process.send("xboard", MATE_IN_TWO, "undo", "ping 1")
    assert process.until("pong") == ["Error (no move to take back): undo", "pong 1"]


def test_mate_scores(process):
    *_, thought, move = process.ping("xboard", "post", "sd 8", MATE_IN_TWO, "go")
    _, score, _, _, first, *_ = thought.split(" ")
    assert (score, move) == ("100002", f"move {first}")


def test_errors(xboard):
    assert xboard.ping("frobnicate 1") == ["Error (unknown command): frobnicate 1"]
    assert xboard.ping("usermove a1a3") == ["Illegal move (the oni does not step that way): a1a3"]
    assert "llegal" not in xboard.ping("exclude a1a3")[0]
    assert xboard.ping("variant normal")[0].startswith("Error (")
    assert xboard.ping("level soon")[0].startswith("Error (")
    assert xboard.ping("option Seed=-1")[0].startswith("tellusererror Seed")


def test_after_a_refused_position_every_move_is_illegal(xboard):
    refusal, move, go = xboard.ping("setboard 5/5/5/5/5/KK3[-] w 0 1", "usermove c1c2", "go")
    assert refusal.startswith("tellusererror Illegal position")
    assert move.startswith("Illegal move") and go.startswith("Error")


def test_a_declined_promotion_is_read_but_never_written(xboard):
    position = ("force", "setboard k4/5/4S/5/5/K4[-] w 0 1")
    assert xboard.ping(*position, "usermove e4e5=") == []
    assert moves_in(xboard.ping(*position, "exclude all", "include e4e5", "go")) == ["e4e5"]


def test_a_try_is_claimed_for_either_side(xboard):
    position, claim = "setboard g2/2L/l2/3[-] w 0 1", "1-0 {White wins by a try}"
    assert xboard.ping(position, "go") == ["move c3c4", claim]
    assert xboard.ping("new", position, "usermove c3c4") == [claim]


def test_a_repetition_is_claimed_on_time_and_played_past_on_demand(xboard):
    repeat = ("exclude all", "include c5c6", "go")
    assert xboard.ping("force", *SHUFFLE[:3], *repeat) == ["move c5c6"]
    lines = xboard.ping("force", *SHUFFLE[:3], *repeat)
    assert lines == ["offer draw", "move c5c6", "1/2-1/2 {Draw by repetition}"]
    assert len(moves_in(xboard.ping("go"))) == 1


def test_a_client_that_only_waits_for_moves_hears_no_claim(engine):
    engine.send("xboard", "protover 2", "setboard 4k/5/4P/5/5/K4[G] w 0 1", "otim 100", "go")
    assert engine.until("move")[-1] == "move G@e5"
    assert engine.ping() == []


@pytest.mark.parametrize(
    ("commands", "least", "most"),
    [
        (["level 0 0:30 0", "time 30", "otim 60000"], 0, 0.3),
        (["level 0 2 12", "time 100"], 0.1, 1),
        (["level 0 0:01 0.001", "time 1"], -1, 0.0001),
        (["level 0 0:01 0.05"], 0.1, 1),
        (["level 1 1+5 0"], 30, 60),
        (["level 40 5 0", "st 2"], 1.8, 2),
        (["level 2 1 0", "force", *SHUFFLE[:2]], 40, 60),
    ],
)
def test_clock_forms(xboard, deadlines, commands, least, most):
    assert len(moves_in(xboard.ping(*commands, "go"))) == 1
    assert least < deadlines[0].ceiling < most


def test_move_now_and_force_during_a_long_think(xboard):
    assert len(moves_in(xboard.ping("new", "st 9999", "go", "?"))) == 1
    assert xboard.ping("new", "st 9999", "go", "force", "usermove c1c2") == []


@pytest.mark.parametrize("hit", [True, False])
def test_pondering(xboard, hit):
    board = Board()
    board.push_uci(*moves_in(xboard.ping("hard", "go")))
    [hint] = xboard.ping("hint")
    expected = board.parse_uci(hint.removeprefix("Hint: "))
    board.push(next(move for move in board.legal_moves if (move == expected) == hit))
    [reply] = moves_in(xboard.ping(f"usermove {board.peek().uci()}"))
    assert board.parse_uci(reply)


def test_analysis_follows_the_board_and_never_moves(xboard):
    xboard.send("post", "analyze")
    assert Board().parse_uci(xboard.until("3 ")[-1].split(" ")[4])
    xboard.send(".")
    assert len(xboard.until("stat01: ")[-1].split(" ")) == 6
    xboard.send("usermove c1c2", "undo", "setboard 4k/5/4P/5/5/K4[G] w 0 1")
    assert xboard.until("1 100001")[-1].endswith("G@e5")
    assert moves_in(xboard.ping("exit", "usermove a1a2")) == []


def test_the_mouse_is_shown_legal_moves_and_forced_promotions(xboard):
    xboard.ping("variant dobutsu", "force", "b2b3", "a4a3")
    assert xboard.ping("lift b1", "put b2") == ["highlight 3/3/YYY/3"]
    assert xboard.ping("lift b3", "put b4") == ["highlight 1B1/3/3/3", "choice +"]
    xboard.ping("setboard l2/2E/3/2L[-] w 0 1")
    assert xboard.ping("lift c3", "put b4") == ["highlight 1B1/3/1Y1/3", "choice ="]


def test_comments_stop_once_they_are_rejected(xboard):
    [note] = xboard.ping("option Skill Level=99")
    assert note.startswith("# Skill_Level")
    assert xboard.ping("rejected debug", "option Skill Level=99", "option Use Table=1") == []
    assert not [line for line in xboard.ping("variant dobutsu", "go") if line.startswith("#")]
