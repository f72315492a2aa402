"""The checks that hold in every protocol."""

from random import Random

from notation import Board, Side

from ..engines import TimeControl
from ..engines.usi import UNKNOWN_MATE_PLIES
from .candidate import QUICK, AdviceError, Candidate, NotApplicableError, ViolationError
from .checklist import check
from .positions import Case

_LONG_CLOCK = TimeControl(time=6000)
_GAME_PLIES = 40


@check(essential=True)
def handshake(engine: Candidate) -> None:
    """It greets, takes the variant and becomes ready."""
    engine.start()
    if not engine.identity:
        raise AdviceError("it gives no name")


@check(essential=True)
def first_move(engine: Candidate) -> None:
    """It gives one legal move from the start, in time."""
    engine.play(Board(engine.variant))


@check()
def move_list(engine: Candidate) -> None:
    """It follows a list of moves with a capture and a drop."""
    engine.play(engine.board(engine.book.opening))


@check()
def set_up(engine: Candidate) -> None:
    """It reads a position with reserves and a promoted piece."""
    engine.play(engine.board(engine.book.set_up), TimeControl(time=1, depth=1))


@check()
def rules(engine: Candidate) -> None:
    """It knows the rules in which engines differ."""
    for rule, case in engine.book.rules.items():
        try:
            board = engine.board(case)
            engine.begin_game(board, QUICK)
            engine.think(board)
        except ViolationError as error:
            raise ViolationError(f"{rule}: {error}") from None


@check()
def promotion(engine: Candidate) -> None:
    """It writes the + of a promotion that is forced."""
    move = engine.play(engine.board(engine.book.promotion)).move
    if move and not move.promotion:
        raise NotApplicableError("it chose another move")


@check()
def win_in_one(engine: Candidate) -> None:
    """It takes a mate or a try that is on."""
    board = engine.board(engine.book.win_in_one)
    move = engine.play(board).move
    assert move
    board.push(move)
    if not board.is_game_over():
        raise AdviceError(f"it played {engine.spell(move)}, and missed the win")


@check()
def mate_score(engine: Candidate) -> None:
    """It counts a forced win in the protocol's units."""
    score = engine.play(engine.board(engine.book.win_in_three), TimeControl(time=5, depth=8)).score
    if score is None or score.mate is None:
        given = f"the plain score {score.centipawns}" if score else "no score"
        raise AdviceError(f"it gave {given} for a win in 3 plies")
    if score.mate == UNKNOWN_MATE_PLIES:
        raise AdviceError("it wrote `mate +`, without the distance that some clients need")
    if score.mate != 3:
        unit = "plies" if engine.protocol == "usi" else "moves"
        raise ViolationError(f"a win in 3 plies reads as one in {score.mate}; scores count {unit}")


@check()
def depth(engine: Candidate) -> None:
    """It stops by itself at a depth limit."""
    reached = engine.play(Board(engine.variant), TimeControl(depth=2)).depth
    if reached and reached > 2:
        raise AdviceError(f"it reported depth {reached} under a limit of 2")


@check()
def move_time(engine: Candidate) -> None:
    """It keeps to a fixed time for the move."""
    # XBoard's `st` takes whole seconds.
    engine.play(
        Board(engine.variant), TimeControl(movetime=1 if engine.protocol == "xboard" else 0.2)
    )


@check()
def own_clock(engine: Candidate) -> None:
    """With either side, it plays by its own clock and not by its opponent's."""
    for case in (Case(), engine.book.opening):
        engine.play(engine.board(case), QUICK, _LONG_CLOCK)


@check()
def increment(engine: Candidate) -> None:
    """It lives on the increment when its clock is empty."""
    engine.play(
        Board(engine.variant), TimeControl(increment=1 if engine.protocol == "xboard" else 0.3)
    )


@check()
def games(engine: Candidate) -> None:
    """It plays a game with each side, against random moves."""
    limit, random = TimeControl(time=10, depth=2), Random(1)
    for side in Side:
        board = Board(engine.variant)
        engine.begin_game(board, limit)
        while not board.is_game_over() and len(board.move_stack) < _GAME_PLIES:
            mine = board.turn is side
            move = engine.think(board, limit).move if mine else random.choice(board.legal_moves)
            if move is None:
                break
            board.push(move)
        engine.end_game(side, board.result().replace("*", "1/2-1/2"))
        engine.start()


@check()
def unknown_command(engine: Candidate) -> None:
    """It carries on after an empty line and a command that it does not know."""
    engine.send("", "yokaicheck 1 2")
    engine.play(Board(engine.variant))


@check()
def quit_command(engine: Candidate) -> None:
    """It exits on quit."""
    engine.send("quit")
    _await_exit(engine, ViolationError, "quit")


@check()
def end_of_input(engine: Candidate) -> None:
    """It exits when its input is closed, as when a client crashes."""
    engine.pipes.close_input()
    _await_exit(engine, AdviceError, "its input was closed")


def _await_exit(engine: Candidate, complaint: type[Exception], cause: str) -> None:
    seconds = engine.patience.timeout
    try:
        if not engine.pipes.exits_within(seconds):
            raise complaint(f"it was still running {seconds:g} s after {cause}")
    finally:
        engine.stop()
