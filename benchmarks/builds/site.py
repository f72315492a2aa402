"""The site's size and start, and its engine's speed beside the native one and a peer's web build.

    make site
    npm install --prefix build/peer --no-package-lock fairy-stockfish-nnue.wasm@1.1.12
    python -m benchmarks.builds.site --peer build/peer/node_modules/fairy-stockfish-nnue.wasm

The engines take turns at each position of 5x6, on one thread.
"""

import gzip
import re
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from statistics import median

import click
from playwright.sync_api import Browser

from benchmarks.pages.browser import chromium
from notation import Board, get_variant
from usi_engine.bench import POSITIONS
from yokai_tools.bench.subject import HASH_MEGABYTES, Subject
from yokai_tools.players.spec import EngineSpec

from .web import WebEngine, served

SITE = Path("build/site")
VARIANT = get_variant("gorogoro")
# The peer has threads, and so needs these.
_ISOLATED = {
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Embedder-Policy": "require-corp",
}
_PEER = """async () => {
  const engine = await Stockfish();
  engine.addMessageListener(hear);
  return engine;
}"""
_SETTINGS = {"UCI_Variant": "gorogoro", "Hash": HASH_MEGABYTES, "OwnBook": "false"}

_Search = Callable[[Board, float], tuple[int, float]]


def start_ours(browser: Browser, address: str) -> WebEngine:
    """In a profile of its own, so with an empty cache."""
    page = browser.new_page()
    page.goto(f"{address}licences.txt")
    started = time.perf_counter()
    engine = WebEngine(page)
    engine.ask("uci", "isready", until="^readyok")
    click.echo(f"Ready in {time.perf_counter() - started:.2f} s")
    return engine


def start_peer(browser: Browser, address: str) -> WebEngine:
    page = browser.new_page()
    page.goto(f"{address}AUTHORS")
    page.add_script_tag(url="stockfish.js")
    engine = WebEngine(page, _PEER)
    engine.ask("uci", until="^uciok")
    return engine


def search(engine: WebEngine, board: Board, seconds: float) -> tuple[int, float]:
    settings = (f"setoption name {name} value {value}" for name, value in _SETTINGS.items())
    engine.ask(*settings, "ucinewgame", f"position fen {board.fen()}", "isready", until="^readyok")
    lines = engine.ask(f"go movetime {round(seconds * 1000)}", until="^bestmove")
    return int(re.findall(r" nodes (\d+)", "\n".join(lines))[-1]), engine.seconds


def speeds(searches: dict[str, _Search], seconds: float) -> dict[str, float]:
    rows = [
        [each(Board(VARIANT, sfen), seconds) for each in searches.values()]
        for sfen in POSITIONS[VARIANT.common_name]
    ]
    return {
        name: sum(nodes for nodes, _ in column) / sum(elapsed for _, elapsed in column)
        for name, column in zip(searches, zip(*rows, strict=True), strict=True)
    }


def stop_delay(engine: WebEngine) -> float:
    engine.ask("position startpos", "go infinite", until="^info depth 12 ")
    engine.ask("stop", until="^bestmove")
    return engine.seconds


@click.command()
@click.option("--peer", type=Path, help="The folder of fairy-stockfish-nnue.wasm.")
@click.option("--rounds", default=5, show_default=True)
@click.option("--seconds", default=0.5, show_default=True, help="For each search.")
def main(peer: Path | None, rounds: int, seconds: float) -> None:
    size = sum(len(gzip.compress(path.read_bytes())) for path in SITE.rglob("*") if path.is_file())
    click.echo(f"{size / 1e6:.1f} MB with gzip")
    with ExitStack() as stack:
        browser = stack.enter_context(chromium())
        ours = start_ours(browser, stack.enter_context(served(SITE)))
        native = stack.enter_context(closing(Subject(EngineSpec.parse("yokai-engine"), VARIANT)))
        searches: dict[str, _Search] = {"native": native.search, "worker": partial(search, ours)}
        if peer:
            address = stack.enter_context(served(peer, _ISOLATED))
            searches["peer"] = partial(search, start_peer(browser, address))
        results = [speeds(searches, seconds) for _ in range(rounds)]
        delays = [1000 * stop_delay(ours) for _ in range(20)]
    for name in searches:
        millions = median(result[name] for result in results) / 1e6
        ratios = [result[name] / result["native"] for result in results]
        spread = f"{min(ratios):.2f} to {max(ratios):.2f}"
        click.echo(f"{millions:.2f} million nodes/s, ratio {median(ratios):.2f} ({spread}): {name}")
    click.echo(f"stop: median {median(delays):.0f} ms, at most {max(delays):.0f}")


if __name__ == "__main__":
    main()
