"""From a draft to a `Game`, on one board and in one dialect: check each move."""

from typing import Any

from .board import Board
from .errors import IllegalMoveError, MalformedError, NotationError, at_line, quoted
from .game import Game
from .judgement import End, is_foul, judge
from .pieces import SIDES
from .records.algebraic import PYCHESS, XBOARD
from .records.draft import Draft, StepKind, check_nesting, comment_lines
from .records.glyphs import NULL_MOVES
from .records.headers import unwrap
from .score import Evaluation, turned
from .spelling import Reader, parse_move
from .tree import Node

CHECK_OR_PROMOTION = "a + could mean a check, as in pychess; it was read as a promotion"
_ENDS_THAT_GUIS_MISS = ("capture", "try")


class Replay:
    """One attempt to play a draft's steps, on one board and in one dialect."""

    def __init__(self, draft: Draft, game: Game, dialect: Reader) -> None:
        self.draft, self.game, self.dialect = draft, game, dialect
        self.board = game.board()
        self.node: Node = game
        self.line = draft.line
        self.moves = 0
        self.surplus = 0
        """Moves of the current line that came after its end, and so have no node."""
        self.after_null_move = False
        """Whether that end is a null move, while there is a surplus."""
        self.fouled = False
        self.suspended: list[tuple[Node, int, bool]] = []
        """For each open side line, the node and the two above to go back to."""
        self.forks: list[int] = []
        """The plies at which the current line leaves a line above it."""
        self.leading: list[str] | None = None
        """Comments since a side line opened, until its first move."""
        self.comments: dict[int, tuple[Node, list[str]]] = {}
        """By the node's `id`, since a game cannot be hashed."""
        self.warnings: dict[str, int] = {}
        self.remarks: dict[Node, Evaluation] = {}
        self.main_end: End | None = None

    def warn(self, line: int, message: str) -> None:
        self.warnings.setdefault(message, line)

    def run(self) -> None:
        for index, (kind, line, value) in enumerate(self.draft.steps):
            self.line = line
            if kind == "move":
                self._move(value, index)
            elif kind == "comment":
                self._comment(value)
            elif kind == "open":
                self._open()
            elif kind == "close":
                self._close()
            elif kind == "branch":
                self._branch(value)
            elif kind == "position":
                self._check_position(value)
            elif kind == "candidate":
                parse_move(self.board, value)
            elif kind == "check_or_promotion":
                self._check_plus(value)
            elif not self.surplus and self.leading is None and self.node is not self.game:
                self._annotate(kind, value)
            elif not self.surplus:
                self.warn(line, "ignored a glyph, score or time that follows no move")
        self._leave_main_line()

    def _move(self, text: str, index: int) -> None:
        board = self.board
        if self.surplus and self.after_null_move:
            self._set_aside(text)
            return
        if text in NULL_MOVES:
            self.warn(self.line, "a line ends at its null move; the rest is in a comment")
            self._set_aside(f"Null move: {text}")
            self.after_null_move = True
            return
        try:
            move = self.dialect(board, text)
        except NotationError as error:
            end = None if isinstance(error, MalformedError) else board.outcome()
            if end and end.reason in _ENDS_THAT_GUIS_MISS:
                self.warn(
                    self.line, f"play goes on after the {end.reason}; the rest is in a comment"
                )
                self._set_aside(f"After the end: {text}")
            elif isinstance(error, IllegalMoveError) and self._is_final_foul(index):
                self.warn(self.line, f"the game ends in a foul, kept as a comment: {error}")
                self._set_aside(f"Foul: {text}")
                self.fouled = True
            else:
                raise
            self.after_null_move = False
            return
        if board.is_repetition():
            self.warn(
                self.line, f"play goes on after a repetition that ends a game of {board.variant}"
            )
        if self.node.variations:
            self.forks.append(len(board.move_stack))
            check_nesting(len(self.forks))
        self.node = Node(self.node, board._play(move))
        self.moves += 1
        if self.leading is not None:
            self.node.starting_comment = "\n".join(comment_lines("\n".join(self.leading)))
            self.leading = None

    def _set_aside(self, text: str) -> None:
        """Keep as a comment a move that the tree cannot hold."""
        stray, self.leading = self.leading or [], None
        for part in (*stray, text):
            self._comment(part)
        self.surplus += 1

    def _is_final_foul(self, index: int) -> bool:
        """Whether this step is the main line's last move, and the record says that it is a foul."""
        if self.suspended or self.main_end or self.surplus:
            return False
        remarks, depth = [], 0
        for kind, _, value in self.draft.steps[index + 1 :]:
            depth += (kind == "open") - (kind == "close")
            if kind == "branch":
                break
            if kind == "move" and not depth:
                return False
            if kind == "comment" and not depth:
                remarks.append(value)
        return is_foul(self.draft, self.board.turn, remarks)

    def _check_position(self, text: str) -> None:
        if Board(self.board.variant, text)._position.key() != self.board._position.key():
            raise MalformedError(f"the moves lead to {self.board.fen()}, not to {quoted(text)}")

    def _check_plus(self, text: str) -> None:
        try:
            if XBOARD(self.board, text) != PYCHESS(self.board, text):
                self.warn(self.line, CHECK_OR_PROMOTION)
        except NotationError:
            pass  # Only one reading is legal.

    def _comment(self, text: str) -> None:
        if self.leading is not None:
            self.leading.append(text)
        else:
            self.comments.setdefault(id(self.node), (self.node, []))[1].append(text)

    def _annotate(self, kind: StepKind, value: Any) -> None:
        node = self.node
        if kind == "nag":
            node.nags += () if value in node.nags else (value,)
        elif kind == "seconds":
            node.seconds = value
        else:
            second_moved = not self.board.turn
            if kind == "first_players_mate":
                moves, depth = value
                moves = -moves if second_moved else moves
                value = Evaluation(None, 2 * moves + (moves >= 0), depth)
            elif kind != "evaluation" and second_moved:
                value = turned(value)
            if kind == "first_players_remark":
                self.remarks[node] = _merged(self.remarks.get(node), value)
            else:
                node.evaluation = _merged(value, node.evaluation)

    def _go_back_to(self, plies: int) -> None:
        self.surplus = max(0, plies - len(self.board.move_stack))
        while len(self.board.move_stack) > plies and self.node.parent:
            self.board.pop()
            self.node = self.node.parent
        while self.forks and self.forks[-1] >= plies:
            self.forks.pop()

    def _open(self) -> None:
        plies = len(self.board.move_stack) + self.surplus
        if plies == 0 or self.leading is not None:
            raise MalformedError("a variation opens where there is no move for it to replace")
        self.suspended.append((self.node, self.surplus, self.after_null_move))
        self._go_back_to(plies - 1)
        if not self.surplus and not self.node.variations:
            self._keep_the_end()
        self.leading = []

    def _close(self) -> None:
        node, surplus, self.after_null_move = self.suspended.pop()
        stray, self.leading = self.leading or [], None
        while self.node is not node and self.node is not node.parent:
            self._go_back_to(len(self.board.move_stack) - 1)
        if self.node is not node:
            assert node.parent and node.move
            if node is not node.parent.variations[0]:
                self.forks.append(len(self.board.move_stack))
            self.board._play(node.move)
        self.node, self.surplus = node, surplus
        for text in stray:
            self._comment(text)

    def _branch(self, plies: int) -> None:
        self._leave_main_line()
        if not 0 <= plies <= len(self.board.move_stack) + self.surplus:
            raise MalformedError("the variation begins at a move that the line above does not have")
        self._go_back_to(plies)
        if self.main_end and self.node is self.main_end.node and not self.surplus:
            self._keep_the_end()

    def _keep_the_end(self) -> None:
        """An alternative to resigning or a foul must not lengthen the line: repeat its move."""
        if (move := self.node.move) and not self.board.outcome():
            plies = len(self.board.move_stack) - 1
            self._go_back_to(plies)
            self.forks.append(plies)
            self.node = Node(self.node, self.board._play(move))

    def _leave_main_line(self) -> None:
        if self.main_end is None:
            # Moves after a null move were made, though the tree cannot hold them.
            turn = SIDES[(self.board.turn + self.surplus * self.after_null_move) % 2]
            self.main_end = End(self.node, self.board.outcome(), turn, self.fouled, self.line)

    def finish(self) -> Game:
        draft, game = self.draft, self.game
        for node, parts in self.comments.values():
            node.comment = "\n".join(comment_lines("\n".join(parts)))
        for node, evaluation in self.remarks.items():
            node.evaluation = node.evaluation or evaluation
        game.headers = unwrap(draft.headers)
        placed = (at_line(draft.source, line, text) for text, line in self.warnings.items())
        draft.warnings += placed
        assert self.main_end
        judge(game, draft, self.main_end)
        game.warnings, game.doubts = draft.warnings, draft.doubts
        return game


def _merged(first: Evaluation | None, second: Evaluation | None) -> Evaluation:
    """A record may give the score and the depth apart. Where both have one, the first holds."""
    if not first or not second:
        return first or second or Evaluation()
    scored = second if first.centipawns is None and first.mate is None else first
    return scored._replace(depth=second.depth if first.depth is None else first.depth)
