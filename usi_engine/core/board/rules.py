"""Turn a variant's description into the tables that move generation reads."""

import random
from collections.abc import Sequence

import cython
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.usi_engine.core.board.types import (
    DROP,
    GOLD,
    KING,
    NO_SQUARE,
    PAWN,
    PROMOTED,
    Share,
    Tables,
    piece_of,
)
from cython.cimports.usi_engine.core.intrinsics import allocate_large, free_large

Steps = Sequence[tuple[int, int]]

# In the order of FORWARD, FORWARD_DIAGONAL, SIDEWAYS_AND_BACK and BACKWARD_DIAGONAL.
STEP_GROUPS = (
    ((0, -1),),
    ((-1, -1), (1, -1)),
    ((-1, 0), (1, 0), (0, 1)),
    ((-1, 1), (1, 1)),
)


class Grid:
    """A board's geometry, as bitboards."""

    def __init__(self, files: int, ranks: int) -> None:
        self.files = files
        self.ranks = ranks

    def reach(self, square: int, side: int, steps: Steps) -> int:
        """Where `steps`, which are written for side 0, lead from `square`."""
        row, column = divmod(square, self.files)
        sign = -1 if side else 1
        return sum(
            1 << ((row + sign * down) * self.files + column + sign * right)
            for right, down in steps
            if 0 <= row + sign * down < self.ranks and 0 <= column + sign * right < self.files
        )

    def column(self, column: int) -> int:
        return sum(1 << (row * self.files + column) for row in range(self.ranks))

    def far_ranks(self, side: int, count: int) -> int:
        top = (1 << (count * self.files)) - 1
        return top << ((self.ranks - count) * self.files) if side else top


class Rules:
    """One variant's tables. `steps` has each kind's (column, row) offsets, from PAWN upwards."""

    def __init__(
        self,
        *,
        files: int,
        ranks: int,
        steps: Sequence[Steps],
        promotion_ranks: int,
        repetition_limit: int,
        perpetual_check_loses: bool,
        check_rule: bool,
        try_rule: bool,
        drop_limits: bool,
    ) -> None:
        self.tables = cython.cast(cython.pointer[Tables], allocate_large(cython.sizeof(Tables)))
        if not self.tables:
            raise MemoryError
        tables: cython.pointer[Tables] = self.tables
        grid = Grid(files, ranks)
        tables.files = files
        tables.squares = files * ranks
        tables.board = grid.far_ranks(0, ranks)
        tables.not_left_edge = tables.board ^ grid.column(0)
        tables.not_right_edge = tables.board ^ grid.column(files - 1)
        tables.repetition_limit = repetition_limit
        tables.perpetual_check_loses = perpetual_check_loses
        tables.check_rule = check_rule
        tables.drop_limits = drop_limits
        for side in range(2):
            for square in range(32):
                tables.count_bits[side][0][square] = 15 << 4 * side
                tables.count_bits[side][1][square] = 14 << 4 * side
            last_rank = grid.far_ranks(side, 1)
            tables.goal[side] = last_rank if try_rule else 0
            tables.pawn_drops[side] = tables.board ^ (last_rank if drop_limits else 0)
            for square in range(files * ranks):
                for group, group_steps in enumerate(STEP_GROUPS):
                    tables.sources[side][square][group] = grid.reach(square, 1 - side, group_steps)
            for kind, kind_steps in enumerate(steps, PAWN):
                promotes = kind < KING and kind + PROMOTED <= len(steps)
                zone = grid.far_ranks(side, promotion_ranks) if promotes else 0
                self._place(grid, side, kind, kind_steps, zone)
            self._pass_turn(side)
        self._draw_keys()

    def __dealloc__(self) -> None:
        free_large(self.tables, cython.sizeof(Tables))

    def _place(self, grid: Grid, side: int, kind: int, steps: Steps, zone: int) -> None:
        groups = [index for index, group in enumerate(STEP_GROUPS) if group[0] in steps]
        if set(steps) != {step for index in groups for step in STEP_GROUPS[index]}:
            raise ValueError(f"the core cannot represent a piece with the steps {steps}")
        must_promote = grid.far_ranks(side, 1) if kind == PAWN else 0
        tables: cython.pointer[Tables] = self.tables
        piece: cython.int = piece_of(side, kind)
        if kind <= GOLD:
            tables.shares[piece][DROP + kind].reserves[side][kind] = 1
        for square in range(grid.files * grid.ranks):
            here = 1 << square
            reach = grid.reach(square, side, steps)
            promoting = reach if here & zone else reach & zone
            useful = reach & ~promoting if kind == PAWN else reach
            tables.steps[piece][square] = reach
            tables.origins[piece][square] = grid.reach(square, 1 - side, steps)
            tables.options[piece][square] = reach & ~must_promote | promoting << 32
            tables.useful_options[piece][square] = useful | promoting << 32

            share: cython.pointer[Share] = cython.address(tables.shares[piece][square])
            share.pieces[square] = piece
            for target in range(grid.files * grid.ranks):
                if reach >> target & 1:
                    share.attacks[target] = 1 << 4 * side
            share.masks.occupied[side] = here
            for group in groups:
                share.masks.steppers[group] = here
            if kind == PAWN and tables.drop_limits:
                share.masks.pawn_files[side] = grid.column(square % grid.files)
            if kind == KING:
                share.kings[side] = (square - NO_SQUARE) & 255

    def _pass_turn(self, side: int) -> None:
        step = 1 - 2 * side
        for captured in range(16):
            share: cython.pointer[Share] = cython.address(self.tables.turn_shares[side][captured])
            share.side = step & 255
            share.reserves[side][captured & 3] = captured != 0
            for kind in range(PAWN, GOLD + 1):
                share.pieces[DROP + kind] = piece_of(step, 0) & 255

    def _draw_keys(self) -> None:
        # A fixed seed makes searches repeatable.
        draw = random.Random(0).getrandbits
        side_key = draw(64)
        for side in range(2):
            # The low 16 bits of a key tell boards apart, whatever the reserves hold.
            held = [draw(48) << 16 for _ in range(4)]
            for captured in range(16):
                gain = held[captured & 3] if captured else 0
                key = gain - side_key if side else gain + side_key
                self.tables.turn_keys[side][captured] = key % (1 << 64)
            for kind in range(PAWN, 8):
                keys: cython.pointer[uint64_t] = self.tables.keys[piece_of(side, kind)]
                if kind <= GOLD:
                    keys[DROP + kind] = held[kind]
                for square in range(self.tables.squares):
                    keys[square] = draw(64)
