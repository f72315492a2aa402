"""Opens an engine, first finding out which protocol it speaks."""

import os
import re
from dataclasses import replace
from time import perf_counter

from notation import Variant, get_variant
from notation.variants import DEFAULT_VARIANT

from ..connections.pipes import Pipes
from ..errors import EngineError, ForfeitError
from ..players.spec import JSON, PYTHON, AnyEngine, EngineSpec, find_bot_file, find_script
from .bots import JsonClient, PythonClient
from .client import EngineClient, startup_seconds
from .options import option_key
from .quirks import quirks_of
from .search import flush_hint
from .usi import UciClient, UsiClient
from .xboard import XBoardClient

_CLIENTS: dict[str, type[EngineClient]] = {
    "usi": UsiClient,
    "uci": UciClient,
    "xboard": XBoardClient,
    PYTHON: PythonClient,
    JSON: JsonClient,
}
_GREETINGS = ("usi", "uci", "xboard\nprotover 2")
_ANSWERS = {"usiok": "usi", "uciok": "uci", "feature": "xboard"}
_REFUSAL = re.compile("unknown|error|illegal", re.IGNORECASE)
_GREETING_SECONDS = 1
_OWN_BOOK = option_key("OwnBook")


def open_engine(
    engine: AnyEngine | None = None,
    variant: str | Variant = DEFAULT_VARIANT,
    *,
    log: str | os.PathLike[str] | None = None,
) -> EngineClient:
    """Starts an engine, ours by default. Raises `EngineError` if it cannot play the variant."""
    opened = new_client(as_spec(engine), get_variant(variant), log)
    opened.start()
    return opened


def leave_book(engine: EngineClient) -> None:
    """Makes an engine that is to be measured search, unless its spec says otherwise."""
    if engine.has_option(_OWN_BOOK) and _OWN_BOOK not in map(option_key, engine.spec.options):
        engine.configure({_OWN_BOOK: False})


def as_spec(engine: AnyEngine | None) -> EngineSpec:
    if callable(engine):
        return EngineSpec.of_function(engine)
    return EngineSpec.parse(engine) if isinstance(engine, str) else engine or EngineSpec()


def new_client(
    spec: EngineSpec, variant: Variant, log: str | os.PathLike[str] | None
) -> EngineClient:
    """A client whose process has not started yet."""
    protocol = spec.protocol or (_detect_protocol(spec, log) if spec.command else "usi")
    return _CLIENTS[protocol](replace(spec, protocol=protocol), variant, log)


def _detect_protocol(spec: EngineSpec, log: str | os.PathLike[str] | None) -> str:
    """Greets a throwaway process in each protocol in turn.

    The first answer counts, whichever greeting came last, so a slow start does no harm.
    """
    if find_bot_file(spec):
        return PYTHON
    seconds = startup_seconds(spec)
    end = perf_counter() + seconds
    identity = ""
    pipes = Pipes(spec.program(), log)
    try:
        for greeting in _GREETINGS:
            pipes.send(greeting)
            last = greeting == _GREETINGS[-1]
            for line in pipes.lines_within(end - perf_counter() if last else _GREETING_SECONDS):
                words = line.split() or [""]
                if words[0] in _ANSWERS:
                    return quirks_of(identity).protocol or _ANSWERS[words[0]]
                if words[:2] == ["id", "name"]:
                    identity = " ".join(words[2:])
                elif not last and words[0] != "option" and _REFUSAL.search(line):
                    break
    except ForfeitError as error:
        raise EngineError(f"{error} before its handshake{_bot_hint(spec)}") from None
    finally:
        pipes.close()
    silence = f"{spec.label} answered none of usi, uci and xboard in {seconds:g} s"
    raise EngineError(silence + _bot_hint(spec) + flush_hint(spec))


def _bot_hint(spec: EngineSpec) -> str:
    """What is no engine may have been meant as a bot."""
    if spec.command[0].lower().endswith(".py"):
        return "; it has no function `choose`, so it was run as an engine"
    if find_bot_file(replace(spec, command=[find_script(spec)])):
        return "; to enter it as a bot, give its file alone"
    return "; a bot that reads JSON needs proto=json"
