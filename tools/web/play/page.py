"""The playing page as one file. It is the same on a server and on a static site."""

from notation import VARIANTS

from ...viewer.assets import asset
from ...viewer.page import data_element, page
from .lessons import lessons
from .trees import LARGEST_FILE

_SCRIPTS = {
    "parts": "memory link widgets tree touch_board move_input clock coach",
    "words": "english french words",
    "views": "new_game play learn files lines analyse review editor main",
}


def playing_page(link_script: str) -> str:
    """`link_script` defines `connect`, which carries the messages. `parts/link.js` says how."""
    scripts = (f"{folder}/{name}.js" for folder in _SCRIPTS for name in _SCRIPTS[folder].split())
    setting = {
        "starts": {name: variant.start_sfen for name, variant in VARIANTS.items()},
        "lessons": lessons(),
        "largestFile": LARGEST_FILE,
    }
    parts = page(
        "Yōkaï no Mori",
        [data_element("setting", setting)],
        variants=VARIANTS.values(),
        script=link_script + "".join(asset(name, __package__) for name in scripts),
        style="".join(asset(name, __package__) for name in ("parts/parts.css", "views/views.css")),
    )
    return "".join(parts)
