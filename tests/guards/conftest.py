import pytest

from yokai_tools.connections.sandbox import SandboxError, try_sandbox


@pytest.fixture
def sandbox():
    try:
        try_sandbox()
    except SandboxError as error:
        pytest.skip(str(error))
