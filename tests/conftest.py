"""Runs each test of tests/cli and tests/oracle twice: on the CPU, and through the driver double.

`-m double` or `-m 'not double'` picks one of the two. See gpu/README.md."""

import zlib

import pytest
from cli.shell import SANITIZED
from gpu.builds import ORDERS, double_environment

# The sanitizers slow the double so much that only one of this many tests goes through it.
SANITIZED_SHARE = 4

# The small device makes tasks short, and sends large temporaries back to the host.
SETTINGS = [{"order": order, "memory": memory} for order in ORDERS for memory in ("2G", "8M")]


def pytest_configure(config):
    config.addinivalue_line("markers", "double: runs through the driver double")
    config.addinivalue_line("markers", "cpu_only(reason): does not run through the driver double")


def lot(item):
    """The same in every run and worker, which hash() is not."""
    return zlib.crc32(item.name.encode())


@pytest.fixture(params=["cpu", pytest.param("double", marks=pytest.mark.double)])
def device_variables(request):
    """The environment variables that choose the device."""
    if request.param == "cpu":
        return {}
    settings = SETTINGS[lot(request.node) % len(SETTINGS)]
    print(f"through the driver double, with {settings}")
    return {"TENSQ_DEVICE": "gpu", **double_environment(**settings)}


def is_left_out(item):
    if not item.get_closest_marker("double"):
        return False
    unlucky = SANITIZED and lot(item) // len(SETTINGS) % SANITIZED_SHARE != 0
    return bool(unlucky or item.get_closest_marker("cpu_only"))


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    items[:] = [item for item in items if not is_left_out(item)]
