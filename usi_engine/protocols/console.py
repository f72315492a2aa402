"""Standard input and output."""

import io
import os
import select
import stat
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from typing import NoReturn

from .dispatcher import MAX_LINE, Dispatcher
from .session import OUR_ENGINE, Persona

_STDIN, _STDOUT = 0, 1
_UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")
_INTERRUPTED = 130
_writing = threading.Lock()


def serve(commands: Iterable[str] | None = None, persona: Persona = OUR_ENGINE) -> NoReturn:
    """Obey `commands`, or else standard input, and end the process."""
    # A client may hand over non-blocking pipes, whose waits would look like their end.
    with suppress(OSError, AttributeError):
        os.set_blocking(_STDIN, True)
        os.set_blocking(_STDOUT, True)
    _exit_when_output_closes()
    try:
        dispatcher = Dispatcher(_write, persona=persona)
        for line in commands or split_lines(_input_reader()):
            if not dispatcher.handle(line):
                break
        else:
            dispatcher.end_of_input()
    except KeyboardInterrupt:
        os._exit(_INTERRUPTED)
    # Nothing is buffered, and the system frees a large hash table faster than Python does.
    os._exit(0)


def split_lines(read: Callable[[], bytes]) -> Iterator[str]:
    """The lines in a stream. Of an overlong one, just enough is kept to tell that it is."""
    pending = b""
    while chunk := read():
        # Without its zero bytes, a script saved as UTF-16 reads as ASCII.
        *lines, pending = (pending + chunk.replace(b"\0", b"").replace(b"\r", b"\n")).split(b"\n")
        # Four bytes make one character at least.
        pending = pending[: 4 * (MAX_LINE + 2)]
        yield from map(_decode, lines)
    yield _decode(pending)


def _decode(line: bytes) -> str:
    if line.startswith(_UTF16_MARKS):
        line = line[2:]
    # Escaped bytes keep a file name that is not UTF-8 usable.
    return line.decode("utf-8", "surrogateescape").lstrip("\ufeff")


def _input_reader() -> Callable[[], bytes]:
    # `os.read` takes a whole buffer for each short line and shrinks it, which fragments the heap.
    buffer = memoryview(bytearray(1 << 16))
    stream = cache(lambda: io.FileIO(_STDIN, closefd=False))

    def read() -> bytes:
        try:
            return bytes(buffer[: stream().readinto(buffer) or 0])
        except OSError:
            return b""

    return read


def _write(text: str) -> None:
    data = (text + "\n").encode("utf-8", "replace")
    try:
        with _writing:
            while data:
                data = data[os.write(_STDOUT, data) :]
    except OSError:
        os._exit(0)


def _exit_when_output_closes() -> None:
    """Notice a vanished client even in a search that prints nothing. Windows learns by writing."""
    if sys.platform == "win32" or not hasattr(select, "poll"):
        return
    try:
        mode = os.fstat(_STDOUT).st_mode
    except OSError:
        os._exit(0)

    def watch() -> None:
        poller = select.poll()
        poller.register(_STDOUT, select.POLLHUP | select.POLLERR)
        poller.poll()
        os._exit(0)

    if stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode):
        threading.Thread(target=watch, name="output", daemon=True).start()
