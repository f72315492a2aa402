"""Seeded random games, bare or with every kind of annotation that a record can hold.

To print games for timing the converter: PYTHONPATH=tests python -m support.random_games 10000
"""

import random
import sys

from notation import Board, Evaluation, Game, Node, format_game

AWKWARD_TEXTS = (
    "plain words",
    "a } brace, a { brace",
    "(brackets) [and] $1; 1-0 *",
    "+0.31/14 0.2",
    "[%emt 0:00:05] [%eval 0.3]",
    'lion "v2" \\dev\\',
    'two lines\n[Event "not a header"]',
    "a blank line\n\n  and an indent\n% percent\n# hash",
    "*評価値=80",
    "変化：3手\n   3 ３三歩(34)",
    "まで3手で先手の勝ち",
    "☗ 🦁 é ｆｕｌｌ　ｗｉｄｔｈ ﾃｽﾄ 表",
    "line\u2028separator\tand tab",
    "<script>&amp;</script>",
)
HEADER_NAMES = ("White", "Black", "Event", "Round", "Note", "Custom_1", "対局場", "two words", "1")


def random_board(generator: random.Random, variant, plies: int) -> Board:
    """Play until the game ends or has this many plies."""
    board = Board(variant)
    while len(board.move_stack) < plies and not board.is_game_over():
        board.push(generator.choice(board.legal_moves))
    return board


def random_game(seed: int, variant) -> Game:
    generator = random.Random(seed)
    start = random_board(generator, variant, generator.choice((0, 0, 1, 6, 25)))
    position = start.sfen() if seed % 2 else start.sfen().rpartition(" ")[0]
    game = Game(variant, position)
    _grow(generator, game, game.board(), generator.choice((0, 5, 30, 60)), depth=0)
    game.comment = generator.choice(("", *AWKWARD_TEXTS))
    for name in generator.sample(HEADER_NAMES, generator.randrange(4)):
        game.headers[name] = generator.choice([text for text in AWKWARD_TEXTS if "\n" not in text])
    if generator.random() < 0.5:
        game.headers |= {"Date": "2024.02.29", "Time": "09:30:00"}
    game.result = game.end().board().result()
    if game.result == "*" and generator.random() < 0.7:
        game.result = generator.choice(("1-0", "0-1", "1/2-1/2"))
        game.headers["Termination"] = generator.choice(("resign", "time", "adjudication"))
    return game


def _grow(generator, node, board, plies, depth):
    for _ in range(plies):
        if board.is_game_over():
            return
        move = generator.choice(board.legal_moves)
        child = Node(node, move)
        _annotate(generator, child)
        if len(node.variations) == 1:
            while depth < 3 and generator.random() < 0.12:
                _grow(generator, node, board.copy(), generator.randint(1, 6), depth + 1)
        elif generator.random() < 0.3:
            child.starting_comment = generator.choice(AWKWARD_TEXTS)
        board.push(move)
        node = child


def _annotate(generator, node):
    if generator.random() < 0.2:
        node.comment = generator.choice(AWKWARD_TEXTS)
    if generator.random() < 0.1:
        node.nags = tuple(generator.sample(range(1, 256), 2))
    if generator.random() < 0.3:
        node.seconds = generator.choice((0, 0.2, 0.123, 7, 61.5, 4000))
    if generator.random() < 0.3:
        depth = generator.choice((None, 1, 30))
        score = generator.choice(((0, None), (-7, None), (1234, None), (None, 5), (None, -4)))
        node.evaluation = Evaluation(*score, depth)


def all_nodes(game):
    nodes = [game]
    for node in nodes:
        nodes += node.variations
    return nodes


if __name__ == "__main__":
    for seed in range(int(sys.argv[1])):
        played = random_board(random.Random(seed), ("yokai3x4", "yokai5x6")[seed % 2], 60)
        sys.stdout.write(format_game(Game.from_board(played), "usi"))
