"""CECP, XBoard's Chess Engine Communication Protocol, version 2."""

import re

from notation import Board, Side

from ..limits import Limit
from ..options import HASH, PONDER, THREADS
from .session import VARIANT, CommandError, Context, Session, one_line, split_word
from .xboard_game import XboardGame
from .xboard_setup import highlight, settled_promotion, setup_lines
from .xboard_text import feature_lines

HINT_LIMIT = Limit(nodes=50_000)

# A client that has not heard our features sends a move without `usermove`.
_BARE_MOVE = re.compile(r"([a-z][0-9]|[A-Za-z]@)[a-z][0-9].?")
_IGNORED = ("xboard", "random", "computer", "name", "rating", "ics", "draw", "hover")
# The commands that show a client to be reading what we say, and not just waiting for moves.
_ATTENTIVE = ("accepted", "rejected", "ping", "force")


class XboardSession(Session):
    """Reads XBoard's commands, and leaves the play to `XboardGame`."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._game = game = XboardGame(self)
        self._attentive = False
        self._takes_comments = True
        # By target square, what the lifted piece must do about promotion.
        self._choices: dict[str, str | None] = {}
        self.commands = {
            **dict.fromkeys((*_IGNORED, "accepted"), lambda _: None),
            "rejected": self._rejected,
            "protover": lambda _: self.write("\n".join(feature_lines(self.persona, self.value_of))),
            "new": self._new,
            "variant": self._variant,
            "setboard": self._setboard,
            "force": lambda _: self._play_as(None),
            "result": lambda _: self._play_as(None),
            "go": self._go,
            "playother": lambda _: self._play_as(game.require_board().turn.opponent),
            "white": lambda _: self._play_as(Side.SECOND),
            "black": lambda _: self._play_as(Side.FIRST),
            "usermove": self._usermove,
            "?": self._move_now,
            "undo": lambda _: game.take_back(1),
            "remove": lambda _: game.take_back(2),
            "ping": self._ping,
            "level": self._level,
            "st": game.clock.set_time_per_move,
            "sd": game.clock.set_depth,
            "time": game.clock.set_clock,
            "otim": self._opponent_time,
            "hard": lambda _: self._allow_pondering(True),
            "easy": lambda _: self._allow_pondering(False),
            "memory": lambda text: self._configure(HASH.name, text),
            "cores": lambda text: self._configure(THREADS.name, text),
            "option": self._option,
            "post": lambda _: setattr(game, "posting", True),
            "nopost": lambda _: setattr(game, "posting", False),
            "analyze": lambda _: self._analyse(True),
            "exit": lambda _: self._analyse(False),
            ".": self._status,
            "exclude": lambda text: self._restrict(text, excluded=True),
            "include": lambda text: self._restrict(text, excluded=False),
            "hint": self._hint,
            "bk": self._book_moves,
            "lift": self._lift,
            "put": self._put,
        }

    def handle(self, line: str) -> None:
        word, rest = split_word(line)
        if word in _ATTENTIVE:
            self._attentive = self._game.claims = True
        if word in self.commands:
            self.commands[word](rest)
        elif _BARE_MOVE.fullmatch(line):
            self._usermove(line)
        else:
            raise CommandError("unknown command")

    def tell(self, message: str) -> None:
        if self._takes_comments:
            self.write(f"# {one_line(message)}")

    def refuse(self, line: str, cause: str) -> None:
        word, rest = split_word(line)
        if word == "setboard":
            self._game.replace(None)
            self.write(f"tellusererror Illegal position: {one_line(cause)}")
        elif word in ("option", "memory", "cores"):
            # XBoard hides an `Error`, but it is the user who chose this value.
            self.write(f"tellusererror {one_line(cause)}")
        elif word == "usermove" or _BARE_MOVE.fullmatch(word):
            self.write(f"Illegal move ({_reason(cause)}): {one_line(rest or word)}")
        else:
            self.write(f"Error ({_reason(cause)}): {one_line(line)}")

    def leave(self) -> None:
        self._game.abandon()
        super().leave()

    # The position

    def _new(self, _: str) -> None:
        game = self._game
        game.replace(Board(self.variant_for()))
        game.side = None if game.analysing else Side.SECOND
        game.clock.new_game()
        self.queue.when_free(self.engine.new_game)
        self.prepare(self.variant_for())
        game.resume()

    def _variant(self, name: str) -> None:
        self.set_option(VARIANT.name, name)
        board = Board(self.variant_for())
        self._game.replace(board)
        self.write("\n".join(setup_lines(board.variant)))
        self.prepare(board.variant)
        self._game.resume()

    def _setboard(self, fen: str) -> None:
        board = Board(self.variant_for(fen), fen)
        self._game.replace(board)
        self.prepare(board.variant)
        self._game.resume()

    def _usermove(self, text: str) -> None:
        if self._game.is_on_move():
            raise CommandError("it is the engine's turn")
        self._game.opponent_moves(self._game.require_board().parse_uci(text))

    # Who thinks

    def _play_as(self, side: Side | None) -> None:
        if not self._game.analysing:
            self._game.abandon()
            self._game.side = side
            self._game.resume()

    def _go(self, _: str) -> None:
        game = self._game
        if not game.is_on_move():
            game.side, game.analysing = game.require_board().turn, False
            game.abandon()
            game.think()

    def _move_now(self, _: str) -> None:
        if self._game.is_on_move():
            self.queue.stop()

    def _analyse(self, analysing: bool) -> None:
        if analysing or self._game.analysing:
            self._game.abandon()
            self._game.side, self._game.analysing = None, analysing
            self._game.resume()

    def _restrict(self, text: str, *, excluded: bool) -> None:
        game, board = self._game, self._game.require_board()
        moves = set(board.legal_moves) if text == "all" else {board.parse_uci(text)}
        game.excluded = game.excluded | moves if excluded else game.excluded - moves
        if game.analysing:
            self._analyse(True)

    # Settings

    def _rejected(self, feature: str) -> None:
        if feature == "debug":
            self._takes_comments = False

    def _level(self, text: str) -> None:
        board = self._game.board
        self._game.clock.set_level(text, len(board.move_stack) if board else 0)

    def _opponent_time(self, _: str) -> None:
        # fairyfishtest runs the clocks and referees by its own rules. It reads only when it
        # wants a move, so it would take a claim for the first move of the next game.
        self._game.claims = self._attentive

    def _allow_pondering(self, allowed: bool) -> None:
        self._game.ponders = allowed
        self._configure(PONDER.name, str(allowed))

    def _option(self, text: str) -> None:
        name, equals, value = text.partition("=")
        self._configure(name, value if equals else None)

    def _configure(self, name: str, value: str | None) -> None:
        # A move in progress may finish first, but pondering and analysis never would.
        if not self._game.is_on_move():
            self._game.abandon()
        try:
            self.set_option(name, value)
        finally:
            self._game.resume()

    # Questions

    def _ping(self, text: str) -> None:
        pong = one_line(f"pong {text}")
        if self._game.search and not self._game.is_on_move():
            self.queue.wait_for_turn(self._game.search)
            self.write(pong)
        else:
            if self._game.board:
                self.prepare(self._game.board.variant)
            self.queue.when_free(lambda: self.write(pong))

    def _status(self, _: str) -> None:
        search = self._game.search
        if self._game.analysing and search:
            nodes, depth = next(((line.nodes, line.depth) for line in search.lines), (0, 0))
            moves = len(search.board.legal_moves)
            self.write(f"stat01: {int(search.seconds * 100)} {nodes} {depth} 0 {moves}")

    def _hint(self, _: str) -> None:
        game, board = self._game, self._game.require_board()
        if game.search:
            lines = game.search.lines if game.analysing else []
            move = game.expected if game.search.pondering else lines[0].pv[0] if lines else None
        else:
            self.queue.wait()
            lines = self.engine_for(board).analyse(board, HINT_LIMIT)
            move = lines[0].pv[0] if lines else None
        if move:
            self.write(f"Hint: {move.uci()}")

    def _book_moves(self, _: str) -> None:
        game, board = self._game, self._game.require_board().copy()

        def show() -> None:
            lines = self.engine_for(board).book_lines(board)
            rows = [f" {line.pv[0].uci()} {line.score}" for line in lines]
            self.write("\n".join(rows or [" There is no book move."]) + "\n")

        # A move in progress may finish first, but pondering and analysis never would.
        if not game.is_on_move():
            game.abandon()
        self.queue.when_free(show)
        game.resume()

    # The mouse

    def _lift(self, square: str) -> None:
        board, self._choices = self._game.board, {}
        # A piece from the reserve is not named, so XBoard is left to mark drops.
        if board and square in board.variant.grid.uci_names and not self._game.is_on_move():
            moves = [move for move in board.legal_moves if move.uci().startswith(square)]
            self._choices = {move.uci()[2:4]: settled_promotion(board, move) for move in moves}
            self.write(highlight(board, moves))

    def _put(self, square: str) -> None:
        if choice := self._choices.get(square):
            self.write(f"choice {choice}")


def _reason(cause: str) -> str:
    """A cause that fits between the parentheses of an error line."""
    # XBoard takes a move back on any error that says "illegal".
    return one_line(re.sub("^illegal move[^:]*:", "", cause)).replace("(", "[").replace(")", "]")
