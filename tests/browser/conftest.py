import pytest
from playwright.sync_api import expect
from support.benchmarks import load_benchmark
from support.watched import play_finished_match

# Only a fault takes this long, even on a loaded machine.
expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser():
    with load_benchmark("browser").chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    """A test fails if its page throws, or asks anything of another computer."""
    page, faults = browser.new_page(), []
    local = ("file:", "data:", "blob:", "http://127.0.0.1:")
    page.on("pageerror", faults.append)
    page.on("request", lambda request: request.url.startswith(local) or faults.append(request.url))
    yield page
    page.close()
    assert faults == []


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    return folder, list(play_finished_match(folder).records())
