"""The playing page's own tests, on the site: with its server, and then without."""

import pytest
from browser.test_playing import *  # noqa: F403
from browser.test_playing_analysis import *  # noqa: F403


@pytest.fixture(params=["online", "offline"])
def new_page(request, new_page, site, published, address, go_offline):
    def make_offline(**options):
        page = new_page(**options)
        if not published.exists():
            published.symlink_to(site)
        page.goto(f"{address}licences.txt")
        page.evaluate("navigator.serviceWorker.register('offline.js').then(() => {})")
        go_offline(page)
        return page

    return make_offline if request.param == "offline" else new_page
