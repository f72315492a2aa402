"""A finished game, and its line in games.jsonl."""

import json
import math
from collections.abc import Iterable
from dataclasses import dataclass, fields
from datetime import UTC, datetime
from functools import lru_cache
from itertools import islice, zip_longest
from typing import Any, get_args, get_origin

from notation import Board, Evaluation, Game, Move, Node, NotationError, Score, get_variant
from notation.board import board_from_usi
from notation.moves import read_coordinates
from notation.score import encode_score

from .clock_tags import clock_tags

RECORD_VERSION = 1
RESULTS = ("0-1", "1/2-1/2", "1-0")
"""By the first player's half points."""
FORFEIT = "forfeit"
"""The reason of a game that was not played, because an engine could not start."""
BREACHES = ("memory", "output", "processes")
"""The reasons of a loss by passing one of the guards' limits."""
FAULTS = ("time", "crash", "illegal_move", FORFEIT, *BREACHES)


@dataclass(frozen=True, kw_only=True)
class GameRecord:
    """`scores`, `depths` and `times` run beside `moves`, with None for the opening's moves.

    A score is from the view of the side that made the move, and a time is in seconds.
    `limits` and the other tuples after it are the first player's and the second's.
    `diagnosis` explains a bot's fault to its author, and is for no page.
    """

    variant: str
    round: int = 1
    first: str
    second: str
    result: str
    reason: str
    detail: str = ""
    diagnosis: str = ""
    sfen: str
    opening_plies: int = 0
    moves: tuple[str, ...]
    scores: tuple[Score | None, ...] = ()
    depths: tuple[int | None, ...] = ()
    times: tuple[float | None, ...] = ()
    limits: tuple[str, ...] = ()
    finished: str = ""
    stage: str = ""
    authors: tuple[str, ...] = ()
    versions: tuple[str, ...] = ()
    fingerprints: tuple[str, ...] = ()
    cpu_seconds: tuple[float | None, ...] = ()
    peak_memory_mb: tuple[float | None, ...] = ()

    def points(self, name: str) -> float:
        """What the engine of this name scored: 0, 0.5 or 1."""
        first = RESULTS.index(self.result) / 2
        return {self.second: 1 - first, self.first: first}[name]

    def usage(self, name: str) -> tuple[float, float] | None:
        """That engine's processor seconds and peak megabytes, if they were measured."""
        side = int(name == self.second)
        both = (*self.cpu_seconds[side:][:1], *self.peak_memory_mb[side:][:1])
        return (both[0] or 0, both[1]) if len(both) == 2 and both[1] is not None else None

    @property
    def is_fault(self) -> bool:
        """Whether the loser crashed, stalled, made an illegal move or could not start."""
        if self.reason == "time":
            # Without a clock, that is a stall.
            limit = "".join(self.limits[self.result == "1-0" :][:1]).split()
            return bool(limit) and all(word.startswith(("nodes=", "depth=")) for word in limit)
        return self.reason in FAULTS

    def board(self) -> Board:
        """The final position, with the whole game as its history."""
        return board_from_usi(self.variant, self.sfen, self.moves)

    def game(self, *, event: str = "", site: str = "") -> Game:
        """The game with its headers, scores and times, ready to write in any record format.

        It leaves out `detail`, which may quote the engine.
        """
        return self.game_of(self.board().move_stack, event, site)

    def game_of(self, moves: Iterable[Move], event: str, site: str) -> Game:
        """The moves must be known to be legal."""
        headers = {
            "Event": event or "yokai match",
            "Date": self.finished[:10].replace("-", ".") or "????.??.??",
            "Round": str(self.round),
            "White": self.first,
            "Black": self.second,
            "Result": self.result,
            "Termination": self.reason,
        }
        known = {"Site": site, "Stage": self.stage}
        known["GameEndTime"] = self.finished if "T" in self.finished else ""
        # Fingerprints without parts are of version 2 of a folder, and leave out the settings.
        fingerprints = tuple(each if "." in each else "" for each in self.fingerprints)
        sides = {"Author": self.authors, "Version": self.versions, "Limit": self.limits}
        for tag, values in (sides | {"Fingerprint": fingerprints}).items():
            known |= zip((f"White{tag}", f"Black{tag}"), values, strict=False)
        known |= clock_tags(self.limits)
        headers |= {tag: value for tag, value in known.items() if value}
        game = Game(self.variant, self.sfen, headers=headers)
        end: Node = game
        notes = zip_longest(self.scores, self.depths, self.times)
        for move in moves:
            end = Node(end, move)
            score, depth, end.seconds = next(notes, (None, None, None))
            if score:
                end.evaluation = _evaluation(score.centipawns, score.mate, depth)
        for node in islice(game.mainline(), self.opening_plies):
            node.comment = "book"
        return game


def _json_types(kind: Any) -> set[type]:
    """What stands in JSON for a value of this type, or for the items of such a tuple."""
    if parts := get_args(kind):
        return set().union(*(_json_types(part) for part in parts if part is not ...))
    types: dict[type, set[type]] = {float: {int, float}, Score: {int, dict}}
    return types.get(kind, {kind})


_FIELDS = {field.name: _json_types(field.type) for field in fields(GameRecord)}
_LISTS = {field.name for field in fields(GameRecord) if get_origin(field.type) is tuple}
_BY_SIDE = _LISTS - {"moves", "scores", "depths", "times"}


def encode_record(record: GameRecord) -> bytes:
    data = {"version": RECORD_VERSION} | {name: getattr(record, name) for name in _FIELDS}
    data["scores"] = list(map(encode_score, record.scores))
    return encode_line(data)


def encode_line(data: object) -> bytes:
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    return text.encode(errors="replace") + b"\n"


def decode_record(data: Any) -> GameRecord:
    """Builds a record from a parsed line. Raises ValueError if it is not one."""
    if not isinstance(data, dict):
        raise ValueError("it is not a game")
    if data.get("version", RECORD_VERSION) != RECORD_VERSION:
        raise ValueError(f"it has version {data['version']}, which needs a newer release")
    try:
        record = GameRecord(**{name: _field(name, data[name]) for name in _FIELDS if name in data})
    except TypeError:
        raise ValueError("a field is missing") from None
    if record.result not in RESULTS:
        raise ValueError(f"{record.result!r} is not a result")
    if record.round < 1:
        raise ValueError(f"{record.round!r} is not a round")
    if not 0 <= record.opening_plies <= len(record.moves):
        raise ValueError("its opening is not a part of its moves")
    if not all(math.isfinite(seconds) for seconds in record.times if seconds):
        raise ValueError("its times hold what is no number")
    # Playing the moves through would make reading a folder many times slower.
    try:
        _check_position(record.variant, record.sfen)
        for move in set(record.moves):
            _check_move(record.variant, move)
    except NotationError as error:
        raise ValueError(str(error)) from None
    return record


def _field(name: str, value: Any) -> Any:
    if name not in _LISTS:
        if type(value) in _FIELDS[name]:
            return value
    elif type(value) is list and _FIELDS[name].issuperset(map(type, value)):
        if name in _BY_SIDE and len(value) not in (0, 2):
            raise ValueError(f"its {name} are not one for each side")
        return tuple(map(_decode_score, value) if name == "scores" else value)
    raise ValueError(f"its field {name!r} is of the wrong kind")


@lru_cache(4096)
def _check_position(variant: str, sfen: str) -> None:
    Board(variant, sfen)


@lru_cache(4096)
def _check_move(variant: str, move: str) -> None:
    read_coordinates(move, get_variant(variant), "USI")


def _decode_score(data: Any) -> Score | None:
    if isinstance(data, dict):
        if type(data.get("mate")) is not int:
            raise ValueError("its field 'scores' is of the wrong kind")
        return Score(mate=data["mate"])
    return None if data is None else Score.from_centipawns(data)


_evaluation = lru_cache(4096)(Evaluation)
usi_of = lru_cache(4096)(Move.usi)


def timestamp() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
