import tempfile
from pathlib import Path

import pytest

from .shell import Shell


@pytest.fixture
def shell():
    with tempfile.TemporaryDirectory(prefix="tensq-cli-") as scratch:
        yield Shell(Path(scratch))
