"""A bot that grows a tree of moves from random games: Monte Carlo tree search."""

import math
import random
import time

from usi_engine import FastBoard

EXPLORATION = 0.7
LONGEST_PLAYOUT = 100


class Node:
    """A position, with the points of the side that moved to it."""

    def __init__(self, board):
        self.mover = board.turn.opponent
        self.untried = [] if board.is_game_over() else board.legal_moves
        random.shuffle(self.untried)
        self.children = {}
        self.games = self.points = 0

    def promise(self, move):
        """How well the move has done, and a bonus if it has seldom been tried."""
        child = self.children[move]
        bonus = math.sqrt(math.log(self.games) / child.games)
        return child.points / child.games + EXPLORATION * bonus


def choose(board, seconds):
    deadline = time.perf_counter() + seconds
    board = FastBoard(board)
    root = Node(board)
    while root.untried or time.perf_counter() < deadline:
        visit(root, board.copy())
    return max(root.children, key=lambda move: root.children[move].games)


def visit(node, board):
    """Follows the most promising moves, adds one node, and plays a random game from there."""
    path = [node]
    while node.children and not node.untried:
        move = max(node.children, key=node.promise)
        board.push(move)
        node = node.children[move]
        path.append(node)
    if node.untried:
        move = node.untried.pop()
        board.push(move)
        node.children[move] = Node(board)
        path.append(node.children[move])
    winner = play_out(board)
    for node in path:
        node.games += 1
        node.points += 0.5 if winner is None else winner == node.mover


def play_out(board):
    for _ in range(LONGEST_PLAYOUT):
        if outcome := board.outcome():
            return outcome.winner
        board.push(random.choice(board.legal_moves))
    return None
