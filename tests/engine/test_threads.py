"""Which thread answers, and the protocols where there are no threads."""

import threading

import pytest

from usi_engine.protocols.dispatcher import Dispatcher
from usi_engine.protocols.jobs import JobQueue


@pytest.mark.parametrize(
    ("go", "here"),
    [("btime 50 binc 2", True), ("byoyomi 5", True), ("depth 1", True), ("depth 5", False)],
)
def test_a_brief_search_is_not_handed_over(go, here):
    writers = {}
    dispatcher = Dispatcher(lambda text: writers.update({text: threading.current_thread()}))
    dispatcher.handle(f"go {go}")
    dispatcher.end_of_input()
    [writer] = (thread for text, thread in writers.items() if "bestmove" in text)
    assert (writer is threading.current_thread()) == here


@pytest.fixture
def no_threads(monkeypatch):
    monkeypatch.setattr(threading.Thread, "start", None)


def test_without_threads_the_host_runs_the_searches(no_threads):
    output = []
    dispatcher = Dispatcher(output.append, JobQueue)
    for line in ("isready", "go depth 5", "go ponder depth 4"):
        dispatcher.handle(line)
    assert output == ["readyok"]
    assert dispatcher.queue.step() and not dispatcher.queue.step()
    assert "\n".join(output).count("bestmove") == 1
    dispatcher.handle("ponderhit")
    assert dispatcher.queue.step() and not dispatcher.queue.jobs
    assert "\n".join(output).count("bestmove") == 2


@pytest.mark.parametrize("command", ["stop", "quit"])
def test_without_threads_a_search_is_stopped_from_inside(no_threads, command):
    output = []

    def write(text):
        output.append(text)
        if text.startswith("info depth 6"):
            dispatcher.handle(command)

    dispatcher = Dispatcher(write, JobQueue)
    dispatcher.handle("go infinite")
    assert dispatcher.queue.step()
    assert "\n".join(output).count("bestmove") == 1 and "depth 7" not in output[-1]
