"""Where the things under test are, and the environment that sends tensq to the driver double."""

import os
import shutil
from pathlib import Path

from cli.shell import BINARY

DOUBLE = BINARY.parent / "gpu-double"
SABOTAGED = BINARY.parent / "gpu-sabotaged"
CPU_ONLY = BINARY.parent / "cpu-only" / "tensq"
PLANTED = BINARY.parent / "gpu-planted"
PROBE = BINARY.parent / "gpu-probe"
TOOLKIT = Path(shutil.which("nvcc") or "/usr/local/cuda/bin/nvcc").resolve().parents[1]
ORDERS = ("forward", "reversed", "shuffled")


def double_environment(**settings):
    """`memory="8M"` stands for GPU_DOUBLE_MEMORY=8M."""
    assert (DOUBLE / "libcuda.so.1").exists(), "run `make gpu-double`"
    variables = {f"GPU_DOUBLE_{name.upper()}": str(value) for name, value in settings.items()}
    return {"LD_LIBRARY_PATH": str(DOUBLE), **variables}


def clean_environment():
    return {k: v for k, v in os.environ.items() if not k.startswith(("TENSQ_", "GPU_DOUBLE_"))}
