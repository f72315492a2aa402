"""Lines of USI or UCI, one to a message."""

from usi_engine.protocols.dispatcher import Dispatcher
from usi_engine.protocols.jobs import JobQueue

from .host import Host, Port


class LineHost(Host):
    def __init__(self, port: Port) -> None:
        super().__init__(port)
        self._dispatcher = Dispatcher(self._write, JobQueue)
        self._jobs = self._dispatcher.queue.jobs

    def obey(self, message: str) -> None:
        if not self._dispatcher.handle(message):
            self.port.close()

    def work(self) -> bool:
        return self._dispatcher.queue.step()

    def is_listening(self) -> bool:
        # What follows `stop` waits for `bestmove`, as it does at the end of a pipe.
        return bool(self._jobs) and self._jobs[0].running and not self._jobs[0].stopped

    def cut_short(self) -> None:
        if self._jobs[0].endless:
            self._jobs[0].control.stop()

    def _write(self, text: str) -> None:
        for line in text.split("\n"):
            self.port.post(line)
