"""How a check is declared. Its function's name and docstring are what the report shows."""

from collections.abc import Callable
from typing import NamedTuple

from ..players.spec import PROTOCOLS
from .candidate import Candidate

Test = Callable[[Candidate], None]


class Check(NamedTuple):
    name: str
    claim: str
    protocols: tuple[str, ...]
    essential: bool
    """If it fails, the later checks would only fail for the same reason."""
    run: Test


def check(*protocols: str, essential: bool = False) -> Callable[[Test], Check]:
    """With no protocol named, it is for all."""

    def declare(test: Test) -> Check:
        name = test.__name__.replace("_", "-")
        return Check(name, test.__doc__ or name, protocols or PROTOCOLS, essential, test)

    return declare


def checks_in(*modules: object) -> list[Check]:
    """In the order in which they are written."""
    values = (value for module in modules for value in vars(module).values())
    return [value for value in values if isinstance(value, Check)]
