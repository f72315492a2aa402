"""The compiled core. It knows only integers and tables; `usi_engine.search` speaks for it.

Each module is Python that Cython compiles, with its C declarations in the `.pxd` header beside it.
`board/types.pxd` explains how squares, pieces and moves are numbered.
"""

from importlib.machinery import ExtensionFileLoader
from importlib.util import find_spec

_specification = find_spec(f"{__name__}.board.position")
if _specification is None or not isinstance(_specification.loader, ExtensionFileLoader):
    raise ImportError(
        "the engine's core is not compiled for this Python: "
        "run `pip install -e .` in the project's folder (it needs a C compiler)"
    )
