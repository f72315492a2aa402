"""The engine, free of any protocol: positions and limits in, moves and lines out."""

import threading
from collections.abc import Callable, Iterable, Mapping
from random import Random
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple

from notation import Board, Move, Variant, get_variant
from notation.variants import DEFAULT_VARIANT

from . import options as known
from .choice import OnLines, Request, best_lines, checked_moves, lines_to_play
from .clock import FORCED, HURRIED_SECONDS, Budget, allot, is_forced
from .lag import LagMeter
from .limits import Limit, TimeControl, as_limit
from .options import Value
from .resources import Resources
from .search import MAX_DEPTH, MAX_GAME_PLIES, Control, Line

if TYPE_CHECKING:
    from .mate import MateResult


class PlayResult(NamedTuple):
    """The move (None if there is no legal one), the expected reply, and the lines behind them."""

    move: Move | None
    ponder: Move | None
    lines: list[Line]


class _OneAtATime:
    """Refuses a second call, since waiting for an endless search or for itself would hang."""

    def __init__(self) -> None:
        self._lock = threading.Lock()

    def __enter__(self) -> None:
        if not self._lock.acquire(blocking=False):
            raise RuntimeError(
                "this Engine is busy: it takes one call at a time, so give each thread its own, "
                "and do not call it from its callbacks"
            )

    def __exit__(self, *_: object) -> None:
        self._lock.release()


class Engine:
    """Plays and analyses one variant at a time.

    Only `start_clock` and `is_solved` may overlap another call. Any other call from a second
    thread or from a callback raises `RuntimeError`, and leaves the first undisturbed.

    `options` are as for `configure`. `on_message` receives notes meant for the user, such as
    how to get the 3x4 table; by default they are logged as warnings.

    A search may be given a new `Control`, whose `stop()` ends it from another thread, and
    `on_lines`, which is called with the best lines after each depth.
    """

    def __init__(
        self,
        variant: str | Variant = DEFAULT_VARIANT,
        options: Mapping[str, object] | None = None,
        *,
        on_message: Callable[[str], None] | None = None,
    ) -> None:
        self._values = {option.name: option.default for option in known.ENGINE_OPTIONS}
        self._tell = on_message or _log
        self._resources = Resources(get_variant(variant), self._values, self._tell)
        self._alone = _OneAtATime()
        self._random = Random()
        self._lag = LagMeter()
        self.configure(options or {})

    @property
    def variant(self) -> Variant:
        """The rules in force. Assign a variant or its name to change them; options are kept."""
        return self._resources.variant

    @variant.setter
    def variant(self, variant: str | Variant) -> None:
        with self._alone:
            self._resources.use_variant(get_variant(variant))

    @property
    def options(self) -> Mapping[str, Value]:
        """Each option's present value."""
        return MappingProxyType(self._values)

    def configure(self, options: Mapping[str, object]) -> None:
        """Set options by name, as in `{"Hash": 64, "Skill_Level": 5}`, or raise `OptionError`."""
        with self._alone:
            for name, given in options.items():
                option = known.find_option(known.ENGINE_OPTIONS, name)
                value = option.parse(given, self._tell)
                self._resources.apply(option, value)
                self._values[option.name] = value
                if option is known.SEED:
                    self._random.seed(value or None)

    def new_game(self) -> None:
        """Forget what earlier searches learnt."""
        with self._alone:
            self._resources.searcher.clear()
            self._lag.new_game()

    def prepare(self, *, libraries: bool = True) -> None:
        """Do now what the first search would do on its clock; or just what needs no `libraries`."""
        with self._alone:
            self._resources.prepare(libraries=libraries)

    def is_solved(self, board: Board) -> bool:
        """Whether `analyse` answers from the 3x4 table, so that its scores are exact."""
        self._check(board)
        perfect = self._resources.perfect()
        table = perfect.table if perfect else None
        return table is not None and table.covers(board)

    def book_lines(self, board: Board) -> list[Line]:
        """The opening book's lines, best first; none if it is off or lacks the position."""
        with self._alone:
            self._check(board)
            book = self._resources.book()
            return [book.line(board, move) for move in book.moves(board)] if book else []

    def evaluate(self, board: Board) -> int:
        """The network's score for the side to move, in centipawns, without any search."""
        with self._alone:
            self._check(board)
            return self._resources.searcher.evaluate(board)

    def perft(self, board: Board, depth: int, *, control: Control | None = None) -> dict[Move, int]:
        """How many sequences of `depth` moves begin with each legal move."""
        if not 1 <= depth <= MAX_DEPTH:
            raise ValueError(f"perft takes a depth from 1 to {MAX_DEPTH}, not {depth}")
        with self._alone:
            self._check(board)
            return self._resources.searcher.perft(board, depth, control)

    def start_clock(self, board: Board, limit: Limit | TimeControl, control: Control) -> None:
        """Apply the times in `limit` from now: a search begun without them was pondering."""
        if budget := self._budget(board, as_limit(limit), playing=True):
            control.set_deadlines(*(FORCED if is_forced(board) else budget))

    def analyse(
        self,
        board: Board,
        limit: Limit | TimeControl,
        *,
        multipv: int = 1,
        root_moves: Iterable[Move] | None = None,
        control: Control | None = None,
        on_lines: OnLines | None = None,
    ) -> list[Line]:
        """The `multipv` best lines, best first, at full strength; none without a legal move."""
        limit = as_limit(limit)
        with self._alone:
            control, hurried = self._begin(board, limit, control)
            moves, multipv = checked_moves(board, root_moves), _checked_multipv(multipv)
            request = Request(board, limit, multipv, moves, control, on_lines, hurried)
            return best_lines(self._resources, request)

    def play(
        self,
        board: Board,
        limit: Limit | TimeControl,
        *,
        multipv: int = 1,
        root_moves: Iterable[Move] | None = None,
        control: Control | None = None,
        on_lines: OnLines | None = None,
    ) -> PlayResult:
        """Choose a move, at the strength and with the variety that the options ask for.

        With no `root_moves`, and no limit but time, it may come from the opening book. Without
        the 3x4 table, it may come from the shipped strategy.
        """
        limit = as_limit(limit)
        with self._alone:
            control, hurried = self._begin(board, limit, control, playing=True)
            moves, multipv = checked_moves(board, root_moves), _checked_multipv(multipv)
            request = Request(board, limit, multipv, moves, control, on_lines, hurried)
            level, varied = self._number(known.SKILL_LEVEL), bool(self._number(known.SEED))
            lines = lines_to_play(self._resources, request, level, self._random, varied=varied)
            self._lag.answered(board)
        move, ponder, *_ = (*(lines[0].pv if lines else ()), None, None)
        return PlayResult(move, ponder, lines)

    def find_mate(
        self, board: Board, limit: Limit | TimeControl, *, control: Control | None = None
    ) -> "MateResult":
        """Solve a mating problem: the shortest mate by checks alone, within `limit.mate` plies."""
        from .mate import find_mate

        limit = as_limit(limit)
        with self._alone:
            control, _ = self._begin(board, limit, control)
            return find_mate(board, control, max_plies=limit.mate, nodes=limit.nodes)

    def _number(self, option: known.Option) -> int:
        return int(self._values[option.name] or 0)

    def _check(self, board: Board) -> None:
        if board.variant is not self.variant:
            raise ValueError(f"the board is {board.variant}, but the engine plays {self.variant}")
        if len(board.move_stack) > MAX_GAME_PLIES:
            raise ValueError(f"a game has at most {MAX_GAME_PLIES} plies")

    def _begin(
        self, board: Board, limit: Limit, control: Control | None, *, playing: bool = False
    ) -> tuple[Control, bool]:
        """The control with its deadlines set, and whether they leave little time."""
        self._check(board)
        if control is None:
            if limit.is_endless():
                raise ValueError("this search would never end: give a limit, or a control to stop")
            control = Control()
        budget = self._budget(board, limit, playing=playing)
        if budget is None:
            return control, False
        # A search that may save time sees a forced move for itself, and at less cost.
        forced = playing and FORCED.target < budget.target == budget.ceiling and is_forced(board)
        control.set_deadlines(*(FORCED if forced else budget))
        return control, budget.target < HURRIED_SECONDS

    def _budget(self, board: Board, limit: Limit, *, playing: bool) -> Budget | None:
        overhead = self._number(known.MOVE_OVERHEAD) / 1000
        ponders = bool(self._number(known.PONDER))
        if playing:
            self._lag.read_clock(board, limit)
        parameters, lag = self._resources.searcher.parameters, self._lag.lag
        budget = allot(limit, board.turn, overhead, parameters, ponders=ponders, lag=lag)
        if playing and budget:
            self._lag.began(board, limit, budget.ceiling)
        return budget


def _checked_multipv(multipv: int) -> int:
    if multipv < 1:
        raise ValueError(f"multipv must be at least 1, not {multipv}")
    return multipv


def _log(message: str) -> None:
    import logging

    logging.getLogger(__package__).warning(message)
