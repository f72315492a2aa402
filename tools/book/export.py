"""A book as a game with variations, and as openings for matches."""

import heapq
from collections.abc import Iterator
from itertools import count

from notation import Board, Game, Move, Node, format_move
from notation.board import board_after
from usi_engine.book import Book
from usi_engine.book_file import BookMove, key_of

from .listing import distinct_moves


def walk(
    book: Book, start: Board, plies: int | None, margin: int | None
) -> Iterator[tuple[Board, BookMove, Move | None]]:
    """Each position, move and mirror twin on the lines that give away at most `margin` in all.

    A position is continued once, on the best line that reaches it.
    """
    order, continued = count(), set[str]()
    queue = [(0, next(order), start)]
    while queue:
        lost, _, board = heapq.heappop(queue)
        key = key_of(board)[0]
        if key in continued or len(board.move_stack) - len(start.move_stack) == plies:
            continue
        continued.add(key)
        moves = distinct_moves(book, board)
        for known, twin in moves:
            total = lost + moves[0][0].value - known.value
            if margin is None or total <= margin:
                yield board, known, twin
                heapq.heappush(queue, (total, next(order), board_after(board, known.move)))


def as_game(book: Book, start: Board, plies: int | None, margin: int | None, notation: str) -> Game:
    """The lines of `walk`, with scores as comments. These name mirror twins in `notation`."""
    game = Game.from_board(start, headers={"Event": "Opening book"})
    game.comment = "Scores are in centipawns, for the side that has just moved."
    nodes = {tuple(start.move_stack): game.end()}
    reached, continued = dict[Node, str](), set[str]()
    for board, known, twin in walk(book, start, plies, margin):
        line = tuple(board.move_stack)
        also = f", as is {format_move(board, twin, notation)}" if twin else ""
        child = nodes[line].add_variation(known.move, comment=f"{known.score}{also}")
        nodes[*line, known.move], reached[child] = child, key_of(board_after(board, known.move))[0]
        continued.add(key_of(board)[0])
    for node, key in reached.items():
        if key in continued and not node.variations:
            node.comment += ", a transposition"
    return game


def level_openings(book: Book, start: Board, plies: int, margin: int) -> Iterator[Board]:
    """The distinct positions `plies` after `start` whose score is within `margin` of level."""
    seen, layer = {key_of(start)[0]}, [(start, 0)]
    for _ in range(plies):
        previous, layer = layer, []
        for board, _ in previous:
            for known in book.moves(board):
                after = board_after(board, known.move)
                key = key_of(after)[0]
                if key not in seen and not after.is_game_over():
                    seen.add(key)
                    layer.append((after, known.value))
        if not layer:
            break
    return (board for board, value in layer if abs(value) <= margin)
