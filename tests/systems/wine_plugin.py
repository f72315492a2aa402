"""A pytest plugin that works round a fault of Wine 8: reading an empty message from a pipe hangs.

`ProcessPoolExecutor` wakes its own thread with one, and does not look at what it reads.
"""

from concurrent.futures.process import _ThreadWakeup


def wakeup(self):
    if not self._closed:
        self._writer.send_bytes(b"!")


_ThreadWakeup.wakeup = wakeup
