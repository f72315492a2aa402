"""The search's constants, in one place so that they can be tuned together.

Margins are in centipawns and grow with depth; exchange margins are in the units of
`core/board/exchange.py`, where a kodama is 100. Reductions are in 1/1024 ply. A technique is turned
off by the end of its range, which is how each is tested against its absence.
"""

from typing import NamedTuple


class Parameter(NamedTuple):
    default: int
    low: int
    high: int


PARAMETERS = {
    "aspiration_window": Parameter(28, 10, 30000),
    # After failing high at the root, search again up to so many plies less.
    "aspiration_retreat": Parameter(2, 0, 4),
    # A move that was reduced this much gets a ply back if it improved its side's evaluation. Any
    # reduced move loses another if it worsened that by the swing.
    "deepen_reduction": Parameter(2, 1, 128),
    "shallow_swing": Parameter(80, 0, 30000),
    # Cut off when the evaluation is far above the window, or drop to quiescence when far below.
    "reverse_futility_depth": Parameter(8, 0, 16),
    "reverse_futility_base": Parameter(11, 0, 200),
    "reverse_futility_doubt": Parameter(32, 0, 256),
    "reverse_futility_margin": Parameter(50, 20, 400),
    "reverse_futility_improving": Parameter(54, 0, 300),
    # That margin grows with either side's lead, each heavy piece that the opponent can drop, and
    # any piece that hangs.
    "reverse_futility_lead": Parameter(18, 0, 128),
    "reverse_futility_reserve": Parameter(21, 0, 100),
    "reverse_futility_hanging": Parameter(35, 0, 200),
    "razor_depth": Parameter(3, 0, 8),
    "razor_margin": Parameter(212, 50, 1200),
    # A null move is searched (base + slope * depth) / 64 plies less, and one more for each margin.
    "null_move_depth": Parameter(3, 1, 128),
    "null_move_base": Parameter(228, 64, 448),
    "null_move_slope": Parameter(23, 0, 48),
    "null_move_margin": Parameter(160, 50, 1000),
    # Shallower nodes never wait for the table, and know only their thread's recent entries.
    "table_depth": Parameter(3, 1, 8),
    # Cut off when a search of up to four plies less ended this far above the window.
    "table_cut_margin": Parameter(260, 50, 30000),
    # From this depth on, a node with no move in the table is searched one ply less.
    "unknown_node_depth": Parameter(5, 2, 128),
    # Only checks are searched after (base + slope * depth²) / 16 moves, or half that if worsening.
    "late_move_base": Parameter(120, 16, 8192),
    "late_move_slope": Parameter(24, 4, 80),
    "futility_depth": Parameter(6, 0, 16),
    "futility_base": Parameter(100, 0, 600),
    "futility_margin": Parameter(29, 0, 500),
    # A quiet move's surprise is how far the policy rates it below the best, in eighths of a logit.
    # It counts against the move in ordering and futility, and beyond base + slope * depth the move
    # is skipped.
    "policy_weight": Parameter(490, 0, 2000),
    "futility_surprise": Parameter(5, 0, 100),
    "policy_limit_base": Parameter(18, 0, 127),
    "policy_limit_slope": Parameter(5, 0, 40),
    "policy_limit_improving": Parameter(8, 0, 40),
    # Skip moves that lose this much in an exchange, or that have failed this often.
    "quiet_exchange_margin": Parameter(110, 0, 400),
    "capture_exchange_margin": Parameter(148, 20, 1000),
    "check_exchange_margin": Parameter(138, 20, 1000),
    "history_prune_margin": Parameter(2570, 300, 65536),
    "singular_depth": Parameter(5, 3, 128),
    "singular_margin": Parameter(11, 2, 60),
    "double_extension_margin": Parameter(42, 0, 10000),
    "check_extension": Parameter(1, 0, 1),
    # A late move is reduced by base + slope * ln(depth) * ln(move number), and these adjustments.
    "reduction_base": Parameter(850, -16384, 2400),
    "reduction_slope": Parameter(577, 0, 1000),
    "reduction_cut_node": Parameter(610, 0, 3000),
    "reduction_pv": Parameter(900, 0, 3000),
    "reduction_not_improving": Parameter(356, 0, 2000),
    "reduction_check": Parameter(480, -2000, 3000),
    "reduction_killer": Parameter(900, 0, 3000),
    "reduction_capture": Parameter(1050, 0, 3000),
    "reduction_history": Parameter(600, 0, 3000),
    "reduction_was_pv": Parameter(520, 0, 3000),
    "reduction_table_capture": Parameter(700, 0, 3000),
    "reduction_surprise": Parameter(49, 0, 300),
    "reduction_rated": Parameter(470, -2000, 4000),
    "reduction_evasion": Parameter(500, 0, 3000),
    "reduction_deficit": Parameter(294, 0, 2000),
    # A reduced move that beats the best by little is searched again a ply short; by much, deeper.
    "shallower_margin": Parameter(12, 0, 100),
    "deeper_margin": Parameter(50, 0, 30000),
    # Histories run to ±8192; their weights are in 1/64.
    "history_bonus": Parameter(124, 0, 600),
    "history_penalty": Parameter(185, 0, 600),
    "refuted_bonus": Parameter(80, 0, 400),
    "history_limit": Parameter(1450, 200, 4000),
    "check_order_bonus": Parameter(1760, -4000, 10000),
    "continuation_weight": Parameter(54, 0, 192),
    "king_history_weight": Parameter(52, 0, 192),
    # The most that each of the four correction histories adds to an evaluation.
    "correction_weight": Parameter(41, 0, 500),
    "quiescence_margin": Parameter(114, 0, 10000),
    "mate_in_one": Parameter(1, 0, 1),
    "reserve_dominance": Parameter(1, 0, 1),
    # A move's target is one part in `time_horizon` of the clock, and a percentage of the increment.
    # An unsettled search may run to `time_stretch` % of that.
    "time_horizon": Parameter(27, 8, 80),
    "time_increment": Parameter(80, 20, 100),
    "time_stretch": Parameter(430, 150, 800),
    # No new depth starts after (base - effort * the best move's share of nodes) % of the target.
    # A score that has fallen by `time_fall` doubles that.
    "time_base": Parameter(140, 100, 300),
    "time_effort": Parameter(100, 0, 100),
    "time_fall": Parameter(130, 30, 100000),
    # A best move that is new adds this percentage, which fades and turns as the move holds.
    "time_change": Parameter(33, 0, 100),
}


def default_parameters() -> dict[str, int]:
    return {name: parameter.default for name, parameter in PARAMETERS.items()}
