"""The Python that the worker unpacks: the standard library, the engine and the page's answers.

It is shipped as bytecode, since compiling it in the browser would take seconds at every start.
"""

import re
import shutil
import tempfile
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from . import toolchain

# The largest parts of the standard library that neither Pyodide nor the engine imports.
UNUSED = (
    *("_pydatetime", "_pyio", "_pyrepl", "argparse", "bdb", "configparser", "ctypes", "doctest"),
    *("ftplib", "http", "imaplib", "mailbox", "modulefinder", "multiprocessing", "optparse"),
    *("pdb", "pickletools", "plistlib", "pstats", "pydoc", "smtplib", "socketserver", "tarfile"),
    *("tomllib", "trace", "tracemalloc", "unittest", "wsgiref", "xml", "xmlrpc", "zoneinfo"),
)
_NOT_SHIPPED = shutil.ignore_patterns(
    "__pycache__", "*.so", "*.pyd", "*.pxd", "*.h", "*.js", "*.css", "*.html", "*.yaml"
)


def write_standard_library(target: Path) -> None:
    with _archive(target) as folder, zipfile.ZipFile(toolchain.PYODIDE / target.name) as whole:
        used = [name for name in whole.namelist() if re.split("[/.]", name)[0] not in UNUSED]
        whole.extractall(folder, used)


def write_engine(target: Path, core: Mapping[str, Path]) -> None:
    with _archive(target) as folder:
        _copy(folder, "notation", "usi_engine", "website.worker")
        for name, module in core.items():
            place = folder.joinpath(*name.split("."))
            place.with_suffix(".py").unlink(missing_ok=True)
            shutil.copy(module, place.with_suffix(".so"))


def write_page(target: Path) -> None:
    with _archive(target) as folder:
        _copy(folder, "yokai_tools.analysis", "yokai_tools.web.play", "chardet")


def _copy(folder: Path, *packages: str) -> None:
    for package in packages:
        found = find_spec(package)
        assert found and found.origin, f"{package} is not installed"
        source = Path(found.origin).parent
        shutil.copytree(source, folder.joinpath(*package.split(".")), ignore=_NOT_SHIPPED)


@contextmanager
def _archive(target: Path) -> Iterator[Path]:
    """A folder to fill. It is packed with no dates, so that the same files give the same bytes."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield folder
        repeatable = "--invalidation-mode=unchecked-hash", "-s", folder
        toolchain.run("python", "-m", "compileall", "-q", "-b", "-o", 2, *repeatable, folder)
        with zipfile.ZipFile(target, "w") as archive:
            for path in sorted(folder.rglob("*")):
                if path.is_file() and path.suffix != ".py":
                    entry = zipfile.ZipInfo(path.relative_to(folder).as_posix())
                    archive.writestr(entry, path.read_bytes(), zipfile.ZIP_DEFLATED)
