import threading
from collections import Counter
from itertools import islice
from random import Random

import pytest
from click.testing import CliRunner
from support.benchmarks import load_benchmark
from support.mates import continuations, key, mates_ever, mates_within

from notation import Board, get_variant
from usi_engine import Control, Engine, Limit
from usi_engine.mate import find_mate
from yokai_tools.engines.quirks import koropokkuru_capture

benchmark = load_benchmark("mates")
ENDLESS = "5/5/2+P2/4k/2g2/5 b 3G2S3P 1"


def solve(sfen, variant="yokai5x6", moves="", **limits):
    board = Board(variant, sfen)
    for move in moves.split():
        board.push_usi(move)
    result = find_mate(board, Control(), **limits)
    return " ".join(move.usi() for move in result.moves) or result.status


def problems(variant, seed):
    """Those with at most three pieces to drop, which keeps brute force affordable."""
    for board in benchmark.random_problems(get_variant(variant), Random(seed)):
        takes = koropokkuru_capture(board)
        if not takes and sum(board.reserve(board.turn).values()) <= 3:
            yield board


def assert_best_play(board, moves):
    """Every position of the line is as far from mate as the line says."""
    variant = board.variant
    for played in range(0, len(moves), 2):
        left = len(moves) - played
        assert mates_within(variant, key(board), left), board.sfen()
        assert not mates_within(variant, key(board), left - 2), board.sfen()
        board.push(moves[played])
        assert board.is_check()
        if left > 1:
            board.push(moves[played + 1])
    assert board.is_checkmate() or not variant.check_rule


@pytest.mark.parametrize(
    ("variant", "wanted"),
    [
        ("yokai5x6", {0: 20, 1: 190, 3: 170, 5: 100, 7: 40}),
        ("yokai3x4", {0: 60, 1: 30, 3: 30, 5: 10, 7: 3}),
    ],
)
def test_generated_problems_agree_with_brute_force(variant, wanted):
    """`wanted` counts the problems by their plies; 0 stands for those with no mate in 7."""
    left = Counter(wanted)
    for board in islice(problems(variant, 1), 30_000):
        moves = find_mate(board, Control(), max_plies=7).moves
        if left[len(moves)] > 0:
            left[len(moves)] -= 1
            if moves:
                assert_best_play(board, moves)
            else:
                assert not mates_within(board.variant, key(board), 7), board.sfen()
            if not left.total():
                break
    continuations.cache_clear()
    assert not left.total()


@pytest.mark.parametrize("variant", ["yokai5x6", "yokai3x4"])
def test_verdicts_agree_with_the_whole_graph_of_checks(variant):
    verdicts = Counter()
    for board in islice(problems(variant, 2), 150):
        truth = mates_ever(board.variant, key(board), 60)
        if truth is not None:
            verdicts[truth] += 1
            assert find_mate(board, Control()).status == ("nomate", "mate")[truth], board.sfen()
    assert verdicts[True] > 5 and verdicts[False] > 20


@pytest.mark.parametrize("own", ["K4", "5"])
def test_a_kodama_may_mate_by_a_step_but_not_by_a_drop(own):
    assert solve(f"4k/2S2/3GP/5/5/{own} b - 1", max_plies=1) != "timeout"
    assert solve(f"3sk/3p1/5/4P/5/{own} b - 1") == "nomate"
    assert solve(f"4k/2S2/4G/5/5/{own} b P 1", max_plies=1) == "timeout"


def test_checks_in_a_circle_are_proved_to_be_no_mate():
    assert solve("4k/5/3S1/5/5/K4 b - 1") == "nomate"
    assert solve("5/4+P/4S/3pk/g4/5 b 2GS 1") == "nomate"


def test_a_length_limit_proves_nothing():
    problem = "5/4k/5/4P/5/K4 b 2G 1"
    assert solve(problem, max_plies=2) == "timeout"
    assert len(solve(problem, max_plies=3).split()) == 3


def test_a_mate_that_would_end_the_game_by_repetition_is_none():
    problem, line = "3g1/1pP2/5/GS1+s1/5/k1s1G b GSP 1", "5d5e 5f4f G*5f"
    twice = "5d5e 5f4f 5e5d 4f5f " * 2
    assert solve(problem, moves="5d5e 5f4f 5e5d 4f5f") == line
    assert solve(problem, "gorogoro", twice) == line
    assert not solve(problem, moves=twice, max_plies=9).startswith("5d5e")


def test_each_position_of_a_long_line_is_solved_at_its_own_length():
    board = Board(sfen="1+p3/k4/2s2/5/2K1G/1P+P2 w 2g2s2p 1")
    lengths = []
    while moves := find_mate(board, Control()).moves:
        lengths.append(len(moves))
        for move in moves[:2]:
            board.push(move)
    assert lengths == list(range(15, 0, -2)) and board.is_checkmate()


def test_positions_with_nothing_to_mate():
    assert solve("5/5/5/5/5/K4 b 2G 1") == "nomate"
    assert solve("4k/5/4P/5/5/K4 b G 1", moves="G*1b") == "nomate"


def test_3x4_stops_short_of_the_capture_unless_it_is_on():
    assert solve("l2/2L/1+C1/3 b - 1", "yokai3x4") == "2c2b"
    assert solve("l2/G2/3/2L b - 1", "yokai3x4") == "3b3a"


@pytest.mark.parametrize("sfen", [ENDLESS, "5/5/2+P2/3k1/2g2/5 w 3G2S3P 1"])
def test_a_search_times_out_when_its_nodes_are_spent(sfen):
    assert Engine().find_mate(Board(sfen=sfen), Limit(nodes=100)) == ("timeout", ())
    assert solve("4k/5/4P/5/5/K4 b G 1", nodes=100) == "G*1b"


def test_a_stopped_search_times_out():
    control = Control()
    timer = threading.Timer(0.02, control.stop)
    timer.start()
    assert find_mate(Board(sfen=ENDLESS), control) == ("timeout", ())
    control = Control()
    control.set_deadlines(0.02, 0.02)
    assert find_mate(Board(sfen=ENDLESS), control) == ("timeout", ())


def test_the_benchmark_prints_problems_of_the_length_asked():
    *rows, summary = CliRunner().invoke(benchmark.main, "--plies 9 --count 3").output.splitlines()
    assert [len(solve(row.partition("ms")[2]).split()) for row in rows] == [9] * 3
    assert summary.startswith("3 mates in 9")
