"""What can go wrong in a match. Every message is fit to show to a user."""

from collections.abc import Iterator
from contextlib import contextmanager


class MatchError(Exception):
    """A match cannot start or go on: bad settings, a busy folder, a damaged record."""


class EngineError(MatchError):
    """An engine is missing, lacks the variant or an option, or misbehaved.

    Lines after the first are for the engine's author, and must reach no page.
    """


class MissingVariantError(EngineError):
    """An engine works, but does not play the game."""


class FaultError(EngineError):
    """An SPRT has stopped at a crash, a stall or an illegal move. Its games are stored."""


class ForfeitError(EngineError):
    """An engine did something that loses a game; `reason` is how the record names it."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(reason, message)  # Both, so that the error survives pickling.
        self.reason = reason

    def __str__(self) -> str:
        return str(self.args[1])


class BreachError(ForfeitError):
    """An engine passed a guard's limit. That loses a game, even while it starts."""

    usage: tuple[float, int] = (0, 0)
    """Its processor time and its peak of memory, in bytes."""


@contextmanager
def writing_to(place: object) -> Iterator[None]:
    """Turns a full disk or a missing permission into a `MatchError`."""
    try:
        yield
    except OSError as error:
        cause = error.strerror or error
        raise MatchError(f"cannot write to {error.filename or place}: {cause}") from error
