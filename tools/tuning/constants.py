"""Our own search's constants, as parameters."""

import sys
from collections.abc import Collection

from usi_engine.search import PARAMETERS

from ..engines import EngineSpec, MatchError
from .run_file import RunFile
from .spsa import Parameter

# The variable makes the engine list its constants as options.
ENGINE = EngineSpec(options={"Use_Table": False, "USI_Hash": 4}, environment={"YOKAI_TUNE": "1"})
_SHIFT_OF_DEFAULT = 0.25
# Smaller constants are depths and switches, which are too coarse to tune unless asked for.
_SMALLEST_DEFAULT = 12


def choose(names: Collection[str], file: RunFile, *, timed: bool) -> dict[str, Parameter]:
    """Those named, or those of the file that the search still has, or all that games exercise.

    A constant's range reaches to where its technique is off, so shifts go by its default.
    """
    known = PARAMETERS.keys()
    if unknown := set(names) - known - file.values.keys():
        raise MatchError(f"no constant is called {min(unknown)}: choose from {', '.join(known)}")
    if names and file.values and set(names) & known != file.values.keys() & known:
        raise MatchError(f"{file.path} tunes other constants: {', '.join(file.values)}")
    if gone := ", ".join(sorted(file.values.keys() - known)):
        print(f"The search no longer has {gone}.", file=sys.stderr)
    usual = (
        name
        for name, constant in PARAMETERS.items()
        if constant.default >= _SMALLEST_DEFAULT and (timed or not name.startswith("time_"))
    )
    parameters = {}
    for name in filter(known.__contains__, file.values or names or usual):
        default, low, high = PARAMETERS[name]
        parameters[name] = Parameter(low, high, default, max(1, _SHIFT_OF_DEFAULT * abs(default)))
    if not parameters:
        raise MatchError(f"the search no longer has any of the constants in {file.path}")
    return parameters
