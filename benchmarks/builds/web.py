"""A plain web server, and an engine that a page of it drives. The site's tests use them too."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from playwright.sync_api import Page

OUR_WORKER = """() => {
  const worker = new Worker("yokai-engine.js", { type: "module" });
  worker.onmessage = ({ data }) => hear(data);
  return worker;
}"""
_DRIVER = """() => {
  const heard = [];
  let wake = () => {};
  window.hear = (line) => {
    heard.push(line);
    wake();
  };
  window.ask = async (commands, ending) => {
    const started = performance.now(), isLast = (line) => new RegExp(ending).test(line);
    for (const command of commands) engine.postMessage(command);
    await new Promise((resolve, reject) => {
      wake = () => heard.some(isLast) && resolve();
      wake();
      setTimeout(() => reject(new Error(`no ${ending} in: ${heard.join(" / ")}`)), 120000);
    });
    return [heard.splice(0, heard.findIndex(isLast) + 1), (performance.now() - started) / 1000];
  };
}"""


@contextmanager
def served(folder: Path, headers: Mapping[str, str] | None = None) -> Iterator[str]:
    """The folder's address. The server knows no type but those of pages and plain scripts."""

    class Handler(SimpleHTTPRequestHandler):
        def __init__(self, *arguments: Any) -> None:
            with suppress(ConnectionError):
                super().__init__(*arguments, directory=folder)

        def guess_type(self, path: Any) -> str:
            types = {".html": "text/html", ".js": "text/javascript"}
            return types.get(Path(path).suffix, "text/plain")

        def end_headers(self) -> None:
            for name, value in (headers or {}).items():
                self.send_header(name, value)
            super().end_headers()

        def log_message(self, *arguments: Any) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


class WebEngine:
    """`start` is a function in JavaScript. It gives the engine, whose lines it passes to `hear`."""

    def __init__(self, page: Page, start: str = OUR_WORKER) -> None:
        self._page = page
        self.seconds = 0.0
        """How long the last `ask` took, on the page's clock."""
        page.evaluate(_DRIVER)
        page.evaluate(f"async () => {{ window.engine = await ({start})() }}")

    def send(self, *commands: object) -> None:
        self._page.evaluate("all => all.forEach(each => engine.postMessage(each))", commands)

    def ask(self, *commands: str, until: str) -> list[str]:
        """The lines not yet read, up to the first that matches `until`."""
        lines, self.seconds = self._page.evaluate("all => ask(...all)", [commands, until])
        return list(lines)
