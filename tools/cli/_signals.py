"""How a command ends when it is interrupted or terminated."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def orderly_exit() -> Iterator[None]:
    """Makes termination unwind as Ctrl-C does, so that no draft file or engine is left.

    The exit code is 128 plus the signal's number. A signal that is ignored, as by nohup, stays so.
    """

    def interrupt(number: int, frame: object) -> None:
        raise KeyboardInterrupt(number)

    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    ours = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
    for number in ours:
        signal.signal(number, interrupt)
    try:
        yield
    except KeyboardInterrupt as cause:
        sys.exit(128 + (cause.args[0] if cause.args else signal.SIGINT))
    finally:
        for number in ours:
            signal.signal(number, signal.SIG_DFL)
