"""The core's long-running calls, from the amalgamation if the CPU can run it."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

from ..core.worker import cpu_suits_amalgamation

IS_AMALGAMATED = cpu_suits_amalgamation() and os.getenv("YOKAI_PORTABLE") != "1"
if TYPE_CHECKING:
    from ..core import calls as _calls
else:
    _calls = import_module("..core." + ("amalgamation" if IS_AMALGAMATED else "calls"), __package__)

fit_batch = _calls.fit_batch
perft_after = _calls.perft_after
play_samples = _calls.play_samples
search_beside = _calls.search_beside
search_depth = _calls.search_depth
