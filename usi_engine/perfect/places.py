"""Where the table's file lives."""

import os
from pathlib import Path

HOME_VARIABLE = "YOKAI_HOME"
_NAME = "solved-3x4.table"
_FOLDER = "yokai-usi"


def default_table_path() -> Path:
    """The table's place: in `YOKAI_HOME` if that is set, else in the user's data folder."""
    if home := os.environ.get(HOME_VARIABLE):
        return Path(os.path.expanduser(home), _NAME)
    from platformdirs import user_data_path

    return user_data_path(_FOLDER, appauthor=False) / _NAME


def table_path(path: str | os.PathLike[str] | None) -> Path:
    """The file that a user means by a path, which may name its folder."""
    if path is None:
        return default_table_path()
    path = Path(os.path.expanduser(path))
    return path / _NAME if os.path.isdir(path) else path
