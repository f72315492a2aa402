"""UCI, the Universal Chess Interface, as variant GUIs and match runners use it."""

from collections.abc import Callable
from typing import ClassVar

from notation import Board, Move, Side

from ..fast_board import FastBoard
from ..limits import Limit
from ..options import EVAL_FILE, SKILL_LEVEL, Option
from ..search import Line, Score
from ..wdl import win_draw_loss
from .answers import Search
from .go import Go
from .jobs import Job
from .position import Game
from .session import PIECE_LETTERS, SHOW_WDL, VARIANT
from .thinking import mate_in_moves
from .universal import UniversalSession


class UciSession(UniversalSession):
    """White moves first, mates count whole moves, and option names have spaces."""

    protocol = "uci"
    clock_letters: ClassVar = {Side.FIRST: "w", Side.SECOND: "b"}
    no_move = "(none)"
    file_kind = "string"
    push = staticmethod(Board.push_uci)
    parse = staticmethod(Board.parse_uci)

    def speller(self, game: Game) -> Callable[[Move], str]:
        return _with_lishogi_letter if self.value_of(PIECE_LETTERS) == "lishogi" else Move.uci

    def option_name(self, option: Option) -> str:
        if option in (VARIANT, SHOW_WDL):
            return f"UCI_{option.name}"
        # Stockfish's spelling, which clients know.
        return "EvalFile" if option is EVAL_FILE else option.name.replace("_", " ")

    def job_for(self, go: Go, game: Game) -> Job:
        moves = go.count("mate")
        return self.search_for(go, game, self.limit_for(go, moves and 2 * moves - 1), _UciSearch)


def _with_lishogi_letter(move: Move) -> str:
    return move.usi(lishogi=True)[0] + move.uci()[1:] if move.drop else move.uci()


class _UciSearch(Search):
    """A search whose `info` lines are enough to judge the game by, as variantfishtest does."""

    def score_text(self, score: Score) -> str:
        mate = score.mate
        text = f"cp {score.centipawns}" if mate is None else f"mate {mate_in_moves(mate)}"
        if self._session.value_of(SHOW_WDL):
            drawn = score.centipawns == 0 and self._is_exact()
            chances = (0, 1000, 0) if drawn else win_draw_loss(score, self.board.variant)
            text += " wdl {} {} {}".format(*chances)
        return text

    def _is_exact(self) -> bool:
        strong = self._analysis or self._session.value_of(SKILL_LEVEL) == SKILL_LEVEL.high
        return strong and self._session.engine.is_solved(self.board)

    def run(self) -> None:
        if self._limit.mate and self._solve_by_checks():
            return
        super().run()
        if self._session.persona.searches and self.lines and self.lines[0].score.centipawns == 0:
            self.lines = [self._level_line(self.lines[0]), *self.lines[1:]]

    def finish(self) -> None:
        outcome = None if self.lines else self.board.outcome()
        if outcome:
            self._session.write(
                f"info depth 0 score {'cp' if outcome.winner is None else 'mate'} 0"
            )
        super().finish()

    def _solve_by_checks(self) -> bool:
        """Most mates are by checks alone, and those are found far sooner."""
        if self._root_moves or self._multipv > 1 or self.held or not self.board.variant.check_rule:
            return False
        engine = self._session.engine_for(self.board)
        moves = engine.find_mate(self.board, self._limit, control=self.control).moves
        # The clock has been started, and must not start again for the search.
        self._limit = self._limit.untimed()
        if moves:
            self.lines = [Line(Score.from_mate(len(moves)), moves, len(moves), len(moves), 0, 0)]
        return bool(moves)

    def _level_line(self, line: Line) -> Line:
        """A zero score with a one-move line claims a draw, so make it so only when it is one."""
        after = FastBoard(self.board)
        after.push(line.pv[0])
        if after.is_game_over():
            return line._replace(pv=line.pv[:1])
        if len(line.pv) > 1:
            return line
        reply = self._session.engine.analyse(after.board(), Limit(depth=1))[0].pv[0]
        return line._replace(pv=(*line.pv, reply))
