"""Users' files: reading text in whatever way it was saved, and writing all or nothing."""

import codecs
import io
import os
import re
import shutil
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, BinaryIO, TextIO

from .errors import MalformedError, located

__all__ = ["atomic_writer", "read_lines", "read_text", "write_bytes"]

MAX_LINE_LENGTH = 1_000_000
_CHUNK_SIZE = 1 << 16
_decode_cp932 = codecs.getdecoder("cp932")
_WIDE_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_JAPANESE_OR_MARK = re.compile("[\u3000-\u9fff\uff00-\uff5e\ufeff]")
_RARE_IN_LATIN = re.compile("[^\x00-\x7fÀ-ÿŒœŠš‘’“”–—…«»°€½\xa0]")
_NON_ASCII_RUN = re.compile("([A-Za-z]?)([^\x00-\x7f]+)(?=([A-Za-z]?))")

Source = str | os.PathLike[str] | IO[bytes] | IO[str]


def name_of(source: Source) -> str:
    """What to call the source in messages."""
    name = source if isinstance(source, str | os.PathLike) else getattr(source, "name", None)
    return os.fspath(name) if isinstance(name, str | os.PathLike) else "<text>"


def read_text(source: Source, *, limit: int = 10_000_000) -> str:
    """The whole of a small file, as `read_lines` reads it. `limit` counts characters."""
    lines, size = [], 0
    for line in read_lines(source):
        size += len(line) + 1
        if size > limit:
            raise MalformedError(f"{name_of(source)}: the file has more than {limit:,} characters")
        lines.append(line + "\n")
    return "".join(lines)


def read_lines(source: Source) -> Generator[str, None, None]:
    """Stream the lines of a path or an open file, without their endings or byte order marks.

    The file may be UTF-8, UTF-16, UTF-32, cp932 or Latin-1, with any line ending.
    """
    if isinstance(source, str | os.PathLike):
        with open(source, "rb") as stream:
            yield from read_lines(stream)
        return
    chunk = source.read(_CHUNK_SIZE)
    wide = _wide_encoding(chunk) if isinstance(chunk, bytes) else None
    # Latin-1 keeps each byte as it is, so narrow text is split first and decoded line by line.
    decoder = codecs.getincrementaldecoder(wide or "latin-1")("replace")
    narrow = _LineDecoder() if isinstance(chunk, bytes) and not wide else None
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    number, rest = 0, ""
    while True:
        text = decoder.decode(chunk, not chunk) if isinstance(chunk, bytes) else chunk
        *lines, rest = (rest + newlines.decode(text, not chunk)).split("\n")
        if rest and (not chunk or len(rest) > MAX_LINE_LENGTH):
            lines.append(rest)
        for line in lines:
            number += 1
            if "\0" in line or len(line) > MAX_LINE_LENGTH:
                too_long = f"the line has more than {MAX_LINE_LENGTH:,} characters"
                cause = "this is not a text file" if "\0" in line else too_long
                raise located(MalformedError(cause), name_of(source), number)
            if not line.isascii():
                line = (narrow.decode(line.encode("latin-1")) if narrow else line).lstrip("\ufeff")
            # DOS programs end a file with Ctrl-Z.
            yield line.rstrip("\x1a")
        if not chunk:
            return
        chunk = source.read(_CHUNK_SIZE)


def _wide_encoding(head: bytes) -> str | None:
    for mark, encoding in _WIDE_MARKS.items():
        if head.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows by the zero half of each ASCII character.
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > max(2 * min(even, odd), len(head) // 50):
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


class _LineDecoder:
    """Decides line by line, since files get joined and XBoard mixes encodings in one."""

    def __init__(self) -> None:
        self._seen_cp932 = False

    def decode(self, line: bytes) -> str:
        text = line.decode("utf-8", "ignore")
        if len(text.encode()) < len(line):
            return _decode_cp932(line, "replace")[0] if self._seen_cp932 else self._guess(line)
        # A few half-width kana in cp932 are valid UTF-8 too, but not for Japanese letters.
        if self._seen_cp932 and not _JAPANESE_OR_MARK.search(text):
            return _decode_cp932(line, "replace")[0]
        self._seen_cp932 = False
        return text

    def _guess(self, line: bytes) -> str:
        as_utf8 = line.decode("utf-8", "replace")
        if 2 * as_utf8.count("\ufffd") < sum(not letter.isascii() for letter in as_utf8):
            return as_utf8
        as_cp932, as_latin = _decode_cp932(line, "replace")[0], line.decode("cp1252", "replace")
        self._seen_cp932 = "\ufffd" not in as_cp932 and _looks_japanese(as_cp932, as_latin)
        return as_cp932 if self._seen_cp932 else as_latin


def _looks_japanese(as_cp932: str, as_latin: str) -> bool:
    """Accents and curly quotes also decode as cp932, but to rare kanji or amid Latin letters."""
    is_odd_as_latin = _RARE_IN_LATIN.search(as_latin)
    for before, run, after in _NON_ASCII_RUN.findall(as_cp932):
        has_common_letter = any(0x81 <= letter.encode("cp932")[0] <= 0x9F for letter in run)
        if has_common_letter and (is_odd_as_latin or not (before or after)):
            return True
    return False


@contextmanager
def atomic_writer(path: str | os.PathLike[str], *, encoding: str = "utf-8") -> Iterator[TextIO]:
    """Write a text file that appears whole when the block ends, or not at all if it raises."""
    with _replacing(path) as stream:
        text = io.TextIOWrapper(stream, encoding, newline="\n")
        yield text
        text.detach()


def write_bytes(path: str | os.PathLike[str], *parts: bytes | memoryview) -> None:
    """Write the parts to a file, whole or not at all."""
    with _replacing(path) as stream:
        stream.writelines(parts)


@contextmanager
def _replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    if not os.path.basename(path) or (os.path.exists(path) and not os.path.isfile(path)):
        # A device or a pipe must be written to, never replaced. `open` refuses a folder's name.
        with open(path, "wb") as stream:
            yield stream
        return
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{target.name[:50]}.{os.urandom(4).hex()}.tmp")
    try:
        with open(draft, "xb") as stream:
            if target.exists():
                shutil.copymode(target, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        os.replace(draft, target)
    except OSError as error:
        if error.filename == str(draft):
            raise OSError(error.errno, error.strerror, os.fspath(path)) from None
        raise
    finally:
        if draft.exists():
            draft.unlink()
