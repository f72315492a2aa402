"""What a book says of one position, and of itself."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from notation import Board, Move, Score, Variant, format_move
from notation.spelling import play_and_format
from usi_engine.book import Book
from usi_engine.book_file import BookMove, Entry, key_of, mirror_key


class Row(NamedTuple):
    """A move and its mirror twin, if it has one, with their score and main line."""

    move: str
    twin: str | None
    centipawns: int | None
    mate: int | None
    depth: int
    pv: list[str]


def distinct_moves(book: Book, board: Board) -> list[tuple[BookMove, Move | None]]:
    """The position's moves, best first, each with its mirror twin if that is listed too."""
    moves, key = book.moves(board), key_of(board)[0]
    listed = [known.move for known in moves] if mirror_key(key) == key else []
    twins = [known.move.mirror() for known in moves]
    return [
        (known, twin if twin in listed[index + 1 :] else None)
        for index, (known, twin) in enumerate(zip(moves, twins, strict=True))
        if twin not in listed[:index]
    ]


def rows_of(book: Book, board: Board, notation: str) -> list[Row]:
    rows = []
    for known, twin in distinct_moves(book, board):
        pv = list(play_and_format(board.copy(), book.line(board, known).pv, notation))
        other = format_move(board, twin, notation) if twin else None
        rows.append(Row(pv[0], other, known.score.centipawns, known.score.mate, known.depth, pv))
    return rows


def table_of(rows: Sequence[Row]) -> Iterator[str]:
    names = [f"{row.move} = {row.twin}" if row.twin else row.move for row in rows]
    width = max(map(len, [*names, "Move"]))
    yield f"{'Move':{width}}     Score  Depth  Main line"
    for name, row in zip(names, rows, strict=True):
        score = Score(row.centipawns, row.mate)
        yield f"{name:{width}}  {score!s:>8}  {row.depth:5}  {' '.join(row.pv)}"


def least_nodes(entries: dict[str, Entry]) -> int:
    return min((entry.nodes for entry in entries.values()), default=0)


def summary(rules: Variant, entries: dict[str, Entry]) -> str:
    text = f"{len(entries):,} positions of {rules}"
    if nodes := least_nodes(entries):
        text += f", each searched to at least {nodes:,} nodes"
    book, start = Book(entries), Board(rules)
    if moves := book.moves(start):
        line = book.line(start, moves[0])
        text += f"; the main line scores {line.score} and ends at ply {len(line.pv)}"
    return text
