"""Programs written against a release's Python interface keep working."""

import contextlib
import importlib
import inspect

import pytest
from support import interface

import notation
import usi_engine
from yokai_tools import match


@pytest.fixture(scope="module")
def objects(release):
    with contextlib.ExitStack() as stack:
        yield interface.examples(stack, release / "sprt")


def look_up(name, facts, objects):
    """The named thing. A member is sought on an object, where the class has an example."""
    home, _, short = name.rpartition(".")
    if home in facts:
        return getattr(objects[home] if home in objects else look_up(home, facts, objects), short)
    module = importlib.import_module(home)
    if home in interface.PACKAGES and short not in module.__all__:
        raise AttributeError("it is not in __all__")
    return getattr(module, short)


def call_faults(arguments, function):
    """How calls that suited the old arguments fail, or change their meaning."""
    old = inspect.signature(eval(f"lambda {arguments}: None")).parameters.values()
    new = inspect.signature(function)
    by_place = [each.name for each in old if each.kind <= each.POSITIONAL_OR_KEYWORD]
    named = [each for each in old if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)]
    nameless = [each.name for each in old if each.kind == each.POSITIONAL_ONLY]
    needed = {each.name: None for each in named if each.default is each.empty}
    new.bind(*nameless, **needed)
    new.bind(*nameless, **{each.name: None for each in named})
    places = new.bind_partial(*by_place).arguments
    for each in named:
        now = new.parameters.get(each.name)
        if now and each.name in by_place and places.get(each.name) != each.name:
            yield f"{each.name} has changed its place"
        if now and each.default not in (each.empty, ...) and now.default != each.default:
            yield f"the default of {each.name} was {each.default!r}, and is {now.default!r}"
    kinds = {each.kind for each in new.parameters.values()}
    for each in old:
        if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD) and each.kind not in kinds:
            yield f"it no longer takes {each}"


def faults_of(value, example, facts):
    if "arguments" in facts:
        yield from call_faults(facts["arguments"], value)
    if example is not None and not isinstance(example, value):
        yield f"what was one is now a {type(example).__name__}"
    for base in facts.get("bases", ()):
        if base not in (each.__name__ for each in value.__mro__):
            yield f"it is no longer a {base}"
    for ability in facts.get("abilities", ()):
        if ability not in interface.abilities_of(example):
            yield f"{ability!r} no longer works"
    if "fields" in facts:
        fields = [getattr(example, name) for name in facts["fields"]]
        if list(example) != fields or example[0] != fields[0]:
            yield f"it no longer unpacks as {', '.join(facts['fields'])}"
    yield from (f"it lacks {item}" for item in facts.get("holds", ()) if item not in value)


def breaks(facts, objects):
    found = []
    for name in facts:
        try:
            value = look_up(name, facts, objects)
            found += [f"{name}: {why}" for why in faults_of(value, objects.get(name), facts[name])]
        except (AttributeError, ImportError, TypeError) as error:
            found.append(f"{name}: {error}")
    return found


def test_every_name_argument_and_field_is_kept(recorded, objects):
    found = breaks(recorded("python"), objects)
    assert not found, "\n".join(found)


@pytest.mark.parametrize(
    ("owner", "name", "replacement"),
    [
        (match, "run_game", None),
        (notation.Board, "san", None),
        (usi_engine.Engine, "perft", lambda self, board, plies: 0),
        (usi_engine.Engine, "perft", lambda self, depth, board: 0),
        (usi_engine.Engine, "perft", lambda self, board, depth, threads: 0),
        (notation.Board, "copy", lambda self, *, stack=False: self),
        (notation, "MalformedError", type("MalformedError", (Exception,), {})),
    ],
    ids=["function", "method", "renamed", "reordered", "required", "default", "base"],
)
def test_a_break_is_noticed(recorded, objects, monkeypatch, owner, name, replacement):
    if replacement:
        monkeypatch.setattr(owner, name, replacement)
    else:
        monkeypatch.delattr(owner, name)
    assert any(f".{name}: " in line for line in breaks(recorded("python"), objects))
