"""yokai-engine.js, as a GUI drives it."""

import re
import subprocess
import sys

import pytest
from support.benchmarks import load_benchmark

from notation import Board

web = load_benchmark("builds/web")
# As in a browser that can neither suspend WebAssembly nor run its relaxed SIMD.
OLD_WORKER = """() => {
  const address = new URL("yokai-engine.js", location.href);
  const removal = "data:text/javascript,delete WebAssembly.Suspending;" +
    "WebAssembly.validate = () => !(self.hasRefused = true)";
  const source = `import "${removal}"; import "${address}";`;
  const script = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  const worker = new Worker(script, { type: "module" });
  worker.onmessage = ({ data }) => hear(data);
  return worker;
}"""


@pytest.fixture(scope="module")
def started(browser, site):
    with web.served(site) as address, browser.new_page() as page:
        page.goto(f"{address}licences.txt")
        yield web.WebEngine(page)


@pytest.fixture
def engine(started):
    settings = (f"setoption name {each}" for each in ("Variant value yokai5x6", "OwnBook value 0"))
    started.ask("stop", "usi", *settings, "usinewgame", "isready", until="^readyok")
    return started


@pytest.fixture
def blank(page, address):
    page.goto(f"{address}licences.txt")
    return page


def native(*commands):
    program, script = [sys.executable, "-m", "usi_engine"], "\n".join(commands)
    return subprocess.check_output(program, input=script, text=True).splitlines()


def timeless(lines):
    kept = (line for line in lines if not re.match("info string|Total time|Nodes/s", line))
    return [re.sub(r" (time|nps) \d+", "", line) for line in kept]


def test_the_bench_count_is_the_native_one(engine):
    lines = timeless(engine.ask("bench", until="^Nodes/second"))
    assert lines == timeless(native("bench"))
    assert lines[-1].startswith("Nodes searched")


@pytest.mark.parametrize(
    "commands",
    [
        ["usi", "setoption name OwnBook value false", "position startpos moves 3d3c 2c2d"],
        ["uci", "setoption name UCI_Variant value dobutsu", "position startpos"],
    ],
    ids=["usi", "uci"],
)
def test_lines_sent_early_wait_and_a_node_limit_gives_the_native_search(blank, commands):
    script = [*commands, "setoption name Use_Table value false", "go nodes 300000"]
    lines = timeless(web.WebEngine(blank).ask(*script, until="^bestmove"))
    assert lines == timeless(native(*script))
    assert " score " in lines[-2]


def test_a_search_that_is_spoken_to_is_not_changed(engine):
    script = "position startpos", "go nodes 2000000"
    lines = engine.ask(*script, until="^info depth 5 ") + engine.ask("isready", until="^readyok")
    assert not any(line.startswith("bestmove") for line in lines)
    lines = lines[:-1] + engine.ask(until="^bestmove")
    assert timeless(lines) == timeless(native("setoption name OwnBook value false", *script))


@pytest.mark.parametrize("go", ["infinite", "ponder", "depth 99", "perft 20", "mate infinite"])
def test_stop_is_answered_before_what_follows_it(engine, blank, go):
    engine.ask("position sfen 5/2k2/5/5/5/K4 b 4G4S6P 1", f"go {go}", "isready", until="^readyok")
    blank.wait_for_timeout(200)
    *lines, _ = engine.ask("stop", "isready", until="^readyok")
    assert re.match("bestmove|checkmate|info string.*stopped", lines[-1])


def test_ponderhit_starts_the_clock(engine):
    engine.ask("position startpos", "go ponder byoyomi 300", until="^info depth 8 ")
    move = engine.ask("ponderhit", until="^bestmove")[-1].split()[1]
    assert move in [each.usi() for each in Board("yokai5x6").legal_moves]


def test_it_has_the_book_and_the_strategy(engine):
    book = "setoption name OwnBook value true", "position startpos", "go byoyomi 1000"
    assert "book move" in "".join(engine.ask(*book, until="^bestmove"))
    small = "setoption name Variant value dobutsu", "position startpos moves 2c2b", "go byoyomi 100"
    said = "\n".join(engine.ask(*small, until="^bestmove"))
    assert "score mate 7" in said and "yokai solve" not in said


def test_what_a_browser_cannot_give_is_refused_or_capped(engine):
    engine.send({"not": "a line"})
    options = (f"setoption name {each}" for each in ("Hash value 8000", "Threads value 4"))
    said = "\n".join(engine.ask(*options, "position startpos\ngo depth 6", until="^bestmove"))
    assert "must be a string" in said and "8000 MB of hash cannot be allocated" in said
    assert "info depth 6" in said and "internal error" not in said


def test_quit_ends_the_worker_in_a_search(blank):
    engine = web.WebEngine(blank)
    engine.ask("setoption name OwnBook value false", "go infinite", until="^info depth 8 ")
    with blank.workers[0].expect_event("close"):
        engine.send("quit")


def test_an_older_browser_searches_alike_and_ends_an_endless_search(blank):
    engine = web.WebEngine(blank, OLD_WORKER)
    assert timeless(engine.ask("bench 8", until="^Nodes/second")) == timeless(native("bench 8"))
    assert blank.workers[0].evaluate("hasRefused && !('Suspending' in WebAssembly)")
    engine.ask("go infinite", until="^info depth 5 ")
    assert not any("bestmove" in line for line in engine.ask("isready", until="^readyok"))
    assert engine.ask("stop", until="^bestmove")[-1] != "bestmove resign"


def test_a_missing_file_is_named(browser, address):
    with browser.new_page() as page:
        page.context.route("**/engine.zip", lambda route: route.fulfill(status=404))
        page.goto(f"{address}licences.txt")
        [line] = web.WebEngine(page).ask("usi", until="failed")
    assert line.endswith("engine.zip gives status 404")
