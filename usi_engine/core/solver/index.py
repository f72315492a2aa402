"""Numbers the 3x4 positions: by block, then layout, then ownership.

The order is the table file's, so any change here needs a new file version.
"""

import cython
from cython.cimports.usi_engine.core.solver.index import (
    CODES,
    PLAIN_CODES,
    SWAPPED,
    Frame,
    index,
)
from cython.cimports.usi_engine.core.solver.types import (
    BLOCKS,
    ENEMY_KING,
    FAR_RANK,
    FILES,
    KING,
    KITSUNE,
    KODAMA,
    NEAR_RANK,
    PAIRS,
    PLACES,
    PROMOTED,
    RESERVE,
    SQUARES,
    TANUKI,
)

BLOCK_COUNT: int = BLOCKS

_STRAIGHT = ((0, -1), (-1, 0), (1, 0), (0, 1))
_DIAGONAL = ((-1, -1), (1, -1), (-1, 1), (1, 1))
_STEPS = {
    (TANUKI, 0): _STRAIGHT,
    (KITSUNE, 0): _DIAGONAL,
    (KODAMA, 0): _STRAIGHT[:1],
    (KODAMA, PROMOTED): _STRAIGHT + _DIAGONAL[:2],
    (KING, 0): _STRAIGHT + _DIAGONAL,
}
_FREE_SQUARES = SQUARES - 2


def _fill_reach() -> None:
    for (first, promoted), steps in _STEPS.items():
        for square in range(SQUARES):
            row, column = divmod(square, FILES)
            for mine, up in ((0, -1), (1, 1)):
                targets = sum(
                    1 << (row + up * down) * FILES + column + right
                    for right, down in steps
                    if 0 <= column + right < FILES and 0 <= row + up * down < SQUARES // FILES
                )
                for piece in (first, first + 1):
                    index.reach[mine][piece][square | promoted] = targets


def _fill_symmetries() -> None:
    flipped, mirrored = list(range(PLACES)), list(range(PLACES))
    for square in range(SQUARES):
        row, column = divmod(square, FILES)
        for promoted in (0, PROMOTED):
            flipped[square | promoted] = (SQUARES - FILES * (row + 1) + column) | promoted
            mirrored[square | promoted] = (FILES * (row + 1) - 1 - column) | promoted
    for pair in range(PAIRS):
        second, first = divmod(pair, PLACES)
        index.flipped[pair] = flipped[first] + PLACES * flipped[second]
        index.mirrored[pair] = mirrored[first] + PLACES * mirrored[second]


def _pairs(squares: list[int]) -> list[tuple[int, int]]:
    """The places of a pair in the order of their codes, those without promotion first."""
    plain = [(RESERVE, RESERVE), *((square, RESERVE) for square in squares)]
    plain += [(low, high) for low in squares for high in squares if low < high]
    promoted = [(first | PROMOTED, second) for first, second in plain[1:]]
    for first, second in plain[1 + len(squares) :]:
        promoted += [(first, second | PROMOTED), (first | PROMOTED, second | PROMOTED)]
    return plain + promoted


def _fill_frame(number: cython.int, block: cython.int, mirrored: cython.bint) -> None:
    frame: cython.pointer[Frame] = cython.address(index.frames[number])
    frame.block, frame.mirrored = block, mirrored
    kings: cython.int = index.kings[block]
    index.frame_of[index.mirrored[kings] if mirrored else kings] = number
    code: cython.int
    for code in range(CODES):
        pair: cython.int = index.pair[block][code]
        if mirrored:
            pair = index.mirrored[pair]
        frame.code[pair // PLACES + pair % PLACES * PLACES] = code | SWAPPED
        frame.code[pair] = code


def _fill_blocks() -> None:
    block = frame = 0
    for kings in range(PAIRS):
        index.frame_of[kings] = -1
    for king in range(SQUARES):
        for enemy in range(SQUARES):
            kings = king + PLACES * enemy
            barred = NEAR_RANK | 1 << king | index.reach[0][ENEMY_KING][king]
            if 1 << king & FAR_RANK or 1 << enemy & barred or index.mirrored[kings] < kings:
                continue
            index.kings[block] = kings
            free = [square for square in range(SQUARES) if square not in (king, enemy)]
            for code, (first, second) in enumerate(_pairs(free)):
                index.pair[block][code] = first + PLACES * second
            # A block that is its own mirror image simply holds both images of each position.
            for mirrored in {False, index.mirrored[kings] != kings}:
                _fill_frame(frame, block, mirrored)
                frame += 1
            block += 1


def _fill_layouts() -> None:
    """Number the triples of pairs that share no square. Every block has the same ones."""
    squares = cython.declare(cython.int[201])
    for code, pair in enumerate(_pairs(list(range(_FREE_SQUARES)))):
        squares[code] = sum(1 << place % PROMOTED for place in pair if place != RESERVE)
    word: cython.int = 0
    tanuki: cython.int
    kitsune: cython.int
    kodama: cython.int
    for tanuki in range(PLAIN_CODES):
        for kitsune in range(PLAIN_CODES):
            if squares[tanuki] & squares[kitsune]:
                continue
            index.row[tanuki][kitsune] = word
            for kodama in range(CODES):
                if not squares[kodama] & (squares[tanuki] | squares[kitsune]):
                    index.column[tanuki][kitsune][kodama] = word - index.row[tanuki][kitsune]
                    index.codes[word][0] = tanuki
                    index.codes[word][1] = kitsune
                    index.codes[word][2] = kodama
                    word += 1


_fill_reach()
_fill_symmetries()
_fill_blocks()
_fill_layouts()
