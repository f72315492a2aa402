"""Our own search's constants, as parameters."""

from collections.abc import Iterable

from usi_engine.search import tunable_parameters

from ..engines import EngineSpec, MatchError
from .spsa import Parameter

# The variable makes the engine list its constants as options.
ENGINE = EngineSpec(options={"Use_Table": False, "USI_Hash": 4}, environment={"YOKAI_TUNE": "1"})
_SHIFT_OF_DEFAULT = 0.25
# Smaller constants are depths and switches, which are too coarse to tune unless asked for.
_SMALLEST_DEFAULT = 12


def usual_names(*, timed: bool) -> list[str]:
    """All that the games exercise."""
    return [
        name
        for name, constant in tunable_parameters().items()
        if constant.default >= _SMALLEST_DEFAULT and (timed or not name.startswith("time_"))
    ]


def as_parameters(names: Iterable[str]) -> dict[str, Parameter]:
    """A constant's range reaches to where its technique is off, so shifts go by its default."""
    known, parameters = tunable_parameters(), {}
    for name in names:
        if name not in known:
            raise MatchError(f"no constant is called {name}: choose from {', '.join(known)}")
        default, low, high = known[name]
        parameters[name] = Parameter(low, high, default, max(1, _SHIFT_OF_DEFAULT * abs(default)))
    return parameters
