import os

import pytest
from playwright.sync_api import expect
from support.benchmarks import load_benchmark
from support.watched import play_finished_match

# Only a fault takes this long, even on a loaded machine.
expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser():
    with load_benchmark("pages/browser").chromium() as browser:
        yield browser


@pytest.fixture
def new_page(browser):
    """A test fails if a page throws, or asks anything of another computer."""
    contexts, faults = [], []
    local = ("file:", "data:", "blob:", "http://127.0.0.1:")

    def make(**options):
        contexts.append(context := browser.new_context(**options))
        context.on("weberror", lambda fault: faults.append(fault.error.stack))
        context.on("request", lambda sent: sent.url.startswith(local) or faults.append(sent.url))
        return context.new_page()

    yield make
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture(scope="session")
def address(tmp_path_factory):
    """Of the playing page, with no 3x4 table."""
    environment = {**os.environ, "YOKAI_HOME": str(tmp_path_factory.mktemp("home"))}
    with load_benchmark("pages/gui_delay").gui(environment=environment) as address:
        yield address


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    return folder, list(play_finished_match(folder).records())
