"""The core's long-running calls, from the amalgamation if it was built and the CPU can run it."""

import os
from importlib import import_module
from importlib.util import find_spec

from ..core import calls as _calls

_AMALGAMATION = _calls.__name__.replace("calls", "amalgamation")
if (
    _calls.cpu_suits_amalgamation()
    and os.getenv("YOKAI_PORTABLE") != "1"
    and find_spec(_AMALGAMATION)
):
    _calls = import_module(_AMALGAMATION)

IS_AMALGAMATED = _calls.__name__ == _AMALGAMATION
fit_batch = _calls.fit_batch
perft_after = _calls.perft_after
play_samples = _calls.play_samples
search_beside = _calls.search_beside
search_depth = _calls.search_depth
