"""Users' files: reading text in whatever way it was saved, and writing all or nothing."""

import codecs
import io
import os
import re
import shutil
import sys
import time
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, BinaryIO, TextIO, cast

from .errors import MalformedError, located

__all__ = ["atomic_writer", "read_lines", "read_text", "write_bytes"]

MAX_LINE_LENGTH = 1_000_000
_CHUNK_SIZE = 1 << 16
# What records are saved in. With more to choose from, a short file is often taken for another.
_ENCODINGS = "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp932 euc-jis-2004 cp1252"

Source = str | os.PathLike[str] | IO[bytes] | IO[str]


def name_of(source: Source) -> str:
    """What to call the source in messages."""
    name = source if isinstance(source, str | os.PathLike) else getattr(source, "name", None)
    return os.fspath(name) if isinstance(name, str | os.PathLike) else "<text>"


def read_text(source: Source, *, limit: int = 10_000_000, encoding: str | None = None) -> str:
    """The whole of a small file, as `read_lines` reads it. `limit` counts characters."""
    lines, size = [], 0
    for line in read_lines(source, encoding=encoding):
        size += len(line) + 1
        if size > limit:
            raise MalformedError(f"{name_of(source)}: the file has more than {limit:,} characters")
        lines.append(line + "\n")
    return "".join(lines)


def read_lines(source: Source, *, encoding: str | None = None) -> Generator[str, None, None]:
    """Stream the lines of a path or an open file, without their endings or byte order marks.

    Unless it is named, the encoding is detected. Bytes that do not fit it become U+FFFD.
    """
    if isinstance(source, str | os.PathLike):
        with open(source, "rb") as stream:
            yield from read_lines(stream, encoding=encoding)
        return
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    number, rest = 0, ""
    for text, is_last in _decoded_chunks(source, encoding):
        *lines, rest = (rest + newlines.decode(text, is_last)).split("\n")
        if rest and (is_last or len(rest) > MAX_LINE_LENGTH):
            lines.append(rest)
        for line in lines:
            number += 1
            if "\0" in line or len(line) > MAX_LINE_LENGTH:
                too_long = f"the line has more than {MAX_LINE_LENGTH:,} characters"
                cause = "this is not a text file" if "\0" in line else too_long
                raise located(MalformedError(cause), name_of(source), number)
            # Joined files have marks inside, and DOS programs end a file with Ctrl-Z.
            yield line.lstrip("\ufeff").rstrip("\x1a")


def _decoded_chunks(
    stream: IO[bytes] | IO[str], encoding: str | None
) -> Iterator[tuple[str, bool]]:
    """Each with whether it is the last. A file that is ASCII so far has not shown its encoding."""
    decoder = None
    while True:
        chunk = stream.read(_CHUNK_SIZE)
        if isinstance(chunk, str):
            text = chunk
        elif not (decoder or encoding) and chunk.isascii() and b"\0" not in chunk:
            text = chunk.decode()
        else:
            try:
                if decoder is None:
                    chunk += cast(bytes, stream.readline(_CHUNK_SIZE))  # To end on a whole word.
                    name = encoding or _detect(chunk)
                    "".encode(name)  # Refuses the codecs that are not for text.
                    decoder = codecs.getincrementaldecoder(name)("replace")
                text = decoder.decode(chunk, not chunk)
            except (LookupError, UnicodeError) as error:
                raise MalformedError(f"{name_of(stream)}: {error}") from None
        yield text, not chunk
        if not chunk:
            return


def _detect(chunk: bytes) -> str:
    import chardet  # Loading it takes time that an engine lacks at its start.

    # Tags and moves would outweigh the one name that shows the encoding.
    words = (word + b" " for word in re.findall(rb"[@-\xff]+", chunk) if not word.isascii())
    sample = chunk if b"\0" in chunk else b"".join(words)
    found = chardet.detect(
        sample, include_encodings=_ENCODINGS.split(), no_match_encoding="cp932", compat_names=False
    )
    return found["encoding"] or "utf-8"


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
        _replace(draft, target)
    except OSError as error:
        if error.filename == str(draft):
            raise OSError(error.errno, error.strerror, os.fspath(path)) from None
        raise
    finally:
        if draft.exists():
            draft.unlink()


def _replace(draft: Path, target: Path) -> None:
    """Windows replaces no file that is open, so give a reader or a virus scanner two seconds."""
    for _ in range(100 if sys.platform == "win32" else 0):
        with suppress(PermissionError):
            return os.replace(draft, target)
        time.sleep(0.02)
    os.replace(draft, target)
