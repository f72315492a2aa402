"""How soon `yokai gui` shows a move, and the first line of analysis, in Chromium.

    python benchmarks/pages/gui_delay.py [MOVES]

It clicks through a random 5x6 game on the analysis board, with the engine on. Each time runs from
the click's event to the frame after the one in which the page had changed. The processor time
of the page's thread, for both together, is a figure that depends less on the machine's load.
"""

import contextlib
import random
import statistics
import subprocess
import sys
from collections.abc import Iterator, Mapping

from notation import Board

WATCH = """(sfen) => {
  const painted = (isDone) => new Promise((resolve) => {
    const look = () => (isDone() ? setTimeout(() => resolve(performance.now())) : requestAnimationFrame(look));
    requestAnimationFrame(look);
  });
  window.delays = new Promise((resolve) => addEventListener("click", async ({ timeStamp }) => {
    const stale = document.querySelector(".lines button");
    const move = painted(() => document.querySelector(".board").dataset.sfen === sfen);
    const line = painted(() => ![null, stale].includes(document.querySelector(".lines button")));
    resolve([await move - timeStamp, await line - timeStamp]);
  }, { once: true, capture: true }));
}"""  # noqa: E501


@contextlib.contextmanager
def gui(*words: str, environment: Mapping[str, str] | None = None) -> Iterator[str]:
    """Runs `yokai gui`, and gives its address."""
    command = [sys.executable, "-P", "-c", "from yokai_tools.cli import main; main()"]
    command += ["gui", "--no-open", "--port", "0", *words]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as server:
        assert server.stderr
        try:
            if not (line := server.stderr.readline()).startswith("Play at "):
                raise RuntimeError(line + server.stderr.read())
            yield line.split()[-1]
        finally:
            server.terminate()


def main(count: int = 40) -> None:
    from browser import chromium

    board, chance, delays = Board("yokai5x6"), random.Random(1), list[list[float]]()
    with gui() as address, chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.goto(f"{address}#view=analyse")
        page.locator(".lines button").first.wait_for()
        tools = page.context.new_cdp_session(page)
        tools.send("Performance.enable")

        def thread_time() -> float:
            metrics = tools.send("Performance.getMetrics")["metrics"]
            return 1000 * float({each["name"]: each["value"] for each in metrics}["ThreadTime"])

        while len(delays) < count:
            legal = [move.usi() for move in board.legal_moves]
            move = chance.choice([each for each in legal if f"{each[:4]}+" not in legal] or legal)
            board.push_usi(move)
            if board.is_game_over():
                board.pop()
                continue
            held = f'.liftable[data-place="{move[0]}" i]'
            page.click(held if "*" in move else f'[data-square="{move[:2]}"]')
            page.evaluate(WATCH, board.sfen())
            box = page.locator(f'[data-square="{move[2:4]}"]').bounding_box()
            assert box
            before = thread_time()
            page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
            delays.append([*page.evaluate("delays"), thread_time() - before])
    names = "a move", "the first line", "the page's thread"
    for name, times in zip(names, zip(*delays, strict=True), strict=True):
        print(f"{name}: median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
