"""An engine at the far end of a pipe: all that does not depend on its protocol."""

import os
import re
import threading
from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from notation import Board, Move, NotationError, Score, Side, Variant
from notation.moves import read_coordinates

from ..connections.pipes import Pipes
from ..errors import BreachError, EngineError, ForfeitError, MatchError
from ..players.player import GameView, Player, play_reply
from ..players.replies import NAMELESS, Identity, Line, Reply
from ..players.spec import UNKNOWN_NAME, EngineSpec
from ..players.time_control import AnyLimit, Clock, TimeControl, as_time_control
from ..values import printable
from .analysis import Analysis
from .options import Option, analysis_options, option_key
from .quirks import Quirks, koropokkuru_capture, quirks_of
from .search import Watch, flush_hint

STARTUP_SECONDS = 30.0
_LONE_SEARCH_MARGIN = 5
_LONGEST_DECLARATIONS = 1 << 20
_VERSION = re.compile(r"(?<=[ _-])v?(\d[\w.+-]*)")
# What stands in for a limit where the protocol wants one.
_ENDLESS = TimeControl(movetime=86_400)
_Search = Callable[[GameView | None, Watch], Reply]


def startup_seconds(spec: EngineSpec) -> float:
    return max(STARTUP_SECONDS, spec.timeout or 0)


class EngineClient(Player):
    """A running engine, as `open_engine` returns it. Calls from several threads take turns.

    After a fault the process is ended, and the next search or game starts a new one.
    """

    def __init__(
        self, spec: EngineSpec, variant: Variant, log: str | os.PathLike[str] | None = None
    ) -> None:
        self.spec = spec
        self.variant = variant
        self.log = log
        self.exclusive_use = threading.RLock()
        self._aborted = False
        self._analysis: Analysis | None = None
        self.identity = Identity()
        self._has_greeted = False
        self._declared = 0
        self._quirks = Quirks()
        self._options: dict[str, Option] = {}
        self._has_game = False
        self._known_moves = 0
        """How many of the game's moves the protocol has dealt with."""

    @property
    def name(self) -> str:  # type: ignore[override]
        """The name in its spec, or else the one that it gives itself."""
        own = self.identity.name if self.identity.name != UNKNOWN_NAME else ""
        unnamed = NAMELESS if self._has_greeted else printable(self.spec.label)
        return self.spec.name or own or unnamed

    @property
    def limit(self) -> TimeControl | None:  # type: ignore[override]
        return self.spec.limit

    @property
    def author(self) -> str:
        return self.identity.author

    @property
    def version(self) -> str:
        return self.identity.version

    def has_option(self, name: str) -> bool:
        return self._find_option(name) is not None

    def configure(self, options: Mapping[str, object]) -> None:
        """Sets options, without a restart. They are set again after any later restart."""
        with self.exclusive_use:
            self._end_analysis()
            with self._ending_on_fault():
                self.start()
                self._set_options(options)
                self._synchronise()
            self.spec = replace(self.spec, options={**self.spec.options, **options})

    def play(self, board: Board, limit: AnyLimit) -> Reply:
        """Asks for a move. The board is left as it is."""
        with self.exclusive_use:
            return self._play(self._begin_lone_search(board, limit), None)

    def analyse(self, board: Board, limit: AnyLimit, *, multipv: int = 1) -> list[Line]:
        """The engine's best lines, best first."""
        watch = Watch(multipv)
        with self.exclusive_use:
            self._analyse(self._begin_lone_search(board, limit), watch)
        return watch.lines()

    def analysis(
        self, board: Board, limit: AnyLimit | None = None, *, multipv: int = 1
    ) -> Analysis:
        """Starts a search to follow, endless if it has no limit. The next call stops it."""
        return self._follow(self._analyse, board, limit, multipv)

    def close(self) -> None:
        with self.exclusive_use:
            try:
                self._end_analysis()
            finally:
                self._stop("quit")

    # For the referee and the pool.

    def start(self) -> None:
        """Makes sure that the process runs and is set up."""
        if self.connection and self.connection.alive:
            return
        self.abandon_game()
        program = replace(self.spec, name=self.name).program()
        self.connection = Pipes(program, self.log, always_read=bool(self.spec.ponder))
        with self._ending_on_fault():
            if self._aborted:
                raise MatchError("the match was stopped")
            self._options, self._declared = {}, 0
            try:
                self._handshake()
            except BreachError:
                raise
            except ForfeitError as error:
                raise EngineError(f"{error} before its {self.spec.protocol} handshake") from None
            self._has_greeted = True
            if not self.version and (number := _VERSION.search(self.identity.name)):
                self.identity = self.identity._replace(version=number[1])
            self._quirks = quirks_of(self.identity.name)
            self._choose_variant()
            usual = {**self._quirks.options, "Ponder": bool(self.spec.ponder)}
            self._set_options({name: usual[name] for name in usual if self.has_option(name)})
            self._set_options(self.spec.options)
            self._synchronise()

    def new_game(self, game: GameView) -> None:
        """An engine that has died while idle is replaced; that is no fault in this game."""
        self._end_analysis()
        if self._has_game:
            try:
                return self._set_root(game)
            except ForfeitError:
                self.abandon_game()
        self.start()
        self._set_root(game)

    def choose_move(self, game: GameView, watch: Watch | None = None) -> Reply:
        if self._quirks.assumes_check_rule and (capture := koropokkuru_capture(game.board)):
            if watch:
                watch.hear(Line(Score(mate=1), None, None, (capture,)), 1)
            return Reply(capture, pv=(capture,))
        return self._search(game, watch)

    def end_game(self, game: GameView, result: str) -> None:
        if self._has_game:
            self._end_game(game.side, result)

    def abandon_game(self) -> None:
        self._stop()

    def abort(self) -> None:
        self._aborted = True
        if connection := self.connection:
            connection.kill()

    # What each protocol supplies.

    _notation: str
    """`USI` or `UCI`: how it spells moves."""

    @abstractmethod
    def _handshake(self) -> None: ...

    @abstractmethod
    def _begin_game(self, root: Board, limit: TimeControl) -> None: ...

    @abstractmethod
    def _search(self, game: GameView, watch: Watch | None) -> Reply:
        """Tells the watch of each line that has an exact score. The move need not be legal."""

    # What a protocol may lack. A bot has no options, and is told of nothing but its next move.

    def _choose_variant(self) -> None: ...

    def _send_option(self, option: Option, value: str | None) -> None: ...

    def _synchronise(self) -> None:
        """Waits until the engine is ready, dropping what it said before."""

    def _end_game(self, side: Side, result: str) -> None: ...

    # What the protocols share.

    @property
    def _pipes(self) -> Pipes:
        assert self.connection
        return self.connection

    @contextmanager
    def _ending_on_fault(self) -> Iterator[None]:
        """A process left in the middle of an exchange might answer late, so it is not kept."""
        try:
            yield
        except BaseException:
            self.abandon_game()
            raise

    def _stop(self, farewell: str = "") -> None:
        connection, self.connection, self._has_game = self.connection, None, False
        if connection:
            connection.close(farewell)

    def _set_root(self, game: GameView) -> None:
        self._known_moves = 0
        self._begin_game(Board(self.variant, game.start), game.clocks[game.side].limit)
        self._synchronise()
        self._has_game = True

    def _read_move(self, text: str) -> Move:
        try:
            return read_coordinates(text, self.variant, self._notation)
        except NotationError as error:
            raise ForfeitError("illegal_move", f"{self.name}: {error}") from None

    def _begin_lone_search(self, board: Board, limit: AnyLimit) -> GameView | None:
        """None if there is no move to search."""
        if board.variant is not self.variant:
            raise MatchError(f"{self.name} was opened for {self.variant}, not {board.variant}")
        self._end_analysis()
        if not board.legal_moves:
            return None
        clock = Clock(as_time_control(limit, board.turn), _LONE_SEARCH_MARGIN)
        game = GameView(board, board.turn, [clock] * 2)
        with self._ending_on_fault():
            self.new_game(game)
        return game

    def _play(self, game: GameView | None, watch: Watch | None) -> Reply:
        """With no referee, the move is checked here."""
        if not game:
            return Reply(None)
        with self._ending_on_fault():
            reply = self.choose_move(game, watch)
            if reply.move:
                play_reply(game.board, self.name, reply)
            return reply

    def _analyse(self, game: GameView | None, watch: Watch) -> Reply:
        if not game:
            return Reply(None)
        before, after = analysis_options(self._find_option, self.spec.options, watch.count)
        with self._ending_on_fault():
            self._set_options(before)
            reply = self._play(game, watch)
            self._set_options(after)
        return reply

    def _follow(
        self, search: _Search, board: Board, limit: AnyLimit | None, count: int
    ) -> Analysis:
        with self.exclusive_use:
            game = self._begin_lone_search(board, limit or _ENDLESS)
            self._analysis = Analysis(partial(search, game), count, endless=not limit)
            return self._analysis

    def _end_analysis(self) -> None:
        if self._analysis:
            self._analysis._finish()
            self._analysis = None

    def _note_declaration(self, line: str) -> None:
        """What a handshake declares is kept, so there must be an end to it."""
        self._declared += len(line)
        if self._declared > _LONGEST_DECLARATIONS:
            raise EngineError(f"{self.name} declares over a megabyte of options")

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

    def _lines_until_ready(self) -> Iterator[str]:
        seconds = startup_seconds(self.spec)
        yield from self._pipes.lines_within(seconds)
        silence = f"{self.name} gave no answer for {seconds:g} s"
        raise ForfeitError("crash", silence + flush_hint(self.spec))
