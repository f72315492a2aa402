"""Any other engine in the analyst's place."""

from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from time import monotonic

from notation import Board, Move
from usi_engine import Limit

from ..engines import Analysis, EngineClient, EngineError, EngineSpec, Line, open_engine
from .analyst import Analyst, Progress
from .twins import mirror_twins


class GuestAnalyst:
    """The engine starts at the first search, when the variant is known."""

    def __init__(self, spec: EngineSpec, tell: Callable[[str], None]) -> None:
        self._spec, self._tell = spec, tell
        self._engine: EngineClient | None = None
        self._analysis: Analysis | None = None
        self._stopped = False

    def new_game(self) -> None:
        """The client tells the engine of one before each search."""

    def stop(self) -> None:
        self._stopped = True
        if self._analysis:
            self._analysis.stop()

    def close(self) -> None:
        if self._engine:
            self._engine.close()

    def is_exact(self, board: Board) -> bool:
        return False

    def lines(
        self, board: Board, limit: Limit, count: int = 1, *, progress: Progress | None = None
    ) -> Sequence[Line]:
        """Not every engine can be kept to some moves, so twins are searched and then dropped."""
        if not board.legal_moves:
            return []
        engine = self._engine_for(board)
        if count > 1 and not engine.has_option("MultiPV"):
            self._tell(f"{engine.name} has no option MultiPV, so it gives one line.")
            count = 1
        twins = mirror_twins(board) if count > 1 else {}
        places = min(count + min(count, len(twins) // 2), len(board.legal_moves))
        began = monotonic()
        with engine.analysis(board, self._spec.limit or limit, multipv=places) as analysis:
            self._analysis = analysis
            if self._stopped:
                raise CancelledError
            for _ in analysis:
                if progress and limit.time:
                    progress((monotonic() - began) / limit.time)
        lines, move = analysis.lines, analysis.wait().move
        if lines and move and not lines[0].pv:
            lines[0].pv = (move,)
        kept: dict[Move, Line] = {}
        for line in lines:
            if line.pv and twins.get(line.pv[0]) not in kept:
                kept.setdefault(line.pv[0], line)
        if not kept:
            raise EngineError(f"{engine.name} gave no score and legal move for {board.sfen()}")
        return list(kept.values())[:count]

    def line_of(self, board: Board, move: Move, limit: Limit, depth: int | None) -> None:
        """It has none to give: the position after the move must be searched instead."""

    def _engine_for(self, board: Board) -> EngineClient:
        if not self._engine or self._engine.variant is not board.variant:
            self.close()
            self._engine = open_engine(self._spec, board.variant)
        return self._engine


AnyAnalyst = Analyst | GuestAnalyst
