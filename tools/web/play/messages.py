"""The page's questions and their replies. A question may come from anybody, so each is checked.

A question is `{id, ask, ...}`. Its reply is `{id, answer}` or `{id, error}`, and while a search
runs it is preceded by `{id, news}`, of which each replaces the one before.
"""

import sys
from collections.abc import Callable
from typing import Any, TypeVar

from notation import Board, NotationError
from notation.board import board_from_usi

from .french import in_french

Message = dict[str, Any]
_Value = TypeVar("_Value")

MOST_MOVES = 8192
_LONGEST_WORDS = 200


class RefusalError(ValueError):
    """A question that cannot be answered. Its text is fit to show on the page."""


def reply(question: Message, answer: Callable[[Message], Message]) -> Message:
    try:
        return {"id": question.get("id"), "answer": answer(question)}
    except (RefusalError, NotationError) as error:
        cause = in_french(str(error)) if question.get("language") == "fr" else str(error)
        return {"id": question.get("id"), "error": cause}
    except Exception:  # The page must not wait for ever.
        sys.excepthook(*sys.exc_info())
        return {"id": question.get("id"), "error": "the program has met a fault of its own"}


def checked(value: object, name: str, kind: type[_Value]) -> _Value:
    if type(value) is not kind:
        raise RefusalError(f"the message needs {name}, of type {kind.__name__}")
    return value


def field(message: Message, name: str, kind: type[_Value], default: _Value | None = None) -> _Value:
    """Without a default it must be there."""
    value = message.get(name)
    return checked(default if value is None else value, name, kind)


def words(message: Message, name: str) -> str:
    if len(text := field(message, name, str)) > _LONGEST_WORDS:
        raise RefusalError(f"{name} has over {_LONGEST_WORDS} characters")
    return text


def number(message: Message, name: str, low: float, high: float) -> float:
    value = message.get(name)
    if not isinstance(value, int | float) or not low <= value <= high:
        raise RefusalError(f"the message needs {name}, from {low:g} to {high:g}")
    return value


def moves_in(message: Message, name: str) -> list[Any]:
    if len(moves := field(message, name, list, [])) > MOST_MOVES:
        raise RefusalError(f"a game may have {MOST_MOVES} moves at most")
    return moves


def board_of(question: Message) -> Board:
    """From `variant`, `sfen` and `moves`."""
    moves = (checked(move, "a move", str)[:_LONGEST_WORDS] for move in moves_in(question, "moves"))
    return board_from_usi(words(question, "variant"), words(question, "sfen"), moves)
