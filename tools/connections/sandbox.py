"""The command that starts a program under bubblewrap, with nothing in sight but what it needs.

Whatever is shown keeps its own path, so that Python finds its libraries as it does outside, and
a traceback's files can be opened. Links are followed only inside, where they lead nowhere new.
"""

import importlib.util
import os
import shutil
import site
import subprocess
import sys
import sysconfig
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from glob import escape, glob
from pathlib import Path
from typing import NamedTuple

from ..errors import MatchError
from ..values import printable

_SCRATCH = "/tmp"
_SCRATCH_BYTES = 16 << 20
# Linux counts threads for each sandbox apart, and exempts root. The warden counts processes.
_LIMITS = "/usr/bin/prlimit --nproc=512 --nofile=256 --core=0 --"
_TRIAL_SECONDS = 60
# Not all of /usr: containers keep people's work in /usr/src, and /usr/games has engines.
_SYSTEM = [
    f"{prefix}/{name}"
    for prefix in ("/usr", "/usr/local", "")
    for name in ("bin", "sbin", "lib", "lib32", "lib64", "libexec", "share")
]
_SYSTEM += ["/etc/alternatives", "/etc/ld.so.cache", "/etc/localtime", "/etc/java*", "/etc/mono"]
_LIBRARIES = os.path.join(sys.base_prefix, "lib")
_SITE_FOLDERS = ("site-packages", "dist-packages")
# What a bot may import of ours: the rules, `FastBoard`, and the process that calls `choose`.
_OUR_PARTS = {
    "notation": ["."],
    "usi_engine": [
        *("__init__.py", "fast_board.py", "translation.py"),
        *("core/__init__.py", "core/game.*", "core/board"),
    ],
    "yokai_tools": ["__init__.py", "bots"],
}
_OPTIONS = (
    "--unshare-all --unshare-user --disable-userns --cap-drop ALL --uid 65534 --gid 65534 "
    "--hostname sandbox --new-session --die-with-parent "
    # Root's sandbox could otherwise write to /proc/sys.
    "--proc /proc --remount-ro /proc --dev /dev "
    f"--size {_SCRATCH_BYTES} --tmpfs /dev/shm --size {_SCRATCH_BYTES} --tmpfs {_SCRATCH}"
)
_REMEDY = (
    "Ubuntu 24.04 allows it after `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`, "
    "and Docker in a container run with --privileged"
)


class SandboxError(MatchError):
    """This machine cannot make a sandbox, which is no entrant's fault."""


class Sandbox(NamedTuple):
    own: tuple[str, ...]
    """The program's files and folders, by absolute paths."""

    def wrap(
        self, command: Sequence[str], folder: str | None, variables: Mapping[str, str]
    ) -> list[str]:
        """Start it with an empty environment, since the program can read bubblewrap's."""
        program, view = _bubblewrap(), _common_view()
        words = [program, *_OPTIONS.split(), *view.words]
        for path in self.own:
            if not view.shows(path) and not _is_within(os.path.dirname(path), self.own):
                words += ["--ro-bind", path, path]
        for path in (*view.covers, "/dev", "/"):
            words += ["--remount-ro", path]
        words += [
            "--chdir",
            os.path.abspath(folder) if folder else _SCRATCH,
            "--",
            *_LIMITS.split(),
        ]
        # The variables come after the limits, or LD_PRELOAD would run before them.
        words += ["/usr/bin/env", "--", *map("=".join, {**_environment(), **variables}.items())]
        # A shell inside lets a path have "=" in it. bubblewrap dies with the thread that started
        # it, so a shell outside does that, which lasts.
        return [*_shell('"$@"; exit'), *words, *_shell('exec "$@"'), *command]

    def shows(self, path: str | os.PathLike[str]) -> bool:
        real = os.path.realpath(path)
        return _common_view().shows(real) or _is_within(real, [*map(os.path.realpath, self.own)])


def search_path() -> str:
    """The sandbox's PATH, on which `python` is ours."""
    return os.pathsep.join([os.path.dirname(sys.executable), "/usr/local/bin", "/usr/bin", "/bin"])


def package_folder(name: str) -> str:
    """As it is imported, which may be through a link."""
    found = importlib.util.find_spec(name)
    assert found and found.origin
    return os.path.dirname(found.origin)


@cache
def try_sandbox() -> None:
    """Raises `SandboxError` unless a bot could import what it is promised."""
    trial = [sys.executable, "-c", "import numpy; from usi_engine import FastBoard"]
    command = Sandbox(()).wrap(trial, None, {})
    try:
        ended = subprocess.run(
            command, input=b"", capture_output=True, env={}, timeout=_TRIAL_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise _refusal(f"it gave no answer for {_TRIAL_SECONDS} s", "Try again") from None
    if ended.returncode:
        lines = ended.stderr.decode(errors="replace").splitlines()
        cause = printable(lines[-1]) if lines else f"bwrap exited with status {ended.returncode}"
        if "Unknown option" in cause:
            raise _refusal(cause, "Install bubblewrap 0.8 or later")
        if cause.startswith("bwrap"):
            raise _refusal(cause, f"It needs user namespaces. {_REMEDY}")
        raise _refusal(f"Python does not work in it ({cause})", "Install in a virtual environment")


def _refusal(cause: str, remedy: str) -> SandboxError:
    return SandboxError(
        f"no sandbox can be made here: {cause}. {remedy}. Or add --no-sandbox, if you trust "
        "every entrant with your files"
    )


def _shell(script: str) -> list[str]:
    return ["/bin/sh", "-c", script, "sh"]


def _bubblewrap() -> str:
    if sys.platform != "linux":
        raise _refusal("bubblewrap is only for Linux", "Use a Linux machine or a virtual one")
    if not (program := shutil.which("bwrap")):
        raise _refusal("bubblewrap is not installed", "Run `sudo apt install bubblewrap`")
    return program


def _environment() -> dict[str, str]:
    variables = {"PATH": search_path(), "HOME": _SCRATCH, "TMPDIR": _SCRATCH, "LANG": "C.UTF-8"}
    # NumPy would start a thread for each core.
    variables |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    if _LIBRARIES in os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep):
        variables["LD_LIBRARY_PATH"] = _LIBRARIES  # A Python that was moved needs it.
    if site.ENABLE_USER_SITE:
        variables["PYTHONUSERBASE"] = site.getuserbase()
    return variables


def _system() -> list[str]:
    return [path for pattern in _SYSTEM for path in sorted(glob(pattern))]


def _python() -> list[str]:
    """The interpreter and its libraries. Its prefix, and the rest of `sys.path`, may be a clone."""
    places = [os.path.realpath(sys.executable), os.path.join(sys.prefix, "pyvenv.cfg")]
    places += [_LIBRARIES, sysconfig.get_path("stdlib")]
    places += [path for path in sys.path if os.path.basename(path) in _SITE_FOLDERS]
    return [path for path in dict.fromkeys(places) if os.path.exists(path)]


def _private() -> Iterator[str]:
    """What must be covered if it lies within what is shown."""
    yield from (os.path.expanduser(path) for path in ("~", os.environ.get("YOKAI_HOME", "~")))
    if os.path.exists(project := os.path.join(package_folder("notation"), "../pyproject.toml")):
        yield os.path.dirname(project)
    yield from (os.path.join(path, "usi_engine") for path in _python())
    # Our engine may be installed for other Pythons too.
    for prefix in ("/usr", "/usr/local", sys.base_prefix):
        yield from glob(f"{escape(prefix)}/lib*/python*/*-packages/usi_engine")


class _View:
    """bubblewrap's words for a file system. The deepest mount decides what a path shows."""

    def __init__(self) -> None:
        self.words: list[str] = []
        self.covers: list[str] = []
        self._mounts: dict[str, bool] = {}

    def show(self, path: str) -> None:
        if not self.shows(path):
            self._mount(path, True, "--ro-bind", path)

    def link(self, link: str) -> None:
        if not self.shows(link):
            self._mount(link, True, "--symlink", os.readlink(link))

    def cover(self, path: str) -> None:
        if os.path.isdir(path) and self.shows(path):
            self._mount(path, False, "--tmpfs")
            self.covers.append(path)

    def shows(self, path: str) -> bool:
        steps = map(str, (path, *Path(path).parents))
        return next((self._mounts[step] for step in steps if step in self._mounts), False)

    def _mount(self, path: str, is_shown: bool, *words: str) -> None:
        self._mounts[path] = is_shown
        self.words += [*words, path]


@cache
def _common_view() -> _View:
    """What every sandbox sees. From the top down, since a cover may hide what must be shown."""
    view, shown = _View(), [*_system(), *_python(), sys.executable]
    names = glob(os.path.join(escape(os.path.dirname(sys.executable)), "python*"))
    shown += [name for name in names if os.path.realpath(name) == os.path.realpath(sys.executable)]
    for package, parts in _OUR_PARTS.items():
        folder = escape(package_folder(package))
        shown += [os.path.normpath(path) for part in parts for path in glob(f"{folder}/{part}")]
    steps = {os.path.realpath(path): view.cover for path in _private()}
    steps |= {os.path.realpath(path): view.show for path in shown}
    for path in sorted(steps):
        steps[path](path)
    for path in shown:
        for link in _links_to(path):
            view.link(link)
    return view


def _links_to(path: str) -> Iterator[str]:
    """Each link that is followed on the way to a path, at its own real place."""
    for step in (*reversed(Path(path).parents), Path(path)):
        if step.is_symlink():
            link = os.path.join(os.path.realpath(step.parent), step.name)
            yield link
            yield from _links_to(os.path.join(os.path.dirname(link), os.readlink(link)))


def _is_within(path: str, folders: Sequence[str]) -> bool:
    return any(Path(path).is_relative_to(folder) for folder in folders)
