import tempfile
from pathlib import Path

import pytest

from .shell import Shell


@pytest.fixture
def shell(device_variables):
    with tempfile.TemporaryDirectory(prefix="tensq-cli-") as scratch:
        yield Shell(Path(scratch), device_variables)
