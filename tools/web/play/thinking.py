"""Our engine's answers to the page: a move, lines, a mate and a review."""

from collections.abc import Callable, Iterable
from random import randint

from notation import Board, Move
from notation.score import encode_score
from usi_engine import Control, Engine, Limit
from usi_engine.options import SEED
from usi_engine.skill import FULL_STRENGTH

from ...analysis.judgement import MoveReview, turning_point
from ...analysis.lines import AnyLine, expected_result
from ...analysis.review import review_backwards
from ...analysis.sentences import LANGUAGES, sentence
from ...analysis.twins import distinct_moves
from .messages import Message, RefusalError, board_of, field, number

MOVE_SECONDS = 1
"""For a move in a game without a clock."""
LONGEST_SEARCH = 600
MOST_LINES = 5
_LONGEST_CLOCK = 86_400
# The page's clock also runs while the question and the answer travel.
_OVERHEAD_MILLISECONDS = 200
_REVIEW_NODES = 60_000
_SHOWN_PLIES = 12


class Steering:
    """Carries one question's news out, and a stop in."""

    def __init__(self, report: Callable[[Message], None]) -> None:
        self.report = report
        self.is_stopped = False
        self._on_stop: Callable[[], object] = lambda: None

    def stop(self) -> None:
        self.is_stopped = True
        self._on_stop()

    def on_stop(self, action: Callable[[], object]) -> None:
        """Replaces the action before. It may be called twice."""
        self._on_stop = action
        if self.is_stopped:
            action()

    def control(self) -> Control:
        """For the next search."""
        control = Control()
        self.on_stop(control.stop)
        return control


class Thinker:
    """Takes one question at a time."""

    def __init__(self) -> None:
        options = {"Move_Overhead": _OVERHEAD_MILLISECONDS, "Seed": randint(1, SEED.high)}
        # Its only notes are about the 3x4 table, for which the page has a button.
        self._engine = Engine(options=options, on_message=lambda note: None)

    def answer(self, question: Message, steering: Steering) -> Message:
        ways = {
            "move": self._move,
            "analyse": self._analyse,
            "mate": self._mate,
            "review": self._review,
        }
        if (way := ways.get(field(question, "ask", str))) is None:
            raise RefusalError("there is no such question")
        board = board_of(question)
        if self._engine.variant is not board.variant:
            self._engine.variant = board.variant
        return way(board, question, steering)

    def _move(self, board: Board, question: Message, steering: Steering) -> Message:
        self._engine.configure({"Skill_Level": int(number(question, "level", 0, FULL_STRENGTH))})
        limit = Limit(time=MOVE_SECONDS)
        if clock := clock_of(question):
            first, second, increment = clock
            limit = Limit(
                first_clock=first,
                second_clock=second,
                first_increment=increment,
                second_increment=increment,
            )
        move = self._engine.play(board, limit, control=steering.control()).move
        return {"move": move and move.usi()}

    def _analyse(self, board: Board, question: Message, steering: Steering) -> Message:
        """Where the table has the position, every move gets a line. Else mirror twins get one."""
        limit = Limit(time=number(question, "seconds", 0, LONGEST_SEARCH))
        count, exact = int(number(question, "count", 1, MOST_LINES)), self._engine.is_solved(board)
        known = {
            "exact": exact,
            "solvable": board.variant.try_rule and not self._engine.is_solved(Board(board.variant)),
            "book": lines_data(self._engine.book_lines(board)),
        }
        lines = self._engine.analyse(
            board,
            limit,
            multipv=max(count, len(board.legal_moves)) if exact else count,
            root_moves=None if exact else distinct_moves(board),
            control=steering.control(),
            on_lines=lambda lines: steering.report({**known, "lines": lines_data(lines)}),
        )
        return {**known, "lines": lines_data(lines)}

    def _mate(self, board: Board, question: Message, steering: Steering) -> Message:
        limit = Limit(time=number(question, "seconds", 0, LONGEST_SEARCH))
        found = self._engine.find_mate(board, limit, control=steering.control())
        return {"status": found.status, "moves": _spelt(found.moves)}

    def _review(self, board: Board, question: Message, steering: Steering) -> Message:
        self._engine.new_game()
        reviews: list[MoveReview] = []
        for review in review_backwards(_Adviser(self._engine, steering), board):
            if steering.is_stopped:
                raise RefusalError("the review was stopped")
            reviews.append(review)
            steering.report({"share": len(reviews) / len(board.move_stack)})
        reviews.reverse()
        winner = question.get("winner")
        turn = turning_point(reviews, next((r.side for r in reviews if r.side == winner), None))
        return {
            "moves": [_review_data(review) for review in reviews],
            "turning_point": turn and turn.ply - reviews[0].ply,
        }


class _Adviser:
    """With a limit of nodes, a game gets the same review on any computer."""

    def __init__(self, engine: Engine, steering: Steering) -> None:
        self._engine, self._steering = engine, steering
        self.is_exact = engine.is_solved

    def best_line(self, board: Board) -> AnyLine:
        return self._search(board, None, None)

    def line_of(self, board: Board, move: Move, depth: int | None) -> AnyLine:
        return self._search(board, [move], depth or 1)

    def _search(self, board: Board, moves: list[Move] | None, depth: int | None) -> AnyLine:
        limit, control = Limit(nodes=_REVIEW_NODES, depth=depth), self._steering.control()
        return self._engine.analyse(board, limit, root_moves=moves, control=control)[0]


def clock_of(question: Message) -> tuple[float, ...] | None:
    """The seconds of the `first` and the `second` player, and the `increment`."""
    if not (clock := field(question, "clock", dict, {})):
        return None
    return tuple(number(clock, key, 0, _LONGEST_CLOCK) for key in ("first", "second", "increment"))


def lines_data(lines: Iterable[AnyLine]) -> list[Message]:
    """Scores are for the side to move."""
    return [
        {
            "score": encode_score(line.score),
            "expected": expected_result(line.score),
            "depth": line.depth,
            "moves": _spelt(line.pv[:_SHOWN_PLIES]),
        }
        for line in lines
        if line.pv
    ]


def _review_data(review: MoveReview) -> Message:
    data: Message = {"score": encode_score(review.played.score), "depth": review.played.depth}
    if review.judgement and (reason := review.reason):
        data["fault"] = {
            "nag": review.judgement.nag,
            "sentences": {language: sentence(reason, language) for language in LANGUAGES},
            "line": _spelt(reason.line),
            "missed": reason.is_missed,
            "better": review.best.pv[0].usi(),
        }
    return data


def _spelt(moves: Iterable[Move]) -> list[str]:
    return [move.usi() for move in moves]
