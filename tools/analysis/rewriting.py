"""Writing a review into the file that it came from, with nothing lost."""

import re
import zlib
from pathlib import Path
from typing import Any

from notation import Game, Node, format_game, parse_games, read_games
from notation.errors import quoted
from notation.files import read_lines
from notation.records import FORMATS_BY_SUFFIX
from notation.records.pgn_notes import write_notes

# A checksum of the scores that a review gave. While it fits, the next review may replace them.
_SCORES_HEADER = "YokaiScores"
# How remarks begin in PGN and KIF. Readers pass over some, and keep only the score of others.
_REMARK_SIGNS = "%#*&"
_KIF_DECLARATION = "#KIF"
# Of OpenBench's `{+0.31 9/12 16 3560}`, a game keeps neither selective depth nor nodes.
_SEARCH_COUNTS = re.compile(r"\{\S+ [0-9]+/[0-9]+ [0-9]+ [0-9]+")


def what_would_be_lost(path: str, reading: dict[str, Any]) -> str | None:
    """The first thing in the file that is not in its games as we write them."""
    if not (record_format := FORMATS_BY_SUFFIX.get(Path(path).suffix.lower())):
        return "the record itself"
    lines = map(str.strip, read_lines(path, encoding=reading["encoding"]))
    remarks = {
        _bare(line): f"line {number}, {quoted(line)}"
        for number, line in enumerate(lines, 1)
        if _is_remark(line) or _SEARCH_COUNTS.search(line)
    }
    for game in read_games(path, **reading):
        text = format_game(game, record_format)
        # A doubt that the new text raises too is about the game, not about something left out.
        if game.warnings and len(game.warnings) > len(next(parse_games(text)).warnings):
            return f"what the reader doubts ({'; '.join(game.warnings)})"
        for line in text.splitlines():
            remarks.pop(_bare(line.strip()), None)
    return next(iter(remarks.values()), None)


def _is_remark(line: str) -> bool:
    return _bare(line) not in (line, "") and not line.startswith(_KIF_DECLARATION)


def _bare(line: str) -> str:
    return line.lstrip(_REMARK_SIGNS).lstrip()


def sign_scores(game: Game) -> None:
    game.headers[_SCORES_HEADER] = _checksum(game)


def keep_scores(game: Game, nodes: list[Node]) -> None:
    """Moves the nodes' scores to their comments, unless a review of ours gave them."""
    if game.headers.get(_SCORES_HEADER) != _checksum(game):
        for node in nodes:
            if score := _score_text(node):
                node.comment = f"{node.comment}\nEarlier score: {score}.".lstrip("\n")


def _checksum(game: Game) -> str:
    scores = " ".join(filter(None, map(_score_text, game.mainline())))
    return f"{zlib.crc32(scores.encode()):08x}"


def _score_text(node: Node) -> str:
    untimed = Node(None, None)
    untimed.evaluation = node.evaluation
    return write_notes(untimed)
