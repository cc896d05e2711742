"""The driver's interface, as src/gpu/driver.h and the double declare it, is that of cuda.h."""

import re
import subprocess

import pytest
from cli.shell import ROOT

from .builds import TOOLKIT

INCLUDE = TOOLKIT / "include"
pytestmark = pytest.mark.skipif(not (INCLUDE / "cuda.h").exists(), reason="there is no cuda.h")

CONSTANTS = {
    "DRIVER_SUCCESS": "CUDA_SUCCESS",
    "DRIVER_STREAM_": "CU_STREAM_",
    "DRIVER_ATTRIBUTE_MULTIPROCESSORS": "CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT",
    "DRIVER_ATTRIBUTE_MAJOR": "CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR",
    "DRIVER_ATTRIBUTE_MINOR": "CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR",
    "DRIVER_ATTRIBUTE_": "CU_DEVICE_ATTRIBUTE_",
    "DRIVER_": "CUDA_ERROR_",
    "FAILURE_": "CUDA_ERROR_",
}
DRIVER_H = (ROOT / "src" / "gpu" / "driver.h").read_text()
CALLS_H = (ROOT / "tests" / "gpu" / "double" / "calls.h").read_text()


def complaints(statements, folder, driver_h=DRIVER_H):
    """calls.h declares every call after cuda.h has, so a type that differs is a conflict."""
    (folder / "gpu").mkdir()
    (folder / "gpu" / "driver.h").write_text(driver_h)
    source = "\n".join(["#include <cuda.h>", CALLS_H, *statements])
    includes = [f"-I{path}" for path in (folder, ROOT / "src", INCLUDE)]
    command = ["cc", "-std=c11", "-fsyntax-only", "-w", *includes, "-x", "c", "-"]
    done = subprocess.run(command, input=source, capture_output=True, text=True)
    assert (done.returncode != 0) == bool(done.stderr)
    return done.stderr


def same_symbol(symbol):
    """A symbol must also have passed through the preprocessor unchanged, hence the quoting."""
    plain = re.sub(r"_v\d+$", "", symbol)
    quoted = "#define QUOTE(name) #name\n#define EXPANDED(name) QUOTE(name)\n"
    return quoted + f'_Static_assert(!__builtin_strcmp(EXPANDED({plain}), "{symbol}"), "{symbol}");'


def same_value(name):
    prefix = next(prefix for prefix in CONSTANTS if name.startswith(prefix))
    theirs = CONSTANTS[prefix] + name.removeprefix(prefix)
    return f'_Static_assert((int){name} == (int){theirs}, "{name}");'


def symbols():
    found = re.findall(r"X\(\w+, +(cu\w+),", DRIVER_H + CALLS_H)
    assert "cuLaunchKernel" in found and "cuMemcpyDtoDAsync_v2" in found
    return found


def test_the_types_are_compatible(tmp_path):
    assert complaints([], tmp_path) == ""


def test_each_symbol_is_the_one_that_the_plain_name_means(tmp_path):
    assert complaints(map(same_symbol, symbols()), tmp_path) == ""


def test_the_constants_are_equal(tmp_path):
    ours = re.findall(r"(DRIVER_\w+) = \d", DRIVER_H)
    doubles = ["FAILURE_" + name for name in re.findall(r"X\(([A-Z_]+), \d", CALLS_H)]
    assert ours and doubles
    assert complaints(map(same_value, ours + doubles), tmp_path) == ""


def test_a_wrong_type_symbol_and_constant_are_noticed(tmp_path):
    wrong = DRIVER_H.replace("(device_address *, size_t)", "(device_address *, unsigned)")
    wrong = wrong.replace("DRIVER_NO_DEVICE = 100", "DRIVER_NO_DEVICE = 101")
    text = complaints([same_symbol("cuMemFree"), same_value("DRIVER_NO_DEVICE")], tmp_path, wrong)
    assert "conflicting types" in text and "cuMemAlloc_v2" in text
    assert '"cuMemFree"' in text and '"DRIVER_NO_DEVICE"' in text
