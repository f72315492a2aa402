"""The book's page offers in each position what `yokai book show` does."""

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from notation import Board
from usi_engine.book import Book
from yokai_tools.cli import main

# Each line of up to three plies, with the moves that the page offers after it.
LINES = """() => {
    const nodes = [root];
    for (const node of nodes) if (node.ply < 3) nodes.push(...node.children);
    const moves = (some) => some.map(({ move }) => move);
    return nodes.map((node) => [moves(node.path()), moves(node.children)]);
}"""


def export(folder, *words):
    arguments = ["book", "export", *words, "--out", str(folder / "book.html")]
    assert CliRunner().invoke(main, arguments).exit_code == 0
    return (folder / "book.html").as_uri()


def book_moves(book, line):
    board = Board()
    for move in line:
        board.push_usi(move)
    return sorted(known.move.usi() for known in book.moves(board))


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    return export(tmp_path_factory.mktemp("book"))


@pytest.mark.parametrize("line", ["2f3e 1a2b 5f4e", "4f3e 5a4b 1f2e"])
def test_a_transposition_and_a_mirror_twin_go_on(page, address, line):
    page.goto(address)
    for move in line.split():
        page.locator(".choices .move", has_text=move).click()
    wanted = book_moves(Book.shipped(), line.split())
    offered = page.locator(".choices .move > span")
    assert wanted and sorted(offered.all_inner_texts()) == wanted
    page.get_by_role("link", name="Link to this position").click()
    page.reload()
    assert sorted(offered.all_inner_texts()) == wanted


def test_no_line_ends_before_the_book_does(page, address):
    page.goto(address)
    book, lines = Book.shipped(), page.evaluate(LINES)
    assert len(lines) > 100
    assert [line for line, moves in lines if sorted(moves) != book_moves(book, line)] == []


def test_a_part_of_the_book_starts_after_its_moves_and_ends_at_its_plies(page, tmp_path):
    page.goto(export(tmp_path, "2f3e", "--plies", "1"))
    choices = page.locator(".choices .move")
    expect(choices).to_have_count(len(book_moves(Book.shipped(), ["2f3e"])))
    choices.first.click()
    expect(page.locator(".move-note")).to_contain_text("The book ends here.")
