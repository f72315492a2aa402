"""One engine called while it is busy: from a second thread, or from its own callback."""

import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from notation import Board
from usi_engine import Control, Engine, Limit

DEPTH = Limit(depth=7)
OTHER = Board(sfen="4k/5/4P/5/5/K4 b G 1")
CALLS = {
    "play": lambda engine: engine.play(OTHER, DEPTH),
    "analyse": lambda engine: engine.analyse(OTHER, DEPTH),
    "evaluate": lambda engine: engine.evaluate(OTHER),
    "perft": lambda engine: engine.perft(OTHER, 2),
    "find_mate": lambda engine: engine.find_mate(OTHER, Limit(mate=1)),
    "book_lines": lambda engine: engine.book_lines(Board()),
    "configure": lambda engine: engine.configure({"Hash": 1, "Threads": 3}),
    "variant": lambda engine: setattr(engine, "variant", "dobutsu"),
    "new_game": lambda engine: engine.new_game(),
    "prepare": lambda engine: engine.prepare(),
}


@pytest.mark.parametrize("name", CALLS)
def test_a_second_call_is_refused_and_the_first_is_undisturbed(name):
    engine = Engine()

    def intrude(lines):
        with pytest.raises(RuntimeError, match="one call at a time"):
            CALLS[name](engine)
        with ThreadPoolExecutor() as threads, pytest.raises(RuntimeError, match="busy"):
            threads.submit(CALLS[name], engine).result()
        assert not engine.is_solved(OTHER)

    assert engine.analyse(Board(), DEPTH, on_lines=intrude) == Engine().analyse(Board(), DEPTH)
    assert engine.options["Hash"] == 16
    CALLS[name](engine)


def test_threads_that_race_get_a_right_answer_or_the_error():
    engine = Engine()

    def try_to_play(_):
        try:
            return engine.play(OTHER, DEPTH).move.usi()
        except RuntimeError:
            return None

    with ThreadPoolExecutor(4) as threads:
        assert set(threads.map(try_to_play, range(200))) - {None} == {"G*1b"}


def test_an_error_in_a_callback_leaves_the_engine_usable():
    engine = Engine(options={"Threads": 2})
    with pytest.raises(RuntimeError, match="busy"):
        engine.analyse(Board(), Limit(), control=Control(), on_lines=lambda _: engine.new_game())
    assert engine.play(OTHER, DEPTH).move.usi() == "G*1b"


def test_ctrl_c_interrupts_perft():
    engine, control = Engine(), Control()
    # Were the signal to go unnoticed, the count would go on for years.
    rescue = threading.Timer(30, control.stop)
    rescue.start()
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
        engine.perft(Board(), 30, control=control)
    assert rescue.is_alive()
    rescue.cancel()
    assert sum(engine.perft(Board(), 1).values()) == 16
