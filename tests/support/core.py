"""Ways into the compiled core."""

from notation import Board
from usi_engine.core.search.transposition import TranspositionTable
from usi_engine.core.worker import Worker
from usi_engine.search import default_parameters
from usi_engine.search.network_file import shipped_network
from usi_engine.translation import translation_for


def worker_for(board, network=None):
    translation = translation_for(board.variant)
    worker = Worker(translation.rules)
    worker.equip(network or shipped_network(board.variant), TranspositionTable(1024))
    worker.set_parameters(default_parameters())
    translation.load(board, worker)
    return worker


def random_positions(generator, variant, games, plies=80):
    """One board at each ply of some random games, their last positions included."""
    for _ in range(games):
        board = Board(variant)
        yield board
        while len(board.move_stack) < plies and board.legal_moves:
            board.push(generator.choice(board.legal_moves))
            yield board


def play(board, moves):
    for move in moves.split():
        board.push_usi(move)
    return board
