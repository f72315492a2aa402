"""The site's files, its first visit, and its next version."""

import gzip
import shutil
import subprocess
import sys

from playwright.sync_api import expect
from support.playing import visit

from notation import Board

EVERY_IMPORT = """
import pkgutil, sys, notation, usi_engine.protocols
import chardet, website.worker.lines, website.worker.questions, yokai_tools.web.play.trees
for package in notation, usi_engine.protocols:
    for module in pkgutil.walk_packages(package.__path__, package.__name__ + "."):
        __import__(module.name)
loaded = set(sys.modules)
from website.archives import UNUSED
print(sorted(loaded.intersection(UNUSED)))
"""


def test_it_is_at_most_15_megabytes_compressed(site):
    files = [path for path in site.rglob("*") if path.is_file()]
    assert 5e6 < sum(len(gzip.compress(path.read_bytes())) for path in files) <= 15e6


def test_what_is_cut_from_the_standard_library_is_not_imported(site):
    command = [sys.executable, "-c", EVERY_IMPORT]
    assert subprocess.check_output(command, cwd=site.parents[1], text=True) == "[]\n"


def test_the_board_shows_while_the_engine_loads_and_a_failed_load_is_tried_again(browser, address):
    person, held = visit(browser.new_page, "about:blank"), []
    person.page.context.route("**/engine.zip", lambda route: held.append(route), times=1)
    person.page.goto(address)
    person.sees(Board("yokai3x4").sfen())
    person.page.wait_for_function("() => document.querySelector('progress').value > 0.5")
    held[0].abort()
    expect(person.page.locator("body")).to_contain_text("your game is safe")
    assert person.awaits_turn()
    expect(person.page.locator("progress")).to_have_count(0)
    person.page.close()


def test_one_visit_is_enough_to_play_and_read_the_licences_offline(new_page, address, go_offline):
    person = visit(new_page, address)
    go_offline(person.page)
    person.page.goto(f"{address}index.html?from=elsewhere")
    person.move("2c2b")
    assert person.awaits_turn() and len(person.game("yokai3x4").move_stack) == 2
    person.page.get_by_role("link", name="Licences").tap()
    for words in ("Mozilla Public License", "PYTHON SOFTWARE FOUNDATION", "musl", "chardet"):
        expect(person.page.locator("body")).to_contain_text(words)


def test_a_new_version_replaces_the_old_once_its_tabs_are_closed(page, address, site, published):
    published.unlink()
    shutil.copytree(site, published)
    page.goto(f"{address}licences.txt")
    page.evaluate("navigator.serviceWorker.register('offline.js')")
    page.evaluate("navigator.serviceWorker.ready")
    page.reload()
    (published / "licences.txt").write_text("the new text")
    script = published / "offline.js"
    script.write_text(script.read_text().replace('VERSION = "', 'VERSION = "new'))
    page.evaluate("""async () => {
      const { installing } = await (await navigator.serviceWorker.ready).update();
      if (installing) await new Promise((resolve) => (installing.onstatechange = resolve));
    }""")
    page.reload()
    expect(page.locator("body")).to_contain_text("Pyodide")
    # A page outside the site, from which the change can be watched.
    page.goto(f"{address}../")
    page.evaluate("""async () => {
      while ((await caches.keys()).length > 1) await new Promise((go) => setTimeout(go, 100));
    }""")
    page.goto(f"{address}licences.txt")
    expect(page.locator("body")).to_have_text("the new text")
