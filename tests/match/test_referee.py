"""Single games, most of them with a faulty engine."""

from contextlib import contextmanager
from dataclasses import replace

import pytest
from support import scripted

from notation import Board
from yokai_tools.match import (
    DrawRule,
    GameRules,
    ResignRule,
    Score,
    TimeControl,
    open_engine,
    play_game,
)

NODES = TimeControl(nodes=10)
SHORT = GameRules(max_plies=6)


@contextmanager
def engines(first, second=None, variant="yokai5x6", log=None):
    with (
        open_engine(first, variant, log=log) as one,
        open_engine(second or scripted.spec("sound"), variant, log=log) as other,
    ):
        yield one, other


@pytest.mark.parametrize(
    ("protocol", "fault", "reason", "detail"),
    [
        ("usi", "crash", "crash", "exited with status 3 (out of yokai)"),
        ("usi", "silent", "time", "stalled"),
        ("usi", "illegal", "illegal_move", "illegal move"),
        ("uci", "garbage", "illegal_move", "banana"),
        ("uci", "resign", "resign", ""),
        ("xboard", "crash", "crash", "exited"),
        ("xboard", "illegal", "illegal_move", "illegal move"),
        ("xboard", "claim", "illegal_move", "false claim"),
        ("xboard", "refuse", "illegal_move", "refused a legal move"),
        ("xboard", "resign", "resign", ""),
    ],
)
def test_a_fault_loses_that_game_only(protocol, fault, reason, detail, tmp_path):
    spec = scripted.spec("bad", protocol=protocol, fault=fault, at=2, once=tmp_path / "done")
    with engines(replace(spec, timeout=1 if fault == "silent" else None)) as (bad, sound):
        game = play_game(sound, bad, NODES, rules=SHORT)
        assert (game.result, game.reason, len(game.moves)) == ("1-0", reason, 3)
        assert detail in game.detail
        assert play_game(bad, sound, NODES, rules=SHORT).reason == "max_plies"


def test_endless_talk_does_not_keep_a_search_alive():
    with engines(replace(scripted.spec("bad", fault="babble"), timeout=0.1)) as pair:
        assert play_game(*pair, NODES).reason == "time"


def test_a_late_move_loses_on_time_and_never_reaches_the_next_game(tmp_path):
    late = scripted.spec("late", fault="late", late=2.3, once=tmp_path / "done", script="3d3c")
    with engines(late) as pair:
        game = play_game(*pair, TimeControl(time=0.3), rules=SHORT)
        assert (game.result, game.reason, game.moves) == ("0-1", "time", ())
        # The late move would be illegal here.
        opening = Board("yokai5x6", "sgkgs/5/1ppp1/1P1P1/5/SGKGS b P 1")
        opening.push_usi("3f3e")
        assert (
            play_game(*pair, TimeControl(time=60), opening=opening, rules=SHORT).reason
            == "max_plies"
        )


def test_an_engine_that_dies_between_games_is_not_punished():
    with engines(scripted.spec("frail", fault="exit-after-move")) as pair:
        for _ in range(2):
            assert play_game(*pair, NODES, rules=GameRules(max_plies=1)).reason == "max_plies"


def test_messy_output_is_accepted():
    messy = scripted.spec("messy", messy=True, score="mate +", script="2c2b")
    with engines(messy, variant="dobutsu") as pair:
        game = play_game(*pair, NODES, rules=GameRules(max_plies=3))
    assert (game.moves[0], game.detail, game.depths[0]) == ("2c2b", "", 3)
    assert game.scores[0].mate > 0


def test_slow_start_up_is_not_charged():
    with engines(scripted.spec("slow", startup=0.8)) as (slow, sound):
        slow.close()  # So that it starts again within the game.
        game = play_game(slow, sound, TimeControl(time=0.7), rules=GameRules(max_plies=1))
    assert game.reason == "max_plies"


@pytest.mark.parametrize(
    ("variant", "sfen", "script", "cap", "result", "reason"),
    [
        ("dobutsu", "g2/2L/l2/3 b - 1", "1b1a", 1, "1-0", "try"),
        ("dobutsu", "g2/2L/l2/3 b - 1", "1b2a 3a2a", 2, "0-1", "capture"),
        ("gorogoro", "4k/5/4P/5/5/K4 b G 1", "G*1b", 1, "1-0", "checkmate"),
        ("dobutsu", None, "1d1c 3a3b 1c1d 3b3a " * 2, 50, "1/2-1/2", "repetition"),
        (
            "gorogoro",
            "4k/5/3S1/5/5/K4 b - 1",
            "2c1b 1a2b 1b2c 2b1a " * 3,
            50,
            "0-1",
            "perpetual_check",
        ),
    ],
)
def test_the_board_decides_even_on_the_last_ply(variant, sfen, script, cap, result, reason):
    players = (scripted.spec(name, script=script) for name in "ab")
    with engines(*players, variant=variant) as pair:
        game = play_game(*pair, NODES, opening=Board(variant, sfen), rules=GameRules(max_plies=cap))
    assert (game.result, game.reason, list(game.moves)) == (result, reason, script.split())
    assert game.board().result() == result


def test_adjudication_is_off_unless_asked_for():
    with engines(scripted.spec("gloomy", score="cp -900")) as pair:

        def ending(**rules):
            game = play_game(*pair, NODES, rules=GameRules(max_plies=10, **rules))
            return game.result, game.reason, len(game.moves)

        assert ending() == ("1/2-1/2", "max_plies", 10)
        assert ending(resign=ResignRule(movecount=2)) == ("0-1", "adjudication", 3)
        assert ending(resign=ResignRule(twosided=True))[1] == "max_plies"
        assert ending(draw=DrawRule(1, 2, 10))[1] == "max_plies"
        assert ending(draw=DrawRule(3, 2, 900)) == ("1/2-1/2", "adjudication", 6)


def test_notes_run_beside_the_moves_and_the_opening_is_untouched():
    opening = Board()
    opening.push_usi("3d3c")
    with engines(scripted.spec("a", score="cp 5", think=0.02)) as pair:
        game = play_game(*pair, NODES, opening=opening, rules=GameRules(max_plies=3))
    assert (game.scores, game.depths) == ((None, Score(0), Score(5)), (None, 3, 3))
    assert game.times[0] is None and game.times[2] >= 0.02
    assert (game.opening_plies, len(opening.move_stack)) == (1, 1)


@pytest.mark.parametrize("protocol", ["usi", "uci"])
@pytest.mark.parametrize(("seed", "answer"), [(0, "ponderhit"), (1, "stop")])
def test_pondering_changes_no_move(protocol, seed, answer, tmp_path):
    """An opponent with the same seed always plays the move that was guessed."""
    log = tmp_path / "traffic.log"
    players = scripted.spec("a", protocol=protocol), scripted.spec("b", seed=seed)
    with engines(*players, log=log) as (a, b):
        plain = play_game(a, b, TimeControl(time=60), rules=SHORT)
        a.close()
        a.spec = replace(a.spec, ponder=True)
        for _ in range(2):
            assert play_game(a, b, TimeControl(time=60), rules=SHORT).moves == plain.moves
    assert "< go ponder" in log.read_text()
    assert log.read_text().count(f"< {answer}") >= 4


def test_adjudication_counts_from_the_positions_own_move_number():
    as_moves = Board()
    for move in ("3f3e", "3a3b", "2f2e", "2a2b"):
        as_moves.push_usi(move)
    rules = GameRules(draw=DrawRule(movenumber=6, movecount=1))
    with engines(scripted.spec("a")) as pair:
        for opening in (as_moves, Board(sfen=as_moves.sfen())):
            game = play_game(*pair, NODES, opening=opening, rules=rules)
            assert (game.reason, len(game.moves) - game.opening_plies) == ("adjudication", 8)


def test_a_bound_is_not_stored_and_does_not_adjudicate():
    doubter = scripted.spec("a", score="cp 10", then="info depth 4 score cp -2000 upperbound")
    rules = GameRules(resign=ResignRule(movecount=1), draw=DrawRule(0, 2, 10))
    with engines(doubter) as pair:
        game = play_game(*pair, NODES, rules=rules)
    assert (game.result, game.reason, game.scores[::2]) == (
        "1/2-1/2",
        "adjudication",
        (Score(10),) * 2,
    )
