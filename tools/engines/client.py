"""An engine at the far end of a pipe: all that does not depend on its protocol."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from time import perf_counter
from typing import Self

from notation import Board, Move, NotationError, Side, Variant, get_variant

from .errors import EngineError, ForfeitError, MatchError, MissingVariantError
from .options import Option, option_key
from .pipes import Pipes
from .quirks import Quirks, koropokkuru_capture, quirks_of
from .replies import Line, Reply
from .spec import EngineSpec, printable
from .time_control import Clock, TimeControl

STARTUP_SECONDS = 30.0
_SILENT_SECONDS_FOR_NODES = 10
_SILENT_SECONDS_FOR_DEPTH = 60
_SLOWEST_NODES_PER_SECOND = 100_000
# An engine that ignores its limit but keeps talking gets this many times its allowed silence.
_LONGEST_SEARCH = 10
_LONE_SEARCH_MARGIN = 5


class EngineClient(ABC):
    """A running engine, as `open_engine` returns it. Use it from one thread at a time.

    After a fault the process is ended, and the next search or game starts a new one.
    """

    def __init__(
        self, spec: EngineSpec, variant: Variant, log: str | os.PathLike[str] | None = None
    ) -> None:
        self.spec = spec
        self.variant = variant
        self._log = log
        self._running: Pipes | None = None
        self._aborted = False
        self._identity = ""
        self._quirks = Quirks()
        self._options: dict[str, Option] = {}
        self._root: str | None = None
        self._known_moves: list[Move] = []

    @property
    def name(self) -> str:
        """The name in its spec, or else the one that it gives itself."""
        return self.spec.name or self._identity or printable(self.spec.label)

    def has_option(self, name: str) -> bool:
        return self._find_option(name) is not None

    def configure(self, options: Mapping[str, object]) -> None:
        """Sets options, without a restart. They are set again after any later restart."""
        with self._ending_on_fault():
            self._start()
            self._set_options(options)
            self._synchronise()
        self.spec = replace(self.spec, options={**self.spec.options, **options})

    def play(self, board: Board, limit: TimeControl) -> Reply:
        """Asks for a move. The board is left as it is."""
        if not board.legal_moves:
            return Reply(None, None, None, 0)
        with self._ending_on_fault():
            return self._think(board, self._prepare_lone_search(board, limit))

    def analyse(self, board: Board, limit: TimeControl, *, multipv: int = 1) -> list[Line]:
        """The engine's best lines, best first."""
        if not board.legal_moves:
            return []
        with self._ending_on_fault():
            clocks = self._prepare_lone_search(board, limit)
            if multipv > 1:
                self._set_options({"MultiPV": multipv})
            reports: list[str] = []
            self._search(board, clocks, reports)
            if multipv > 1:
                self._set_options({"MultiPV": 1})
        return self._read_lines(board, reports, multipv)

    def close(self) -> None:
        self._stop(politely=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    # For the referee, the pool and `EngineDriver`.

    def _start(self) -> None:
        """Makes sure that the process runs and is set up."""
        if self._running and self._running.alive:
            return
        self._stop()
        self._running = Pipes(replace(self.spec, name=self.name), self._log)
        with self._ending_on_fault():
            if self._aborted:
                raise MatchError("the match was stopped")
            self._options = {}
            try:
                self._handshake()
            except ForfeitError as error:
                raise EngineError(f"{error} before its {self.spec.protocol} handshake") from None
            self._quirks = quirks_of(self._identity)
            self._choose_variant()
            usual = {**self._quirks.options, "Ponder": bool(self.spec.ponder)}
            self._set_options({name: usual[name] for name in usual if self.has_option(name)})
            self._set_options(self.spec.options)
            self._synchronise()

    def _new_game(self, board: Board, limit: TimeControl) -> None:
        """An engine that has died while idle is replaced; that is no fault in this game."""
        if self._root is not None:
            try:
                return self._set_root(board, limit)
            except ForfeitError:
                self._stop()
        self._start()
        self._set_root(board, limit)

    def _think(self, board: Board, clocks: Sequence[Clock]) -> Reply:
        """The move for a board that continues the present game."""
        if self._quirks.assumes_check_rule and (capture := koropokkuru_capture(board)):
            return Reply(capture, None, None, 0)
        return self._search(board, clocks, None)

    def _stop(self, *, politely: bool = False) -> None:
        running, self._running, self._root = self._running, None, None
        if running:
            running.close(politely=politely)

    def _abort(self) -> None:
        """Ends the engine for good, from any thread."""
        self._aborted = True
        if running := self._running:
            running.kill()

    # What each protocol supplies.

    @abstractmethod
    def _handshake(self) -> None: ...

    @abstractmethod
    def _choose_variant(self) -> None: ...

    @abstractmethod
    def _send_option(self, option: Option, value: str | None) -> None: ...

    @abstractmethod
    def _synchronise(self) -> None:
        """Waits until the engine is ready, dropping what it said before."""

    @abstractmethod
    def _begin_game(self, root: Board, limit: TimeControl) -> None: ...

    @abstractmethod
    def _search(self, board: Board, clocks: Sequence[Clock], reports: list[str] | None) -> Reply:
        """Appends each line that carries a score to `reports`."""

    @abstractmethod
    def _read_lines(self, board: Board, reports: list[str], count: int) -> list[Line]: ...

    @abstractmethod
    def _ponder(self, board: Board, clocks: Sequence[Clock]) -> None:
        """Called after the engine's own move, if it ponders and the game goes on."""

    @abstractmethod
    def _end_game(self, side: Side, result: str) -> None: ...

    # What the protocols share.

    @property
    def _pipes(self) -> Pipes:
        assert self._running
        return self._running

    @contextmanager
    def _ending_on_fault(self) -> Iterator[None]:
        """A process left in the middle of an exchange might answer late, so it is not kept."""
        try:
            yield
        except BaseException:
            self._stop()
            raise

    def _set_root(self, board: Board, limit: TimeControl) -> None:
        root = board.root()
        self._known_moves = []
        self._begin_game(root, limit)
        self._synchronise()
        self._root = root.sfen()

    def _prepare_lone_search(self, board: Board, limit: TimeControl) -> list[Clock]:
        if board.variant is not self.variant:
            raise MatchError(f"{self.name} was opened for {self.variant}, not {board.variant}")
        self._new_game(board, limit)
        return [Clock(limit, _LONE_SEARCH_MARGIN)] * 2

    def _find_option(self, name: str) -> Option | None:
        key = option_key(name)
        alike = (option for option in self._options.values() if option_key(option.name) == key)
        return self._options.get(name) or next(alike, None)

    def _set_options(self, values: Mapping[str, object]) -> None:
        for name, value in values.items():
            option = self._find_option(name)
            if option is None:
                known = printable(", ".join(self._options)) or "none"
                raise EngineError(f"{self.name} has no option {name!r}; it has: {known}")
            try:
                text = option.spell(value)
            except MatchError as error:
                raise EngineError(f"option {option.name} of {self.name}: {error}") from None
            self._send_option(option, text)

    def _variant_among(self, offered: Sequence[str]) -> str:
        """The engine's name for our variant. Only a variant with the same rules stands in."""
        common = get_variant(self.variant.common_name)
        family = [common.name, f"{common.name}_shogi"]
        same_rules = all(
            getattr(common, rule) == getattr(self.variant, rule)
            for rule in ("repetition_limit", "perpetual_check_loses")
        )
        usual = [self.variant.name, *(family if same_rules else ())]
        wanted = [self.spec.variant] if self.spec.variant else usual
        by_name = {name.lower(): name for name in offered}
        for name in wanted:
            if name.lower() in by_name:
                return by_name[name.lower()]
        if self.spec.variant and not offered:
            return self.spec.variant
        hint = "if it knows the game by another name, or plays nothing else, add variant=NAME"
        if near := [name for name in family if name in by_name]:
            hint = f"it has {near[0]}: play {common.name}, or add variant={near[0]} to the engine"
        raise MissingVariantError(f"{self.name} does not offer the variant {wanted[0]}; {hint}")

    def _lines_until_ready(self) -> Iterator[str]:
        seconds = max(STARTUP_SECONDS, self.spec.timeout or 0)
        deadline = perf_counter() + seconds
        while (line := self._pipes.read_line(deadline)) is not None:
            yield line
        raise ForfeitError("crash", f"{self.name} gave no answer for {seconds:g} s")

    def _lines_while_thinking(self, clock: Clock, began: float) -> Iterator[str]:
        read_line = self._pipes.read_line
        if (allowance := clock.allowance) is not None:
            while (line := read_line(began + allowance)) is not None:
                yield line
            raise ForfeitError("time", f"{self.name} made no move in {allowance:.3f} s")
        silence = self.spec.timeout or _allowed_silence(clock.limit)
        end = began + _LONGEST_SEARCH * silence
        while (line := read_line(min(perf_counter() + silence, end))) is not None:
            yield line
        seconds = perf_counter() - began
        raise ForfeitError("time", f"{self.name} stalled: no move in {seconds:.1f} s")

    def _checked_move(self, parse: Callable[[str], Move], text: str) -> Move:
        try:
            return parse(text)
        except NotationError as error:
            raise ForfeitError("illegal_move", f"{self.name}: {error}") from None


def _allowed_silence(limit: TimeControl) -> float:
    if limit.nodes:
        return _SILENT_SECONDS_FOR_NODES + limit.nodes / _SLOWEST_NODES_PER_SECOND
    return _SILENT_SECONDS_FOR_DEPTH


def legal_start(
    board: Board, words: Sequence[str], push: Callable[[Board, str], object]
) -> tuple[Move, ...]:
    """The moves of a line, up to the first word that is not a legal move."""
    scratch = board.copy(stack=False)
    for word in words:
        try:
            push(scratch, word)
        except NotationError:
            break
    return tuple(scratch.move_stack)


def byoyomi_as_movetime(seconds: float) -> float:
    """An engine spends all of a move time, which under byoyomi would be just too late."""
    return seconds - min(0.05, seconds / 10)
