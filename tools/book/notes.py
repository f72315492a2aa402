"""What people have added to a book, which the builder must not lose as it rewrites the file."""

import re
from collections import defaultdict
from pathlib import Path

from notation import Board
from notation.errors import quoted
from notation.files import read_lines
from usi_engine.book_file import GAME, Entry, key_of

from ..errors import MatchError

_OURS = re.compile(r"#YANEURAOU-.*|# rules \S+|# nodes \d{1,15}( others -?\d{1,5})?")
_FIELDS = 5


def read_notes(path: Path, entries: dict[str, Entry]) -> dict[str, list[str]]:
    """Comment lines by the position above them. Refuses a file with more that `entries` lack."""
    notes: dict[str, list[str]] = defaultdict(list)
    key, seen = "", set()
    for number, line in enumerate(read_lines(path) if path.exists() else (), 1):
        words = line.split()
        if not words or words[0].startswith(("#", "//")):
            notes[key] += [line] * bool(words and not _OURS.fullmatch(" ".join(words)))
            continue
        if words[0] == "sfen":
            key, is_mirrored = key_of(Board(GAME, " ".join(words[1:])))
            known = entries[key].moves if key in entries else []
            moves = (each.mirror() if is_mirrored else each for each in known)
            replies = {each.move.usi(): each.reply and each.reply.usi() for each in moves}
            is_kept = key in entries and key not in seen
            seen.add(key)
        else:
            reply = words[1].lower() if words[1:] else "none"
            stored = replies.pop(words[0], "?") or "none"
            is_kept = stored.lower() == reply and len(words) <= _FIELDS
            is_kept = is_kept and (len(words) < _FIELDS or words[-1].isdecimal())
        if not is_kept:
            raise MatchError(
                f"{path}, line {number}: building would lose some of {quoted(line.strip())}. "
                "Make it a comment, on a line that begins with #"
            )
    return notes
