import pytest

from .builds import require_kernels
from .rig import Rig


@pytest.fixture
def rig(tmp_path):
    require_kernels()
    return Rig(tmp_path)
