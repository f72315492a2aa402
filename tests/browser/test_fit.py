"""No page cuts off a name or a number, or scrolls sideways, on a phone or on a laptop."""

import pytest
from playwright.sync_api import expect
from support.staged import LONG_NAMES, StagedMatch, random_game

from yokai_tools.live import watching
from yokai_tools.viewer import Fault, write_games_page

# The texts that stick out of the window or of a box that clips them, and numbers on two lines.
CUT_TEXTS = """() => {
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), cut = [];
    for (let text; (text = walker.nextNode()); ) {
        if (!text.parentElement.checkVisibility() || text.parentElement.closest("svg")) continue;
        const range = new Range();
        range.selectNode(text);
        const { left, right } = range.getBoundingClientRect();
        let isCut = /^[\\d.,+−]+$/.test(text.data) && range.getClientRects().length > 1;
        for (let box = text.parentElement; box; box = box.parentElement) {
            const edges = box.getBoundingClientRect();
            const clips = getComputedStyle(box).overflowX !== "visible";
            if (!clips && !box.matches("html, .card, td, th")) continue;
            isCut ||= right > left && (left < edges.left - 1 || right > edges.right + 1);
        }
        if (isCut) cut.push(text.data);
    }
    return cut;
}"""
DEFAULT_NAMES = [f"Yokai 0.3.0 depth={depth}" for depth in (1, 2, 3)]


def assert_nothing_is_cut(page):
    for width in (390, 700, 1280):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate(CUT_TEXTS) == [], width
        assert page.evaluate("document.documentElement.scrollWidth") == width


def higher_seed_unless_close(first, second):
    return None if abs(int(first[-1]) - int(second[-1])) == 1 else min(first, second)


@pytest.mark.parametrize(
    ("names", "format", "rounds"),
    [
        (DEFAULT_NAMES, "round-robin", 87),
        (LONG_NAMES, "knockout", 1),
        ([f"{'W' * 30}{number}" for number in range(14)], "round-robin", 1),
    ],
    ids=["hundreds of games", "a knockout", "a wide crosstable"],
)
def test_a_matchs_pages(page, tmp_path, names, format, rounds):
    match = StagedMatch(tmp_path, names, format, rounds).play(winner=higher_seed_unless_close)
    with watching(tmp_path, port=0) as address, match.running():
        match.show((1, 999, 0, 1), (2, 999, 1, 0))
        views = {f"{match.report}#results": ".standings", f"{match.report}#games": ".board"}
        for view, part in {**views, address: ".game .board"}.items():
            page.goto(view)
            expect(page.locator(part).first).to_be_visible()
            expect(page.locator(".game-list li").first).to_be_attached()
            assert names[1] in page.inner_text("main")
            assert_nothing_is_cut(page)


def test_a_knockout_names_its_winner_and_the_tie_break(new_page, tmp_path):
    match = StagedMatch(tmp_path, LONG_NAMES, "knockout").play(winner=higher_seed_unless_close)
    page = new_page(viewport={"width": 390, "height": 800})
    page.goto(match.report)
    expect(page.locator(".headline h2")).to_have_text(f"{LONG_NAMES[0]} won the final")
    expect(page.locator(".bracket h3")).to_have_text(["Quarter-finals", "Semi-finals", "Final"])
    expect(page.locator(".tie").last).to_contain_text("the higher seed won")


def test_a_reviews_page(page, tmp_path):
    game = random_game(0).game()
    game.headers.update(White=LONG_NAMES[0], Black=LONG_NAMES[1])
    node = game.next()
    better = next(move for move in game.board().legal_moves if move != node.move)
    game.add_variation(better)
    write_games_page(tmp_path / "x.html", [game] * 2, faults={node: Fault(4, better, "", [], True)})
    page.goto((tmp_path / "x.html").as_uri())
    expect(page.locator(".tally .name")).to_have_text(LONG_NAMES[:2])
    assert_nothing_is_cut(page)
    page.goto(f"{page.url}#game=999")
    expect(page.locator(".empty")).to_contain_text("no game 999")
