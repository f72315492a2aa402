"""For a bot's author: a first bot, a call in the foreground, and the bot as an engine."""

from ..errors import MatchError
from ..players.spec import JSON, EngineSpec, find_bot_file, find_command


def require_bot(spec: EngineSpec) -> None:
    find_command(spec)  # A missing file is the likelier slip.
    if not (spec.protocol == JSON or find_bot_file(spec)):
        raise MatchError(f"{spec.label} is neither a Python file with `choose` nor proto=json")
