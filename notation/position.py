"""The rulebook: what may be played in a position, and who has won there.

No piece slides, so there are no pins and no blocks. A move can only be unsafe if it takes the
koropokkuru to an attacked square, or leaves a piece that already attacks it on the board.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from .moves import Move
from .pieces import SIDES, Piece, PieceType, Side
from .variants import Variant


class Outcome(NamedTuple):
    """How a game ended."""

    winner: Side | None
    """None for a draw."""
    reason: str
    """checkmate, no_moves, capture, try, repetition or perpetual_check."""

    def result(self) -> str:
        """As PGN writes it: `1-0` when the first player wins."""
        return "1/2-1/2" if self.winner is None else ("1-0", "0-1")[self.winner]


_piece = cache(Piece)
_Danger = tuple[Outcome | None, list[int]]
"""An end by capture or by a try, and the checkers that the side to move must answer."""


@cache
def _from_own_end(squares: int, side: Side) -> range:
    return range(squares) if side else range(squares)[::-1]


class Position:
    """The board, the reserves and the side to move, without a history."""

    __slots__ = ("_around", "_danger", "_steps", "cells", "homes", "reserves", "turn", "variant")

    def __init__(
        self,
        variant: Variant,
        cells: list[Piece | None],
        reserves: list[dict[PieceType, int]],
        turn: Side,
    ) -> None:
        self.variant = variant
        self.cells = cells
        self.reserves = reserves
        """By side: a count for each of `variant.reserve_types`, in that order."""
        self.turn = turn
        leaders = [Piece(variant.koropokkuru, side) for side in SIDES]
        self.homes = [cells.index(piece) if piece in cells else None for piece in leaders]
        """By side: where its koropokkuru stands, if it has one."""
        self._steps = variant.steps
        self._around = variant.steps[leaders[0]]
        self._danger: _Danger | None = None

    def copy(self) -> Position:
        reserves = [reserve.copy() for reserve in self.reserves]
        return Position(self.variant, self.cells.copy(), reserves, self.turn)

    def mirror(self) -> Position:
        cells = [self.cells[twin] for twin in self.variant.grid.mirrored]
        return Position(self.variant, cells, self.copy().reserves, self.turn)

    def key(self) -> tuple[object, ...]:
        """Equal exactly when board, reserves and side to move are."""
        # In one game no piece leaves play, so the other reserve follows from the rest.
        return (*self.cells, *self.reserves[0].values(), self.turn)

    # Attacks

    def attackers(self, square: int, side: Side) -> list[int]:
        """The squares from which this side's pieces can step to `square`."""
        cells, found = self.cells, []
        for origin in self._around[square]:
            piece = cells[origin]
            if piece and piece.side is side and square in self._steps[piece][origin]:
                found.append(origin)
        return found

    def movers(self, piece_type: PieceType, target: int, besides: int | None = None) -> list[int]:
        """Where, `besides` one square, the side to move has such a piece that reaches `target`."""
        cells, steps, wanted = self.cells, self._steps, (piece_type, self.turn)
        found = []
        for origin in self._around[target]:
            piece = cells[origin]
            if piece and piece == wanted and origin != besides and target in steps[piece][origin]:
                found.append(origin)
        return found

    def checkers(self, side: Side) -> list[int]:
        """The squares of the pieces that attack this side's koropokkuru."""
        home = self.homes[side]
        return [] if home is None else self.attackers(home, SIDES[1 - side])

    # Winning

    def sudden_end(self) -> Outcome | None:
        """An end by capture or by a try, after which there is no legal move."""
        if not self.variant.check_rule and None in self.homes:
            return Outcome(SIDES[self.homes.index(None)].opponent, "capture")
        if self.variant.try_rule:
            first, second = self._has_try(SIDES[0]), self._has_try(SIDES[1])
            if first or second:
                return Outcome(None if first and second else SIDES[second], "try")
        return None

    def _has_try(self, side: Side) -> bool:
        home = self.homes[side]
        on_far_rank = home is not None and self.variant.grid.ranks_ahead[side][home] == 0
        return on_far_rank and not self.checkers(side)

    def _find_danger(self) -> _Danger:
        """Kept until the next move, since a game asks once for its end and again for that move."""
        first, second = self.homes
        ahead = self.variant.grid.ranks_ahead
        may_end = first is None or second is None or not (ahead[0][first] and ahead[1][second])
        checkers = self.checkers(self.turn) if self.variant.check_rule else []
        self._danger = self.sudden_end() if may_end else None, checkers
        return self._danger

    def outcome(self) -> Outcome | None:
        """Every end but repetition, which needs the history."""
        end, checkers = self._danger or self._find_danger()
        if end:
            return end
        # Out of check any step of another piece will do, which is much quicker to find.
        cells, turn = self.cells, self.turn
        home = self.homes[turn]
        for origin in () if checkers else _from_own_end(len(cells), turn):
            if (piece := cells[origin]) and piece.side is turn and origin != home:
                for target in self._steps[piece][origin]:
                    if (victim := cells[target]) is None or victim.side is not turn:
                        return None
        if checkers and home is not None:
            for target in self._around[home]:
                is_open = (victim := cells[target]) is None or victim.side is not turn
                if is_open and not self.attackers(target, SIDES[1 - turn]):
                    return None
        if next(self.legal_moves(), None):
            return None
        return Outcome(turn.opponent, "checkmate" if checkers else "no_moves")

    # Legal moves

    def promotion_choices(self, piece: Piece, origin: int, target: int) -> tuple[bool, ...]:
        """The values that `Move.promotion` may have on this step."""
        if piece.type.promoted is None:
            return (False,)
        ahead = self.variant.grid.ranks_ahead[piece.side]
        if piece.type is self.variant.kodama and ahead[target] == 0:
            return (True,)
        in_zone = min(ahead[origin], ahead[target]) < self.variant.promotion_ranks
        return (False, True) if in_zone else (False,)

    def legal_moves(self) -> Iterator[Move]:
        """Steps, then drops. Do not change the position while this runs."""
        end, checkers = self._danger or self._find_danger()
        if end:
            return
        cells, turn, grid = self.cells, self.turn, self.variant.grid
        for origin, piece in enumerate(cells):
            if piece and piece.side is turn:
                for target in self._steps[piece][origin]:
                    victim = cells[target]
                    if victim and victim.side is turn:
                        continue
                    if self._is_safe(origin, target, checkers):
                        for promotion in self.promotion_choices(piece, origin, target):
                            yield Move(origin, target, promotion, None, grid)
        if checkers:
            return
        for piece_type, count in self.reserves[turn].items():
            for target in grid.squares if count else ():
                if cells[target] is None and not self._broken_drop_limit(piece_type, target):
                    yield Move(None, target, False, piece_type, grid)

    def objection(self, move: Move) -> str | None:
        """Why the move is illegal, or None if it is legal."""
        origin, target, promotion, drop, grid = move
        if grid is not self.variant.grid or not 0 <= target < len(self.cells):
            return f"it is not a move on the {self.variant.grid} board"
        end, checkers = self._danger or self._find_danger()
        if end:
            return f"the game has ended by {end.reason}"
        if drop is not None and origin is None and not promotion:
            return self._objection_to_drop(drop, target, checkers)
        if drop is None and origin is not None and 0 <= origin < len(self.cells):
            return self._objection_to_step(origin, target, promotion, checkers)
        return "it is neither a step nor a drop"

    def _objection_to_step(
        self, origin: int, target: int, promotion: bool, checkers: list[int]
    ) -> str | None:
        piece, victim = self.cells[origin], self.cells[target]
        if piece is None:
            return "there is no piece on that square"
        if piece.side is not self.turn:
            return f"that {piece.type.name} is the opponent's, and the {self.turn.label} is to move"
        if target not in self._steps[piece][origin]:
            return f"the {piece.type.name} does not step that way"
        if victim and victim.side is self.turn:
            return f"the player's own {victim.type.name} is in the way"
        may_choose = promotion or piece.type is self.variant.kodama
        if may_choose and promotion not in self.promotion_choices(piece, origin, target):
            return f"the {piece.type.name} {'cannot' if promotion else 'must'} promote on this move"
        is_exposed = checkers or origin == self.homes[self.turn]
        if is_exposed and not self._is_safe(origin, target, checkers):
            return "it leaves the koropokkuru in check"
        return None

    def _objection_to_drop(
        self, piece_type: PieceType, target: int, checkers: list[int]
    ) -> str | None:
        if not self.reserves[self.turn].get(piece_type):
            return f"the {self.turn.label} has no {piece_type.name} in reserve"
        if self.cells[target]:
            return "a piece can only be dropped on an empty square"
        if checkers:
            return "it leaves the koropokkuru in check"
        return self._broken_drop_limit(piece_type, target)

    def _is_safe(self, origin: int, target: int, checkers: list[int]) -> bool:
        if origin == self.homes[self.turn] and self.variant.check_rule:
            return not self.attackers(target, SIDES[1 - self.turn])
        return not checkers or checkers == [target]

    def _broken_drop_limit(self, piece_type: PieceType, target: int) -> str | None:
        variant = self.variant
        if piece_type is not variant.kodama or not variant.drop_limits:
            return None
        kodama = Piece(piece_type, self.turn)
        if variant.grid.ranks_ahead[self.turn][target] == 0:
            return "a kodama may not be dropped on the last rank"
        if kodama in self.cells[target % variant.files :: variant.files]:
            return "the player already has a kodama on that file"
        if self.homes[1 - self.turn] in self._steps[kodama][target]:
            after = self.copy()
            after.play(Move(None, target, False, piece_type, variant.grid))
            if after.outcome():
                return "a kodama may not be dropped to give checkmate"
        return None

    # Playing

    def play(self, move: Move) -> Piece | None:
        """Play a legal move, and return the piece that it captures."""
        origin, target, promotion, drop, _ = move
        cells, turn = self.cells, self.turn
        victim = cells[target]
        if drop is not None:
            self.reserves[turn][drop] -= 1
            piece: Piece | None = _piece(drop, turn)
        else:
            assert origin is not None
            piece, cells[origin] = cells[origin], None
            if promotion:
                assert piece and piece.type.promoted
                piece = _piece(piece.type.promoted, turn)
            if origin == self.homes[turn]:
                self.homes[turn] = target
            if target == self.homes[1 - turn]:
                self.homes[1 - turn] = None
            elif victim:
                self.reserves[turn][victim.type.unpromoted] += 1
        assert piece
        cells[target], self.turn, self._danger = piece, SIDES[1 - turn], None
        if self.variant.check_rule and not self.variant.try_rule:
            # Only the piece that has moved can check.
            is_check = self.homes[1 - turn] in self._steps[piece][target]
            self._danger = None, [target] * is_check
        return victim

    def take_back(self, move: Move, victim: Piece | None) -> None:
        """Undo `play`."""
        origin, target, promotion, _, _ = move
        cells, self._danger = self.cells, None
        turn = self.turn = SIDES[1 - self.turn]
        piece, cells[target] = cells[target], victim
        assert piece
        if origin is None:
            self.reserves[turn][piece.type] += 1
            return
        cells[origin] = Piece(piece.type.unpromoted, turn) if promotion else piece
        if target == self.homes[turn]:
            self.homes[turn] = origin
        if victim and victim.type is self.variant.koropokkuru:
            self.homes[victim.side] = target
        elif victim:
            self.reserves[turn][victim.type.unpromoted] -= 1
