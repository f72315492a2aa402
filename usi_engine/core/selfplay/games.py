# cython: infer_types=True
"""The engine plays itself, and each position that it searches becomes a training sample."""

import cython
from cython.cimports.libc.math import powf
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.usi_engine.core.board.exchange import exchange_reaches
from cython.cimports.usi_engine.core.board.movegen import (
    DRAWN,
    LOST,
    UNDECIDED,
    WON,
    legal_moves,
    race_result,
)
from cython.cimports.usi_engine.core.board.types import MAX_MOVES, Position, captured_piece
from cython.cimports.usi_engine.core.search.node import advance_root
from cython.cimports.usi_engine.core.search.repetition import begin_past, plies_since_first
from cython.cimports.usi_engine.core.search.root import begin_search, deepen
from cython.cimports.usi_engine.core.search.scores import is_decided
from cython.cimports.usi_engine.core.search.state import State, root_frame
from cython.cimports.usi_engine.core.search.transposition import next_generation
from cython.cimports.usi_engine.core.selfplay.games import (
    BRANCH_SCORE,
    BRANCH_TRIES,
    ENTERED_SHARE,
    EXTRA_OPENING_PLIES,
    HOPELESS_SCORE,
    LATE_PLY,
    LATE_SHARE,
    MAX_DEPTH,
    MAX_OPENING_PLIES,
    MAX_OPENING_SCORE,
    MAX_PLIES,
    MIN_OPENING_PLIES,
    PLAYED_OUT_ODDS,
    WANDER_ODDS,
    WANDER_PLIES,
    Plan,
)
from cython.cimports.usi_engine.core.selfplay.samples import (
    OPENS_GAME,
    RESULT_SHIFT,
    SECOND_TO_MOVE,
    UNSETTLED,
    WANDERS,
    Sample,
    pack_sample,
    score_of,
    unpack_sample,
)


def play_games(
    state: cython.pointer[State],
    plan: cython.pointer[Plan],
    positions: cython.int,
    samples: cython.pointer[Sample],
) -> cython.int:
    """Play whole games from the root for `positions` samples, and up to MAX_PLIES more."""
    root = cython.address(root_frame(state).position)
    start: Position = root[0]
    count: cython.int = 0
    while count < positions:
        first_ply = choose_branch(root, plan, samples, count)
        if not first_ply:
            root[0] = start
        begin_past(cython.address(state.past), root)
        if play_opening(state, plan, first_ply):
            count += play_game(state, plan, first_ply, samples + count)
    return count


def entered_kings(position: cython.pointer[Position]) -> cython.int:
    """How many kings stand in their far half of the board."""
    half: cython.int = position.tables.squares // 2
    return (position.kings[0] < half) + (position.kings[1] >= half)


def choose_branch(
    root: cython.pointer[Position],
    plan: cython.pointer[Plan],
    samples: cython.pointer[Sample],
    count: cython.int,
) -> cython.int:
    """Perhaps put a late, level position of an earlier game at the root. Its ply, or 0 if not.

    Strong players keep a game level for far longer than these shallow searches do.
    """
    seed = cython.address(plan.seed)
    lot = draw_below(seed, 100)
    if lot >= LATE_SHARE + ENTERED_SHARE or not count:
        return 0
    for _ in range(BRANCH_TRIES):
        sample = samples + draw_below(seed, count)
        if sample.ply >= LATE_PLY and -BRANCH_SCORE < score_of(sample) < BRANCH_SCORE:
            unpack_sample(sample, root.tables, False, root)
            # Of those with both kings entered, the ends of games have not been played on yet.
            is_open: cython.bint = entered_kings(root) == 2 and sample.flags & WANDERS
            if is_open if lot < ENTERED_SHARE else entered_kings(root) < 2:
                return sample.ply
    return 0


def draw_below(seed: cython.pointer[uint64_t], limit: cython.int) -> cython.int:
    # A linear congruential generator with Knuth's constants; its high bits are the good ones.
    seed[0] = seed[0] * cython.cast(uint64_t, 6364136223846793005) + 1
    return (seed[0] >> 32) * limit >> 32


def think(
    state: cython.pointer[State], moves: cython.p_int, count: cython.int, nodes: cython.int
) -> cython.int:
    """Deepen until `nodes` have been searched, finishing that depth, and return the score."""
    next_generation(state.transpositions)
    begin_search(state, moves, count, cython.cast(uint64_t, nodes) * 8)
    depth: cython.int = 1
    while deepen(state, depth, 1) and state.nodes < cython.cast(uint64_t, nodes):
        if depth == MAX_DEPTH or is_decided(state.root_moves[0].score):
            break
        depth += 1
    return state.root_moves[0].score


def final_result(state: cython.pointer[State], count: cython.int) -> cython.int:
    """How the game has ended for the mover, who has `count` moves. Any third occurrence draws."""
    position = cython.address(root_frame(state).position)
    if not count:
        return (UNDECIDED if position.tables.check_rule else race_result(position)) or LOST
    if plies_since_first(cython.address(state.past), position.key, 3) >= 0:
        return DRAWN
    return DRAWN if state.past.length > MAX_PLIES else UNDECIDED


def play_opening(
    state: cython.pointer[State], plan: cython.pointer[Plan], first_ply: cython.int
) -> cython.bint:
    """Play a few random moves, or one to leave an earlier game. Whether the game goes on."""
    position = cython.address(root_frame(state).position)
    seed = cython.address(plan.seed)
    plies = MIN_OPENING_PLIES + draw_below(seed, MAX_OPENING_PLIES - MIN_OPENING_PLIES + 1)
    moves = cython.declare(cython.int[MAX_MOVES])
    plies += EXTRA_OPENING_PLIES if plan.resign_score else 0
    for _ in range(1 if first_ply else plies):
        count = legal_moves(position, moves)
        if final_result(state, count) != UNDECIDED:
            return False
        move = moves[draw_below(seed, count)]
        if plan.resign_score and not exchange_reaches(position, move, 0):
            move = moves[draw_below(seed, count)]
        advance_root(state, move)
    return True


def likely_result(seed: cython.pointer[uint64_t], score: cython.int) -> cython.int:
    """A result by lot, at the odds of `score`. A sure win would make leads look too large."""
    return WON if draw_below(seed, 1000) * (1 + powf(10, -score / 400.0)) < 1000 else LOST


def is_given_up(
    position: cython.pointer[Position],
    plan: cython.pointer[Plan],
    sample: cython.pointer[Sample],
    began_entered: cython.bint,
) -> cython.bint:
    """Whether this search and the one before it both put one side far ahead.

    Once both kings have entered a game can go on for long, so that is left to those begun so.
    """
    entered = entered_kings(position)
    if entered == 2 and not began_entered:
        return True
    # A lead against a king that has entered may lead nowhere, which only play can show.
    margin: cython.int = max(plan.resign_score, HOPELESS_SCORE if entered else 0)
    score, earlier = score_of(sample), score_of(sample - 1)
    if (sample.flags ^ (sample - 1).flags) & SECOND_TO_MOVE:
        earlier = -earlier
    return min(score, earlier) >= margin or max(score, earlier) <= -margin


def play_game(
    state: cython.pointer[State],
    plan: cython.pointer[Plan],
    first_ply: cython.int,
    samples: cython.pointer[Sample],
) -> cython.int:
    """Play one game, until a side sees a forced win, and return how many samples it gave."""
    position = cython.address(root_frame(state).position)
    seed = cython.address(plan.seed)
    may_resign: cython.bint = plan.resign_score and draw_below(seed, PLAYED_OUT_ODDS)
    began_entered: cython.bint = entered_kings(position) == 2
    widest: cython.int = (
        plan.resign_score // 2 if may_resign and not began_entered else MAX_OPENING_SCORE
    )
    moves = cython.declare(cython.int[MAX_MOVES])
    recorded: cython.int = 0
    while True:
        ply = first_ply + state.past.length - 1
        count = legal_moves(position, moves)
        result = final_result(state, count)
        if result != UNDECIDED:
            break
        move = moves[draw_below(seed, count)]
        if count > 1:
            score = think(state, moves, count, plan.nodes)
            if not recorded and max(score, -score) > widest:
                return 0
            best = state.root_moves[0].move
            flags: cython.int = 0 if recorded else OPENS_GAME
            if position.in_check or (
                captured_piece(position, best) and exchange_reaches(position, best, 1)
            ):
                flags |= UNSETTLED
            sample = samples + recorded
            pack_sample(position, ply, score, best, flags, sample)
            recorded += 1
            if is_decided(score):
                result = WON if score > 0 else LOST
                break
            if may_resign and recorded > 1 and is_given_up(position, plan, sample, began_entered):
                sample.flags |= WANDERS
                result = likely_result(seed, score)
                break
            wanders: cython.bint = ply < WANDER_PLIES and draw_below(seed, WANDER_ODDS) == 0
            if not wanders or flags & UNSETTLED or not exchange_reaches(position, move, 0):
                move = best
            sample.flags |= WANDERS * (move != best)
        advance_root(state, move)

    half_points: cython.int = 2 if result == WON else 1 if result == DRAWN else 0
    index: cython.int
    for index in range(recorded):
        same_side: cython.bint = samples[index].flags & SECOND_TO_MOVE == position.side
        samples[index].flags |= (half_points if same_side else 2 - half_points) << RESULT_SHIFT
    return recorded
