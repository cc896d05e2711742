import os
import tempfile
from pathlib import Path

import pytest

from .shell import Shell
from .terminal import Terminal


@pytest.fixture
def shell(device_variables):
    with tempfile.TemporaryDirectory(prefix="tensq-cli-") as scratch:
        yield Shell(Path(scratch), device_variables)


@pytest.fixture
def terminal(shell):
    opened = Terminal(shell)
    yield opened
    os.close(opened.screen)
    os.close(opened.device)
