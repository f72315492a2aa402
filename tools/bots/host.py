"""The process in which a Python bot plays.

It loads the file that its arguments name, or else the function on its first line of input, and
says `ready`. Each further line is a JSON list: variant, start, moves and seconds. The answer is a
move, or a fault: `!`, the reason, a blank, and the explanation as a JSON string. On the signal
`WHERE` it answers with a fault that shows what the bot is doing, and ends.
"""

import faulthandler
import io
import json
import os
import signal
import sys
from types import FrameType
from typing import TextIO

from notation import Board

from .calling import Caller, Choose, IllegalAnswerError, load_file, own_stack, own_traceback

READY = "ready"
FAULT = "!"
WHERE: int | None = getattr(signal, "SIGUSR1", None)
_LONGEST_EXPLANATION = 6000


def main() -> None:
    questions, answers = _take_pipes()
    faulthandler.enable()
    _answer_where(answers)
    sys.breakpointhook = lambda *_, **__: None  # No one is there to use a debugger.
    try:
        arguments = sys.argv[1:]
        choose = load_file(arguments[0], arguments[1:]) if arguments else _unpack(questions)
        caller = Caller(choose)
        print(READY, file=answers, flush=True)
        game, board = None, Board()
        for line in questions:
            variant, start, moves, seconds = json.loads(line)
            known = len(board.move_stack)
            if not game or game != (variant, start, moves[:known]):
                board, known = Board(variant, start), 0
            for move in moves[known:]:
                board.push_usi(move)
            game = variant, start, moves
            print(caller.move(board, seconds), file=answers, flush=True)
        return
    except IllegalAnswerError as error:
        reason, text = "illegal_move", str(error)
    except BaseException as error:
        reason, text = "crash", own_traceback(error)
    _report(reason, text, answers)


def _answer_where(answers: TextIO) -> None:
    """It raises nothing, as the bot might catch that."""
    host = os.getpid()

    def answer(number: int, frame: FrameType | None) -> None:
        if os.getpid() == host:  # A forked child has this handler too.
            _report("time", own_stack(frame), answers)
        os._exit(1)

    if WHERE:
        signal.signal(WHERE, answer)


def _report(reason: str, text: str, answers: TextIO) -> None:
    print(FAULT + reason, json.dumps(text[-_LONGEST_EXPLANATION:]), file=answers, flush=True)


def _take_pipes() -> tuple[TextIO, TextIO]:
    """What the bot, its libraries or its children print then goes to standard error."""
    questions, answers = os.dup(0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    for stream in (sys.stdout, sys.stderr):
        assert isinstance(stream, io.TextIOWrapper)
        stream.reconfigure(encoding="utf-8", errors="replace", line_buffering=True)
    return open(questions, encoding="utf-8"), open(answers, "w", encoding="utf-8")


def _unpack(questions: TextIO) -> Choose:
    import pickle

    sys.path[:], pickled = json.loads(questions.readline())
    choose: Choose = pickle.loads(bytes.fromhex(pickled))
    return choose
