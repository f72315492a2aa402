"""What can be known of a Python bot without running it."""

import dis
import hashlib
import inspect
import json
import os
import re
import symtable
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from types import CodeType
from typing import NamedTuple

from ..errors import MatchError

_UNREADABLE = (OSError, SyntaxError, ValueError, RecursionError, MemoryError)
# An engine may have a function called `choose` too.
_HANDSHAKE = re.compile(rb"""(["']|\\n)u[sc]iok\b|["']feature \w+=""")
_ALL_OF_MODULE = re.compile(rb"\bfrom\s+(\w[\w.]*)\s+import\s*\*")


class PackedFunction(NamedTuple):
    """A function as plain data, so that it can go to another process or machine."""

    name: str
    line: str
    """What the host reads first."""
    digest: str
    modules: tuple[str, ...] = ()
    """The others that it uses, as far as its code names them."""


def is_bot_file(path: str) -> bool:
    """Whether it has a `choose`, if only by `from neighbour import *`.

    One that does not compile counts, so that the host says why.
    """
    files = [Path(path)]
    for file in files:
        try:
            source = file.read_bytes()
            if _HANDSHAKE.search(source):
                return False
            names = symtable.symtable(source, path, "exec")  # type: ignore[arg-type]
        except _UNREADABLE:
            return True
        if "choose" in names.get_identifiers() and names.lookup("choose").is_local():
            return True
        for module in _ALL_OF_MODULE.findall(source):
            stem = files[0].parent.joinpath(*module.decode().split("."))
            places = {stem.with_suffix(".py"), stem / "__init__.py"}
            files += filter(os.path.isfile, places.difference(files))
    return False


def pack_function(function: Callable[..., object]) -> PackedFunction:
    import cloudpickle

    name = getattr(function, "__name__", type(function).__name__).strip("<>")
    if name == "choose" and function.__module__ not in (None, "__main__"):
        name = function.__module__.rpartition(".")[2]
    try:
        pickled = cloudpickle.dumps(function)
    except Exception as error:
        raise MatchError(f"{name} cannot be sent to a process of its own: {error}") from None
    modules: set[str] = set()
    code = "\n".join(_code_of(function, set(), modules)).encode(errors="replace")
    line = json.dumps([list(map(os.path.abspath, sys.path)), pickled.hex()])
    return PackedFunction(name, line, hashlib.sha256(code).hexdigest()[:16], tuple(sorted(modules)))


def _code_of(thing: object, seen: set[int], modules: set[str]) -> Iterator[str]:
    """A function's code and constants, and those of what it names in its module.

    Its state is left out. The other modules that it names are added to `modules`.
    """
    if id(thing) in seen:
        return
    seen.add(id(thing))
    parts: list[object] = []
    if isinstance(thing, CodeType):
        yield f"{thing.co_code.hex()} {thing.co_names}"
        parts += thing.co_consts
        steps = dis.get_instructions(thing)
        modules.update(step.argval for step in steps if step.opname == "IMPORT_NAME")
    elif inspect.isfunction(thing := inspect.unwrap(thing) if callable(thing) else thing):
        named = [thing.__globals__.get(name) for name in _names_in(thing.__code__)]
        named += inspect.getclosurevars(thing).nonlocals.values()
        parts += [thing.__code__, *(thing.__defaults__ or ())]
        for each in named:
            home = each.__name__ if inspect.ismodule(each) else getattr(each, "__module__", None)
            if home == thing.__module__ or isinstance(each, int | float | str | tuple):
                parts.append(each)
            elif isinstance(home, str):
                modules.add(home)
    elif inspect.isclass(thing):
        parts += filter(inspect.isfunction, vars(thing).values())
    elif callable(thing):  # A method, a partial or an object.
        parts += [getattr(thing, "__func__", None) or getattr(thing, "func", type(thing))]
        if isinstance(thing, partial):
            parts += [thing.args, *thing.keywords.values()]
    elif isinstance(thing, int | float | str):
        yield repr(thing)
    elif isinstance(thing, tuple):
        parts += thing
    for part in parts:
        yield from _code_of(part, seen, modules)


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)
