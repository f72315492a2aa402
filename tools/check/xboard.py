"""The checks for XBoard's protocol, CECP."""

import re

from notation import Board

from ..engines import TimeControl
from .candidate import QUICK, AdviceError, Candidate, NotApplicableError, ViolationError
from .checklist import check

_THINKING = re.compile(r"\d+\D?\s+[-+]?\d+\s+\d+\s+\d+")


@check("xboard")
def features(engine: Candidate) -> None:
    """It has `ping` and `setboard`, and describes the variant to XBoard."""
    if missing := [name for name in ("ping", "setboard") if engine.feature(name) != "1"]:
        raise AdviceError(f"it lacks the feature {missing[0]}")
    engine.begin_game(Board(engine.variant), QUICK)
    if not engine.heard("setup"):
        raise AdviceError("it does not answer `variant` with the `setup` line that XBoard needs")


@check("xboard")
def force(engine: Candidate) -> None:
    """In force mode it takes moves for both sides, and makes none."""
    _enter(engine, engine.board(engine.book.opening))
    engine.keep_silent("in force mode")


@check("xboard")
def illegal_move(engine: Candidate) -> None:
    """It refuses an illegal move, and keeps its position."""
    board = Board(engine.variant)
    _enter(engine, board)
    _move(engine, "a1a4")
    # XBoard looks for these words anywhere in a line.
    engine.expect(lambda line: "illegal move" in line.lower(), "`Illegal move` for a1a4")
    engine.send("go")
    engine.legal_answer(board, engine.answer("go"))


@check("xboard")
def take_back(engine: Candidate) -> None:
    """`undo` takes back one ply, and `remove` two."""
    board = engine.board(engine.book.opening)
    _enter(engine, board)
    engine.send("undo", "remove", "go")
    engine.legal_answer(board.root(), engine.answer("go"))


@check("xboard")
def move_now(engine: Candidate) -> None:
    """`?` ends a long search."""
    board = Board(engine.variant)
    engine.begin_game(board, TimeControl(movetime=600))
    engine.send("go", "?")
    try:
        line = engine.answer("?")
    except ViolationError as error:
        raise AdviceError(f"{error}, so a person cannot hurry it") from None
    engine.legal_answer(board, line)


@check("xboard")
def analyze(engine: Candidate) -> None:
    """`analyze` shows its thinking, makes no move, and ends on `exit`."""
    if engine.feature("analyze") == "0":
        raise NotApplicableError("it has analyze=0")
    _enter(engine, Board(engine.variant))
    engine.send("analyze")
    engine.expect(_THINKING.match, "thinking output after analyze")
    engine.send("exit")
    engine.synchronise()
    if engine.heard("move"):
        raise ViolationError("it made a move in analysis")


@check("xboard")
def result_claim(engine: Candidate) -> None:
    """It announces the result of its winning move, since XBoard knows no try."""
    board = engine.board(engine.book.win_in_one)
    move = engine.play(board).move
    assert move
    board.push(move)
    if not board.is_game_over():
        raise NotApplicableError("it missed the win")
    if engine.heard("0-1") or engine.heard("1/2-1/2"):
        raise ViolationError(f"it claimed a result other than 1-0 at {board.sfen()}")
    if not engine.heard("1-0"):
        complaint = ViolationError if engine.variant.try_rule else AdviceError
        raise complaint(f"it did not print 1-0 after {move.uci()}")


def _enter(engine: Candidate, board: Board) -> None:
    """Leaves the engine in force mode, at the board's position."""
    engine.begin_game(board, QUICK)
    for move in board.move_stack:
        _move(engine, move.uci())


def _move(engine: Candidate, text: str) -> None:
    engine.send(f"usermove {text}" if engine.feature("usermove") == "1" else text)
