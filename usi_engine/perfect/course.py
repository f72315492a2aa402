"""The game so far, in the solver's positions."""

from collections import Counter

from notation import Board, Move, Side, Variant

from ..core.solver.moves import successors_of
from .positions import has_every_piece, has_solved_rules, move_of, position_of


class Course:
    """Follows a game from one question to the next, so that only its new moves take time."""

    def __init__(self) -> None:
        self.positions: list[int] = []
        """From the start to the present; empty if the solution does not cover the game."""
        self.visits: Counter[int] = Counter()
        self.drawn: set[int] = set()
        """The positions that would end the game by occurring once more."""
        self.turn = Side.FIRST
        self.repetition_limit = 0
        self._start: tuple[Variant, str] | None = None
        self._moves: list[Move] = []

    def follow(self, board: Board) -> bool:
        """Make it the board's game, and tell whether that is a solved one."""
        if self._start != (board.variant, board._start_text):
            self._begin(board)
        if not self.positions:
            return False
        moves, same = board.move_stack, len(self._moves)
        if moves[:same] != self._moves:
            pairs = enumerate(zip(moves, self._moves, strict=False))
            same = next((ply for ply, (new, old) in pairs if new != old), len(moves))
        while len(self._moves) > same:
            self._take_back()
        for move in moves[same:]:
            self._play(move)
        return True

    def _begin(self, board: Board) -> None:
        root = board.root()
        self._start, self._moves = (board.variant, board._start_text), []
        self.positions, self.visits, self.drawn = [], Counter(), set()
        self.turn, self.repetition_limit = root.turn, board.variant.repetition_limit
        if has_solved_rules(root.variant) and has_every_piece(root):
            self._enter(position_of(root))

    def _play(self, move: Move) -> None:
        position = self.positions[-1]
        self._enter(
            next(
                after
                for number, after in successors_of(position)
                if move_of(position, self.turn, number) == move
            )
        )
        self._moves.append(move)
        self.turn = self.turn.opponent

    def _enter(self, position: int) -> None:
        self.positions.append(position)
        self._count(position, 1)

    def _take_back(self) -> None:
        self._count(self.positions.pop(), -1)
        self._moves.pop()
        self.turn = self.turn.opponent

    def _count(self, position: int, change: int) -> None:
        visits = self.visits[position] = self.visits[position] + change
        if visits + 1 >= self.repetition_limit:
            self.drawn.add(position)
        else:
            self.drawn.discard(position)
        if not visits:
            del self.visits[position]
