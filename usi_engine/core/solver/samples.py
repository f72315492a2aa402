"""Training samples with exact values, drawn from where a search would look.

The table as a whole is mostly lopsided positions that no game reaches. So fallible players play
games, and each move has a side line like those of a search: one side tries anything, and the
other answers well.
"""

from collections.abc import Sequence

import cython
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.libc.string import memset
from cython.cimports.usi_engine.core.board import types
from cython.cimports.usi_engine.core.intrinsics import allocate_large, free_large, prefetch
from cython.cimports.usi_engine.core.selfplay.games import draw_below
from cython.cimports.usi_engine.core.selfplay.samples import (
    OPENS_GAME,
    RESULT_SHIFT,
    Sample,
    pack_sample,
)
from cython.cimports.usi_engine.core.solver.moves import (
    IN_TABLE,
    Successor,
    attacks,
    classify,
    generate,
    offset_of,
    tidy,
)
from cython.cimports.usi_engine.core.solver.reader import whole_table
from cython.cimports.usi_engine.core.solver.samples import (
    CAREFUL,
    CARELESS,
    GAME_PLIES,
    OPENING_PLIES,
    SHORTEST_PLIES,
    SIDE_LINE_PLIES,
)
from cython.cimports.usi_engine.core.solver.types import (
    BLOCK_POSITIONS,
    BLOCKS,
    ENEMY_KING,
    KING,
    PROMOTED,
    RESERVE,
    Position,
    owners_of,
    place_of,
    square_of,
)


class Sampler:
    """`centipawns` has the score for each byte of the table."""

    def __init__(self, table: bytes, centipawns: Sequence[int], seed: uint64_t) -> None:
        self.table, self.plies = table, whole_table(table)
        self.centipawns, self.seed = centipawns, seed
        self.taken = cython.cast(cython.p_uchar, allocate_large(BLOCKS * BLOCK_POSITIONS))
        if not self.taken:
            raise MemoryError

    def __dealloc__(self) -> None:
        free_large(self.taken, BLOCKS * BLOCK_POSITIONS)

    def draw(self, start: Position, count: cython.int) -> bytes:
        """So many samples, from games that begin at `start`."""
        if classify(start) != IN_TABLE:
            raise ValueError("the start must be a position of the table")
        storage = bytearray(count * cython.sizeof(Sample))
        self.next = cython.cast(cython.pointer[Sample], cython.cast(cython.p_char, storage))
        self.end = self.next + count
        with cython.nogil:
            while self.next < self.end:
                first: cython.pointer[Sample] = self.next
                self._play_game(start)
                if first < self.next:
                    first.flags |= OPENS_GAME
        return bytes(storage)

    def _play_game(self, position: Position) -> cython.void:
        seed: cython.pointer[uint64_t] = cython.address(self.seed)
        opening: cython.int = draw_below(seed, OPENING_PLIES + 1)
        sloppiness: cython.int = CAREFUL + draw_below(seed, 4 * CAREFUL)
        ply: cython.int
        step: cython.int
        for ply in range(GAME_PLIES):
            self._record(position, ply)
            side_line: Position = position
            careless: cython.int = draw_below(seed, 2)
            for step in range(draw_below(seed, SIDE_LINE_PLIES + 1)):
                side_line = self._choose(side_line, CARELESS if step & 1 == careless else CAREFUL)
                if not side_line:
                    break
                self._record(side_line, ply + step + 1)
            position = self._choose(position, CARELESS if ply < opening else sloppiness)
            if not position:
                break

    def _choose(self, position: Position, sloppiness: cython.int) -> Position:
        """The position after the move that looks best through noise, or 0 when the end is near."""
        successors = cython.declare(Successor[48])
        offsets = cython.declare(cython.int[48])
        count: cython.int = 0
        number: cython.int
        for number in range(generate(position, successors)):
            if classify(successors[number].position) == IN_TABLE:
                successors[count] = successors[number]
                offsets[count] = offset_of(successors[count].position)
                prefetch(self.plies + offsets[count])
                count += 1
        chosen: Position = 0
        best: cython.int = 0
        for number in range(count):
            plies: cython.int = self.plies[offsets[number]]
            if 0 < plies < SHORTEST_PLIES:
                if plies & 1:
                    continue
                return 0
            looks: cython.int = draw_below(cython.address(self.seed), sloppiness)
            looks -= self.centipawns[plies]
            if not chosen or looks > best:
                chosen, best = successors[number].position, looks
        return chosen

    def _record(self, position: Position, ply: cython.int) -> cython.void:
        if self.next == self.end or attacks(position, False) & 1 << square_of(position, KING):
            return
        # A position met n times is taken about sqrt(2n) times, which leaves room for rare ones.
        offset: cython.int = offset_of(tidy(position))
        if draw_below(cython.address(self.seed), self.taken[offset] + 1):
            return
        self.taken[offset] = min(self.taken[offset] + 1, 255)

        board = cython.declare(types.Position)
        memset(cython.address(board), 0, cython.sizeof(board))
        piece: cython.int
        for piece in range(ENEMY_KING + 1):
            side: cython.int = ~(owners_of(position) | 1 << KING) >> piece & 1
            kind: cython.int = types.KING if piece >= KING else types.GOLD - piece // 2
            place: cython.int = place_of(position, piece)
            if place == RESERVE and piece < KING:
                board.reserves[side][kind] += 1
            else:
                kind += types.PROMOTED if place & PROMOTED else 0
                board.pieces[square_of(position, piece)] = types.piece_of(side, kind)
        score: cython.int = self.centipawns[self.plies[offset]]
        half_points: cython.int = 1 + (score > 0) - (score < 0)
        flags: cython.int = half_points << RESULT_SHIFT
        pack_sample(cython.address(board), ply, score, types.NO_MOVE, flags, self.next)
        self.next += 1
