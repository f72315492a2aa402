"""Tables as CSV that a spreadsheet opens as it is meant."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

Cell = str | int | float | None

# Without it, Excel reads the file in the system's old code page.
_BYTE_ORDER_MARK = "\ufeff"
_BEGINS_A_FORMULA = tuple("=+-@＝＋－＠")


def csv_lines(header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> Iterator[str]:
    """The file's text, to be written as UTF-8 with no change to its line endings.

    Give numbers as numbers: text that would be a formula gets a ' before it. None is an empty cell.
    """
    mark = _BYTE_ORDER_MARK
    for row in chain([header], rows):
        line = io.StringIO()
        csv.writer(line).writerow(map(_guarded, row))
        yield mark + line.getvalue()
        mark = ""


def _guarded(cell: Cell) -> Cell:
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(_BEGINS_A_FORMULA)
    return f"'{cell}" if is_formula else cell
