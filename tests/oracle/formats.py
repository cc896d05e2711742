"""What the tests of the formats share. Files come from each format's own library."""

import json
import subprocess

import numpy as np
import pytest

from .command import BINARY, decode_npy
from .compare import assert_same
from .dtypes import ALL, BF16

NUMPY_DTYPES = [dtype for dtype in ALL if dtype != BF16]
VERSION = subprocess.run([BINARY, "--version"], capture_output=True, text=True, check=True).stdout

only_reads = pytest.mark.cpu_only("a reader gives both devices the same elements")


def needs(purpose):
    """For a plug-in that scripts/setup cannot always install."""
    line = next(line for line in VERSION.splitlines() if line.strip().startswith(purpose))
    return pytest.mark.skipif("missing" in line, reason=line.strip())


def sample(dtype, *shape, seed=0):
    random, dtype = np.random.default_rng(seed), np.dtype(dtype)
    if dtype.kind == "b":
        return np.asarray(random.random(shape) < 0.5)
    if dtype.kind in "iu":
        limits = np.iinfo(dtype)
        return np.asarray(random.integers(limits.min, limits.max, shape, dtype, endpoint=True))
    x = random.normal(size=shape)
    return np.asarray(x + 1j * random.normal(size=shape) if dtype.kind == "c" else x).astype(dtype)


def read(tensq, path, program="x", **how):
    return decode_npy(tensq.output(program, path, "--to", "npy", **how))


def printed(tensq, path, program="x", *options):
    return json.loads(tensq.output(program, path, *options))


def assert_reads(tensq, path, expected, program="x", **how):
    expected = np.asarray(expected)
    native = expected if expected.dtype.isnative else expected.astype(expected.dtype.newbyteorder())
    assert_same(read(tensq, path, program, **how), native, f"{program} {path}")


def assert_members(tensq, path, members):
    for key, expected in members.items():
        assert_reads(tensq, f"{path}#{key}", expected)


def assert_refuses(tensq, path, *words, program="x", options=()):
    done = tensq.run(program, path, *options)
    message = done.stderr.decode(errors="replace")
    assert done.returncode == 2, f"{tensq.command}\n{message}"
    assert message.startswith("tensq: error: "), message
    assert all(word in message for word in words), message


def write(tensq, name, x, *options):
    """Has tensq write an array, and returns the path."""
    np.save(tensq.folder / "written.npy", x)
    tensq.output("x", "written.npy", "-o", name, *options)
    return tensq.folder / name
