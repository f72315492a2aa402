"""How a command ends when it is interrupted or terminated."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_RETRY_SECONDS = 0.02


def _signal_of(cause: KeyboardInterrupt) -> int:
    return cause.args[0] if cause.args else signal.SIGINT


def _send_again(number: int) -> None:
    if sys.platform == "win32":
        signal.raise_signal(number)
    else:  # Only a signal to the main thread wakes it from a read.
        signal.pthread_kill(threading.main_thread().ident or 0, number)


@contextmanager
def orderly_exit() -> Iterator[None]:
    """Makes termination unwind as Ctrl-C does, so that no draft file or engine is left.

    The exit code is 128 plus the signal's number. A signal that is ignored, as by nohup, stays so.
    """

    def interrupt(number: int, frame: object) -> None:
        raise KeyboardInterrupt(number)

    def retry(unraisable: "sys.UnraisableHookArgs") -> None:
        # Python drops an exception that a signal raises inside a finalizer, as during an import.
        if isinstance(unraisable.exc_value, KeyboardInterrupt):
            threading.Timer(_RETRY_SECONDS, _send_again, [_signal_of(unraisable.exc_value)]).start()
        else:
            report(unraisable)

    report, sys.unraisablehook = sys.unraisablehook, retry
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    ours = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
    for number in ours:
        signal.signal(number, interrupt)
    try:
        yield
    except KeyboardInterrupt as cause:
        sys.exit(128 + _signal_of(cause))
    finally:
        sys.unraisablehook = report
        for number in ours:
            signal.signal(number, signal.SIG_DFL)
