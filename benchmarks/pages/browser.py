"""Starts Chromium for the benchmarks and tests of pages. It needs the `browser` extra."""

import contextlib
import os
import shutil
from collections.abc import Iterator

from playwright.sync_api import Browser, sync_playwright

# Most of these keep it from calling its maker's servers.
FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


@contextlib.contextmanager
def chromium() -> Iterator[Browser]:
    """The one that YOKAI_CHROMIUM names, or else the one on the PATH."""
    program = shutil.which(os.environ.get("YOKAI_CHROMIUM", "chromium"))
    if not program:
        raise RuntimeError("there is no chromium on the PATH: install it, or set YOKAI_CHROMIUM")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=FLAGS)
        with contextlib.closing(browser):
            yield browser
