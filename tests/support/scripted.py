"""Starts `scripted_engine.py`, whose flags are the keyword arguments here."""

import shlex
import sys
import time
from pathlib import Path

from yokai_tools.match import EngineSpec

PROGRAM = Path(__file__).with_name("scripted_engine.py")


def command(**flags):
    """The command line as a list, as in `command(fault="crash", at=2, messy=True)`."""
    words = (f"--{key}" if value is True else f"--{key}={value}" for key, value in flags.items())
    return [sys.executable, str(PROGRAM), *words]


def spec(name, **flags):
    return EngineSpec(command(**flags), name=name, protocol=flags.get("protocol", "usi"))


def argument(name, words="", **flags):
    """An ENGINE argument for `yokai match`."""
    protocol = flags.get("protocol", "usi")
    return f"{shlex.join(command(**flags))} name={shlex.quote(name)} proto={protocol} {words}"


def wait_until(condition, seconds=30):
    """Only a hang takes as long as the default, even on a loaded machine."""
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)
