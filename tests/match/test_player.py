"""The referee trusts no player, and charges none for its own delays."""

import ctypes
import sys
import threading
import time

import pytest
from support import scripted
from support.shell_engines import MOVES

from notation import Board, Move, get_variant
from yokai_tools.match import GameRules, Player, Reply, Score, TimeControl, open_engine, play_game

RULES = GameRules(max_plies=6, time_margin=0)
AMPLE = TimeControl(time=60)


class Plain(Player):
    """Plays its first legal move, but leaves its second turn to `trick`."""

    variant = get_variant("gorogoro")

    def __init__(self, name, trick=None, limit=None):
        self.name, self.trick, self.limit, self.result = name, trick, limit, None

    def choose_move(self, game):
        if self.trick and len(game.moves) == 2:
            return self.trick(game)
        return next(iter(game.board.legal_moves))

    def end_game(self, game, result):
        self.result = result


@pytest.mark.parametrize(
    ("answer", "reason", "detail"),
    [
        (Move.from_usi("3f3a"), "illegal_move", "cheat: illegal move 3f3a"),
        ("3f3e", "illegal_move", "'3f3e' is not a move"),
        (None, "resign", ""),
    ],
)
def test_anything_but_a_legal_move_loses(answer, reason, detail):
    honest = Plain("honest")
    game = play_game(Plain("cheat", lambda game: answer), honest, AMPLE, rules=RULES)
    assert (game.result, honest.result, game.reason, len(game.moves)) == ("0-1", "0-1", reason, 2)
    assert detail in game.detail


def test_an_overrun_loses_whatever_time_is_claimed():
    def dawdle(game):
        game.clocks[game.side].charge(-100)
        time.sleep(0.55)
        return Reply(next(iter(game.board.legal_moves)), seconds=0)

    game = play_game(Plain("slow", dawdle, TimeControl(time=0.5)), Plain("b"), AMPLE, rules=RULES)
    assert (game.result, game.reason, len(game.moves)) == ("0-1", "time", 2)


def test_what_a_player_does_to_its_board_changes_no_game():
    def meddle(game):
        move = next(iter(game.board.legal_moves))
        game.board.pop()
        game.board.push(list(game.board.legal_moves)[-1])
        return move

    games = [
        play_game(Plain("a", trick), Plain("b"), AMPLE, rules=RULES) for trick in (None, meddle)
    ]
    assert games[0].moves == games[1].moves and len(games[0].moves) == 6


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux says how long a wait slept")
@pytest.mark.parametrize("protocol", ["usi", "xboard"])
def test_an_engine_is_not_charged_while_another_thread_holds_the_gil(protocol):
    with open_engine(scripted.spec("e", protocol=protocol, think=0.3), "gorogoro") as engine:

        def hog():
            scripted.wait_until(lambda: engine.connection.asked)
            time.sleep(0.05)
            ctypes.PyDLL(None).usleep(1_300_000)

        thread = threading.Thread(target=hog)
        thread.start()
        rules = GameRules(max_plies=1, time_margin=0)
        game = play_game(engine, Plain("b"), TimeControl(time=1), rules=rules)
        thread.join()
    assert game.reason == "max_plies"


def test_an_engine_that_floods_its_pipe_is_still_charged():
    with open_engine(scripted.spec("e", fault="babble"), "gorogoro") as engine:
        game = play_game(engine, Plain("b"), TimeControl(time=0.1), opening=Board("gorogoro"))
    assert (game.result, game.reason) == ("0-1", "time")


class Announcer(Plain):
    def __init__(self, mate):
        super().__init__(f"mate {mate}")
        self.score = Score(mate=mate) if mate else Score(900)

    def choose_move(self, game):
        return Reply(game.board.parse_usi(MOVES.split()[len(game.moves)]), self.score)


@pytest.mark.parametrize(
    ("mates", "plies"),
    [
        ((5, -4), 7),
        ((-4, 3), 6),
        ((-8, 3), 6),
        ((5, 3), 4),
        ((-4, -4), 4),
        ((5, 0), 4),
        ((999, -999), 4),
    ],
)
def test_a_mate_that_both_announce_at_the_cap_gets_its_plies_and_no_more(mates, plies):
    game = play_game(*map(Announcer, mates), AMPLE, rules=GameRules(max_plies=4))
    assert (game.reason, len(game.moves)) == ("max_plies", plies)


def test_our_engine_gives_the_mate_that_was_announced_at_the_cap():
    board = Board("gorogoro", "2k2/5/5/2P2/5/K4 b 2G2S 1")
    with open_engine(None, "gorogoro") as one, open_engine(None, "gorogoro") as other:
        game = play_game(
            one, other, TimeControl(nodes=30_000), opening=board, rules=GameRules(max_plies=2)
        )
    assert (game.result, len(game.moves)) == ("1-0", game.scores[0].mate)
    assert len(game.moves) > 2


@pytest.mark.parametrize(
    ("limits", "tags"),
    [
        ([TimeControl(time=60, increment=0.1)] * 2, {"": "60+0.1"}),
        ([TimeControl(time=60, moves=40), TimeControl(time=60, moves=40, depth=9)], {"": "40/60"}),
        ([TimeControl(nodes=5), TimeControl(depth=5)], {"": "-"}),
        ([AMPLE, TimeControl(movetime=30)], {"White": "60", "Black": "30/move"}),
        ([TimeControl(time=60, byoyomi=5), AMPLE], {"White": "60:5/move", "Black": "60"}),
    ],
)
def test_a_games_pgn_has_its_clocks(limits, tags):
    players = (Plain(name, limit=limit) for name, limit in zip("ab", limits, strict=True))
    headers = play_game(*players, rules=RULES).game().headers
    assert {tag[:-11]: headers[tag] for tag in headers if tag.endswith("TimeControl")} == tags
