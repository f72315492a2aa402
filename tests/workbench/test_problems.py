"""Mating problems with the defender to move, and with more than one solution."""

from itertools import islice
from random import Random

import pytest
from support.benchmarks import load_benchmark
from support.mates import continuations, key, mates_within

from notation import Board, get_variant
from usi_engine import Control, Engine, Limit
from usi_engine.mate import find_defences, find_mate, find_solutions

DEFENDER_FIRST = "5/4k/4G/4P/5/5 w G 2"


@pytest.mark.parametrize("sfen", [DEFENDER_FIRST, "5/4k/4G/4P/5/K4 w G 2"])
def test_the_defender_may_be_first_to_move(sfen, data, yokai):
    found = data("analyse", sfen, "--mate", "--lines")
    assert (found["status"], found["attacker"]) == ("mate", "first")
    assert {line["pv"][0] for line in found["lines"]} == {"1b1a", "1b2a"}
    assert found["moves"] in (["1b1a", "G*2b"], ["1b2a", "G*2b"])
    assert "Mate in 2, with the defender to move: 1b" in yokai("analyse", sfen, "--mate").stdout


def test_the_engine_knows_a_defender_by_its_lone_koropokkuru():
    def solve(sfen, **limits):
        status, moves = Engine().find_mate(Board(sfen=sfen), Limit(time=60, **limits))
        return status, len(moves)

    assert solve(DEFENDER_FIRST) == solve(DEFENDER_FIRST, mate=2) == ("mate", 2)
    assert solve(DEFENDER_FIRST, mate=1) == ("timeout", 0)
    assert solve("5/4k/4G/5/5/5 w G 2") == solve("5/4k/4G/4P/5/K4 w G 2") == ("nomate", 0)


def test_a_second_solution_is_listed(data, yokai):
    cooked, sound = "4k/5/3PP/5/5/5 b G 1", "4k/5/4P/5/5/5 b G 1"
    found = data("analyse", cooked, "--mate", "--lines", 5)
    assert {line["pv"][0] for line in found["lines"] if line["mate"] == 1} == {"G*1b", "G*2b"}
    assert found["undecided"] == [] and "lines" not in data("analyse", cooked, "--mate")
    assert "No other first move mates" in yokai("analyse", sound, "--mate", "--lines").stdout


@pytest.mark.parametrize("name", ["yokai5x6", "yokai3x4"])
def test_solutions_and_defences_agree_with_brute_force(name):
    variant, several = get_variant(name), 0
    boards = (
        board
        for board in load_benchmark("mates").random_problems(variant, Random(5))
        if sum(board.reserve(board.turn).values()) <= 1
        and not board.attackers(board.turn, board.king(board.turn.opponent))
        and find_mate(board, Control(), max_plies=3).moves
    )
    for board in islice(boards, 25):
        expected = sum(
            all(mates_within(variant, reply, 1) for reply in replies)
            for replies in continuations(variant, key(board))
        )
        lines = find_solutions(board, Control(), max_plies=3).lines
        assert len(lines) == expected, board.sfen()
        several += expected > 1
        for line in lines:
            board.push(line[0])
            defences = find_defences(board, Control()).lines
            assert max(map(len, defences), default=0) == len(line) - 1
            board.pop()
    assert several > 3


def test_lines_without_a_number_may_come_before_the_problem(data):
    problem = "4k/5/3PP/5/5/5 b G 1"
    found = data("analyse", "--mate", "--lines", problem, "--movetime", 60)
    assert found == data("analyse", problem, "--mate", "--lines") and len(found["lines"]) > 1
