"""What the engine says to XBoard about itself, its thoughts and the result."""

from collections.abc import Callable, Sequence

from notation import VARIANTS, Move, Outcome, Side
from notation.variants import DEFAULT_VARIANT

from ..options import HASH, PONDER, THREADS, Option, Value
from ..search import Line
from .session import PIECE_LETTERS, SHOW_WDL, VARIANT, Persona
from .thinking import mate_in_moves

_MATE = 100_000
# Not `highlight`: with legality testing on, XBoard would ignore our `choice` and never finish a
# promotion. Our settings files turn the one off and the other on.
_FEATURES = (
    "ping=1 setboard=1 playother=1 usermove=1 san=0 time=1 draw=0 sigint=0 sigterm=0 reuse=1 "
    "analyze=1 colors=0 nps=0 debug=1 memory=1 smp=1 exclude=1"
)
# The first four have commands of their own, and `setup` fixes the letters.
_UNLISTED = (VARIANT, HASH, THREADS, PONDER, SHOW_WDL, PIECE_LETTERS)
_WINS = {
    "checkmate": "mates",
    "no_moves": "wins: the opponent has no move",
    "capture": "captures the koropokkuru",
    "try": "wins by a try",
    "perpetual_check": "wins: the opponent gave perpetual check",
}
_DRAWS = {"repetition": "Draw by repetition", "try": "Draw: both sides made a try"}


def feature_lines(persona: Persona, value_of: Callable[[Option], Value]) -> list[str]:
    """The answer to `protover`."""
    # XBoard starts with the first variant unless it is given one.
    variants = ",".join(dict.fromkeys([DEFAULT_VARIANT.name, *VARIANTS]))
    return [
        f'feature done=0 myname="{persona.name}" variants="{variants}"',
        f"feature {_FEATURES}",
        *(_option(each, value_of(each)) for each in persona.options if each not in _UNLISTED),
        "feature done=1",
    ]


def _option(option: Option, value: Value) -> str:
    details = {
        "spin": f" {value} {option.low} {option.high}",
        "check": f" {int(bool(value))}",
        "file": f" {value}",
    }
    name = option.name.replace("_", " ")
    return f'feature option="{name} -{option.kind}{details.get(option.kind, "")}"'


def thinking_line(line: Line, seconds: float, expected: Sequence[Move]) -> str:
    """Depth, score, centiseconds, nodes and moves, which begin with a ponder search's guess."""
    mate, score = line.score.mate, line.score.centipawns
    if mate is not None:
        score = mate_in_moves(mate) + (_MATE if mate > 0 else -_MATE)
    moves = " ".join(move.uci() for move in (*expected, *line.pv))
    return f"{line.depth} {score} {int(seconds * 100)} {line.nodes} {moves}"


def result_line(outcome: Outcome) -> str:
    """The claim that the game is over."""
    if outcome.winner is None:
        reason = _DRAWS[outcome.reason]
    else:
        reason = f"{'White' if outcome.winner is Side.FIRST else 'Black'} {_WINS[outcome.reason]}"
    return f"{outcome.result()} {{{reason}}}"
