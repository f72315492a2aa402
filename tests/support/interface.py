"""The public interface as data, read from whichever release is installed.

`record_release.py` stores it for a release, and tests/promises holds later ones to that.
"""

import hashlib
import importlib
import inspect
import pickle
import shlex
import subprocess
import sys

import click

PACKAGES = ("notation", "usi_engine", "usi_engine.perfect", "yokai_tools.match")
# Public by docs/notation.md, though outside the packages' lists.
DOCUMENTED = {
    "notation.svg": ("board_svg", "sheet_svg", "piece_drawing", "SQUARE_SIZE"),
    "notation.files": ("read_lines", "read_text", "atomic_writer", "write_bytes"),
}
# Users get these from `Table.open` and `open_engine`, never by calling the class.
NOT_CONSTRUCTED = ("usi_engine.perfect.Table", "yokai_tools.match.EngineClient")
# A handle into the compiled core, which is internal.
INTERNAL = ("usi_engine.Control.switch",)
ABILITIES = {
    "hash": hash,
    "pickle": lambda value: pickle.loads(pickle.dumps(value)),
    "iterate": iter,
    "sort": lambda value: sorted([value, value]),
    "with": lambda value: value.__enter__,
}
GREETINGS = {"usi": "usi", "uci": "uci", "xboard": "xboard\nprotover 2"}


def examples(stack, match_folder):
    """An object of each public class, by the class's name, made as a user of 0.1.0 would."""
    import notation
    import usi_engine
    from usi_engine import perfect
    from yokai_tools import match

    board = notation.Board("gorogoro", "4k/5/4P/5/5/K4 b G 1")
    engine, limit = usi_engine.Engine("gorogoro"), usi_engine.Limit(depth=2)
    played = engine.play(board, limit)
    client = stack.enter_context(match.open_engine("name=ours", "gorogoro"))
    reply = client.play(board, match.Limit(depth=2))
    results = match.load_results(match_folder)
    game = notation.Game.from_board(board)
    mated = board.copy()
    mated.push(played.move)
    return {
        "notation.Board": board,
        "notation.Evaluation": notation.Evaluation(centipawns=5, depth=2),
        "notation.Game": game,
        "notation.Move": played.move,
        "notation.Node": game.add_variation(played.move),
        "notation.Outcome": mated.outcome(),
        "notation.Piece": board.piece_at(4),
        "notation.PieceType": board.piece_at(4).type,
        "notation.Variant": board.variant,
        "usi_engine.Control": usi_engine.Control(),
        "usi_engine.Engine": engine,
        "usi_engine.Limit": limit,
        "usi_engine.Line": played.lines[0],
        "usi_engine.PlayResult": played,
        "usi_engine.Score": played.lines[0].score,
        "usi_engine.perfect.Probe": perfect.Probe("draw", None, {}),
        "usi_engine.perfect.Value": perfect.Value("win", 1),
        "yokai_tools.match.DrawRule": match.DrawRule(),
        "yokai_tools.match.Elo": results.pairings()[0].elo,
        "yokai_tools.match.EngineClient": client,
        "yokai_tools.match.EngineSpec": client.spec,
        "yokai_tools.match.GameRecord": next(results.records()),
        "yokai_tools.match.GameRules": match.GameRules(),
        "yokai_tools.match.GameTask": match.GameTask(
            client.spec, match.EngineSpec(name="other"), match.Limit(depth=1)
        ),
        "yokai_tools.match.Limit": match.Limit(time=1),
        "yokai_tools.match.Line": client.analyse(board, match.Limit(depth=2))[0],
        "yokai_tools.match.Pairing": results.pairings()[0],
        "yokai_tools.match.Reply": reply,
        "yokai_tools.match.ResignRule": match.ResignRule(),
        "yokai_tools.match.Results": results,
        "yokai_tools.match.Score": reply.score,
        "yokai_tools.match.Sprt": match.Sprt(0, 5),
        "yokai_tools.match.Standing": results.standings()[0],
        "yokai_tools.match.Tournament": match.Tournament(),
    }


def python_names(objects):
    """Each public name, with its arguments, members, bases and abilities."""
    exported = {name: importlib.import_module(name).__all__ for name in PACKAGES}
    found = {}
    for module, names in (exported | DOCUMENTED).items():
        for short in names:
            name, value = f"{module}.{short}", getattr(importlib.import_module(module), short)
            if inspect.isclass(value):
                found |= _class_names(name, value, objects.get(name, value))
            elif callable(value):
                found[name] = {"arguments": arguments_of(value)}
            else:
                found[name] = {} if isinstance(value, int) else {"holds": list(value)}
    return found


def _class_names(name, cls, example):
    facts = {}
    if issubclass(cls, Exception):
        facts["bases"] = [base.__name__ for base in cls.__mro__[1:-2]]
    elif example is not cls and name not in NOT_CONSTRUCTED:
        facts["arguments"] = arguments_of(cls)
    if example is not cls:
        facts["abilities"] = abilities_of(example)
    if isinstance(example, tuple):
        facts["fields"] = list(cls._fields)
    found = {name: facts}
    built_in = {n for base in cls.__mro__ if base.__module__ == "builtins" for n in dir(base)}
    for member in dir(example):
        full_name = f"{name}.{member}"
        if not (member.startswith("_") or member in built_in or full_name in INTERNAL):
            value = getattr(example, member)
            found[full_name] = {"arguments": arguments_of(value)} if callable(value) else {}
    return found


def abilities_of(value):
    def can(ability):
        try:
            ability(value)
        except (TypeError, AttributeError, pickle.PicklingError):
            return False
        return True

    return [name for name, ability in ABILITIES.items() if can(ability)]


def arguments_of(function):
    """The signature as text, without types. A default that is no plain value shows as Ellipsis."""
    parameters = [
        parameter.replace(annotation=parameter.empty, default=plain(parameter.default))
        for parameter in inspect.signature(function).parameters.values()
    ]
    return str(inspect.Signature(parameters))[1:-1]


def plain(default):
    is_plain = type(default) in (bool, int, float, str, type(None))
    return default if is_plain or default is inspect.Parameter.empty else ...


def commands(command=None, path="yokai"):
    """Each command's parameters, by its words and theirs: `yokai train fit --epochs`."""
    command = command or importlib.import_module("yokai_tools.cli").main
    context = click.Context(command)
    found, place = {path: None}, 0
    for parameter in command.params:
        if isinstance(parameter, click.Argument):
            place += 1
            found[f"{path} <{place}>"] = parameter
        else:
            found |= {f"{path} {flag}": parameter for flag in parameter.opts}
            found |= {f"{path} {flag}": parameter for flag in parameter.secondary_opts}
    if isinstance(command, click.Group):
        for name in command.list_commands(context):
            found |= commands(command.get_command(context, name), f"{path} {name}")
    return found


def parameter_facts(parameter):
    """How it is written, and its choices or the ends of its range."""
    if parameter is None:
        return {}
    ends = [getattr(parameter.type, end, None) for end in ("min", "max")]
    if getattr(parameter.type, "min_open", False):
        ends[0] = None
    values = [*getattr(parameter.type, "choices", ()), *ends]
    return {
        "words": 0 if getattr(parameter, "is_flag", False) else parameter.nargs,
        "required": parameter.required,
        "accepts": [str(value) for value in values if value is not None],
    }


def converse(text):
    """The lines that the engine answers before its input ends."""
    engine = [sys.executable, "-m", "usi_engine"]
    done = subprocess.run(engine, input=f"{text}\n", capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.splitlines()


def engine_options(protocol):
    """What the engine declares on being greeted, by name."""
    found = {}
    for line in converse(GREETINGS[protocol]):
        if line.startswith("option name "):
            name, _, rest = line.removeprefix("option name ").partition(" type ")
            found[name] = _universal_option(rest.split())
        elif line.startswith("feature "):
            for word in shlex.split(line)[1:]:
                name, _, value = word.partition("=")
                if name == "option":
                    name, _, rest = value.partition(" -")
                    found[name] = _xboard_option(rest.split())
                elif name == "variants":
                    found["feature variants"] = {"choices": value.split(",")}
                elif name not in ("myname", "done"):
                    found[f"feature {name}"] = {"default": value}
    return found


def _universal_option(words):
    facts = {"type": words[0]}
    for key, value in zip(words[1::2], words[2::2], strict=True):
        if key == "var":
            facts.setdefault("choices", []).append(value)
        else:
            facts[key] = value
    return facts


def _xboard_option(words):
    if words[0] == "combo":
        choices = [word for word in words[1:] if word != "///"]
        default = next((word for word in choices if word.startswith("*")), choices[0])
        names = [word.lstrip("*") for word in choices]
        return {"type": "combo", "default": default.lstrip("*"), "choices": names}
    return dict(zip(("type", "default", "min", "max"), words, strict=False))


def key_paths(data, path=""):
    """The keys of nested JSON data, each with those above it."""
    if isinstance(data, list):
        return {found for item in data for found in key_paths(item, path)}
    if isinstance(data, dict):
        return {path}.union(*(key_paths(data[key], f"{path}/{key}") for key in data))
    return {path}


def table_facts(path):
    """The signature and version, the size and the checksum of a file too large to keep."""
    with path.open("rb") as file:
        start = file.read(12).hex()
        file.seek(0)
        digest = hashlib.file_digest(file, "sha256").hexdigest()
        return {"start": start, "size": file.tell(), "sha256": digest}
