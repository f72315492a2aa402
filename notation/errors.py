"""What can be wrong with a move, a position or a record."""


class NotationError(ValueError):
    """The base of every error that this package raises for bad input."""

    source: str | None = None
    """The file, when the error is in one."""
    line: int | None = None
    game: int | None = None
    """Which of the file's games it is in, counting from 1."""


class MalformedError(NotationError):
    """The text is not written in the notation that was expected."""


class IllegalMoveError(NotationError):
    """The move is well written, but the rules forbid it here."""


class AmbiguousMoveError(NotationError):
    """The text fits more than one legal move."""


class ImpossiblePositionError(NotationError):
    """The position is well written, but cannot be set up with the box or played from."""


def quoted(text: str, limit: int = 60) -> str:
    """Quote input for a message: short, on one line, and with control characters escaped."""
    return repr(text if len(text) <= limit else text[:limit] + "...")


def at_line(source: str, line: int, message: object) -> str:
    return f"{source}, line {line}: {message}"


def located(error: NotationError, source: str, line: int) -> NotationError:
    """The same kind of error, with its place in the message and in its attributes."""
    placed = type(error)(at_line(source, line, error))
    placed.source, placed.line = source, line
    return placed
