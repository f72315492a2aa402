"""The survey after each game, which in a fast match would take a tenth of the runner's time."""

import os
import time
from typing import NamedTuple

from ...players.spec import EngineSpec
from .survey import Survey, survey

# A file that has changed is seen at once. A library, or a file that hides another, waits so long.
_PATIENCE_SECONDS = 0.5
_MOST_ENGINES = 256


class _Earlier(NamedTuple):
    spec: EngineSpec
    found: Survey
    moment: float
    stamps: dict[str, object]
    """From before the files were read."""


_earlier: dict[tuple[float, str | None], _Earlier] = {}


def survey_again(spec: EngineSpec, run: float) -> Survey:
    """A quick survey, or a recent one of the same run whose files are all as they were."""
    now, earlier = time.monotonic(), _earlier.get((run, spec.name))
    stamps = {path: _stamp(path) for path in earlier.found.paths} if earlier else {}
    is_recent = earlier and now - earlier.moment < _PATIENCE_SECONDS and earlier.spec == spec
    if earlier and is_recent and stamps and stamps == earlier.stamps:
        return earlier.found
    if len(_earlier) > _MOST_ENGINES:
        _earlier.clear()
    found = survey(spec, is_quick=True)
    _earlier[run, spec.name] = _Earlier(spec, found, now, stamps)
    return found


def _stamp(path: str) -> object:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
