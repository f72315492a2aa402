"""How to start and set up one engine, and the ways of writing that down."""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from itertools import pairwise
from typing import Any

from ..connections.process import Guards, Program
from ..connections.sandbox import Sandbox, package_folder, search_path, try_sandbox
from ..errors import EngineError, MatchError
from ..values import (
    check_seconds,
    option_text,
    parse_integer,
    parse_seconds,
    parse_switch,
    printable,
)
from .python_bots import PackedFunction, is_bot_file, pack_function
from .time_control import LIMIT_KEYS, TimeControl, as_time_control, parse_limit

PYTHON, JSON = BOT_PROTOCOLS = ("python", "json")
PROTOCOLS = ("usi", "uci", "xboard", *BOT_PROTOCOLS)
UNKNOWN_NAME = "?"
"""What PGN calls a player whose name it lacks."""
_OWN_COMMAND = "yokai-engine"
_KEYS: tuple[str, ...]
_KEYS = ("cmd", "args", "name", "proto", "dir", "variant", "ponder", "timeout", *LIMIT_KEYS)
_KEYS += ("memory", "sandbox")
_OPTION, _VARIABLE = _PREFIXES = ("option.", "env.")
# Debian installs engines here, and leaves the folder off the PATH of root and of services.
_GAMES_FOLDER = "/usr/games"
_HOST = __name__.replace("players.spec", "bots")


@dataclass(frozen=True)
class EngineSpec:
    """An engine as plain data. With no command it is our own; with no protocol, that is detected.

    `variant` is the engine's name for the game, where it differs from ours. `timeout` is how many
    seconds it may stay silent in a search that has no clock. `environment` has variables to add
    to those that it inherits. `function` is set by `of_function`.

    `memory` is a limit in megabytes. One that is `handed_in` forfeits if it cannot start, and its
    author gets a page; `defect` is why it could not even be entered.
    """

    command: Sequence[str] = ()
    _: KW_ONLY
    name: str | None = None
    protocol: str | None = None
    directory: str | None = None
    options: Mapping[str, object] = field(default_factory=dict)
    limit: TimeControl | None = None
    variant: str | None = None
    ponder: bool | None = None
    timeout: float | None = None
    environment: Mapping[str, str] = field(default_factory=dict)
    function: PackedFunction | None = field(default=None, repr=False)
    memory: int | None = None
    sandbox: bool = False
    handed_in: bool = False
    defect: str = ""

    def __post_init__(self) -> None:
        words = _split_command(self.command) if isinstance(self.command, str) else self.command
        object.__setattr__(self, "command", tuple(map(os.fspath, words)))
        if self.directory is not None:
            object.__setattr__(self, "directory", os.fspath(self.directory))
        if self.limit is not None:
            object.__setattr__(self, "limit", as_time_control(self.limit))
        variables = {name: option_text(value) for name, value in self.environment.items()}
        object.__setattr__(self, "environment", variables)
        for name, value in variables.items():
            if not name or "=" in name or "\0" in name + value:
                raise MatchError(f"{name!r} cannot be set as an environment variable")
        if self.protocol not in (None, *PROTOCOLS):
            raise MatchError(f"unknown protocol {self.protocol!r}: choose {', '.join(PROTOCOLS)}")
        if self.protocol in BOT_PROTOCOLS and not self.command:
            raise MatchError(f"proto={self.protocol} needs cmd=")
        if self.name is not None and (not self.name.strip() or printable(self.name) != self.name):
            raise MatchError(f"an engine's name must be one line of text, not {self.name!r}")
        if self.name and self.name.strip() == UNKNOWN_NAME:
            raise MatchError("an engine cannot be named '?', which in PGN is an unknown player")
        if self.timeout is not None:
            check_seconds("timeout", self.timeout)
        if self.memory is not None and self.memory < 1:
            raise MatchError("memory is a number of megabytes, 1 or more")

    @classmethod
    def parse(cls, text: str) -> "EngineSpec":
        """Reads a command line, or words such as `cmd=./engine name=new option.Hash=64`."""
        if not text.strip():
            raise MatchError("an engine's description is empty")
        if os.path.isfile(text):
            return cls([text])
        words = _split(text)
        if not any(map(_starts_setting, words)):
            return cls(words)
        return spec_from_settings(_group_settings(words))

    @classmethod
    def of_function(cls, function: Callable[..., object], **settings: Any) -> "EngineSpec":
        """A bot's `choose`, of which a copy will run in a process of its own."""
        packed = pack_function(function)
        # The digest makes other code another entrant.
        return cls([packed.name, packed.digest], protocol=PYTHON, function=packed, **settings)

    @property
    def label(self) -> str:
        """What messages call the engine."""
        return self.name or " ".join(self.command) or _OWN_COMMAND

    def program(self) -> Program:
        """How to start it on this machine."""
        # A bot finds its data beside it, wherever the match was started.
        folder = self.directory or os.path.dirname(find_bot_file(self)) or None
        command, sandbox = find_command(self), find_sandbox(self)
        if sandbox:
            try_sandbox()
            if not (command[0] == sys.executable or sandbox.shows(command[0])):
                cause = f"{self.command[0]} is neither its own file nor one of the system's"
                raise EngineError(f"cannot start {self.label}: {cause}")
        guards = Guards(self.memory, sandbox, bool(self.ponder)) if sandbox or self.memory else None
        return Program(self.label, command, folder, self.environment, guards)


AnyEngine = EngineSpec | str | Callable[..., object]
"""A spec, an engine's words, or a bot's function."""


def parse_engines(arguments: Sequence[str]) -> list[EngineSpec]:
    """One engine an argument. Refuses fastchess's words without quotes, lest ours enter unasked."""
    for first, second in pairwise(arguments):
        bare = first.startswith("cmd=") and not any(map(_starts_setting, _split(first)[1:]))
        if bare and _starts_setting(second) and "cmd=" not in second:
            raise MatchError(
                f'put the words of one engine in one argument, as in "{first} {second}"; '
                f'if {second} is meant for our engine, write "cmd={_OWN_COMMAND} {second}"'
            )
    return [EngineSpec.parse(argument) for argument in arguments]


def spec_from_settings(settings: Mapping[str, Sequence[str]]) -> EngineSpec:
    """Builds a spec from each key's words, which come from an argument or a TOML table."""
    text = {key: " ".join(words) for key, words in settings.items()}
    for key in text:
        if key not in _KEYS and not key.startswith(_PREFIXES):
            known = ", ".join((*_KEYS, "option.NAME", "env.NAME"))
            raise MatchError(f"unknown engine setting {key!r}: choose from {known}")
    if "cmd" in text and not text["cmd"].strip():
        raise MatchError("cmd= names no program")
    command, arguments = list(settings.get("cmd", ())), list(settings.get("args", ()))
    if len(command) == 1:
        command = _split_command(command[0], text.get("dir", ""))
    if len(arguments) == 1:
        arguments = _split_command(arguments[0])
    if arguments and not command:
        raise MatchError("args= needs cmd=")
    return EngineSpec(
        command + arguments,
        name=text.get("name"),
        protocol=text["proto"].lower() if "proto" in text else None,
        directory=text.get("dir"),
        options=_with_prefix(_OPTION, text),
        environment=_with_prefix(_VARIABLE, text),
        limit=parse_limit(text),
        variant=text.get("variant"),
        ponder=parse_switch(text["ponder"]) if "ponder" in text else None,
        timeout=parse_seconds(text["timeout"]) if "timeout" in text else None,
        memory=parse_integer(text["memory"].upper().removesuffix("MB"))
        if "memory" in text
        else None,
        sandbox=parse_switch(text.get("sandbox", "false")),
    )


def find_command(spec: EngineSpec) -> list[str]:
    """The command line that starts the engine on this machine."""
    if spec.defect:
        raise EngineError(f"cannot enter {spec.label}: {spec.defect}")
    if spec.directory and not os.path.isdir(spec.directory):
        raise EngineError(f"cannot start {spec.label}: there is no folder {spec.directory}")
    program, *arguments = spec.command or (_OWN_COMMAND,)
    program = os.path.expanduser(program)
    beside = os.path.join(spec.directory or os.curdir, program)
    if spec.function:
        return [sys.executable, "-P", "-m", _HOST]
    if bot := find_bot_file(spec):
        return [sys.executable, "-P", "-m", _HOST, bot, *arguments]
    if (script := _python_file(spec)) and not _runs_by_itself(script):
        return [sys.executable, "-u", script, *arguments]
    places = [beside, program] if os.path.dirname(program) or spec.directory else [program, beside]
    if spec.sandbox:  # Our own PATH may lead through the home folder, as with pyenv.
        places.insert(places.index(program), shutil.which(program, path=search_path()) or program)
    for place in (*places, os.path.join(_GAMES_FOLDER, program)):
        if spec.command and (found := _which(place)):
            return [os.path.abspath(found), *arguments]
    if program == _OWN_COMMAND:
        # -P: a folder named like one of our packages in the working folder must not replace it.
        return [sys.executable, "-P", "-m", "usi_engine", *arguments]
    cause = "is not executable" if os.path.exists(beside) else "was not found"
    raise EngineError(f"cannot start {spec.label}: {program} {cause}")


def find_sandbox(spec: EngineSpec) -> Sandbox | None:
    """It shows the folder, and the files that the organiser's words name. An author's name none."""
    if not spec.sandbox:
        return None
    own = [os.path.abspath(spec.directory)] if spec.directory else []
    if spec.handed_in:
        return Sandbox(tuple(own or spec.command[:1]))
    command = find_command(spec)
    named = (*command, *map(option_text, spec.options.values()))
    own += filter(os.path.isfile, (_path_of(spec, word) for word in named))
    if not spec.command or spec.command[0] == _OWN_COMMAND:
        own.append(os.path.realpath(package_folder("usi_engine")))
    return Sandbox(tuple(own))


def find_bot_file(spec: EngineSpec) -> str:
    """The path of the Python file whose `choose` plays, if it is such a bot."""
    path = "" if spec.function or spec.protocol not in (None, PYTHON) else _python_file(spec)
    return path if path and (spec.protocol or is_bot_file(path)) else ""


def find_script(spec: EngineSpec) -> str:
    """The first argument that is a file, as in `node bot.js`, or else the program."""
    files = (word for word in spec.command[1:] if os.path.isfile(_path_of(spec, word)))
    return next(files, spec.command[0])


def _python_file(spec: EngineSpec) -> str:
    path = _path_of(spec, spec.command[0]) if spec.command else ""
    return path if path.lower().endswith(".py") and os.path.isfile(path) else ""


def _path_of(spec: EngineSpec, word: str) -> str:
    return os.path.abspath(os.path.join(spec.directory or "", os.path.expanduser(word)))


def _runs_by_itself(script: str) -> bool:
    if sys.platform == "win32" or not os.access(script, os.X_OK | os.R_OK):
        return False
    with open(script, "rb") as stream:
        return stream.read(2) == b"#!"


def _which(place: str) -> str | None:
    """Before Python 3.12, `shutil.which` adds Windows' `.exe` only to a name without a folder."""
    endings = [""]
    if sys.platform == "win32" and os.path.dirname(place):
        endings[:0] = os.getenv("PATHEXT", ".EXE").lower().split(";")
    return next(filter(None, (shutil.which(place + ending) for ending in endings)), None)


def _with_prefix(prefix: str, text: Mapping[str, str]) -> dict[str, str]:
    return {key.removeprefix(prefix): text[key] for key in text if key.startswith(prefix)}


def _split(text: str) -> list[str]:
    lexer = shlex.shlex(text, posix=True)
    lexer.whitespace_split = True
    lexer.commenters = ""
    if sys.platform == "win32":
        lexer.escape = ""
    try:
        return list(lexer)
    except ValueError as error:
        raise MatchError(f"cannot read {text!r}: {str(error).lower()}") from None


def _split_command(text: str, directory: str = "") -> list[str]:
    """A path with blanks in it is one word."""
    return [text] if os.path.isfile(os.path.join(directory, text)) else _split(text)


def _starts_setting(word: str) -> bool:
    key, equals, _ = word.partition("=")
    return word.startswith(_OPTION) or bool(equals and (key in _KEYS or key.startswith(_VARIABLE)))


def _group_settings(words: list[str]) -> dict[str, list[str]]:
    """A word without a key continues the one before, so that blanks seldom need quotes."""
    settings: dict[str, list[str]] = {}
    key = "cmd"
    remaining = iter(words)
    for word in remaining:
        if _starts_setting(word) or re.match(r"[A-Za-z][\w.]*=", word):
            while "=" not in word:
                following = next(remaining, None)
                if following is None or _starts_setting(following):
                    raise MatchError(f"{word!r} needs a value, as in {word}=1")
                word += f" {following}"
            key, _, word = word.partition("=")
            if key in settings:
                raise MatchError(f"{key}= is given twice for one engine")
        settings.setdefault(key, []).append(word)
    return settings
