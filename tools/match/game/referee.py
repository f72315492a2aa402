"""Plays one game between two players, and trusts neither with the board or the clock."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from copy import copy
from dataclasses import replace
from time import perf_counter

from notation import Board, Outcome, Score, Side

from ...connections.pipes import Pipes
from ...connections.process import MEGABYTE
from ...engines.connect import open_engine
from ...engines.usi import UNKNOWN_MATE_PLIES
from ...errors import BreachError, ForfeitError, MatchError
from ...players.player import GameView, Player, play_reply
from ...players.replies import Reply
from ...players.time_control import AnyLimit, Clock, as_time_control
from ...values import printable
from .adjudication import GameRules
from .record import FORFEIT, GameRecord, timestamp, usi_of

_LONGEST_DETAIL = 300
_LONGEST_DIAGNOSIS = 12_000

Observer = Callable[[Reply | None, Sequence[Clock]], object]
"""Told of the start, with no reply, and then of each move."""


def play_game(
    first: Player | Callable[..., object],
    second: Player | Callable[..., object],
    limit: AnyLimit | None = None,
    *,
    opening: Board | None = None,
    rules: GameRules | None = None,
) -> GameRecord:
    """Referees a game from the opening, which is left as it is, or from the start.

    A player with a limit of its own uses that instead of `limit`. One that crashes, cheats or
    runs out of time loses, and is restarted when it is next used. A bot's function gets a process
    for this game.
    """
    variants = [each.variant for each in (first, second) if isinstance(each, Player)]
    board = opening.copy() if opening else Board(variants[0]) if variants else Board()
    if variants and first is second:
        raise MatchError("an engine needs two processes to play itself: open it twice")
    if any(variant is not board.variant for variant in variants):
        raise MatchError("both engines and the opening must be for the same variant")
    with ExitStack() as stack:
        players = [
            each
            if isinstance(each, Player)
            else stack.enter_context(open_engine(each, board.variant))
            for each in (first, second)
        ]
        for player in sorted(players, key=id):  # In one order, or two games could block.
            stack.enter_context(player.exclusive_use)
        return Referee(players, limit, board, rules or GameRules()).play()


def _plies_to_agreed_mate(replies: Sequence[Reply]) -> int:
    """How many are left by the winner's count, if the last two moves announce the same end."""
    mates = [reply.score.mate for reply in replies[-2:] if reply.score and reply.score.mate]
    if len(mates) < 2 or mates[0] * mates[1] > 0 or max(mates) >= UNKNOWN_MATE_PLIES:
        return 0
    # Each counts from before its own move.
    return max(mates[0] - 2, mates[1] - 1, 0)


def forfeited_game(names: Sequence[str], opening: Board, absent: Side, cause: str) -> GameRecord:
    return _record_of(names, opening, Outcome(absent.opponent, FORFEIT), cause)


def _record_of(
    names: Sequence[str],
    board: Board,
    outcome: Outcome,
    cause: str,
    replies: Sequence[Reply] = (),
    times: Sequence[float] = (),
) -> GameRecord:
    unplayed = (None,) * (len(board.move_stack) - len(replies))
    detail, _, diagnosis = cause.partition("\n")
    return GameRecord(
        variant=board.variant.name,
        first=names[0],
        second=names[1],
        result=outcome.result(),
        reason=outcome.reason,
        detail=printable(detail)[:_LONGEST_DETAIL],
        diagnosis=diagnosis[-_LONGEST_DIAGNOSIS:],
        sfen=board.root().sfen(),
        opening_plies=len(unplayed),
        moves=tuple(map(usi_of, board.move_stack)),
        scores=(*unplayed, *(reply.score for reply in replies)),
        depths=(*unplayed, *(reply.depth for reply in replies)),
        times=(*unplayed, *(round(seconds, 4) for seconds in times)),
        finished=timestamp(),
    )


class Referee:
    """Of one game, which it plays on the board that it is given."""

    def __init__(
        self,
        players: Sequence[Player],
        limit: AnyLimit | None,
        board: Board,
        rules: GameRules,
    ) -> None:
        self.players, self.board, self.rules = players, board, rules
        self.clocks = []
        for player in players:
            if not (own_limit := player.limit or limit):
                raise MatchError(f"{player.name} has no limit of time, nodes or depth")
            self.clocks.append(Clock(as_time_control(own_limit), rules.time_margin))
        self.views = [GameView(board, side, [*map(copy, self.clocks)]) for side in Side]
        self.replies: list[Reply] = []
        self.times: list[float] = []
        self.scores: list[Score | None] = [None] * len(board.move_stack)
        """Kept only for a rule that needs them."""
        self.cap = rules.max_plies
        self.connections: list[Pipes | None] = [None, None]
        """Those that the game began with, since a player drops its own after a fault."""
        self.side = Side.FIRST
        """Who is being talked to, and so whose fault a forfeit is."""

    def play(self, observer: Observer | None = None) -> GameRecord:
        try:
            return self._play(observer)
        except BaseException:
            for player in self.players:
                player.abandon_game()
            raise

    def _play(self, observer: Observer | None) -> GameRecord:
        cause = ""
        usages: list[tuple[float, int] | None] = [None, None]
        try:
            outcome = self._play_out(observer)
        except ForfeitError as fault:
            outcome = Outcome(self.side.opponent, fault.reason)
            cause = str(fault)
            if isinstance(fault, BreachError):  # It may not have got as far as a connection.
                usages[self.side] = fault.usage
            self.players[self.side].abandon_game()
        for player, view in zip(self.players, self.views, strict=True):
            try:
                player.end_game(view, outcome.result())
            except ForfeitError:
                player.abandon_game()  # The game is over, so this costs it only a restart.
            if player.connection:
                player.connection.pause(between_games=True)
        for side, pipes in enumerate(self.connections):
            if pipes:
                usages[side] = pipes.warden().take_usage()
        return self._record(outcome, cause, usages)

    def _play_out(self, observer: Observer | None) -> Outcome:
        board, views = self.board, self.views
        adjudicates = self.rules.resign or self.rules.draw
        for self.side in Side:
            self.players[self.side].new_game(views[self.side])
            if pipes := self.players[self.side].connection:
                self.connections[self.side] = pipes
                pipes.warden()
                pipes.pause()
        if observer:
            observer(None, self.clocks)
        names, outcome = [player.name for player in self.players], self._verdict()
        while outcome is None:
            self.side = side = board.turn
            player = self.players[side]
            reply, seconds = self._ask(player, side)
            if reply.move is None:
                return Outcome(side.opponent, "resign")
            move = play_reply(board, names[side], reply)
            for view in views:
                view.moves.append(move)
            self.replies.append(reply)
            self.times.append(seconds)
            if adjudicates:
                self.scores.append(reply.score)
            if observer:
                observer(reply, self.clocks)
            if (outcome := self._verdict()) is None:
                player.ponder(views[side])
        return outcome

    def _ask(self, player: Player, side: Side) -> tuple[Reply, float]:
        """The reply, and the time that is charged for it, whatever time the reply claims."""
        began = perf_counter()
        reply = player.choose_move(self.views[side])
        # A connection knows when the answer came, which may be well before we could read it.
        pipes = player.connection
        seconds = pipes.seconds if pipes and pipes.asked >= began else perf_counter() - began
        if pipes and pipes.is_guarded:
            pipes.pause()
        if (allowance := self.clocks[side].allowance) is not None:
            if seconds > allowance:
                raise ForfeitError(
                    "time", f"{player.name} used {seconds:.3f} s of {allowance:.3f} s"
                )
            for clocks in (self.clocks, *(view.clocks for view in self.views)):
                clocks[side].charge(seconds)
        return reply if isinstance(reply, Reply) else Reply(reply), seconds

    def _verdict(self) -> Outcome | None:
        """The board comes first, so a win on the last ply that the cap allows is a win."""
        board, rules = self.board, self.rules
        if outcome := board.outcome():
            return outcome
        if rules.resign and rules.resign.applies(self.scores):
            return Outcome(board.turn, "adjudication")
        if rules.draw and rules.draw.applies(self.scores, board.ply()):
            return Outcome(None, "adjudication")
        if len(board.move_stack) == rules.max_plies:
            self.cap += _plies_to_agreed_mate(self.replies)
        return Outcome(None, "max_plies") if len(board.move_stack) >= self.cap else None

    def _record(
        self, outcome: Outcome, cause: str, usages: Sequence[tuple[float, int] | None]
    ) -> GameRecord:
        names = [player.name for player in self.players]
        return replace(
            _record_of(names, self.board, outcome, cause, self.replies, self.times),
            limits=tuple(str(clock.limit) for clock in self.clocks),
            cpu_seconds=tuple(usage and round(usage[0], 2) for usage in usages),
            peak_memory_mb=tuple(usage and round(usage[1] / MEGABYTE, 1) for usage in usages),
            authors=tuple(player.identity.author for player in self.players),
            versions=tuple(player.identity.version for player in self.players),
        )
