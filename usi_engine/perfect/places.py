"""Where the table's file lives."""

import os
import sys
from pathlib import Path

_NAME = "solved-3x4.table"
_FOLDER = "yokai-usi"


def default_table_path() -> Path:
    """The table's place: in `YOKAI_HOME` if that is set, else in the user's data folder."""
    if path := evident_table_path():
        return path
    from platformdirs import user_data_path

    return user_data_path(_FOLDER, appauthor=False) / _NAME


def evident_table_path() -> Path | None:
    """The default place, if it is known without platformdirs, which is slow to import.

    That is `YOKAI_HOME`, or where release 0.1.0 stored its table, if one is there. platformdirs
    names the same folder, but for such cases as `XDG_DATA_HOME` on macOS.
    """
    if home := os.environ.get("YOKAI_HOME"):
        return Path(os.path.expanduser(home), _NAME)
    if sys.platform == "win32":
        folder = os.environ.get("LOCALAPPDATA") or "~/AppData/Local"
    elif sys.platform == "darwin":
        folder = "~/Library/Application Support"
    else:
        folder = os.environ.get("XDG_DATA_HOME") or "~/.local/share"
    path = Path(os.path.expanduser(folder), _FOLDER, _NAME)
    return path if os.path.exists(path) else None


def table_path(path: str | os.PathLike[str] | None) -> Path:
    """The file that a user means by a path, which may name its folder."""
    if path is None:
        return default_table_path()
    path = Path(os.path.expanduser(path))
    return path / _NAME if os.path.isdir(path) else path
