"""The games in progress: events for `on_move`, and playing.json for other processes."""

import logging
import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from notation import Board, Score
from notation.board import board_from_usi
from notation.score import encode_score

from ...players.replies import Reply
from ..game.record import GameRecord, usi_of
from ..store.playing import PlayingWriter
from .notes import Note
from .tasks import GameTask

_log = logging.getLogger(__name__)
_RACING_MOVES = 4
INTERVAL = 0.05
"""How often to `deliver` and `publish`."""


@dataclass(frozen=True, kw_only=True)
class MoveEvent:
    """What `on_move` is given. Moves are in USI, and times in seconds."""

    kind: str
    """`start`, `move` or `end`. A game that has to be played again has a second start."""
    game: int
    """Numbers the games as they are handed out."""
    round: int
    stage: str
    variant: str
    first: str
    second: str
    sfen: str
    moves: tuple[str, ...]
    """All so far, the opening's included."""
    clocks: tuple[float | None, ...] = (None, None)
    """What each side has left, if it has a clock."""
    move: str | None = None
    seconds: float | None = None
    score: Score | None = None
    """The mover's."""
    depth: int | None = None
    nodes: int | None = None
    nps: int | None = None
    pv: tuple[str, ...] = ()
    """It starts with `move`."""
    record: GameRecord | None = None
    """At the end, by when it is on the disk."""

    def board(self) -> Board:
        return board_from_usi(self.variant, self.sfen, self.moves)


@dataclass
class _Game:
    task: GameTask
    facts: dict[str, Any]
    """Those that every event has."""
    notes: list[Note] = field(default_factory=list)
    moves: list[str] = field(default_factory=list)
    since: float = 0
    published: int = 0
    """How many notes there were when playing.json was last written."""


class Broadcast:
    """Any thread may `receive`. All else happens on the runner's, so no game waits for it."""

    def __init__(self, folder: Path, on_move: Callable[[MoveEvent], object] | None) -> None:
        self._file, self._on_move = PlayingWriter(folder), on_move
        self._games: dict[int, _Game] = {}
        self._inbox: deque[tuple[float, Sequence[Note]]] = deque()
        self._has_news = True
        self._is_racing = False
        """Whether a game has ended unpublished since playing.json was last written."""

    @property
    def has_listener(self) -> bool:
        return self._on_move is not None

    def receive(self, notes: Sequence[Note]) -> None:
        self._inbox.append((time.time(), notes))

    def open(self, number: int, task: GameTask, stage: str) -> None:
        opening = task.opening
        players = {"first": task.first.name, "second": task.second.name}
        start = {"variant": opening.variant.name, "sfen": opening.root().sfen()}
        self._games[number] = _Game(task, {"round": task.round, "stage": stage, **players, **start})

    def close(self, number: int, record: GameRecord, notes: Sequence[Note]) -> None:
        self.receive(notes)
        self.deliver()
        game, self._has_news = self._games.pop(number), True
        self._is_racing |= not game.published
        if self._on_move:
            common: dict[str, Any] = game.facts | {"game": number, "moves": record.moves}
            if not game.notes:
                self._on_move(MoveEvent(kind="start", **common))
            clocks = game.notes[-1].clocks if game.notes else MoveEvent.clocks
            self._on_move(MoveEvent(kind="end", clocks=clocks, record=record, **common))

    def deliver(self) -> None:
        while self._inbox:
            arrival, notes = self._inbox.popleft()
            for note in notes:
                if (game := self._games.get(note.game)) and self._take(game, note):
                    game.since, self._has_news = arrival, True
                    if self._on_move:
                        self._on_move(_event(game, note))

    def publish(self, progress: Callable[[], dict[str, Any]]) -> None:
        """Writes playing.json if it is time to."""
        if not (self._has_news and self._file.is_due(is_racing=self._is_racing)):
            return
        games, self._has_news, self._is_racing = [], False, False
        for number, game in self._games.items():
            if game.notes:
                # Lines cost much to read, so they wait until somebody could follow them.
                with_lines = len(game.notes) - game.published <= _RACING_MOVES
                games.append(_state(number, game, with_lines=with_lines))
                game.published = len(game.notes)
                self._has_news |= not with_lines
        self._has_news |= not self._file.write({**progress(), "games": games})

    def on_air(self) -> AbstractContextManager[None]:
        """For as long as the runner holds the folder."""
        return self._file.kept_fresh()

    def _take(self, game: _Game, note: Note) -> bool:
        """False for a note that has come before."""
        if game.notes and note.began == game.notes[0].began:
            if note.played != len(game.notes):
                return False
        elif note.played:
            return False
        else:
            if game.notes:
                players = f"{game.task.first.name} vs {game.task.second.name}"
                _log.info("Round %d, %s was interrupted, and starts over", game.task.round, players)
            game.notes = []
            game.moves = [move.usi() for move in game.task.opening.move_stack]
        game.notes.append(note)
        if note.reply and note.reply.move:
            game.moves.append(usi_of(note.reply.move))
        return True


def _event(game: _Game, note: Note) -> MoveEvent:
    common: dict[str, Any] = {"game": note.game, "moves": tuple(game.moves), "clocks": note.clocks}
    common |= game.facts
    if not note.reply:
        return MoveEvent(kind="start", **common)
    reply = note.reply
    search = {"seconds": reply.seconds, "score": reply.score, "depth": reply.depth, **_line(reply)}
    return MoveEvent(kind="move", move=game.moves[-1], **common, **search)


def _line(reply: Reply) -> dict[str, Any]:
    nps = round(reply.nodes / reply.seconds) if reply.nodes and reply.seconds else None
    return {"nodes": reply.nodes, "nps": nps, "pv": tuple(move.usi() for move in reply.pv)}


def _state(number: int, game: _Game, *, with_lines: bool) -> dict[str, Any]:
    task, replies = game.task, [note.reply for note in game.notes if note.reply]
    opening_plies = len(task.opening.move_stack)

    def beside_moves(values: Iterable[object]) -> list[object]:
        return [*[None] * opening_plies, *values]

    by_side = [replies[(side - task.opening.turn) % 2 :: 2] for side in range(2)]
    return game.facts | {
        "id": number,
        "opening_plies": opening_plies,
        "moves": game.moves,
        "scores": beside_moves(encode_score(reply.score) for reply in replies),
        "depths": beside_moves(reply.depth for reply in replies),
        "times": beside_moves(round(reply.seconds, 4) for reply in replies),
        "limits": [str(task.first.limit), str(task.second.limit)],
        "clocks": game.notes[-1].clocks,
        "since": game.since,
        "lines": [_line(own[-1]) if own and with_lines else None for own in by_side],
    }
