"""Telling a file's format from its first lines."""

from ..errors import MalformedError, located, quoted
from ..variants import SMALL
from . import clausecker, epd, japanese, kif_reader, lishogi, pgn_reader, tanaka, usi
from .draft import MAX_GAME_LENGTH, DraftReader, NumberedLines

_LINES_TO_TELL_FORMAT = 500


def choose_reader(lines: NumberedLines, name: str) -> tuple[DraftReader, list[tuple[int, str]]]:
    """The reader for the file's format, and the lines that it took to tell."""
    head: list[tuple[int, str]] = []
    clues, length, filled = _Clues(), 0, 0
    for number, text in lines:
        length += len(text) + 1
        if text.strip():
            filled += 1
            head.append((number, text))
            if reader := clues.read(text):
                return reader, head
        elif head and head[-1][1]:
            head.append((number, ""))
        if filled == _LINES_TO_TELL_FORMAT or length > MAX_GAME_LENGTH:
            break
    if clues.likeliest:
        return clues.likeliest, head
    texts = [(number, text) for number, text in head if text.strip()[:1] not in ("", "#")]
    if not texts:
        raise MalformedError(f"{name}: there is no game in it")
    number, text = texts[0]
    cause = (
        "cannot tell the format: found no PGN tag, KIF header, position or move "
        f"in the text that begins {quoted(text.strip())}"
    )
    if not text.isascii():
        cause += "; if that is garbled, name the file's encoding"
    raise located(MalformedError(cause), name, number)


def is_record(text: str) -> bool:
    """Whether one line, as typed, is in any of the formats."""
    clues = _Clues()
    return bool(clues.read(text) or clues.likeliest or pgn_reader.NUMBERED.match(text))


class _Clues:
    def __init__(self) -> None:
        self.likeliest: DraftReader | None = None
        """What to go by if no line decides."""
        self._after_moves = False
        self._after_position = False
        self._after_brace = False

    def read(self, text: str) -> DraftReader | None:
        """The reader, if this line decides."""
        if pgn_reader.TAG_START.match(text):
            return pgn_reader.read
        if kif_reader.has_moves(text):
            return kif_reader.read
        if not self._after_moves and (reader := self._read_own_forms(text)):
            return reader
        self._after_brace = text.strip() == "{"
        if self.likeliest is kif_reader.read or text.startswith("*"):
            return None  # A move here is in a header or a comment.
        if kif_reader.is_header(text):
            self.likeliest = kif_reader.read
        # With no header to go by, numbered moves are PGN and bare ones are USI lines.
        elif pgn_reader.NUMBERED.match(text) and pgn_reader.is_movetext(text):
            self.likeliest, self._after_moves = self.likeliest or pgn_reader.read, True
        elif usi.is_game(text):
            self.likeliest = self.likeliest or epd.read_among_usi_lines
            words = usi.words_of(text[:500])
            ranks = (usi.take_position(words) or "").count("/") + 1
            self._after_position = ranks == SMALL.ranks
            self._after_moves = self._after_moves or bool(words)
        return None

    def _read_own_forms(self, text: str) -> DraftReader | None:
        if lishogi.begins("{" + text if self._after_brace else text):
            return lishogi.read
        if japanese.begins(text):
            return japanese.read
        if tanaka.begins(text):
            return tanaka.read
        if clausecker.is_position(text):
            return clausecker.read
        if clausecker.begins_with_a_move(text, from_the_start=not self._after_position):
            return clausecker.read
        return None
