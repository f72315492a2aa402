import pytest
from support.solved import table, table_home  # noqa: F401


@pytest.fixture(autouse=True)
def home(monkeypatch, tmp_path):
    """An empty YOKAI_HOME, so that no test touches the user's table."""
    monkeypatch.setenv("YOKAI_HOME", str(tmp_path / "home"))
    return tmp_path / "home"
