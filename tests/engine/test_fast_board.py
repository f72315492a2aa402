"""`FastBoard` is `Board` in all but speed, and takes any abuse."""

import copy
import pickle
import shutil
import subprocess
import sys
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

import usi_engine
from notation import VARIANTS, Board, IllegalMoveError, Move, NotationError, Side
from usi_engine import FastBoard
from usi_engine.core.game import Game, Vocabulary


def facts(board):
    return (
        *(board.legal_moves, board.legal_moves.count(), board.turn, board.sfen(), board.move_stack),
        *(list(board.piece_map().items()), [list(board.reserve(side).items()) for side in Side]),
        *(board.is_check(), board.is_game_over(), board.outcome(), board.is_repetition(2)),
    )


def random_start(variant, random):
    """A set-up with some of the pieces anywhere, and some in the reserves."""
    while True:
        cells, reserve = ["1"] * len(variant.grid.squares), ""
        squares = random.sample(variant.grid.squares, len(cells))
        for kind, count in variant.box.items():
            for number in range(count):
                leader = kind is variant.koropokkuru
                spell = (str.upper, str.lower)[number if leader else random.randrange(2)]
                if random.random() < (0.95 if leader else 0.4):
                    cells[squares.pop()] = spell(
                        random.choice([kind, kind.promoted or kind]).letter
                    )
                elif not leader and random.random() < 0.4:
                    reserve += spell(kind.letter)
        files = variant.files
        rows = "/".join("".join(cells[at : at + files]) for at in range(0, len(cells), files))
        for length in range(files, 1, -1):
            rows = rows.replace("1" * length, str(length))
        with suppress(NotationError):
            return Board(variant, f"{rows} {random.choice('bw')} {reserve or '-'} 7")


def next_move(board, random):
    """Often the way back, so that positions recur."""
    moves = board.legal_moves
    if len(board.move_stack) > 1 and random.random() < 0.6:
        origin, target, *_ = board.move_stack[-2]
        moves = [move for move in moves if move[:2] == (target, origin)] or moves
    return random.choice(moves)


@pytest.mark.parametrize("name", VARIANTS)
def test_random_games_show_no_difference(name):
    random, variant, reasons, keys = Random(name), VARIANTS[name], Counter(), {}
    for game in range(36):
        board = random_start(variant, random) if game % 3 else Board(name)
        fast = FastBoard(board)
        for _ in range(80):
            assert facts(fast) == facts(board)
            position = board.sfen().rpartition(" ")[0]
            assert keys.setdefault(position, fast.key()) == fast.key()
            reasons[board.outcome() and board.outcome().reason] += 1
            if board.move_stack and (not board.legal_moves or random.random() < 0.1):
                assert fast.pop() == board.pop()
            elif board.legal_moves:
                move = next_move(board, random)
                board.push(move)
                fast.push(move)
            if random.random() < 0.05:
                fast = random.choice([fast.copy(), FastBoard(board), FastBoard(fast.board())])
    assert len(set(keys.values())) == len(keys)
    endings = {"checkmate"} if variant.check_rule else {"capture", "try"}
    assert {"repetition", *endings} <= set(reasons)


@pytest.mark.parametrize("name", ["gorogoro", "yokai5x6"])
@pytest.mark.parametrize(
    ("sfen", "cycle"),
    [
        ("4k/5/3S1/5/5/K4 b -", "2c1b 1a2b 1b2c 2b1a"),
        ("4k/4S/5/5/5/K4 w -", "1a2b 1b2c 2b1a 2c1b"),
        ("4k/5/5/1s3/5/K4 w -", "4d5e 5f4e 5e4d 4e5f"),
    ],
)
def test_perpetual_check_is_judged_alike(name, sfen, cycle):
    board = Board(name, sfen)
    fast = FastBoard(board)
    for word in cycle.split() * 4:
        fast.push(board.push_usi(word))
        assert facts(fast) == facts(board)
    assert fast.outcome().reason == ("perpetual_check" if name == "gorogoro" else "repetition")


@pytest.mark.parametrize("name", ["dobutsu", "gorogoro"])
def test_every_move_is_taken_or_refused_as_board_does(name):
    random, variant = Random(3), VARIANTS[name]
    squares = variant.grid.squares

    def result(board, move):
        try:
            board.push(move)
        except IllegalMoveError as error:
            return str(error)
        return board.pop()

    for _ in range(6):
        board = random_start(variant, random)
        fast = FastBoard(board)
        for target in squares:
            moves = [Move(None, target, False, kind, variant.grid) for kind in variant.piece_types]
            for origin in board.piece_map():
                moves += [Move(origin, target, plus, None, variant.grid) for plus in (False, True)]
            assert [result(fast, move) for move in moves] == [result(board, move) for move in moves]


def test_copies_are_independent():
    fast = FastBoard(Board("dobutsu"))
    fast.push(fast.legal_moves[0])
    before = facts(fast)
    for other in (copy.copy(fast), copy.deepcopy(fast), pickle.loads(pickle.dumps(fast))):
        assert facts(other) == before
        other.pop()
        other.legal_moves.clear()
        assert facts(other) == facts(Board("dobutsu"))
    assert facts(fast) == before


def test_nonsense_raises_and_changes_nothing():
    fast, grid = FastBoard(Board()), Board().variant.grid
    wild = [Move(square, 3, False, None, grid) for square in (-1, 99, 2**70, None)]
    for thing in (None, 7, "3d3c", [], object(), Move.from_usi("2c2b", "dobutsu"), *wild):
        for call in (fast.push, fast.reserve, FastBoard):
            with pytest.raises((TypeError, ValueError, OverflowError)):
                call(thing)
    with pytest.raises(IndexError):
        fast.pop()
    with pytest.raises(ValueError, match="plays only"):
        FastBoard(Board(replace(fast.variant, repetition_limit=1)))
    for vocabulary in (None, Vocabulary.__new__(Vocabulary)):
        with pytest.raises((TypeError, ValueError)):
            fast._set_up(vocabulary, bytes(30), bytes(6), 0, None)
    assert facts(fast) == facts(Board())


def test_a_board_that_was_never_set_up_raises():
    blank = FastBoard.__new__(FastBoard)
    for name in set(dir(Game)) - set(dir(object)) - {"move_stack", "_start", "__pyx_vtable__"}:
        with pytest.raises((ValueError, TypeError)):
            getattr(blank, name)(*[0] * (name in ("push", "reserve")))


def test_a_move_that_changes_the_board_as_it_is_read_is_judged_afterwards():
    fast = FastBoard(Board())

    class Meddler(Move):
        def __hash__(self):
            fast.__init__(Board("dobutsu"))
            return super().__hash__()

    with pytest.raises(IllegalMoveError):
        fast.push(Meddler(*fast.legal_moves[-1]))
    assert facts(fast) == facts(Board("dobutsu"))


def test_it_needs_none_of_the_engines_files(tmp_path):
    hidden = shutil.ignore_patterns("networks", "books", "*.strategy")
    shutil.copytree(Path(usi_engine.__file__).parent, tmp_path / "usi_engine", ignore=hidden)
    program = (
        "import notation, usi_engine\n"
        "print(usi_engine.__file__, len(usi_engine.FastBoard(notation.Board()).legal_moves))"
    )
    output = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    assert output.startswith(str(tmp_path)) and output.endswith(" 16\n")
