"""Picks the protocol from what the client says, and sees the conversation to its end."""

from collections.abc import Callable
from importlib import import_module

from .jobs import JobQueue
from .measurements import Measurement
from .session import OUR_ENGINE, Context, Persona, Session, describe, split_word
from .threads import ThreadedJobQueue

# Room for the longest game in one `position` command, twice over.
MAX_LINE = 100_000
# `bench` and then `quit` should print the count, but a GUI waits only five seconds.
MEASUREMENT_GRACE = 4.0

# A protocol's greeting, and its session's module and class. Only the one in use is imported.
_GREETINGS = {
    "usi": ("usi", "UsiSession"),
    "uci": ("uci", "UciSession"),
    "xboard": ("xboard", "XboardSession"),
    "protover": ("xboard", "XboardSession"),
}


class Dispatcher:
    """One client's conversation. It is in USI until the client greets in another protocol.

    Where there are no threads, give the plain `JobQueue`, and call `queue.step()` between lines.
    """

    def __init__(
        self,
        write: Callable[[str], None],
        queue_class: type[JobQueue] = ThreadedJobQueue,
        persona: Persona = OUR_ENGINE,
    ) -> None:
        engine = persona.new_engine(on_message=lambda message: self._session.tell(message))
        self.queue = queue_class(lambda error: self._session.tell(describe(error)))
        self._context = Context(write, persona, engine, self.queue, {})
        self._session: Session = _session_class("usi")(self._context)

    def handle(self, line: str) -> bool:
        """Obey one line. False once the conversation is over."""
        word, _ = split_word(line)
        if not word:
            return True
        with self.queue.lock:
            if word == "quit":
                self.queue.interrupt(lambda job: not isinstance(job, Measurement))
                self._close(MEASUREMENT_GRACE)
                return False
            if word in _GREETINGS and not isinstance(self._session, _session_class(word)):
                self._session.leave()
                self._session = _session_class(word)(self._context)
            if len(line) > MAX_LINE:
                self._session.refuse(line, f"a line has at most {MAX_LINE} characters")
                return True
            try:
                self._session.handle(line.strip())
            except Exception as error:  # No command may end a tournament.
                self._session.refuse(line, describe(error))
        return True

    def end_of_input(self) -> None:
        """Finish what a script is waiting for, such as `go depth 9`, and stop all else."""
        with self.queue.lock:
            self.queue.interrupt(lambda job: job.held or job.endless or not job.outlives_input)
            self._close(None)

    def _close(self, patience: float | None) -> None:
        self.queue.wait(patience)
        self._session.leave()
        self.queue.close()


def _session_class(greeting: str) -> type[Session]:
    module, name = _GREETINGS[greeting]
    session_class: type[Session] = getattr(import_module(f".{module}", __package__), name)
    return session_class
