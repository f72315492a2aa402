"""Reference leaf counts."""

import csv
from pathlib import Path


def perft_rows():
    """Tuples of variant, SFEN, depth and leaves."""
    text = (Path(__file__).parents[1] / "data" / "perft.tsv").read_text(encoding="utf-8")
    lines = [line for line in text.splitlines() if not line.startswith("#")]
    rows = list(csv.reader(lines, delimiter="\t"))[1:]
    return [(variant, sfen, int(depth), int(leaves)) for variant, sfen, depth, leaves in rows]
