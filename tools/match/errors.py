"""What can go wrong in a match. Every message is fit to show to a user."""


class MatchError(Exception):
    """A match cannot start or go on: bad settings, a busy folder, a damaged record."""


class EngineError(MatchError):
    """An engine is missing, lacks the variant or an option, or misbehaved."""


class ForfeitError(EngineError):
    """An engine did something that loses a game; `reason` is how the record names it."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(reason, message)  # Both, so that the error survives pickling.
        self.reason = reason

    def __str__(self) -> str:
        return str(self.args[1])
