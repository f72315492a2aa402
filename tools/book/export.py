"""A book as a game with variations, and as openings for matches."""

import heapq
from collections.abc import Iterator
from itertools import count

from notation import Board, Game, Node, format_move
from usi_engine.book import Book
from usi_engine.book_file import BookMove, key_of

from .listing import distinct_moves


def as_game(book: Book, start: Board, plies: int | None, margin: int | None, notation: str) -> Game:
    """The lines from `start` that give away at most `margin` in all, with scores as comments.

    A position is continued once, on the best line that reaches it. Comments name
    mirror twins in `notation`.
    """
    game = Game.from_board(start, headers={"Event": "Opening book"})
    game.comment = "Scores are in centipawns, for the side that has just moved."
    order, continued = count(), set[str]()
    queue: list[tuple[int, int, Node, Board]] = [(0, next(order), game.end(), start)]
    while queue:
        lost, _, node, board = heapq.heappop(queue)
        key, moves = key_of(board)[0], distinct_moves(book, board)
        if key in continued:
            node.comment += ", a transposition"
        if not moves or key in continued or len(board.move_stack) - len(start.move_stack) == plies:
            continue
        continued.add(key)
        for known, twin in moves:
            total = lost + moves[0][0].value - known.value
            if margin is None or total <= margin:
                also = f", as is {format_move(board, twin, notation)}" if twin else ""
                child = node.add_variation(known.move, comment=f"{known.score}{also}")
                heapq.heappush(queue, (total, next(order), child, _after(board, known)))
    return game


def level_openings(book: Book, start: Board, plies: int, margin: int) -> Iterator[Board]:
    """The distinct positions `plies` after `start` whose score is within `margin` of level."""
    seen, layer = {key_of(start)[0]}, [(start, 0)]
    for _ in range(plies):
        previous, layer = layer, []
        for board, _ in previous:
            for known in book.moves(board):
                after = _after(board, known)
                key = key_of(after)[0]
                if key not in seen and not after.is_game_over():
                    seen.add(key)
                    layer.append((after, known.value))
        if not layer:
            break
    return (board for board, value in layer if abs(value) <= margin)


def _after(board: Board, known: BookMove) -> Board:
    after = board.copy()
    after.push(known.move)
    return after
