"""Finds the files that make an engine what it is, where the engine runs.

Each has a role, such as `program`, `option EvalFile` or `module search`, which says how it was
reached and not where it lies. So a moved engine has the same survey.
"""

import json
import os
import re
import shutil
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from ...errors import EngineError
from ...players.python_bots import PackedFunction
from ...players.spec import EngineSpec, find_bot_file, find_command
from ...values import option_text
from .compiled import is_compiled, named_files
from .digests import SAMPLES, file_digest, folder_digest
from .imports import (
    ENGINE,
    LIBRARIES,
    edited_folders,
    engine_digest,
    library_digest,
    module_files,
    read_source,
    site_folders,
)
from .shell import outside_commands

PROGRAM, SCRIPT = "program", "script"
FOUND = ("module ", "file ")
"""How the roles begin that no setting names."""

_LAUNCHER = os.path.join(sysconfig.get_path("scripts"), "yokai-engine")
_NO_INPUT = re.compile(r"(?i).*\.(log|md)|(readme|licen[cs]e)(\.\w+)?")
_LOG_SETTING = re.compile(r"(?i)(debug|error|write|\W|_)*log(file|path|dir|folder|name|to|\W|_)*")
_PYTHON = re.compile(r"(?i)(python|pypy|py)[\d.]*w?(\.exe)?")
_SHELL_SUFFIXES = (".sh", ".bash", ".bat", ".cmd", ".ps1")
_OTHER_CODE = (".js", ".mjs", ".cjs", ".ts", ".rb", ".pl", ".lua", ".php", ".jl", ".r")
# They run what lies elsewhere, or what they find or build for themselves.
_GO_BETWEENS = re.compile(
    r"ssh|docker|podman|kubectl|wsl|nc|ncat|netcat|socat|telnet|curl|wine|"
    r"uvx?|pipx|poetry|conda|npx|npm|cargo|dotnet|java|make|mvn|gradle"
)
_SYSTEM_FOLDERS = ("/bin", "/sbin", "/usr/bin", "/usr/sbin")
_SYSTEM_DATA = ("/etc/", "/lib", "/usr/lib", "/var/")
# A script's comments, the files that it sends output to, and what stands for its own folder.
_NO_WORDS = re.compile(r"(?m)(^|\s)#.*$|>>?\s*(\"[^\"]*\"|\S+)|%~dp0")
_WORD = re.compile(r"[^\s\"'`;&|()<>{},=]+")
_LONGEST_SCRIPT = 200_000
_MOST_FILES = 2000
_PATIENCE_SECONDS = 5
# Match folders of version 2 ignored these files of a folder, and sampled large files.
_IGNORED_BEFORE = re.compile(r"(?<![A-Za-z])(log|LOG)|Log|(?i:logfile|trace|debug)")


@dataclass
class Survey:
    files: dict[str, str] = field(default_factory=dict)
    """Digests by role."""
    data: dict[str, int] = field(default_factory=dict)
    """The roles that are no code, which the engine might write, with their files' times."""
    unseen: list[str] = field(default_factory=list)
    """Why the engine could change with none of these files."""
    paths: list[str] = field(default_factory=list)
    former: dict[str, str] = field(default_factory=dict)
    """The digests that folders of version 2 took in another way."""


def survey(spec: EngineSpec, *, is_quick: bool = False) -> Survey:
    """A quick one leaves out our own package, and may be late to see a change in another build."""
    if spec.handed_in and spec.sandbox:
        return _survey_in_sandbox(spec)
    surveyor = _Surveyor(spec, is_quick)
    with suppress(EngineError):
        if spec.function:
            surveyor.take_function(spec.function)
        else:
            surveyor.take_command(find_command(spec))
    surveyor.take_settings()
    return surveyor.found


def given_values(
    command: Sequence[str], options: dict[str, str], variables: dict[str, str]
) -> Iterator[tuple[str, str, str]]:
    """Each value with its role and the word that says what it is for, unless it names a log."""
    given = []
    for number, word in enumerate(command[1:], 1):
        key, _, value = word.rpartition("=")
        before = command[number - 1]
        given.append((f"argument {number}", key or before * before.startswith("-"), value))
    given += [(f"option {name}", name, value) for name, value in options.items()]
    given += [(f"variable {name}", name, value) for name, value in variables.items()]
    for role, key, value in given:
        is_path = value and not re.fullmatch(r"(?i)[\d.]+|true|false", value)
        if not (is_path and (_LOG_SETTING.fullmatch(key) or value.lower().endswith(".log"))):
            yield role, key, value


class _Surveyor:
    def __init__(self, spec: EngineSpec, is_quick: bool) -> None:
        self._is_quick = is_quick
        self.found, self._spec = Survey(), spec
        self._home = os.path.abspath(spec.directory or os.path.dirname(find_bot_file(spec)))
        self._taken: set[str] = set()
        self._interpreter = sys.executable
        search_path = spec.environment.get("PYTHONPATH", os.environ.get("PYTHONPATH", ""))
        self._search_path = [self._path(each) for each in search_path.split(os.pathsep) if each]

    def take_command(self, command: list[str]) -> None:
        if _is_ours(command):
            # Without a path to watch, it would be surveyed anew after every game.
            self.found.paths.append(command[0])
            if not self._is_quick:
                roots = [*[self._home] * (command[1:2] == ["-m"]), *self._search_path]
                self.found.files[PROGRAM] = engine_digest(roots)
            return
        # A Python file that we start for it is the program, whichever interpreter is ours.
        program, *arguments = command = command[-len(self._spec.command) :]
        self._note_program(program)
        self._take(PROGRAM, program, is_code=True)
        first = next((word for word in arguments if not re.fullmatch(r"-\w+", word)), "-")
        if not first.startswith("-") and not _NO_INPUT.fullmatch(first):
            self._take(SCRIPT, self._path(first))
        self._take_modules(command, [self._home])

    def take_function(self, function: PackedFunction) -> None:
        """Its own code is in its command, as a digest."""
        self._doubt("it is a function, whose lists and objects are not compared")
        libraries = site_folders(self._interpreter)
        roots = [root for root in json.loads(function.line)[0] if root not in libraries]
        for name in function.modules:
            if name and name.partition(".")[0] not in (*LIBRARIES, "__main__"):
                self._import(name, roots)

    def take_settings(self) -> None:
        spec = self._spec
        options = {name: option_text(value) for name, value in spec.options.items()}
        for role, key, value in given_values(spec.command, options, dict(spec.environment)):
            path = self._path(value)
            if role.startswith("option") and value and os.path.isdir(path):
                self._take_folder(role, Path(path))
            elif os.path.isfile(path):
                if file_digest(path) != self.found.files.get(SCRIPT):
                    self._taken.discard(path)
                    self._take(role, path)
            elif "://" in value:
                self._doubt(f"its {role} is an address")
            elif role.startswith("argument"):
                # Such as `sh -c "python bot.py"`, `env ./bot` or `bot.py:choose`.
                words = _WORD.findall(re.sub(r"(?<=\.py):\w+$", "", value))
                if len(words) > 1 or not key:
                    self._take_words(words, [self._home])

    def _path(self, word: str, folder: str = "") -> str:
        return os.path.abspath(os.path.join(folder or self._home, os.path.expanduser(word)))

    def _doubt(self, cause: str) -> None:
        if cause not in self.found.unseen:
            self.found.unseen.append(cause)

    def _note_program(self, word: str) -> None:
        name = os.path.basename(word)
        if _PYTHON.fullmatch(name):
            self._interpreter = shutil.which(self._path(word)) or shutil.which(name) or word
        elif _GO_BETWEENS.fullmatch(name.removesuffix(".exe")):
            self._doubt(f"it is started through {name}")

    def _take(self, role: str, path: str, *, is_code: bool = False, root: str = "") -> None:
        """With all that the file leads to. `root` is where its imports start."""
        if path in self._taken or not (digest := file_digest(path)):
            return
        if len(self._taken) >= _MOST_FILES:
            return self._doubt(f"it has over {_MOST_FILES} files")
        self._taken.add(path)
        while role in self.found.files:
            role += "'"
        self.found.files[role] = digest
        self.found.paths.append(path)
        self.found.former[role] = file_digest(path, samples=SAMPLES)
        with suppress(OSError):
            if not self._follow(os.path.realpath(path), root) and not is_code:
                self.found.data[role] = os.stat(path).st_mtime_ns

    def _take_folder(self, role: str, folder: Path) -> None:
        """Engines such as YaneuraOu are given the folder of their network."""
        paths = sorted(folder.glob("*"))
        before = [path for path in paths if not _IGNORED_BEFORE.search(path.name)]
        self.found.former[role] = folder_digest(before)
        for path in paths:
            if not _NO_INPUT.fullmatch(path.name):
                self._take(f"{role}/{path.name}", str(path))

    def _follow(self, path: str, root: str) -> bool:
        """False if it is no program."""
        suffix, folder = os.path.splitext(path)[1].lower(), os.path.dirname(path)
        with open(path, "rb") as stream:
            head = stream.readline(500)
        runner = head[2:].decode(errors="replace").split() if head.startswith(b"#!") else []
        pythons = [word for word in runner if _PYTHON.fullmatch(os.path.basename(word))]
        if pythons or suffix in (".py", ".pyw"):
            for word in pythons if len(self._taken) == 1 else ():
                self._note_program(word)
            self._follow_python(path, root or folder)
        elif runner or suffix in _SHELL_SUFFIXES + _OTHER_CODE:
            with open(path, errors="replace") as script:
                text = _NO_WORDS.sub(" ", script.read(_LONGEST_SCRIPT))
            # A quoted text may be a name with blanks in it.
            words = _WORD.findall(text) + re.findall(r"\"([^\"\n]+ [^\"\n]+)\"", text)
            code = len(self.found.files) - len(self.found.data)
            self._take_words(words, [self._home, folder], suffix * (suffix in _OTHER_CODE))
            names_code = len(self.found.files) - len(self.found.data) > code
            commands = outside_commands(text)
            if suffix in _OTHER_CODE or "$" in commands or (commands and not names_code):
                self._doubt(f"{os.path.basename(path)} may run code that it does not name")
        elif is_compiled(head):
            self._follow_compiled(path)
        else:
            return False
        return True

    def _follow_compiled(self, path: str) -> None:
        """Not an interpreter or a system's tool, whose script is the engine."""
        name, folder = os.path.basename(path), os.path.dirname(path)
        if _PYTHON.fullmatch(name) or folder in _SYSTEM_FOLDERS:
            return
        if ".so" not in name and not name.lower().endswith((".dll", ".dylib", ".pyd")):
            self._doubt(f"{name} is compiled, and may load files that it does not name")
        libraries = self._spec.environment.get("LD_LIBRARY_PATH", "").split(os.pathsep)
        places = dict.fromkeys((*map(self._path, libraries), self._home, folder))
        for file in (self._path(each, place) for each in named_files(path) for place in places):
            if not file.startswith(_SYSTEM_DATA):
                self._take_named(file)

    def _take_words(self, words: Sequence[str], folders: list[str], suffix: str = "") -> None:
        """Those of a command or a script. Every folder among them may be its working folder."""
        for word in dict.fromkeys(words):
            self._note_program(word)
            # What a variable holds is unknown, but is usually the script's folder.
            name = word.rpartition("$")[2].partition("/")[2] if "$" in word else word
            names = dict.fromkeys((name, name.lstrip("/"), name + suffix))
            paths = [self._path(each, folder) for folder in folders for each in names if each]
            if "/" not in word and (program := shutil.which(word)):
                paths.append(program)
            path = next(filter(os.path.isfile, paths), "")
            is_python = _PYTHON.fullmatch(os.path.basename(path))
            if path and not is_python and os.path.dirname(path) not in _SYSTEM_FOLDERS:
                self._take_named(path)
            elif len(folders) < 10:
                folders += [each for each in filter(os.path.isdir, paths) if each not in folders]
        self._take_modules(words, folders)

    def _take_named(self, path: str) -> None:
        name = os.path.basename(path)
        if not (_NO_INPUT.fullmatch(name) or path.startswith(("/proc/", "/sys/"))):
            self._take(f"file {name}", path)

    def _take_modules(self, words: Sequence[str], folders: Sequence[str]) -> None:
        """What `python -m` runs, which is the engine even if it is installed like a library."""
        options = r"(?:\s+-[A-Za-z]+|\s+-[XW] \S+)*?"
        pattern = rf"(?i:python|pypy|\bpy)[\w.]*{options}\s+-[A-Za-z]*?m\s*([\w.]+)"
        for name in re.findall(pattern, " ".join(words)):
            self._import(f"{name}.__main__", [*folders, *site_folders(self._interpreter)])

    def _follow_python(self, path: str, root: str) -> None:
        source, folder = read_source(path), os.path.dirname(path)
        if source.is_dynamic:
            self._doubt(f"{os.path.basename(path)} may import more than it names")
        places = dict.fromkeys((self._home, folder, root))
        named = [self._path(text, place) for text in source.texts for place in places]
        if source.extends_path:
            above = os.path.dirname(folder)
            beside = (self._path(text, above) for text in source.texts)
            self._search_path += [*filter(os.path.isdir, [*named, *beside]), folder, above]
        # pip's launcher of an installed command only imports it.
        sites = site_folders(self._interpreter)
        is_launcher = os.path.dirname(self._interpreter) == folder
        for name in source.modules:
            if level := len(name) - len(name.lstrip(".")):
                package = os.path.normpath(os.path.join(folder, *[os.pardir] * (level - 1)))
                for found, file in module_files(name[level:], [package]) or ():
                    self._take(f"module .{found}", file, is_code=True, root=root)
            elif root in sites and module_files(name.partition(".")[0], sites):
                if os.path.relpath(path, root).split(os.sep)[0] == name.partition(".")[0]:
                    self._import(name, [root])
            else:
                self._import(name, [root, *sites * is_launcher])
        for file in filter(os.path.isfile, named):
            self._take_named(file)

    def _import(self, name: str, roots: Sequence[str]) -> None:
        """An installed library is known by its installer's list of its files."""
        top, near = name.partition(".")[0], [*roots, *self._search_path]
        if top == ENGINE:
            installed = (*site_folders(self._interpreter), *edited_folders(self._interpreter))
            if (role := f"module {top}") not in self.found.files:
                patience = _PATIENCE_SECONDS * self._is_quick
                self.found.files[role] = engine_digest([*near, *installed], patience)
        if top in LIBRARIES and not (top in sys.stdlib_module_names and module_files(top, near)):
            return
        for root in (*near, *edited_folders(self._interpreter)):
            if files := module_files(name, [root]):
                for found, path in files:
                    self._take(f"module {found}", path, is_code=True, root=root)
                return
        if digest := library_digest(top, site_folders(self._interpreter)):
            self.found.files.setdefault(f"module {top}", digest)
        else:
            self._doubt(f"its module {top} was not found, or has no list of its files")


def _survey_in_sandbox(spec: EngineSpec) -> Survey:
    """It can read only its own files, and write none. What they name is not ours to open."""
    if spec.defect:
        return Survey()
    tree = (Path(top, name) for top, _, names in os.walk(spec.directory or "") for name in names)
    tree = (path for path in tree if not _NO_INPUT.fullmatch(path.name))
    paths = sorted(islice(tree, _MOST_FILES)) if spec.directory else [Path(spec.command[0])]
    with suppress(OSError):
        return Survey({PROGRAM: folder_digest([path for path in paths if not path.is_symlink()])})
    return Survey()


def _is_ours(command: list[str]) -> bool:
    """Then the program is only a launcher, and what counts is the package."""
    is_module = command[0] == sys.executable and ENGINE in command[2:4]
    return is_module or os.path.splitext(command[0])[0].lower() == _LAUNCHER.lower()
