"""A search's lines give the same report whether they are read as they come or afterwards."""

from hypothesis import given
from hypothesis import strategies as st

from yokai_tools.engines.info import Reports

LINES = [
    "info depth 3 seldepth 5 multipv 1 score cp 12 nodes 90 nps 9 time 1 pv 2c2b 2a2b",
    "info depth 4 score mate -2 nodes 120 pv 1d1c\r",
    "info depth 4 multipv 2 score cp -70 nodes 130 pv 3d3c",
    "info depth 5 score cp 300 lowerbound nodes 200 pv 2d1c",
    "info depth 5 score cp 310 nodes 210 pv 2d3c upperbound",
    "info depth 6",
    "info score cp 44",
    "info pv 2c2b",
    "info string depth 9 score cp 999 nodes 1 pv bestmove",
    "depth 9 score cp 999 nodes 1 pv 2c2b",
    "",
]


@given(st.lists(st.lists(st.sampled_from(LINES), min_size=1, max_size=20), max_size=6))
def test_kept_lines_are_read_as_added_ones_are(blocks):
    kept, added = Reports(), Reports()
    for block in blocks:
        kept.keep("\n".join(block))
        for line in block:
            added.add(line.strip())
    assert kept.best() == added.best()
    if usual := kept.usual_ending():
        assert usual[0].strip() == added.best()
