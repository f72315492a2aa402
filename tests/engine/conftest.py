import pytest
from support.conversation import InProcess, Process

import usi_engine.engine
from usi_engine.clock import Budget


@pytest.fixture(autouse=True)
def no_table(monkeypatch, tmp_path):
    """The user's own 3x4 table must not change what these tests see."""
    monkeypatch.setenv("YOKAI_HOME", str(tmp_path / "home"))


@pytest.fixture
def process(no_table, tmp_path):
    """The real program, started away from the checkout."""
    engine = Process(cwd=tmp_path)
    yield engine
    engine.close()


@pytest.fixture
def engine(no_table):
    conversation = InProcess()
    yield conversation
    conversation.close()


@pytest.fixture
def deadlines(monkeypatch):
    """The budgets that the engine gives its searches, which are then ended at once."""
    budgets, allot = [], usi_engine.engine.allot

    def record(*arguments, **keywords):
        budget = allot(*arguments, **keywords)
        if budget:
            budgets.append(budget)
        return budget and Budget(0.001, 0.001)

    monkeypatch.setattr(usi_engine.engine, "allot", record)
    return budgets
