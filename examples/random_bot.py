"""The whole of a bot. Try it with: yokai match examples/random_bot.py depth=2"""

import random


def choose(board):
    return random.choice(list(board.legal_moves))
