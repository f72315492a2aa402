"""The opening book: a position's moves and lines, and the choice among them."""

import os
from pathlib import Path
from random import Random

from notation import Board

from .book_file import BookMove, Entry, SortedText, best_first, key_of, read_book
from .search import Line

SHIPPED_BOOK = Path(__file__).parent / "books" / "5x6.db"
# A seed chooses among the moves that are this close to the best, in centipawns, by their counts.
MARGIN = 10


class BookLine(Line):
    """A line that comes from the book, and so took no nodes."""

    __slots__ = ()


class Book:
    """Positions of the 5x6 game, each of which stands for its mirror image too."""

    def __init__(self, entries: dict[str, Entry] | SortedText) -> None:
        self._entries = entries

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> "Book":
        """A user's file, checked whole. Raises `NotationError` with the line, or `OSError`."""
        return cls(read_book(path)[1])

    @classmethod
    def shipped(cls) -> "Book":
        """Opens at once, since the tests have checked it. It is empty if the file is missing."""
        try:
            return cls(SortedText(SHIPPED_BOOK.read_text("latin-1")))
        except FileNotFoundError:
            return cls({})

    def moves(self, board: Board) -> list[BookMove]:
        """Best first; none if the book does not have the position."""
        key, mirrored = key_of(board)
        entry = self._entries.get(key)
        moves = best_first(entry.moves) if entry else []
        return [move.mirror() for move in moves] if mirrored else moves

    def line(self, board: Board, first: BookMove) -> BookLine:
        """The move and the best ones after it, until the book ends or the line goes in a circle."""
        board, last, seen = board.copy(stack=False), first, {key_of(board)[0]}
        while True:
            board.push(last.move)
            key = key_of(board)[0]
            if key in seen or not (moves := self.moves(board)):
                break
            seen.add(key)
            last = moves[0]
        pv = (*board.move_stack, *([last.reply] if last.reply else []))
        depth = max(first.depth, 1)
        return BookLine(first.score, pv, depth, max(depth, len(pv)), 0, 0)

    def choose(self, board: Board, multipv: int, random: Random | None) -> list[Line]:
        """Lines with the one to play first; none if the position is better left to the search."""
        moves = self.moves(board)
        if not moves:
            return []
        chosen = moves[0]
        if random and chosen.score.mate is None:
            near = [move for move in moves if chosen.value - move.value <= MARGIN]
            [chosen] = random.choices(near, [max(move.plays, 1) for move in near])
        # The book's values know nothing of this game's history. The search does, and its rules.
        after = board.copy()
        after.push(chosen.move)
        if board.is_repetition(2) or after.is_repetition(2):
            return []
        moves.remove(chosen)
        return [self.line(board, move) for move in [chosen, *moves][:multipv]]
