from support.solved import reference_rows

from notation import Board
from usi_engine import Engine


def test_the_network_alone_tells_long_wins_from_long_losses():
    engine = Engine("dobutsu", {"Use_Table": False})
    rows = [row for row in reference_rows() if row["plies"] != "-" and 10 < int(row["plies"]) < 80]
    boards = [(Board("dobutsu", row["sfen"]), row["result"] == "win") for row in rows]
    right = [(engine.evaluate(board) > 0) == won for board, won in boards if not board.is_check()]
    assert sum(right) > 0.8 * len(right) > 0
