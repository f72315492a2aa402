"""Backing values up and choosing what to search, on books made by hand."""

import pytest

from notation import Board, Score, get_variant
from usi_engine.book import Book
from usi_engine.book_file import BookMove, key_of, value_of
from yokai_tools.book.graph import PERPETUAL_CHECK, Graph, Task

CHECKS = "4k/5/3S1/5/5/K4 b - 1"


class Handmade:
    def __init__(self, variant="gorogoro", sfen=None):
        self.start, self.graph = Board(variant, sfen), Graph(get_variant(variant), {})

    def board(self, line):
        board = self.start.copy()
        for move in line.split():
            board.push_usi(move)
        return board

    def add(self, line, values, others=None):
        board = self.board(line)
        key, mirrored = key_of(board)
        moves = [BookMove(board.parse_usi(move), None, value, 1) for move, value in values.items()]
        moves = [move.mirror() if mirrored else move for move in moves]
        self.graph.add(Task(key, board.ply()), moves, 1, others)
        self.graph.back_up()

    def values(self, line=""):
        moves = Book(self.graph.entries).moves(self.board(line))
        return {known.move.usi(): known.value for known in moves}

    def next_are(self, *lines):
        keys = [task.key for task in self.graph.tasks(())][: len(lines)]
        return keys == [key_of(self.board(line))[0] for line in lines]


def test_transpositions_and_mirror_images_share_their_value():
    book = Handmade()
    book.add("", {"5f4e": 10, "4f3e": 5})
    book.add("5f4e", {"3a3b": -10})
    book.add("2f3e", {"3a3b": -5})
    book.add("1f2e 3a3b", {"2f3e": 10})
    book.add("4f3e 3a3b", {"5f4e": 5})
    book.add("5f4e 3a3b 4f3e", {"5a4b": -70})
    assert book.values() == dict.fromkeys(("5f4e", "1f2e", "4f3e", "2f3e"), 70)
    assert len(book.graph.entries) == 6


@pytest.mark.parametrize("variant", ["yokai5x6", "gorogoro"])
@pytest.mark.parametrize(
    ("first", "second", "worth"), [(-40, -30, 0), (25, -30, 25), (-40, 30, -30), (25, 30, 25)]
)
def test_a_circle_is_a_draw_unless_a_side_gains_by_leaving_it(variant, first, second, worth):
    book = Handmade(variant)
    book.add("", {"3f3e": 99, "3d3c": first})
    book.add("3f3e", {"3a3b": -99, "3c3d": second})
    book.add("3f3e 3a3b", {"3e3f": 99})
    book.add("3f3e 3a3b 3e3f", {"3b3a": -99})
    assert max(book.values().values()) == worth


@pytest.mark.parametrize(
    ("variant", "way_out", "checking", "worth"),
    [
        ("yokai5x6", {"5f5e": -300}, 0, 0),
        ("gorogoro", {"5f5e": -300}, -300, -300),
        ("gorogoro", {}, -PERPETUAL_CHECK, -PERPETUAL_CHECK),
    ],
)
def test_perpetual_check_loses_only_where_the_rules_say_so(variant, way_out, checking, worth):
    book = Handmade(variant, CHECKS)
    book.add("", {"2c1b": 50, **way_out})
    book.add("2c1b", {"1a2b": -50})
    book.add("2c1b 1a2b", {"1b2c": 50})
    book.add("2c1b 1a2b 1b2c", {"2b1a": -50})
    assert (book.values()["2c1b"], max(book.values().values())) == (checking, worth)
    assert book.values("2c1b") == {"1a2b": -checking}


def test_a_mate_is_a_ply_further_off_at_each_step_back():
    book = Handmade(sfen="5/4k/5/4P/5/K4 b 2G 1")
    book.add("", {"G*1c": 900})
    book.add("G*1c", {"1b1a": -900})
    book.add("G*1c 1b1a", {"G*2b": value_of(Score.from_mate(1))})
    scores = [Book(book.graph.entries).moves(book.board(line))[0].score for line in ("", "G*1c")]
    assert scores == [Score.from_mate(3), Score.from_mate(-2)]


def test_first_moves_come_first_and_then_the_lines_that_give_least_away():
    book = Handmade()
    assert book.next_are("")
    book.add("", {"3d3c": 0, "3f3e": -500})
    book.add("3d3c", {"4a3b": 0, "2c2d": -5, "5a4b": -200})
    assert book.next_are("3f3e", "3d3c 4a3b", "3d3c 2c2d", "3d3c 5a4b")
    running = {key_of(book.board("3f3e"))[0]}
    assert next(book.graph.tasks(running)).key == key_of(book.board("3d3c 4a3b"))[0]


def test_a_position_is_searched_for_more_moves_once_its_own_have_disappointed():
    book = Handmade()
    book.add("", {"3d3c": 0})
    book.add("3d3c", {"4a3b": 0}, others=-100)
    book.add("3d3c 4a3b", {"3c3b+": 0, "3f3e": -10})
    assert book.next_are("3d3c 4a3b 3c3b+", "3d3c 4a3b 3f3e", "3d3c")
    book.add("3d3c 4a3b 3c3b+", {"3a3b": -400})
    book.add("3d3c 4a3b 3c3b+ 3a3b", {"3f3e": 400, "5f5e": 390})
    assert book.next_are("3d3c 4a3b 3c3b+ 3a3b 3f3e", "3d3c")
