import tempfile
from pathlib import Path

import pytest
from cli.shell import Shell

from .rig import MEMORY_FOLDER


@pytest.fixture
def scratch():
    with tempfile.TemporaryDirectory(prefix="tensq-faults-", dir=MEMORY_FOLDER) as name:
        yield Path(name)


@pytest.fixture
def shell():
    with tempfile.TemporaryDirectory(prefix="tensq-faults-") as name:
        yield Shell(Path(name), {})
