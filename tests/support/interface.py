"""The programs' interface as data, read from whichever release is installed.

`record_release.py` stores it for a release, and tests/promises holds later ones to that.
"""

import hashlib
import importlib
import shlex
import subprocess
import sys

import click

GREETINGS = {"usi": "usi", "uci": "uci", "xboard": "xboard\nprotover 2"}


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
