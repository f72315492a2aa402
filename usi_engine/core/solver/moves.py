"""The 3x4 rules on the solver's positions, forwards and one position at a time.

The retrograde analysis shares none of this, which is what makes verifying it worth the time.
"""

import cython
from cython.cimports.usi_engine.core.intrinsics import lowest_square
from cython.cimports.usi_engine.core.solver.index import flip, index, mirror_position
from cython.cimports.usi_engine.core.solver.moves import IN_TABLE, UNSETTLED, WIN, Successor
from cython.cimports.usi_engine.core.solver.types import (
    BOARD,
    ENEMY_KING,
    FAR_RANK,
    KING,
    KITSUNE,
    KODAMA,
    NEAR_RANK,
    OWNERS_SHIFT,
    OWNERSHIPS,
    PROMOTED,
    RESERVE,
    SQUARE_BITS,
    TANUKI,
    TURN_SHIFT,
    Position,
    occupied_squares,
    owners_of,
    place_of,
    square_of,
    with_place,
)

WIN_SCORE: int = WIN
# The first piece of each pair, in the order of a variant's piece types.
_PAIRS = (KODAMA, KITSUNE, TANUKI, KING)


def pack(pieces: list[tuple[int, int | None, bool, bool]], second_to_move: bool) -> int:
    """Make a position from all eight pieces: (type, square or None, promoted, is the mover's).

    Types count as in a variant. Ranks count from the far side of the side to move.
    """
    position: Position = cython.cast(Position, second_to_move) << TURN_SHIFT
    used = set()
    for kind, square, promoted, movers in pieces:
        piece: cython.int = _PAIRS[kind]
        piece += not movers if piece == KING else piece in used
        used.add(piece)
        place: cython.int = RESERVE if square is None else square | (PROMOTED if promoted else 0)
        position = with_place(position, piece, place)
        if movers and piece < KING:
            position |= cython.cast(Position, 1) << (OWNERS_SHIFT + piece)
    return tidy(position)


def unpack(position: Position) -> list[tuple[int, int | None, bool, bool]]:
    """The pieces of a position, as `pack` takes them."""
    owners: cython.int = owners_of(position) | 1 << KING
    return [
        (
            _PAIRS.index(piece & ~1),
            None if place_of(position, piece) == RESERVE else square_of(position, piece),
            place_of(position, piece) >= PROMOTED,
            owners & 1 << piece != 0,
        )
        for piece in range(ENEMY_KING + 1)
    ]


def describe(position: Position, move: cython.int) -> tuple[int, int | None, int, bool]:
    """The type, origin (None for a drop), target and promotion of a move from `Reader.moves`."""
    piece: cython.int = move >> 8
    place: cython.int = place_of(position, piece)
    origin = None if place == RESERVE else place & SQUARE_BITS
    return _PAIRS.index(piece & ~1), origin, move & SQUARE_BITS, (move ^ place) & PROMOTED != 0


def is_over(position: Position) -> bool:
    successors = cython.declare(Successor[48])
    return classify(position) in (-WIN, 0, WIN) or not generate(position, successors)


def successors_of(position: Position) -> list[tuple[int, int]]:
    """Each move of an unfinished game: its number, and the position after it."""
    successors = cython.declare(Successor[48])
    return [
        (successors[at].piece << 8 | successors[at].target, tidy(successors[at].position))
        for at in range(generate(position, successors))
    ]


def folded(position: Position) -> int:
    """One number for a position and its mirror image, whichever player is to move."""
    position &= ~(cython.cast(Position, 1) << TURN_SHIFT)
    return min(tidy(position), tidy(mirror_position(position)))


def is_decided_within(position: Position, plies: cython.int, wins: cython.bint) -> cython.bint:
    """Whether the side to move `wins`, or else loses, in so many plies, by trying every line."""
    score: cython.int = classify(position)
    if score <= WIN:
        return (score if wins else -score) >= WIN - plies
    if plies <= 0:
        return False
    successors = cython.declare(Successor[48])
    number: cython.int
    for number in range(generate(position, successors)):
        if is_decided_within(successors[number].position, plies - 1, not wins) == wins:
            return wins
    return not wins


def tidy(position: Position) -> Position:
    """Put twins in a fixed order, so that equal positions are equal numbers."""
    piece: cython.int
    for piece in range(0, KING, 2):
        owners: cython.int = owners_of(position) >> piece & 3
        first: cython.int = place_of(position, piece)
        second: cython.int = place_of(position, piece + 1)
        if first > second or (first == second and owners == 1):
            position = with_place(with_place(position, piece, second), piece + 1, first)
            if owners == 1 or owners == 2:
                position ^= cython.cast(Position, 3) << (OWNERS_SHIFT + piece)
    return position


def classify(position: Position) -> cython.int:
    """The score if the game is over or the koropokkuru can be taken; else how to find it."""
    king: cython.int = 1 << square_of(position, KING)
    enemy_king: cython.int = 1 << square_of(position, ENEMY_KING)
    if not king & BOARD:
        return -WIN
    can_capture: cython.bint = attacks(position, True) & enemy_king != 0
    lost: cython.bint = enemy_king & NEAR_RANK != 0 and not can_capture
    if king & FAR_RANK and not attacks(position, False) & king:
        return 0 if lost else WIN
    if lost:
        return -WIN
    if can_capture:
        return WIN - 1
    return UNSETTLED if king & FAR_RANK else IN_TABLE


def attacks(position: Position, mover: cython.bint) -> cython.int:
    """The squares that the side to move, or else its opponent, attacks."""
    owners: cython.int = owners_of(position) | 1 << KING
    squares: cython.int = 0
    piece: cython.int
    for piece in range(ENEMY_KING + 1):
        owned: cython.int = (owners >> piece & 1) == mover
        squares |= index.reach[mover][piece][place_of(position, piece)] & -owned
    return squares


def generate(position: Position, successors: cython.pointer[Successor]) -> cython.int:
    """List the moves of an unfinished game, and return how many there are."""
    owners: cython.int = owners_of(position) | 1 << KING
    occupied: cython.int = occupied_squares(position)
    standing = cython.declare(cython.char[13])
    own: cython.int = 0
    piece: cython.int
    for piece in range(ENEMY_KING + 1):
        standing[square_of(position, piece)] = piece
        own |= (owners >> piece & 1) << square_of(position, piece)

    count: cython.int = 0
    movers: cython.int = owners
    while movers:
        piece = lowest_square(movers)
        movers &= movers - 1
        place: cython.int = place_of(position, piece)
        targets: cython.int = index.reach[True][piece][place] & ~own
        if place == RESERVE:
            if not piece & 1 and movers & 2 << piece and place_of(position, piece + 1) == RESERVE:
                continue  # its twin makes the same drops
            targets = BOARD & ~occupied
        while targets:
            square: cython.int = lowest_square(targets)
            targets &= targets - 1
            target: cython.int = square | place & PROMOTED
            if (piece & ~1) == KODAMA and place != RESERVE and 1 << square & FAR_RANK:
                target |= PROMOTED
            after: Position = with_place(position, piece, target)
            gained: cython.int = 0
            if occupied & 1 << square:
                after = with_place(after, standing[square], RESERVE)
                gained = 1 << standing[square]
            opponents: Position = ~(owners | gained) & (OWNERSHIPS - 1)
            turn: Position = ~position >> TURN_SHIFT & 1
            successors[count].position = (
                flip(after) | opponents << OWNERS_SHIFT | turn << TURN_SHIFT
            )
            successors[count].piece = piece
            successors[count].target = target
            count += 1
    return count
