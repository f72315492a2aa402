"""The checks for USI and UCI."""

import re

from notation import Board, NotationError

from ..engines import TimeControl
from ..engines.options import read_usi_option
from ..engines.usi import NO_MOVE
from .candidate import QUICK, AdviceError, Candidate, NotApplicableError, ViolationError
from .checklist import check

_BOTH = ("usi", "uci")
_CLOCKS = "btime 1000 wtime 1000"
_OPTION_KINDS = ("check", "spin", "combo", "button", "string", "filename")
_SCORE = re.compile(r"\sscore\s+(cp\s+[-+]?\d+|mate\s+([-+]|[-+]?\d+))(\s|$)")


@check(*_BOTH)
def options(engine: Candidate) -> None:
    """Its options are well formed."""
    engine.stop()
    engine.start()
    spaced = []
    for line in engine.heard("option"):
        option = read_usi_option(line.strip())
        if option is None or option.kind not in _OPTION_KINDS:
            raise ViolationError(f"cannot read the name and type in: {line}")
        default = re.search(r"\sdefault\s+(-?\d{1,20})(\s|$)", line)
        low, high = option.bounds or (1, 0)
        if option.kind == "spin" and not (default and low <= int(default[1]) <= high):
            raise ViolationError(f"a spin needs a default between its min and max: {line}")
        if " " in option.name and engine.protocol == "usi":
            spaced.append(option.name)
    if spaced:
        raise AdviceError(f"USI's option names have no spaces, but there is {spaced[0]!r}")


@check(*_BOTH)
def info(engine: Candidate) -> None:
    """It reports a score, and legal lines, with single spaces."""
    board = engine.board(engine.book.opening)
    reply = engine.play(board, TimeControl(time=5, depth=4))
    reports = [re.split(r"\sstring(?:\s|$)", line)[0] for line in engine.heard("info")]
    for report in reports:
        if "score" in report.split() and not _SCORE.search(report):
            raise ViolationError(f"cannot read the score in: {report}")
        _follow(engine, board, re.split(r"\spv\s", report)[1:], report)
    if reply.score is None:
        raise AdviceError("it gave no score, which variantfishtest needs")
    for line in (*reports, *engine.heard("bestmove")):
        if line != " ".join(line.split()):
            raise AdviceError(f"some clients trip over the stray blanks in {line!r}")


@check("uci")
def nodes(engine: Candidate) -> None:
    """It stops by itself at a node limit."""
    engine.play(Board(engine.variant), TimeControl(nodes=1000))


@check("usi")
def byoyomi(engine: Candidate) -> None:
    """It keeps to byoyomi, move after move."""
    for _ in range(2):
        engine.play(Board(engine.variant), TimeControl(byoyomi=0.15))


@check(*_BOTH)
def infinite(engine: Candidate) -> None:
    """`go infinite` holds its answer until `stop`, even in a won position."""
    for board in (Board(engine.variant), engine.board(engine.book.win_in_one)):
        _go(engine, board, "infinite")
        engine.keep_silent("before stop")
        _end(engine, board, "stop")


@check(*_BOTH)
def ready_in_search(engine: Candidate) -> None:
    """It answers `isready` while it searches."""
    board = Board(engine.variant)
    _go(engine, board, "infinite")
    engine.send("isready")
    engine.expect("readyok".__eq__, "readyok during a search")
    if not engine.heard("bestmove"):
        _end(engine, board, "stop")


@check(*_BOTH)
def ponder(engine: Candidate) -> None:
    """`go ponder` holds its answer until `ponderhit` or `stop`."""
    if engine.protocol == "uci" and not engine.has_option("Ponder"):
        raise NotApplicableError("it has no Ponder option")
    for case, release in ((engine.book.win_in_one, "ponderhit"), (engine.book.opening, "stop")):
        board = engine.board(case)
        _go(engine, board, f"ponder {_CLOCKS}")
        engine.keep_silent(f"before {release}")
        _end(engine, board, release)


@check(*_BOTH)
def idle_stop(engine: Candidate) -> None:
    """It ignores `stop` when it is not searching."""
    engine.send("stop")
    engine.keep_silent("that no go had asked for")


@check(*_BOTH)
def finished_game(engine: Candidate) -> None:
    """It answers `go` with no move when the game is over."""
    board = engine.board(engine.book.win_in_one)
    board.push_usi(engine.book.winning_move)
    _go(engine, board, _CLOCKS)
    line = engine.answer("go in a finished game")
    if [*line.split(), ""][1] not in NO_MOVE:
        raise ViolationError(f"it answered {line!r} at {board.sfen()}")


@check(*_BOTH)
def untidy_input(engine: Candidate) -> None:
    """It reads tabs, doubled blanks and CRLF."""
    board = engine.board(engine.book.opening)
    position = _position(engine, board)
    engine.send(position.replace(" ", "  ") + " \r", f"go\t{_CLOCKS}\r")
    engine.legal_answer(board, engine.answer("go"))


@check("usi")
def go_mate(engine: Candidate) -> None:
    """`go mate` gives a mate by checks, or says that it is not implemented."""
    if not engine.variant.check_rule:
        raise NotApplicableError("this board has no checkmate")
    board = engine.board(engine.book.win_in_three)
    _go(engine, board, "mate 1000")
    line = engine.expect(lambda line: line.startswith(("checkmate", "bestmove")), "checkmate")
    word, *moves = line.split()
    if word == "bestmove":
        raise AdviceError("it answered bestmove, where clients wait for `checkmate ...`")
    if moves in (["notimplemented"], ["timeout"]):
        raise NotApplicableError(f"it answered {moves[0]}")
    if moves == ["nomate"] or not _follow(engine, board, moves, line).is_checkmate():
        raise ViolationError(f"{line!r} is no mate, but there is one at {board.sfen()}")


def _position(engine: Candidate, board: Board) -> str:
    """Starts a new game, and gives the command for the board."""
    engine.begin_game(board, QUICK)
    return engine.position_command(board)


def _go(engine: Candidate, board: Board, words: str) -> None:
    engine.send(_position(engine, board), f"go {words}")


def _end(engine: Candidate, board: Board, command: str) -> None:
    earlier = len(engine.heard("bestmove"))
    engine.send(command)
    engine.legal_answer(board, engine.answer(command))
    engine.synchronise()
    if len(engine.heard("bestmove")) > earlier + 1:
        raise ViolationError(f"it gave more than one bestmove after {command}")


def _follow(engine: Candidate, board: Board, texts: list[str], line: str) -> Board:
    board = board.copy(stack=False)
    try:
        for word in " ".join(texts).split():
            board.push(engine.parse(board, word))
    except NotationError as error:
        raise ViolationError(f"{error}, in: {line}") from None
    return board
