"""From a draft to a `Game`: settle the variant, check every move, and judge the end."""

import re
from typing import Any

from ..errors import MalformedError, NotationError, at_line, located
from ..game import Game, Node
from ..position import Outcome
from ..score import Evaluation
from ..sfen import variant_for_position
from ..spelling import Reader
from ..variants import RULEBOOK_VARIANTS, VARIANTS, Variant
from .draft import Draft, StepKind, check_nesting, comment_lines
from .headers import unwrap

_ENDS_ON_THE_BOARD = re.compile(r"|normal|checkmate|no_moves|capture|try|repetition|perpetual.*")
_EXPLAINS_AN_END = re.compile(r"resign|on time|flag|forfeit|agree|abandon|disconnect|投了", re.I)
_ENDS_THAT_GUIS_MISS = ("capture", "try")


def replay(draft: Draft, wanted: Variant | None) -> Game:
    """Where the record leaves the board or the dialect open, its moves decide."""
    variants = _possible_variants(draft, wanted)
    fits: list[_Replay] = []
    failures: list[tuple[_Replay, NotationError]] = []
    for variant in variants:
        for dialect in draft.dialects:
            attempt = _Replay(draft, _start(draft, variant), dialect)
            try:
                attempt.run()
            except NotationError as error:
                failures.append((attempt, error))
                continue
            fits.append(attempt)
            if not draft.dialects_can_clash:
                break
    if not fits:
        attempt, cause = max(
            failures, key=lambda pair: (pair[0].moves, not isinstance(pair[1], MalformedError))
        )
        if len(variants) > 1:
            guess = f"no variant is named, so the game was read as {attempt.game.variant}"
            cause = type(cause)(f"{cause} ({guess})")
        raise located(cause, draft.source, attempt.line)
    best, *others = fits
    if any(other.game.variant is not best.game.variant for other in others):
        raise draft.error(
            draft.line,
            "cannot tell the board: the record has no variant, no position and no move that "
            f"fits only one; name the variant ({', '.join(VARIANTS)})",
        )
    if any(other.game != best.game for other in others):
        best.warn(draft.line, "a + could mean a check, as in pychess; it was read as a promotion")
    return best.finish()


def _possible_variants(draft: Draft, wanted: Variant | None) -> tuple[Variant, ...]:
    if wanted and draft.variant and wanted.grid is not draft.variant.grid:
        raise draft.error(draft.line, f"this is a game of {draft.variant}, not of {wanted}")
    if known := wanted or draft.variant:
        return (known,)
    if draft.position is None:
        return RULEBOOK_VARIANTS
    with draft.at(draft.position_line):
        return (variant_for_position(draft.position),)


def _start(draft: Draft, variant: Variant) -> Game:
    with draft.at(draft.position_line):
        return Game(variant, draft.position)


class _Replay:
    """One attempt to play a draft's steps, on one board and in one dialect."""

    def __init__(self, draft: Draft, game: Game, dialect: Reader) -> None:
        self.draft, self.game, self.dialect = draft, game, dialect
        self.board = game.board()
        self.node: Node = game
        self.line = draft.line
        self.moves = 0
        self.surplus = 0
        """Moves of the current line that came after the end, and so have no node."""
        self.suspended: list[tuple[Node, int]] = []
        """For each open side line, the node and the surplus to go back to."""
        self.forks: list[int] = []
        """The plies at which the current line leaves a line above it."""
        self.leading: list[str] | None = None
        """Comments since a side line opened, until its first move."""
        self.comments: list[tuple[Node, list[str]]] = []
        self.warnings: dict[str, int] = {}
        self.main_end: Node | None = None
        self.main_outcome: Outcome | None = None
        self.main_turn, self.main_end_line = self.board.turn, draft.line

    def warn(self, line: int, message: str) -> None:
        self.warnings.setdefault(message, line)

    def run(self) -> None:
        for kind, line, value in self.draft.steps:
            self.line = line
            if kind == "move":
                self._move(value)
            elif kind == "comment":
                self._comment(value)
            elif kind == "open":
                self._open()
            elif kind == "close":
                self._close()
            elif kind == "branch":
                self._branch(value)
            elif not self.surplus and self.leading is None and self.node is not self.game:
                self._annotate(kind, value)
        self._leave_main_line()

    def _move(self, text: str) -> None:
        board = self.board
        try:
            move = self.dialect(board, text)
        except NotationError as error:
            end = board.outcome()
            if (
                isinstance(error, MalformedError)
                or not end
                or end.reason not in _ENDS_THAT_GUIS_MISS
            ):
                raise
            self.warn(self.line, f"play goes on after the {end.reason}; the rest is in a comment")
            self._comment(f"After the end: {text}")
            self.surplus += 1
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

    def _comment(self, text: str) -> None:
        if self.leading is not None:
            self.leading.append(text)
        elif self.comments and self.comments[-1][0] is self.node:
            self.comments[-1][1].append(text)
        else:
            self.comments.append((self.node, [text]))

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
            elif kind == "first_players_evaluation" and second_moved:
                value = turned(value)
            # A record may give the score and the depth apart.
            if node.evaluation:
                parts = zip(value, node.evaluation, strict=True)
                value = Evaluation._make([old if new is None else new for new, old in parts])
            node.evaluation = value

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
        self.suspended.append((self.node, self.surplus))
        self._go_back_to(plies - 1)
        self.leading = []

    def _close(self) -> None:
        node, surplus = self.suspended.pop()
        stray, self.leading = self.leading or [], None
        if surplus:
            self.surplus = surplus
        else:
            assert node.parent and node.move
            while self.node is not node.parent:
                self._go_back_to(len(self.board.move_stack) - 1)
            if node is not node.parent.variations[0]:
                self.forks.append(len(self.board.move_stack))
            self.board._play(node.move)
            self.node, self.surplus = node, 0
        for text in stray:
            self._comment(text)

    def _branch(self, plies: int) -> None:
        self._leave_main_line()
        if not 0 <= plies <= len(self.board.move_stack) + self.surplus:
            raise MalformedError("the variation begins at a move that the line above does not have")
        self._go_back_to(plies)
        if self.node is self.main_end and self.node.move and not self.board.outcome():
            # An alternative to resigning must not lengthen the game, so it repeats the last move.
            move = self.node.move
            self._go_back_to(plies - 1)
            self.forks.append(plies - 1)
            self.node = Node(self.node, self.board._play(move))

    def _leave_main_line(self) -> None:
        if self.main_end is None:
            self.main_end, self.main_outcome = self.node, self.board.outcome()
            self.main_turn, self.main_end_line = self.board.turn, self.line

    def finish(self) -> Game:
        draft, game, outcome = self.draft, self.game, self.main_outcome
        texts: dict[int, tuple[Node, list[str]]] = {}
        for node, parts in self.comments:
            texts.setdefault(id(node), (node, []))[1].extend(parts)
        for node, parts in texts.values():
            node.comment = "\n".join(comment_lines("\n".join(parts)))
        game.headers = unwrap(draft.headers)
        presumed = draft.presumed_result
        if outcome and draft.board_has_last_word:
            presumed = outcome.result()
        elif presumed in ("win", "loss"):
            presumed = ("1-0", "0-1")[self.main_turn ^ (presumed == "loss")]
        game.result = draft.result or presumed
        self._judge_end()
        placed = (at_line(draft.source, line, text) for text, line in self.warnings.items())
        game.warnings = [*draft.warnings, *placed]
        return game

    def _judge_end(self) -> None:
        game, outcome = self.game, self.main_outcome
        if game.result == "*" or not self.main_end or (outcome and outcome.result() == game.result):
            return
        if outcome:
            fact = f"the last position is {outcome.result()} by {outcome.reason}"
        elif _ENDS_ON_THE_BOARD.fullmatch(
            game.headers.get("Termination", "").lower()
        ) and not _EXPLAINS_AN_END.search(self.main_end.comment):
            fact = f"the game stops early: under the rules of {game.variant} it is not over"
        else:
            return
        self.warn(self.main_end_line, f"the record says {game.result}, but {fact}")


def turned(evaluation: Evaluation) -> Evaluation:
    """The same score as the other player sees it."""
    centipawns, mate, depth = evaluation
    return Evaluation(centipawns and -centipawns, mate and -mate, depth)
