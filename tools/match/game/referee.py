"""Plays one game between two engines."""

from collections.abc import Callable, Sequence

from notation import Board, Outcome, Score, Side

from ...engines.client import EngineClient
from ...errors import ForfeitError, MatchError
from ...players.replies import Answer
from ...players.time_control import AnyLimit, Clock, as_time_control
from ...values import printable
from .adjudication import GameRules
from .record import FORFEIT, GameRecord, timestamp

_LONGEST_DETAIL = 300

Observer = Callable[[Answer | None, Sequence[Clock]], object]
"""Told of the start, with no answer, and then of each move."""


def play_game(
    first: EngineClient,
    second: EngineClient,
    limit: AnyLimit | None = None,
    *,
    opening: Board | None = None,
    rules: GameRules | None = None,
) -> GameRecord:
    """Referees a game from the opening, which is left as it is, or from the start.

    An engine whose spec has a limit uses that instead of `limit`. One that crashes, cheats or
    runs out of time loses, and is restarted when it is next used.
    """
    board = opening.copy() if opening else Board(first.variant)
    if first is second:
        raise MatchError("an engine needs two processes to play itself: open it twice")
    if not first.variant is second.variant is board.variant:
        raise MatchError("both engines and the opening must be for the same variant")
    return Referee((first, second), limit, board, rules or GameRules()).play()


def forfeited_game(names: Sequence[str], opening: Board, absent: Side, cause: str) -> GameRecord:
    unplayed = (None,) * len(opening.move_stack)
    return GameRecord(
        variant=opening.variant.name,
        first=names[0],
        second=names[1],
        result=Outcome(absent.opponent, FORFEIT).result(),
        reason=FORFEIT,
        detail=printable(cause)[:_LONGEST_DETAIL],
        sfen=opening.root().sfen(),
        opening_plies=len(unplayed),
        moves=tuple(move.usi() for move in opening.move_stack),
        scores=unplayed,
        depths=unplayed,
        times=unplayed,
        finished=timestamp(),
    )


class Referee:
    """Of one game, which it plays on the board that it is given."""

    def __init__(
        self,
        engines: tuple[EngineClient, ...],
        limit: AnyLimit | None,
        board: Board,
        rules: GameRules,
    ) -> None:
        self.engines, self.board, self.rules = engines, board, rules
        self.clocks = []
        for engine in engines:
            if not (own_limit := engine.spec.limit or limit):
                raise MatchError(f"{engine.name} has no limit of time, nodes or depth")
            self.clocks.append(Clock(as_time_control(own_limit), rules.time_margin))
        self.opening_plies = len(board.move_stack)
        self.answers: list[Answer] = []
        self.scores: list[Score | None] = [None] * self.opening_plies
        """Kept only for a rule that needs them."""
        self.side = Side.FIRST
        """Whose engine is being talked to, and so whose fault a forfeit is."""

    def play(self, observer: Observer | None = None) -> GameRecord:
        first, second = self.engines
        with first._ending_on_fault(), second._ending_on_fault():
            return self._play(observer)

    def _play(self, observer: Observer | None) -> GameRecord:
        detail = ""
        try:
            outcome = self._play_out(observer)
        except ForfeitError as fault:
            outcome = Outcome(self.side.opponent, fault.reason)
            detail = printable(str(fault))[:_LONGEST_DETAIL]
            self.engines[self.side]._stop()
        for side, engine in zip(Side, self.engines, strict=True):
            try:
                if engine._root is not None:
                    engine._end_game(side, outcome.result())
            except ForfeitError:
                engine._stop()  # The game is over, so this costs it only a restart.
        return self._record(outcome, detail)

    def _play_out(self, observer: Observer | None) -> Outcome:
        board, clocks = self.board, self.clocks
        adjudicates = self.rules.resign or self.rules.draw
        for self.side in Side:
            self.engines[self.side]._new_game(board, clocks[self.side].limit)
        if observer:
            observer(None, clocks)
        outcome = self._verdict()
        while outcome is None:
            self.side = side = board.turn
            engine, clock = self.engines[side], clocks[side]
            answer = engine._think(board, clocks)
            if (allowance := clock.allowance) is not None and answer.seconds > allowance:
                used = f"used {answer.seconds:.3f} s of {allowance:.3f} s"
                raise ForfeitError("time", f"{engine.name} {used}")
            if answer.move is None:
                return Outcome(side.opponent, "resign")
            if allowance is not None:
                clock.charge(answer.seconds)
            board._play(answer.move)  # The client has checked it.
            self.answers.append(answer)
            if adjudicates:
                self.scores.append(answer.opinion()[0])
            if observer:
                observer(answer, clocks)
            outcome = self._verdict()
            if engine.spec.ponder and outcome is None:
                engine._ponder(board, clocks)
        return outcome

    def _verdict(self) -> Outcome | None:
        """The board comes first, so a win on the last ply that the cap allows is a win."""
        board, rules = self.board, self.rules
        if outcome := board.outcome():
            return outcome
        if rules.resign and rules.resign.applies(self.scores):
            return Outcome(board.turn, "adjudication")
        if rules.draw and rules.draw.applies(self.scores, board.ply()):
            return Outcome(None, "adjudication")
        return Outcome(None, "max_plies") if len(board.move_stack) >= rules.max_plies else None

    def _record(self, outcome: Outcome, detail: str) -> GameRecord:
        unplayed = (None,) * self.opening_plies
        opinions = [answer.opinion() for answer in self.answers]
        return GameRecord(
            variant=self.board.variant.name,
            first=self.engines[0].name,
            second=self.engines[1].name,
            result=outcome.result(),
            reason=outcome.reason,
            detail=detail,
            sfen=self.board.root().sfen(),
            opening_plies=self.opening_plies,
            moves=tuple(move.usi() for move in self.board.move_stack),
            scores=(*unplayed, *(score for score, _ in opinions)),
            depths=(*unplayed, *(depth for _, depth in opinions)),
            times=(*unplayed, *(round(answer.seconds, 4) for answer in self.answers)),
            limits=tuple(str(clock.limit) for clock in self.clocks),
            finished=timestamp(),
            authors=tuple(engine.author for engine in self.engines),
            versions=tuple(engine.version for engine in self.engines),
        )
