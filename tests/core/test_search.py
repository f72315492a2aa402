import random
from pathlib import Path

import pytest
from support.core import play, random_positions

from notation import VARIANTS, Board, read_games
from usi_engine.search import MAX_DEPTH, PARAMETERS, Control, Score, Searcher
from usi_engine.search.control import target_share
from usi_engine.search.parameters import default_parameters
from yokai_tools import suites


def search(board, **limits):
    return Searcher(board.variant).search(board, Control(), **limits)


def score_of(board, move, depth=6):
    return search(board, depth=depth, root_moves=[board.parse_usi(move)])[0].score


def forces_a_win(board, plies):
    """By brute force, for the side to move, within an odd number of plies."""
    mover = board.turn
    for move in board.legal_moves:
        board.push(move)
        outcome = board.outcome()
        wins = outcome.winner == mover if outcome else plies > 1 and is_lost(board, plies - 1)
        board.pop()
        if wins:
            return True
    return False


def is_lost(board, plies):
    winner = board.turn.opponent
    for move in board.legal_moves:
        board.push(move)
        outcome = board.outcome()
        loses = outcome.winner == winner if outcome else forces_a_win(board, plies - 1)
        board.pop()
        if not loses:
            return False
    return True


@pytest.mark.parametrize("variant", ["dobutsu", "gorogoro"])
def test_short_wins_are_found_and_never_imagined(variant):
    searcher = Searcher(variant)
    found = {1: 0, 3: 0}
    for board in random_positions(random.Random(2), variant, games=25):
        if board.is_game_over():
            continue
        mate = searcher.search(board, Control(), depth=4)[0].score.mate
        assert (mate == 1) == forces_a_win(board, 1), board.sfen()
        if mate == 3:
            assert forces_a_win(board, 3), board.sfen()
        if mate == -2:
            assert is_lost(board, 2), board.sfen()
        if mate in found:
            found[mate] += 1
    assert min(found.values()) >= 5


def test_a_search_has_the_solvers_mate_before_it_could_see_it():
    problems = read_games(Path(suites.__file__).with_name("mates-5x6.epd"))
    searcher, early = Searcher("gorogoro"), 0
    for board in (problem.board() for problem in problems):
        searcher.clear()
        (line,) = searcher.search(board, Control(), nodes=5000)
        # Naming the moves, even all of them, leaves the solver out.
        searcher.clear()
        (alone,) = searcher.search(board, Control(), nodes=5000, root_moves=board.legal_moves)
        if line.score > alone.score:
            early += 1
            assert line.score.mate == len(line.pv)
            assert play(board, " ".join(map(str, line.pv))).is_checkmate()
    assert early >= 10


def test_the_mate_in_one_test_agrees_with_the_rules():
    # At depth 1, only that test can see that a move which is no check allows a mate by a drop.
    searcher = Searcher("gorogoro")
    mates = 0
    for board in random_positions(random.Random(3), "gorogoro", games=40):
        if len(board.move_stack) < 20 or board.is_check() or board.is_game_over():
            continue
        last = board.pop()
        searcher.clear()
        score = searcher.search(board, Control(), depth=1, root_moves=[last])[0].score
        board.push(last)
        assert (score.mate == -2) == forces_a_win(board, 1), board.sfen()
        mates += score.mate == -2
    assert mates >= 30


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("threads", [1, 2])
def test_lines_are_legal_distinct_and_sorted(variant, threads):
    searcher = Searcher(variant)
    searcher.set_threads(threads)
    for board in random_positions(random.Random(4), variant, games=3):
        lines = searcher.search(board, Control(), depth=5, multipv=3)
        assert len({line.pv[0] for line in lines}) == min(3, len(board.legal_moves))
        assert [line.score for line in lines] == sorted(
            (line.score for line in lines), reverse=True
        )
        for line in lines:
            copy = board.copy(stack=False)
            for move in line.pv:
                copy.push(move)


def test_one_thread_is_deterministic_and_clearing_restores_it():
    board = Board("gorogoro")
    searcher = Searcher("gorogoro")
    first = searcher.search(board, Control(), depth=10)
    assert searcher.search(board, Control(), depth=10) != first
    searcher.clear()
    assert searcher.search(board, Control(), depth=10) == first == search(board, depth=10)


def test_a_node_limit_holds():
    assert 20_000 <= search(Board("gorogoro"), nodes=20_000)[0].nodes < 20_200


def test_a_stopped_search_still_has_a_move():
    control = Control()
    control.stop()
    board = Board("gorogoro")
    (line,) = Searcher("gorogoro").search(board, control)
    assert line.depth == 1
    assert line.pv[0] in board.legal_moves


@pytest.mark.parametrize(("variant", "rounds"), [("yokai5x6", 2), ("gorogoro", 3)])
def test_a_lost_side_takes_the_draw_exactly_when_the_rules_give_it(variant, rounds):
    start = "4k/5/5/5/5/K4 b 2G2S 1"
    cycle = "5f5e 1a1b 5e5f 1b1a "
    drawing = play(Board(variant, start), (cycle * rounds).removesuffix("1b1a "))
    assert search(drawing, depth=6)[0][:2] == (
        Score.from_centipawns(0),
        (drawing.parse_usi("1b1a"),),
    )
    too_soon = play(Board(variant, start), (cycle * (rounds - 1)).removesuffix("1b1a "))
    assert score_of(too_soon, "1b1a") < Score.from_centipawns(-200)


def test_perpetual_check_loses_only_where_the_rules_say_so():
    start = "4k/5/3S1/5/5/K4 b - 1"
    cycle = "2c1b 1a2b 1b2c 2b1a "
    strict = play(Board("gorogoro", start), (cycle * 3).removesuffix("2b1a "))
    assert score_of(strict, "2b1a") == Score.from_mate(1)
    lenient = play(Board("yokai5x6", start), (cycle * 2).removesuffix("2b1a "))
    assert score_of(lenient, "2b1a") == Score.from_centipawns(0)
    checker = play(Board("gorogoro", "4k/4S/5/5/5/K4 w - 1"), "1a2b 1b2c 2b1a 2c1b " * 3)
    losing = checker.pop()
    assert score_of(checker, losing.usi()) == Score.from_mate(-1)
    assert search(checker, depth=6)[0].pv[0] != losing


def test_a_try_wins_and_a_step_into_attack_loses():
    board = Board("dobutsu", "g2/2L/l2/3 b - 1")
    assert score_of(board, "1b1a") == Score.from_mate(1)
    assert score_of(board, "1b2a") == Score.from_mate(-2)


@pytest.mark.parametrize(
    ("variant", "sfen", "limits"),
    [
        ("gorogoro", "2k2/5/5/5/5/2K2 b 4G4S6P 1", {"nodes": 200_000}),
        ("gorogoro", "2k2/5/5/5/5/2K2 w 2G2S3P2g2s3p 1", {"nodes": 200_000}),
        ("gorogoro", "4k/S1S2/1S1S1/G1G2/1G1G1/K4 b 6P 1", {"nodes": 50_000, "multipv": 200}),
        ("gorogoro", "2k2/5/5/5/5/5 b GS4p 1", {"nodes": 100_000}),
        ("yokai5x6", "4k/5/5/5/5/K4 b - 1", {"depth": MAX_DEPTH, "nodes": 2_000_000}),
        ("dobutsu", "1l1/3/3/1L1 b 2G2E2C 1", {"depth": MAX_DEPTH, "nodes": 500_000}),
    ],
)
def test_extreme_positions(variant, sfen, limits):
    board = Board(variant, sfen)
    searcher = Searcher(variant)
    searcher.set_threads(2)
    lines = searcher.search(board, Control(), **limits)
    assert lines
    assert {line.pv[0] for line in lines} <= set(board.legal_moves)


@pytest.mark.parametrize("end", ["low", "high"])
def test_the_ends_of_every_parameters_range_are_safe(end):
    board = Board("gorogoro")
    searcher = Searcher("gorogoro")
    for name, parameter in PARAMETERS.items():
        searcher.set_parameter(name, getattr(parameter, end))
        assert searcher.search(board, Control(), nodes=10_000)[0].pv[0] in board.legal_moves
        with pytest.raises(ValueError, match=name):
            searcher.set_parameter(name, parameter.high + 1)


def test_a_table_that_cannot_be_allocated_leaves_the_old_one():
    board = Board("gorogoro")
    searcher = Searcher("gorogoro")
    cold = searcher.search(board, Control(), depth=9)[0].nodes
    with pytest.raises(MemoryError):
        searcher.resize(1 << 40)
    assert searcher.search(board, Control(), depth=9)[0].nodes < cold


def test_an_unsettled_search_gets_more_time():
    parameters = default_parameters()
    settled = target_share(parameters, 0.95, [20, 20, 20], 2)
    assert settled < target_share(parameters, 0.3, [20, 20, 20], 2)
    assert settled < target_share(parameters, 0.95, [20, 20, 20], 0)
    assert settled < target_share(parameters, 0.95, [20, 20, -80], 2)


def test_scores_are_ordered():
    mates = [Score.from_mate(plies) for plies in (0, -2, -8, 9, 1)]
    ordered = [*mates[:3], Score.from_centipawns(-50), Score.from_centipawns(900), *mates[3:]]
    assert sorted(reversed(ordered)) == ordered
