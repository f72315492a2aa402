"""The game that an XBoard engine keeps: it decides for itself when to think, ponder and claim."""

from notation import Board, Move, Side

from ..limits import Limit
from ..search import MAX_GAME_PLIES, Line
from .session import CommandError, Session
from .thinking import Mode, Thinking
from .xboard_clock import XboardClock
from .xboard_text import result_line, thinking_line


class XboardGame:
    """A board, the engine's part in it, and the one search that may be under way."""

    def __init__(self, session: Session) -> None:
        self.session = session
        # None after a refused position, until the next one.
        self.board: Board | None = Board(session.variant_for())
        # The engine's side; None is force mode.
        self.side: Side | None = Side.SECOND
        self.clock = XboardClock()
        self.analysing = False
        self.posting = False
        self.ponders = False
        # Whether the client wants to hear of the game's end.
        self.claims = True
        self.excluded: set[Move] = set()
        self.expected: Move | None = None
        self.search: _Search | None = None

    def require_board(self) -> Board:
        if self.board is None:
            raise CommandError("the position was refused")
        return self.board

    def is_on_move(self) -> bool:
        """Whether the engine is thinking on its own time."""
        return self.search is not None and not self.search.held

    def abandon(self) -> None:
        """Drop the search without a move. The board may be changed only after this."""
        if self.search:
            self.search = None
            self.session.queue.stop()

    def replace(self, board: Board | None) -> None:
        """Go on from another position."""
        self.abandon()
        self._move_on(board)

    def _move_on(self, board: Board | None) -> None:
        self.board, self.expected = board, None
        self.excluded.clear()

    def take_back(self, plies: int) -> None:
        board = self.require_board()
        if len(board.move_stack) < plies:
            raise CommandError("no move to take back")
        self.replace(board)
        for _ in range(plies):
            board.pop()
        self.resume()

    def opponent_moves(self, move: Move) -> None:
        board, search = self.require_board(), self.search
        if len(board.move_stack) >= MAX_GAME_PLIES:
            raise CommandError(f"a game has at most {MAX_GAME_PLIES} plies")
        if search and search.pondering and move == self.expected:
            self._move_on(board)
            board.push(move)
            search.hit(self.clock.limit(board))
            return
        self.replace(board)
        board.push(move)
        if self.analysing or board.turn is not self.side:
            self.resume()
        elif not (self.claims and self._claim()):
            self.think()

    def think(self) -> None:
        """Find a move and play it. Being told to, the engine plays on past a repetition."""
        board = self.require_board()
        if not board.legal_moves:
            self._claim()
        elif len(board.move_stack) >= MAX_GAME_PLIES:
            self.session.write("resign")
        else:
            moves = self._included() if self.excluded else None
            self._start(_Search(self, board, self.clock.limit(board), Mode(moves or None)))

    def resume(self) -> None:
        """Analyse or ponder, if the mode calls for it and nothing is being searched."""
        board = self.board
        if board is None or self.search:
            return
        if self.analysing:
            if moves := self._included():
                self._start(_Search(self, board, Limit(), Mode(moves, analysis=True)))
        elif self.expected and self.side is board.turn.opponent and self.ponders:
            ahead = board.copy()
            ahead.push(self.expected)
            if not ahead.is_game_over() and len(ahead.move_stack) < MAX_GAME_PLIES:
                self._start(_Search(self, ahead, self.clock.limit(ahead), Mode(ponder=True)))

    def engine_moves(self, lines: list[Line], seconds: float) -> None:
        """Play the result of a search, and then claim or ponder."""
        board, self.search = self.require_board(), None
        if not lines:
            self.session.write("resign")
            return
        move, *rest = lines[0].pv
        self.clock.spend(seconds, board)
        self.replace(board)
        board.push(move)
        outcome = board.outcome() if self.claims else None
        rows = [f"move {move.uci()}"]
        if outcome:
            # XBoard grants an offer made before the repeating move, with no race against the reply.
            offer = ["offer draw"] if outcome.reason == "repetition" else []
            rows = [*offer, *rows, result_line(outcome)]
        self.session.write("\n".join(rows))
        if rest and not outcome:
            self.expected = rest[0]
            self.resume()

    def _included(self) -> list[Move]:
        return [move for move in self.require_board().legal_moves if move not in self.excluded]

    def _claim(self) -> bool:
        outcome = self.require_board().outcome()
        if outcome:
            self.session.write(result_line(outcome))
        return outcome is not None

    def _start(self, search: "_Search") -> None:
        self.search = search
        self.session.queue.submit(search)


class _Search(Thinking):
    """A search that speaks and moves only while it is still its game's search."""

    def __init__(self, game: XboardGame, board: Board, limit: Limit, mode: Mode) -> None:
        super().__init__(game.session, board, limit, mode)
        self.outlives_input = limit.depth is not None or limit.byoyomi is not None
        self._game = game
        self._pondered = 0.0

    def hit(self, clock: Limit) -> None:
        self._limit, self._pondered = clock, self.seconds
        super().hit(clock)

    def show(self, lines: list[Line]) -> None:
        if self._game.search is self and (self._game.posting or self._analysis):
            guess = self.board.move_stack[-1:] if self.pondering else []
            # XBoard takes the last line for the best.
            rows = (thinking_line(line, self.seconds, guess) for line in reversed(lines))
            self._session.write("\n".join(rows))

    def finish(self) -> None:
        if self._game.search is not self:
            return
        if self.pondering or self._analysis:
            self._game.search = None
            return
        if self.lines and self.lines != self.shown:
            self.show(self.lines)
        self._game.engine_moves(self.lines, self.seconds - self._pondered)
