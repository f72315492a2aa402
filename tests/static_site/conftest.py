"""These tests need `make site` and Chromium. `make test-site` runs them."""

from pathlib import Path

import pytest
from browser.conftest import browser, new_page, page  # noqa: F401
from support.benchmarks import load_benchmark

web = load_benchmark("builds/web")


@pytest.fixture(scope="session")
def site():
    folder = Path(__file__).parents[2] / "build/site"
    assert folder.is_dir(), "run `make site` first"
    return folder


@pytest.fixture
def published(site, tmp_path):
    """A link to the site in the server's folder. Without it the server has nothing."""
    (link := tmp_path / "games/yōkaï").parent.mkdir()
    link.symlink_to(site)
    return link


@pytest.fixture
def address(published, tmp_path):
    with web.served(tmp_path) as root:
        yield f"{root}games/y%C5%8Dka%C3%AF/"


@pytest.fixture
def go_offline(published):
    """Once the page's service worker has all it wants, leave the browser nothing else."""

    def cut(page):  # noqa: F811
        page.evaluate("navigator.serviceWorker.ready.then(() => {})")
        page.context.new_cdp_session(page).send("Network.clearBrowserCache")
        page.context.set_offline(True)
        published.unlink()

    return cut
