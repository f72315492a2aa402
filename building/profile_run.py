"""The work by which the compiler learns which of the amalgamation's branches are taken.

Run as a script, with the project's folder and the folder that holds the compiled modules.
"""

import sys
from importlib.machinery import EXTENSION_SUFFIXES, ModuleSpec
from importlib.util import spec_from_file_location
from pathlib import Path

project, built = map(Path, sys.argv[1:])


class CompiledFirst:
    """Takes compiled modules from the build, and all others from the source."""

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        file = built / (name.replace(".", "/") + EXTENSION_SUFFIXES[0])
        return spec_from_file_location(name, file) if file.exists() else None


def main() -> None:
    sys.dont_write_bytecode = True
    sys.meta_path.insert(0, CompiledFirst)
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


main()
