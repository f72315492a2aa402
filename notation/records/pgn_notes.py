"""Scores and times inside PGN comments: an engine's `{+0.31/14 0.2}`, `[%emt]` and `[%eval]`."""

import re
from functools import lru_cache
from typing import Any

from ..score import Evaluation
from ..tree import Node
from .draft import StepKind

_XBOARD_MATE = 100_000
_CLOCK = r"(?:[0-9]{1,6}:){0,2}[0-9]{1,9}(?:\.[0-9]{1,9})?"
_SCORE = r"(?P<sign>[+-]?)(?:(?P<pawns>[0-9]{1,7}\.[0-9]{1,2})|M(?P<plies>[0-9]{1,5}))"
_DEPTH = r"(?P<depth>[0-9]{1,5})"
_TIME = rf"(?P<time>-?{_CLOCK})"
_VERDICT = r"(?:White|Black) (?:wins|loses|mates|resigns|disconnects|makes)|Draw by"
_END = rf"(?:\s*,|(?=\s*\[%|\s+(?:{_VERDICT}))|\s*$)"
_LAYOUTS = tuple(
    re.compile(rf"\s*{layout}")
    for layout in (
        # XBoard's and ours. cutechess and fastchess add an s, and write mates as M and plies.
        rf"{_SCORE}/{_DEPTH}(?:,(?=\s+{_CLOCK}s{_END}))?"
        rf"(?:\s+(?P<emt>\[%emt )?{_TIME}(?(emt)\]|s?))?{_END}",
        # Before other words, only its unit shows that a number is a time. 1.5/2 is points.
        rf"(?![0-9]+\.[0-9]/){_SCORE}/{_DEPTH}(?:\s+{_TIME}(?P<milli>m)?s)?(?:\s|{_END})",
        # OpenBench: score, depth/selective depth, time and nodes. `milli` always matches here.
        rf"{_SCORE} {_DEPTH}/[0-9]+ (?P<time>-?[0-9]{{1,9}})(?P<milli> )[0-9]+(?:\s|{_END})",
        # cutechess, when the engine gave no score.
        rf"(?:/{_DEPTH} )?{_TIME}(?P<milli>m)?s{_END}",
    )
)
_COMMAND = re.compile(
    rf"\[%(?:emt\s+(?P<time>{_CLOCK})|eval\s+(?:#(?P<moves>[+-]?[0-9]{{1,5}})"
    r"|(?P<pawns>[+-]?[0-9]{1,7}(?:\.[0-9]{1,9})?))(?:,(?P<depth>[0-9]{1,5}))?)\s*\]"
)


def read_notes(comment: str) -> tuple[list[tuple[StepKind, Any]], str]:
    """What a move's first comment says of its score and time, and the text that is left."""
    notes: list[tuple[StepKind, Any]] = []
    if match := next(filter(None, (layout.match(comment) for layout in _LAYOUTS)), None):
        fields = match.groupdict()
        if (evaluation := _read_evaluation(fields)) != Evaluation():
            notes.append(("evaluation", evaluation))
        if fields["time"]:
            notes.append(("seconds", _read_seconds(fields["time"], bool(fields.get("milli")))))
        comment = comment[match.end() :]
    if "[%" not in comment:
        return notes, comment
    for match in _COMMAND.finditer(comment):
        depth = int(match["depth"]) if match["depth"] else None
        if match["time"]:
            notes.append(("seconds", _read_seconds(match["time"])))
        elif match["pawns"]:
            centipawns = round(100 * float(match["pawns"]))
            notes.append(("first_players_evaluation", Evaluation(centipawns, None, depth)))
        else:
            notes.append(("first_players_mate", (int(match["moves"]), depth)))
    return notes, _COMMAND.sub("", comment)


def _read_evaluation(fields: dict[str, Any]) -> Evaluation:
    sign, depth = -1 if fields.get("sign") == "-" else 1, int(fields["depth"] or 0) or None
    if fields.get("plies"):
        return Evaluation(None, sign * int(fields["plies"]), depth)
    if not fields.get("pawns"):
        return Evaluation(depth=depth)
    size = round(100 * float(fields["pawns"]))
    if size < _XBOARD_MATE:
        return Evaluation(sign * size, None, depth)
    moves = size - _XBOARD_MATE
    return Evaluation(None, max(1, 2 * moves - 1) if sign > 0 else -2 * moves, depth)


def _read_seconds(clock: str, in_milliseconds: bool = False) -> float:
    seconds = 0.0
    for part in clock.split(":"):
        seconds = 60 * seconds + float(part)
    # A runner that deducts its own delay can come out below zero.
    return max(0.0, round(seconds / (1000 if in_milliseconds else 1), 3))


def write_notes(node: Node) -> str:
    """The comment that holds the node's score and time; empty if it has neither."""
    centipawns, mate, depth = node._evaluation or Evaluation()
    if mate is not None:
        centipawns = (_XBOARD_MATE + (abs(mate) + 1) // 2) * (1 if mate > 0 else -1)
    elif centipawns is not None and abs(centipawns) >= _XBOARD_MATE:
        centipawns = _XBOARD_MATE - 1 if centipawns > 0 else 1 - _XBOARD_MATE
    score = "" if centipawns is None else f"{_write_pawns(centipawns)}/{depth or 0}"
    if node.seconds is None:
        return score
    if depth and not score:
        return f"/{depth} {node.seconds:.3f}s"
    return score + _write_time(round(1000 * node.seconds), bool(score))


@lru_cache(maxsize=4096)
def _write_pawns(centipawns: int) -> str:
    return f"{centipawns / 100:+.2f}"


@lru_cache(maxsize=256)
def _write_time(milliseconds: int, follows_score: bool) -> str:
    milliseconds = max(0, milliseconds)
    # XBoard takes whatever follows the point for tenths, so finer times get the standard form.
    if follows_score and milliseconds % 100 == 0:
        return f" {milliseconds / 1000:.1f}"
    minutes, rest = divmod(milliseconds, 60_000)
    seconds = f"{rest / 1000:06.3f}".removesuffix(".000")
    return f"{' ' * follows_score}[%emt {minutes // 60}:{minutes % 60:02}:{seconds}]"
