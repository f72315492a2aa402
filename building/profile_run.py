"""The work by which the compiler learns which of the amalgamation's branches are taken.

Run as a script, with the project's folder and the folder that holds the compiled modules.
"""

import sys
from importlib.machinery import EXTENSION_SUFFIXES, ModuleSpec
from importlib.util import spec_from_file_location
from pathlib import Path

# This imports none of these, so they compile beside the amalgamation's second build.
UNPROFILED = ("usi_engine.core.solver.",)


class CompiledFirst:
    """Takes compiled modules from the build, and all others from the source."""

    def __init__(self, built: Path) -> None:
        self._built = built

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        file = self._built / (name.replace(".", "/") + EXTENSION_SUFFIXES[0])
        return spec_from_file_location(name, file) if file.exists() else None


def main(project: Path, built: Path) -> None:
    sys.dont_write_bytecode = True
    sys.meta_path.insert(0, CompiledFirst(built))
    sys.path.insert(0, str(project))
    from notation import Board
    from usi_engine.bench import POSITIONS
    from usi_engine.search import Control, Searcher
    from usi_engine.search.calls import IS_AMALGAMATED

    if not IS_AMALGAMATED:
        sys.exit("this CPU cannot run the amalgamation")
    for variant, sfens in POSITIONS.items():
        searcher = Searcher(variant)
        for sfen in sfens:
            searcher.search(Board(variant, sfen), Control(), nodes=100_000)
            searcher.perft(Board(variant, sfen), 3)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
