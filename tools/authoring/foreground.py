"""Calls a bot once, with the terminal as its own, so that prints and debuggers work."""

import os
import subprocess
import sys

from notation import Board, NotationError

from ..bots.calling import RESIGN, Caller, IllegalAnswerError, load_file, own_traceback
from ..engines.bots import json_question
from ..errors import EngineError, MatchError
from ..players.spec import JSON, EngineSpec, find_bot_file, find_command
from . import require_bot


def call_bot(spec: EngineSpec, board: Board, seconds: float) -> str:
    """Its move as USI text. A Python bot runs in this process."""
    require_bot(spec)
    if not board.legal_moves:
        raise MatchError("the game is over in that position")
    os.environ.update(spec.environment)
    if spec.protocol == JSON:
        return _call_program(spec, board, seconds)
    path = find_bot_file(spec)
    os.chdir(spec.directory or os.path.dirname(path))
    try:
        return Caller(load_file(path, spec.command[1:])).move(board, seconds)
    except IllegalAnswerError as error:
        raise EngineError(f"{spec.label} answered with no legal move\n{error}") from None
    except KeyboardInterrupt as error:  # Which shows where it loops.
        print(own_traceback(error), file=sys.stderr)
        raise
    except (Exception, SystemExit) as error:
        raise EngineError(f"{spec.label} crashed\n{own_traceback(error)}") from None


def _call_program(spec: EngineSpec, board: Board, seconds: float) -> str:
    question = json_question(board, board.root().sfen(), seconds)
    print(question, file=sys.stderr, flush=True)
    command, pipe = find_command(spec), subprocess.PIPE
    with subprocess.Popen(
        command, stdin=pipe, stdout=pipe, cwd=spec.directory, encoding="utf-8", errors="replace"
    ) as process:
        assert process.stdout
        try:
            print(question, file=process.stdin, flush=True)
            answer = next(filter(None, map(str.strip, process.stdout)), "")
        finally:
            process.kill()
    if not answer:
        raise EngineError(f"{spec.label} ended with no answer")
    try:
        return RESIGN if answer == RESIGN else board.parse_usi(answer.strip('"')).usi()
    except NotationError as error:
        raise EngineError(f"{spec.label} answered {answer!r}: {error}") from None
