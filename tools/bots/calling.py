"""Loads a Python bot and calls it, in one way wherever it runs."""

import os
import reprlib
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from inspect import Parameter, signature
from itertools import dropwhile
from types import FrameType

from notation import Board, Move, NotationError

Choose = Callable[..., object]
RESIGN = "resign"
_LOADERS = (__name__.partition(".")[0] + ".", "importlib._", "_frozen_importlib", "runpy")


class IllegalAnswerError(Exception):
    """What a bot returned, and why that is no legal move."""


def load_file(path: str, arguments: Sequence[str]) -> Choose:
    """Runs the file as a module, and gives its `choose`."""
    folder, name = os.path.split(os.path.splitext(path)[0])
    # The standard library comes first, as there may well be a bot called random.py.
    libraries = (n for n, place in enumerate(sys.path) if place.endswith("-packages"))
    sys.path.insert(next(libraries, len(sys.path)), folder)
    if name in sys.modules or name in sys.stdlib_module_names:
        name += "_bot"
    sys.argv, sys.dont_write_bytecode = [path, *arguments], True
    loader = SourceFileLoader(name, path)
    spec = spec_from_loader(name, loader)
    assert spec
    module = sys.modules[name] = module_from_spec(spec)
    loader.exec_module(module)
    choose: Choose = module.choose
    return choose


class Caller:
    def __init__(self, choose: Choose) -> None:
        """Raises `TypeError` if the function cannot be called as a bot is."""
        self._choose = choose
        form = signature(choose)
        seconds = form.parameters.get("seconds")
        self._takes_seconds = bool(seconds and seconds.kind is not Parameter.POSITIONAL_ONLY)
        try:
            form.bind(None, **({"seconds": 0} if self._takes_seconds else {}))
        except TypeError:
            wanted = "choose(board) or choose(board, seconds)"
            raise TypeError(f"a bot is {wanted}, not choose{form}") from None

    def move(self, board: Board, seconds: float) -> str:
        """The bot's legal move as USI text, or `resign`. It gets a copy of the board."""
        own = board.copy()
        answer = self._choose(own, seconds=seconds) if self._takes_seconds else self._choose(own)
        if isinstance(answer, Move):
            try:
                board.push(answer)
                return board.pop().usi()
            except NotationError as error:
                cause = str(error)
            except (TypeError, ValueError, LookupError, AttributeError):
                answer, cause = tuple(answer), "a Move with these fields is no move"
        elif isinstance(answer, str):
            try:
                return RESIGN if answer == RESIGN else board.parse_usi(answer).usi()
            except NotationError as error:
                cause = str(error)
        else:
            cause = "that is neither a Move nor a move's USI text"
            cause += " (is a `return` missing?)" if answer is None else ""
        brief = reprlib.Repr()
        brief.maxstring = brief.maxother = 200
        raise IllegalAnswerError(f"It returned {brief.repr(answer)}: {cause}")


def own_traceback(error: BaseException) -> str:
    """From the bot's first frame on."""
    import traceback

    frames = error.__traceback__
    while frames and _is_loader(frames.tb_frame):
        frames = frames.tb_next
    return "".join(traceback.format_exception(type(error), error, frames)).rstrip()


def own_stack(frame: FrameType | None) -> str:
    """As a traceback of what the bot is doing, or empty if it is not running."""
    import traceback

    steps = reversed(list(traceback.walk_stack(frame)))
    own = dropwhile(lambda step: _is_loader(step[0]), steps)
    lines = "".join(traceback.StackSummary.extract(own).format()).rstrip()
    return lines and f"Its time ran out here (most recent call last):\n{lines}"


def _is_loader(frame: FrameType) -> bool:
    spec = frame.f_globals.get("__spec__")  # The host's `__name__` is `__main__`.
    return getattr(spec, "name", "").startswith(_LOADERS)
