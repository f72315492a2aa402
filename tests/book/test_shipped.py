"""Whatever book the engine ships."""

import pytest

from notation import Board
from usi_engine.book import SHIPPED_BOOK, Book
from usi_engine.book_file import LOWEST_MATE, SortedText, format_book, key_of, read_book


@pytest.fixture(scope="module")
def shipped():
    return read_book(SHIPPED_BOOK)


def test_every_move_is_legal_and_its_value_agrees_with_its_child(shipped):
    rules, entries = shipped
    reached = {key_of(Board(rules))[0]}
    for key, entry in entries.items():
        board = Board(rules, key)
        for known in entry.moves:
            board.push(known.move)
            child, mirrored = key_of(board)
            assert known.reply is None or board.is_legal(known.reply)
            if child in entries:
                reached.add(child)
                best = max(answer.value for answer in entries[child].moves)
                further = abs(best) >= LOWEST_MATE and (1 if best > 0 else -1)
                assert known.value == further - best, (key, known)
                replies = [answer.move for answer in entries[child].moves if answer.value == best]
                assert (known.reply.mirror() if mirrored else known.reply) in replies
            board.pop()
    assert reached == set(entries)


def test_it_answers_every_first_move():
    book, board = Book.shipped(), Board()
    assert sorted(known.move.usi() for known in book.moves(board)) == sorted(
        move.usi() for move in board.legal_moves
    )
    for move in board.legal_moves:
        board.push(move)
        assert board.is_legal(book.moves(board)[0].move)
        board.pop()


def test_it_is_large_and_deeply_searched(shipped):
    _, entries = shipped
    assert len(entries) >= 3000
    assert min(entry.nodes for entry in entries.values()) >= 3_000_000


def test_its_main_line_is_long():
    book, board = Book.shipped(), Board("gorogoro")
    for _ in range(12):
        board.push(book.moves(board)[0].move)
    assert not board.is_game_over()


def test_it_is_small_and_written_as_the_quick_look_up_needs(shipped):
    text = SHIPPED_BOOK.read_text("ascii")
    assert len(text) <= 2_000_000 and text == "".join(format_book(*shipped))
    quick, keys = SortedText(text), sorted(shipped[1])
    for key in (*keys[:: 1 + len(keys) // 100], keys[-1]):
        assert quick.get(key).moves == shipped[1][key].moves
        assert quick.get(key[:-1]) is None or key[:-1] in keys
    assert quick.get("+") is quick.get("z") is None
