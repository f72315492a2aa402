# cython: infer_types=True, binding=False, boundscheck=True
# mypy: disable-error-code="has-type"
"""A game with its history, which takes and gives the caller's own objects.

Users' programs call it, so it trusts nothing. A call into Python may change the game, and no
pointer into `visits` is kept across one.
"""

import cython
from cython.cimports.cpython.object import PyObject
from cython.cimports.cpython.tuple import PyTuple_GET_ITEM
from cython.cimports.libc.stdlib import free, realloc
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.usi_engine.core.board.movegen import (
    DRAWN,
    LOST,
    UNDECIDED,
    drop_targets,
    evasion_targets,
    race_result,
)
from cython.cimports.usi_engine.core.board.position import make_move, set_up
from cython.cimports.usi_engine.core.board.rules import Rules
from cython.cimports.usi_engine.core.board.types import (
    GOLD,
    NO_MOVE,
    NO_SQUARE,
    PAWN,
    PROMOTES,
    Bitboard,
    drop_move,
    step_move,
)
from cython.cimports.usi_engine.core.game import BUCKETS, MOST_MOVES, MOVE_CODES, Visit, fill_list
from cython.cimports.usi_engine.core.intrinsics import lowest_square


class LegalMoves(list):  # type: ignore[type-arg]
    """A list of moves that also answers python-chess's `count()`."""

    def count(self, move: object = None, /) -> int:
        return len(self) if move is None else list.count(self, move)


class Vocabulary:
    """The objects that stand for one variant's numbers (see board/types.pxd).

    `steps` has each piece's targets by square. `outcomes` is by reason, and then by winner: the
    first player, the second, nobody.
    """

    def __init__(
        self,
        rules: Rules,
        codes: dict[object, int],
        pieces: tuple[object, ...],
        sides: tuple[object, ...],
        reserve_types: tuple[object, ...],
        outcomes: dict[str, list[object]],
        steps: dict[int, list[list[int]]],
    ) -> None:
        if self.rules is not None or not rules.tables:
            raise ValueError("a vocabulary is made once, from a variant's rules")
        if len(pieces) != 16 or len(sides) != 2 or len(reserve_types) != 3:
            raise ValueError("a table has the wrong length")
        by_code = {code: move for move, code in codes.items()}
        self.moves = tuple([by_code.get(number) for number in range(MOVE_CODES)])
        self.codes, self.pieces, self.sides = codes, pieces, sides
        self.reserve_types, self.outcomes = reserve_types, outcomes
        memset(self.targets, NO_SQUARE, cython.sizeof(self.targets))
        piece: cython.uint
        square: cython.uint
        index: cython.uint
        target: cython.uint
        for piece, by_square in steps.items():
            for square, targets in enumerate(by_square):
                for index, target in enumerate(targets):
                    self.targets[piece & 15][square & 31][index & 7] = target & 31
        self.rules = rules


class Game:
    """A subclass calls `_set_up`, and has a `_refuse(move)` that raises."""

    def __dealloc__(self) -> None:
        free(self.visits)

    def _set_up(
        self,
        vocabulary: Vocabulary,
        pieces: bytes,
        reserves: bytes,
        side: cython.bint,
        start: object,
    ) -> None:
        """Start from each square's piece, and each side's counts from PAWN up.

        `start` is the subclass's own note of that position, which copies share.
        """
        if vocabulary.rules is None or len(pieces) != vocabulary.rules.tables.squares:
            raise ValueError("the position is for another board")
        if len(reserves) != 6 or max(pieces) > 15:
            raise ValueError("the position has an unknown piece")
        self._make_room(1)
        position = cython.address(self.visits.position)
        set_up(position, vocabulary.rules.tables, pieces, reserves, side != 0)
        memset(self.latest, -1, cython.sizeof(self.latest))
        self.plies = 0
        self._enter(NO_MOVE)
        self.vocabulary = vocabulary
        self._start = start

    def copy(self) -> object:
        """An independent board with the same history."""
        twin: Game = Game.__new__(type(self))
        self._now()
        twin._make_room(self.plies + 1)
        memcpy(twin.visits, self.visits, (self.plies + 1) * cython.sizeof(Visit))
        memcpy(twin.latest, self.latest, cython.sizeof(self.latest))
        twin.plies, twin.legal_count = self.plies, -1
        twin._start, twin.vocabulary = self._start, self.vocabulary
        return twin

    def _now(self) -> cython.pointer[Visit]:
        if self.vocabulary is None:
            raise ValueError("this board was never set up")
        return self.visits + self.plies

    def _make_room(self, visits: cython.int) -> cython.int:
        if visits > self.capacity:
            larger: cython.p_void = cython.NULL
            if visits < 1 << 22:
                larger = realloc(self.visits, (2 * visits + 32) * cython.sizeof(Visit))
            if not larger:
                raise MemoryError
            self.visits, self.capacity = cython.cast(cython.pointer[Visit], larger), 2 * visits + 32
        return 0

    def _enter(self, move: cython.int) -> cython.void:
        """Note in the history the position that has just been written."""
        visit = self.visits + self.plies
        key = visit.position.key
        ply: cython.int = self.latest[key % BUCKETS]
        visit.move, visit.earlier = move, ply
        self.latest[key % BUCKETS] = self.plies
        while ply >= 0 and self.visits[ply].position.key != key:
            ply = self.visits[ply].earlier
        visit.first = self.visits[ply].first if ply >= 0 else self.plies
        visit.occurrences = self.visits[ply].occurrences + 1 if ply >= 0 else 1
        visit.checks_in_a_row = 0
        if move and visit.position.in_check and visit.position.tables.perpetual_check_loses:
            visit.checks_in_a_row = 1 + ((visit - 2).checks_in_a_row if self.plies > 1 else 0)
        self.legal_count = -1

    def _list_moves(self) -> cython.int:
        """Fill `legal` and return their count. The order is the caller's, not the search's."""
        position = cython.address(self._now().position)
        if self.legal_count >= 0:
            return self.legal_count
        careful: cython.bint = position.tables.check_rule
        self.legal_count = 0
        if not careful and race_result(position) != UNDECIDED:
            return 0
        count: cython.int = 0
        own: Bitboard = position.masks.occupied[position.side]
        for_others: Bitboard = evasion_targets(position) if careful else ~own
        for_king: Bitboard = ~own & ~position.threatened if careful else ~own
        index: cython.int
        while own:
            origin = lowest_square(own)
            own &= own - 1
            piece = position.pieces[origin]
            allowed: Bitboard = for_king if origin == position.kings[position.side] else for_others
            options = position.tables.options[piece][origin]
            plain: Bitboard = cython.cast(Bitboard, options) & allowed
            promoting: Bitboard = cython.cast(Bitboard, options >> 32) & allowed
            for index in range(8):
                target: cython.int = self.vocabulary.targets[piece][origin][index]
                if target == NO_SQUARE:
                    break
                self.legal[count] = step_move(origin, target)
                count += plain >> target & 1
                self.legal[count] = step_move(origin, target) | PROMOTES
                count += promoting >> target & 1
        kind: cython.int
        for kind in range(GOLD, PAWN - 1, -1):
            if position.reserves[position.side][kind] and not (careful and position.in_check):
                squares: Bitboard = drop_targets(position, kind)
                while squares:
                    self.legal[count] = drop_move(kind, lowest_square(squares))
                    count += 1
                    squares &= squares - 1
        self.legal_count = count
        return count

    def _find(self, move: object) -> cython.int:
        """The code of a legal move, with its promotion if that is compulsory; else NO_MOVE."""
        address = cython.cast(cython.pointer[PyObject], move)
        index: cython.int
        for index in range(self._list_moves()):
            if PyTuple_GET_ITEM(self.vocabulary.moves, self.legal[index]) == address:
                return self.legal[index]
        code: cython.int = self.vocabulary.codes.get(move, -1)
        # A step is listed before its promotion.
        for index in range(self._list_moves()):
            if self.legal[index] == code or self.legal[index] == code | PROMOTES:
                return self.legal[index]
        return NO_MOVE

    @property
    def legal_moves(self) -> LegalMoves:
        """Empty once the game has ended, unless it ended by repetition."""
        moves = LegalMoves.__new__(LegalMoves)
        found = cython.declare(cython.pointer[PyObject][MOST_MOVES])
        count = self._list_moves()
        index: cython.int
        for index in range(count):
            found[index] = PyTuple_GET_ITEM(self.vocabulary.moves, self.legal[index])
        fill_list(moves, found, count)
        return moves

    def push(self, move: object, /) -> None:
        """Play a move, or raise `IllegalMoveError`. Play may go on past a repetition."""
        code: cython.int = self._find(move)
        if not code:
            self._refuse(move)
            return
        self._make_room(self.plies + 2)
        visit = self.visits + self.plies
        make_move(cython.address(visit.position), code, cython.address((visit + 1).position))
        self.plies += 1
        self._enter(code)

    def pop(self) -> object:
        """Take back the last move and return it. Raises `IndexError` if there is none."""
        visit = self._now()
        if not self.plies:
            raise IndexError("there is no move to take back")
        self.latest[visit.position.key % BUCKETS] = visit.earlier
        self.plies -= 1
        self.legal_count = -1
        return self.vocabulary.moves[visit.move]

    @property
    def move_stack(self) -> list[object]:
        """A new list of the moves played so far."""
        moves: list[object] = []
        while len(moves) < self.plies:
            moves.append(self.vocabulary.moves[self.visits[len(moves) + 1].move])
        return moves

    @property
    def turn(self) -> object:
        side = self._now().position.side
        return self.vocabulary.sides[side]

    def key(self) -> int:
        """A 64-bit hash of board, reserves and side to move, which is the same in every run."""
        return self._now().position.key

    def piece_map(self) -> dict[int, object]:
        """The pieces on the board, by square."""
        position = self._now().position
        pieces = {}
        square: cython.int
        for square in range(NO_SQUARE):
            if position.pieces[square]:
                pieces[square] = self.vocabulary.pieces[position.pieces[square] & 15]
        return pieces

    def reserve(self, side: cython.int) -> dict[object, int]:
        """How many the side holds of each piece that can be dropped, zeros included."""
        if side != 0 and side != 1:
            raise ValueError("a side is Side.FIRST or Side.SECOND")
        position = self._now().position
        types, held = self.vocabulary.reserve_types, position.reserves[side]
        return {types[0]: held[GOLD], types[1]: held[GOLD - 1], types[2]: held[PAWN]}

    def is_check(self) -> bool:
        """Whether the koropokkuru of the side to move is attacked, on either board."""
        return self._now().position.in_check

    def is_repetition(self, count: object = None) -> bool:
        """Whether this position has occurred `count` times; by default, enough to end the game."""
        visit = self._now()
        occurrences, limit = visit.occurrences, visit.position.tables.repetition_limit
        return occurrences >= (count or limit)

    def is_game_over(self) -> bool:
        visit = self._now()
        return visit.occurrences >= visit.position.tables.repetition_limit or not self._list_moves()

    def outcome(self) -> object:
        """The winner and the reason, or None while the game goes on."""
        visit = self._now()
        position = cython.address(visit.position)
        side = position.side
        if not position.tables.check_rule:
            if position.kings[0] == NO_SQUARE or position.kings[1] == NO_SQUARE:
                return self._outcome_for(position.kings[0] == NO_SQUARE, "capture")
            race = race_result(position)
            if race != UNDECIDED:
                return self._outcome_for(2 if race == DRAWN else side ^ (race == LOST), "try")
        if not self._list_moves():
            mated: cython.bint = position.tables.check_rule and position.in_check
            return self._outcome_for(side ^ 1, "checkmate" if mated else "no_moves")
        if visit.occurrences < max(position.tables.repetition_limit, 2):
            return None
        moves_each = (self.plies - visit.first) // 2
        if visit.checks_in_a_row >= moves_each:
            return self._outcome_for(side, "perpetual_check")
        if (visit - 1).checks_in_a_row >= moves_each:
            return self._outcome_for(side ^ 1, "perpetual_check")
        return self._outcome_for(2, "repetition")

    def _outcome_for(self, winner: cython.int, reason: str) -> object:
        return self.vocabulary.outcomes[reason][winner]
