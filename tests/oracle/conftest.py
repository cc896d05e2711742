import tempfile

import numpy as np
import pytest

from .command import Tensq


@pytest.fixture
def tensq(device_variables):
    with tempfile.TemporaryDirectory(prefix="tensq-oracle-") as folder:
        yield Tensq(folder, device_variables)


@pytest.fixture(autouse=True)
def quiet_numpy():
    """Overflow, NaN and division by zero are what the references are asked about."""
    with np.errstate(all="ignore"):
        yield
