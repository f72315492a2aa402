"""A game in progress: a position with its history, and the rules that need one."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from .errors import IllegalMoveError
from .moves import Move, read_coordinates
from .pieces import Piece, PieceType, Side
from .position import Outcome
from .sfen import read_position, write_fen, write_sfen
from .variants import DEFAULT_VARIANT, Variant, get_variant

# Records and matches start from the same few positions again and again.
read_start = lru_cache(maxsize=256)(read_position)


@lru_cache(maxsize=256)
def _start_sfen(text: str, variant: Variant, lishogi: bool) -> str:
    return write_sfen(*read_start(text, variant), lishogi)


class LegalMoves(list[Move]):
    """A list of moves that also answers python-chess's `count()`."""

    def count(self, move: Move | None = None, /) -> int:
        return len(self) if move is None else super().count(move)


@dataclass(slots=True)
class _Visit:
    """What the history keeps of each position that the game has reached."""

    key: tuple[object, ...]
    victim: Piece | None
    """What the move that led here captured."""
    checks_in_a_row: int
    """By the side that has just moved; counted only where perpetual check loses."""
    plies: list[int]
    """Every ply at which this position has stood on the board; its visits share the list."""


class BaseBoard:
    """The part of `Board` that spelling and pictures are built on."""

    def __init__(self, variant: str | Variant = DEFAULT_VARIANT, sfen: str | None = None) -> None:
        self.variant = get_variant(variant)
        self._start_text = self.variant.start_sfen if sfen is None else sfen
        start, self._start_ply = read_start(self._start_text, self.variant)
        self._position = start.copy()
        self.move_stack: list[Move] = []
        """The moves played so far. Change it only through `push` and `pop`."""
        self._visits = [_Visit(start.key(), None, 0, [0])]
        self._plies_by_key = {self._visits[0].key: self._visits[0].plies}

    # The position

    @property
    def turn(self) -> Side:
        return self._position.turn

    def piece_at(self, square: int) -> Piece | None:
        return self._position.cells[square]

    def piece_map(self) -> dict[int, Piece]:
        """The pieces on the board, by square."""
        return {square: piece for square, piece in enumerate(self._position.cells) if piece}

    def reserve(self, side: Side) -> dict[PieceType, int]:
        """How many the side holds of each piece that can be dropped, zeros included."""
        return self._position.reserves[side].copy()

    def king(self, color: Side) -> int | None:
        """The square of the side's koropokkuru, or None if it has none."""
        return self._position.homes[color]

    def attackers(self, side: Side, square: int) -> list[int]:
        """The squares from which the side's pieces can step to `square`."""
        return self._position.attackers(square, side)

    def ply(self) -> int:
        """The plies played, counting those that the start position's move number stands for."""
        return self._start_ply + len(self.move_stack)

    @property
    def fullmove_number(self) -> int:
        """As in FEN: from 1, and one more after each move of the second player."""
        return (self._start_ply + len(self.move_stack) + 1 - self._position.turn) // 2 + 1

    def sfen(self, *, lishogi: bool = False) -> str:
        """With `lishogi`, 3x4 pieces have that site's letters."""
        if self.move_stack:
            return write_sfen(self._position, self.ply(), lishogi)
        return _start_sfen(self._start_text, self.variant, lishogi)

    def fen(self) -> str:
        return write_fen(self._position, self.fullmove_number)

    # Moves

    @property
    def legal_moves(self) -> LegalMoves:
        """Empty once the game has ended, unless it ended by repetition."""
        return LegalMoves(self._position.legal_moves())

    def is_legal(self, move: Move) -> bool:
        return self._position.objection(move) is None

    def is_capture(self, move: Move) -> bool:
        return self.piece_at(move.to_square) is not None

    def gives_check(self, move: Move) -> bool:
        """Whether the other koropokkuru is attacked after the move, which must be legal."""
        after = self._position.copy()
        after.play(self._checked(move, Move.usi))
        return bool(after.checkers(after.turn))

    def push(self, move: Move) -> None:
        """Play a move, or raise `IllegalMoveError`. Play may go on past a repetition."""
        self._play(self._checked(move, Move.usi) if self._position.objection(move) else move)

    def pop(self) -> Move:
        """Take back the last move and return it. Raises `IndexError` if there is none."""
        if not self.move_stack:
            raise IndexError("there is no move to take back")
        move, visit = self.move_stack.pop(), self._visits.pop()
        self._position.take_back(move, visit.victim)
        visit.plies.pop()
        if not visit.plies:
            del self._plies_by_key[visit.key]
        return move

    def peek(self) -> Move:
        """The last move. Raises `IndexError` if there is none."""
        return self.move_stack[-1]

    def parse_usi(self, text: str) -> Move:
        """The legal move that the text names."""
        return self._checked(read_coordinates(text, self.variant, "USI"), Move.usi)

    def parse_uci(self, text: str) -> Move:
        """The legal move that the text names."""
        return self._checked(read_coordinates(text, self.variant, "UCI"), Move.uci)

    def push_usi(self, text: str) -> Move:
        return self._play(self.parse_usi(text))

    def push_uci(self, text: str) -> Move:
        return self._play(self.parse_uci(text))

    def _checked(self, move: Move, spell: Callable[[Move], str]) -> Move:
        """The move if it is legal, with its `+` if it must promote."""
        objection = self._position.objection(move)
        if objection is None:
            return move
        promoting = move._replace(promotion=True)
        if self.is_legal(promoting):
            return promoting
        on_board = {move.from_square or 0, move.to_square} <= set(move.grid.squares)
        name = f" {spell(move)}" if on_board and (move.drop or move.from_square is not None) else ""
        raise IllegalMoveError(f"illegal move{name}: {objection}")

    def _play(self, move: Move) -> Move:
        """Play a move that this package has already checked."""
        position, visits = self._position, self._visits
        victim = position.play(move)
        checks = 0
        if self.variant.perpetual_check_loses and position.checkers(position.turn):
            checks = 1 + (visits[-2].checks_in_a_row if len(visits) > 1 else 0)
        key = position.key()
        plies = self._plies_by_key.setdefault(key, [])
        plies.append(len(visits))
        visits.append(_Visit(key, victim, checks, plies))
        self.move_stack.append(move)
        return move

    # The end

    def is_check(self) -> bool:
        """Whether the koropokkuru of the side to move is attacked, on either board."""
        return bool(self._position.checkers(self.turn))

    def is_checkmate(self) -> bool:
        return self.variant.check_rule and self.is_check() and bool(self._position.outcome())

    def is_repetition(self, count: int | None = None) -> bool:
        """Whether this position has occurred `count` times; by default, enough to end the game."""
        return len(self._visits[-1].plies) >= (count or self.variant.repetition_limit)

    def is_game_over(self) -> bool:
        return self.outcome() is not None

    def outcome(self) -> Outcome | None:
        """The winner and the reason, or None while the game goes on."""
        end = self._position.outcome()
        plies = self._visits[-1].plies
        if end or len(plies) < self.variant.repetition_limit:
            return end
        moves_each = (plies[-1] - plies[0]) // 2
        if self._visits[-1].checks_in_a_row >= moves_each:
            return Outcome(self.turn, "perpetual_check")
        if self._visits[-2].checks_in_a_row >= moves_each:
            return Outcome(self.turn.opponent, "perpetual_check")
        return Outcome(None, "repetition")

    def result(self) -> str:
        """`1-0`, `0-1`, `1/2-1/2`, or `*` while the game goes on."""
        outcome = self.outcome()
        return outcome.result() if outcome else "*"
