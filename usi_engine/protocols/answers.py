"""How USI and UCI answer `go`: `info` lines, and then exactly one `bestmove`."""

from collections.abc import Callable

from notation import Board, Move

from ..limits import Limit
from ..search import Line, Score
from .go import Go
from .jobs import Job
from .session import Session
from .thinking import Mode, Thinking


class Search(Thinking):
    """A search for `bestmove`, which is `no_move` in a finished game."""

    def __init__(
        self,
        session: Session,
        go: Go,
        board: Board,
        limit: Limit,
        *,
        root_moves: list[Move] | None,
        spell: Callable[[Move], str],
        no_move: str,
    ) -> None:
        mode = Mode(root_moves, ponder="ponder" in go.words, analysis="infinite" in go.words)
        super().__init__(session, board, limit, mode)
        self.go, self._spell, self._no_move = go, spell, no_move

    def score_text(self, score: Score) -> str:
        """What follows `score`."""
        return f"cp {score.centipawns}" if score.mate is None else f"mate {score.mate}"

    def show(self, lines: list[Line]) -> None:
        self._session.write("\n".join(self._rows(lines)))

    def finish(self) -> None:
        lines = self.lines
        if not lines:
            self._session.write(f"bestmove {self._no_move}")
            return
        if lines == self.shown:
            rows = []
        elif len(lines) > 1 and _gist(lines) == _gist(self.shown):
            # Each depth has one set of lines, so only the totals are news.
            rows = [f"info {self._totals(lines[0])}"]
        else:
            rows = self._rows(lines)
        moves = " ponder ".join(map(self._spell, lines[0].pv[:2]))
        self._session.write("\n".join([*rows, f"bestmove {moves}"]))

    def _rows(self, lines: list[Line]) -> list[str]:
        return [
            f"info depth {line.depth} seldepth {line.seldepth} multipv {rank} "
            f"score {self.score_text(line.score)} {self._totals(line)} "
            f"pv {' '.join(map(self._spell, line.pv))}"
            for rank, line in enumerate(lines, 1)
        ]

    def _totals(self, line: Line) -> str:
        seconds = self.seconds
        speed = int(line.nodes / max(seconds, 1e-6))
        return f"nodes {line.nodes} nps {speed} hashfull {line.hashfull} time {int(seconds * 1000)}"


def _gist(lines: list[Line]) -> list[object]:
    return [(line.depth, line.score, line.pv) for line in lines]


class Refusal(Job):
    """The answer to `go` without a position, held back as long as a real one would be."""

    def __init__(self, session: Session, answer: str, go: Go) -> None:
        super().__init__()
        self.go, self._session, self._answer = go, session, answer
        infinite = "infinite" in go.words and "mate" not in go.words
        self.pondering = "ponder" in go.words and not infinite
        self.held = self.endless = self.pondering or infinite

    def hit(self, clock: Limit) -> None:
        """Answer, since pondering is over."""
        self._session.queue.release(self)

    def finish(self) -> None:
        self._session.write(self._answer)
