"""What the 3x4 game's own forms share: moves in free text, with no frame around a game.

All three call the files A to C from the left, and the ranks 1 to 4 from the top.
"""

import re
from collections.abc import Iterator
from typing import ClassVar

from ..base_board import BaseBoard
from ..errors import IllegalMoveError, MalformedError, NotationError, quoted
from ..moves import Move
from ..tree import GameTree
from ..variants import SMALL
from . import usi
from .draft import Draft, NumberedLines
from .endings import plain_word, result_of
from .free_text import ASIDE, COMMENT_MARK, RULE, SKIP_GAP, tidy
from .glyphs import NULL_MOVES

_NUMBERED = re.compile(r"[0-9]{1,3}\s*[.)]")
_START = BaseBoard(SMALL)


def check_board(game: GameTree, form: str) -> None:
    if game.variant.grid is not SMALL.grid:
        raise MalformedError(
            f"the format {form} is for the {SMALL.grid} game only, and this is {game.variant}"
        )


def ending(game: GameTree, end: BaseBoard, resignation: str) -> list[str]:
    """The line that gives a result, unless the last position shows it."""
    if game.result in ("*", end.result()):
        return []
    has_resigned = game.headers.get("Termination") == "resign"
    return [
        resignation if has_resigned and game.result == ("0-1", "1-0")[end.turn] else game.result
    ]


class Sheet:
    """Gathers a file's games. A form adds its moves, and its other lines in `read_own_line`."""

    STEP: ClassVar[re.Pattern[str]]
    DAMAGED_MOVE: ClassVar[re.Pattern[str]]
    """Matches the beginning of text that must be a move, if `STEP` does not."""
    EXAMPLE: ClassVar[str]

    @staticmethod
    def read_move(board: BaseBoard, text: str) -> Move:
        raise NotImplementedError

    def __init__(self, source: str) -> None:
        self._source = source
        self._ready: list[Draft] = []
        self._ended: Draft | None = None
        """The last game, which waits for any text below it until another game is certain."""
        self._after_break = False
        self._moves_on_last_line = 0
        self.begin()

    @classmethod
    def read(cls, lines: NumberedLines, source: str) -> Iterator[Draft]:
        sheet = cls(source)
        for number, text in lines:
            try:
                sheet.read_line(number, text)
            except NotationError as error:
                sheet._refuse(error)
            if sheet._ready:
                yield from sheet._ready
                sheet._ready.clear()
        try:
            sheet.end_file()
        except NotationError as error:
            sheet._refuse(error)
        sheet.end_game()
        if sheet._ended:
            sheet._ended.absorb(sheet.draft)
        sheet._release()
        yield from sheet._ready

    # Games

    def begin(self) -> None:
        self.draft = Draft(self._source, variant=SMALL, dialects=(self.read_move,))
        self.is_a_game = False
        self._board: BaseBoard | None = None
        self._steps_played = 0
        self._numbered: tuple[int, int] | None = None
        """The last move number, and how many moves came before it."""

    def settle_start(self) -> None:
        """Give `draft` its position, if that has waited for more lines."""

    def finish(self) -> None:
        """Check and complete `draft`, which has all its lines."""

    def end_file(self) -> None:
        """Refuse whatever is left half read."""

    def end_game(self) -> None:
        if not self.is_a_game:
            return
        try:
            self.settle_start()
            self.finish()
        except NotationError as error:
            self._refuse(error)
        self._ended = self.draft
        self.begin()

    def resume(self) -> None:
        """Go on to a side line, of the game that has just ended if no other has begun."""
        if self._ended and not self.is_a_game:
            self._ended.absorb(self.draft)
            self.draft, self._ended, self.is_a_game = self._ended, None, True
        self.draft.has_branches, self._numbered = True, None

    def mark_as_game(self, number: int) -> None:
        self._release()
        self.is_a_game, self.draft.line = True, self.draft.line or number

    def set_position(self, number: int, position: str) -> None:
        self.end_game()
        self.mark_as_game(number)
        self.draft.position, self.draft.position_line = position, number

    def closing_draft(self, number: int) -> Draft:
        """End the game, and return it so that the line can say how. Two lines may do so."""
        self.end_game()
        if not self._ended:
            self.draft.warn(number, "ignored an ending that follows no game")
        # A side line's end is not the game's.
        return self._ended if self._ended and not self._ended.has_branches else Draft(self._source)

    def _release(self) -> None:
        if self._ended and not self._ended.failure:  # A bad game went out at its first fault.
            self._ready.append(self._ended)
        self._ended = None

    def _refuse(self, error: NotationError) -> None:
        self.mark_as_game(error.line or 0)
        if self.draft.fail(error):
            self._ready.append(self.draft)

    def board(self) -> BaseBoard | None:
        """The position so far, or None after a fault, which the replay will report."""
        draft = self.draft
        if draft.failure or self._steps_played < 0:
            return None
        try:
            if not self._board:
                self.settle_start()
            board = self._board = self._board or BaseBoard(SMALL, draft.position)
            for kind, _, text in draft.steps[self._steps_played :]:
                if kind == "move" and text in NULL_MOVES:
                    raise IllegalMoveError("the line ends at its null move")
                if kind == "move":
                    board._play(self.read_move(board, text))
        except NotationError:
            self._steps_played = -1
            return None
        self._steps_played = len(draft.steps)
        return board

    @classmethod
    def is_a_first_move(cls, step: re.Match[str]) -> bool:
        return bool(step["move"]) and cls._is_legal(_START, step["move"])

    @classmethod
    def _is_legal(cls, board: BaseBoard | None, text: str) -> bool:
        try:
            return bool(board and cls.read_move(board, text))
        except NotationError:
            return False

    # Lines

    def read_own_line(self, number: int, text: str, plain: str) -> int | None:
        """Read what the form begins a line with, such as a position. Return how much, if any."""
        raise NotImplementedError

    def read_ending(self, number: int, plain: str) -> bool:
        """Whether the text ends a game."""
        if (result := result_of(plain_word(plain))) and result != "*":  # That begins a comment.
            self.closing_draft(number).state_result(number, result)
        elif plain.lower() in ("resign", "resigns"):
            draft = self.closing_draft(number)
            draft.presumed_result, draft.headers["Termination"] = "loss", "resign"
        elif plain == "/":
            self.end_game()
        else:
            return False
        return True

    def read_line(self, number: int, line: str) -> None:
        self.draft.count(number, line)
        text, plain = tidy(line)
        if not text or RULE.fullmatch(plain):
            self._after_break = True
            return
        if mark := COMMENT_MARK.match(plain):
            self.add_comment(number, line.strip()[mark.end() :])
            self._after_break = True
            return
        start = self.read_own_line(number, line.strip(), plain)
        if start is None and usi.BOARD.match(plain.removeprefix("position sfen ")):
            start = self._read_sfen(number, plain)
        end, moves = self._read_moves(number, text, plain, start or 0)
        self._after_break, self._moves_on_last_line = not moves, moves or self._moves_on_last_line
        gap = SKIP_GAP.match(plain, end)
        assert gap
        if rest := plain[gap.end() :]:
            self._read_rest(number, text[gap.end() :], rest, is_whole_line=not end)

    def _read_sfen(self, number: int, plain: str) -> int | None:
        words = plain.split()
        position = usi.take_position(words)
        if not position or position.split()[1:2] not in (["b"], ["w"]):
            return None
        self.set_position(number, position)
        self.draft.squares_are_open = True
        rest = plain.split(maxsplit=len(plain.split()) - len(words))[-1] if words else ""
        return len(plain) - len(rest)

    def _read_moves(self, number: int, text: str, plain: str, start: int) -> tuple[int, int]:
        """Return where they end, and how many there were."""
        moves = 0
        while True:
            if step := self.STEP.match(plain, start):
                if self.draft.moves and not self.draft.has_branches:
                    self._look_for_a_new_game(number, step, is_first_on_line=not moves)
                self.mark_as_game(number)
                self._check_number(number, step)
                self.draft.add_move(number, step["move"] or step["null"])
                self.draft.add_move(number, (step["glyph"] or "").strip())
                start, moves = step.end(), moves + 1
            elif self.draft.moves and (aside := ASIDE.match(plain, start)):
                self.add_comment(number, text[slice(*aside.span(aside.lastindex or 0))])
                start = aside.end()
            else:
                return start, moves

    def _look_for_a_new_game(self, line: int, step: re.Match[str], is_first_on_line: bool) -> None:
        """Begin one at move 1, or below a break where the move can do nothing else."""
        is_first = step["number"] == "1" and not step["dots"]
        is_apart = is_first_on_line and (self._after_break or self._moves_on_last_line > 1)
        if not (is_first or is_apart) or not self.is_a_first_move(step):
            return
        if is_first:
            self.end_game()
        elif not step["number"] and not self._is_legal(self.board(), step["move"]):
            self.end_game()
            self.draft.warn(line, "a new game begins here, as the one above cannot go on so")
        elif not step["number"] and self._is_an_opening(step):
            self.draft.warn(
                line,
                "read as going on from above; if it is a new game, put a line with / before it",
            )

    def _is_an_opening(self, first: re.Match[str]) -> bool:
        """Whether a line has several moves, and all could be played from the start."""
        board, step = BaseBoard(SMALL), self.STEP.match(first.string, first.start())
        while step and step["move"] and self._is_legal(board, step["move"]):
            board._play(self.read_move(board, step["move"]))
            step = self.STEP.match(first.string, step.end())
        return not step and len(board.move_stack) > 1

    def _check_number(self, line: int, step: re.Match[str]) -> None:
        if not step["number"]:
            return
        written, moves = int(step["number"]), self.draft.moves
        if self._numbered:
            advance, plies = written - self._numbered[0], moves - self._numbered[1]
            if advance not in (plies, plies // 2, (plies + 1) // 2):
                self.draft.warn(line, f"move {written} follows move {self._numbered[0]}")
        self._numbered = written, moves

    def _read_rest(self, number: int, text: str, plain: str, is_whole_line: bool) -> None:
        if self.read_ending(number, plain):
            return
        draft = self.draft
        if mark := COMMENT_MARK.match(plain):
            self.add_comment(number, text[mark.end() :])
        elif self.DAMAGED_MOVE.match(plain) or (draft.moves and _NUMBERED.match(plain)):
            draft.moves += 1  # So that the next game's first move is not taken for this one's.
            cause = f"malformed move {quoted(text)}: expected a move such as {self.EXAMPLE}"
            raise draft.error(number, cause)
        elif is_whole_line and not self.is_a_game:
            draft.pass_over(number, text)
        else:
            draft.note_unread(number, text)
            draft.warn(number, f"kept as a comment, not read as moves: {quoted(text)}")
            self.add_comment(number, text)

    def add_comment(self, number: int, text: str) -> None:
        self.draft.steps.append(("comment", number, text))
