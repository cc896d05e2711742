"""Files for the tests of archives, made by NumPy, zipfile and the safetensors package."""

import io
import json
import zipfile

import numpy as np
import safetensors.numpy

from .command import decode_typed_json, encode_npy
from .dtypes import BF16, C128, COMPLEXES

SHAPES = [(), (0,), (7,), (2, 0, 3), (3, 4, 5)]


def values(dtype, shape, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.integers(0, 2 if dtype.kind == "b" else 100, shape)
    return np.asarray(x * (1 - 0.5j) if dtype in COMPLEXES else x).astype(dtype)


def one_of_each(dtypes):
    """Narrow dtypes come before wide ones, and no order of the names is the record's."""
    return {
        f"{dtype.name}/{len(shape)}.{np.prod(shape, dtype=int)}": values(dtype, shape)
        for shape in SHAPES
        for dtype in dtypes
    }


def savez(arrays, compressed=False):
    buffer = io.BytesIO()
    (np.savez_compressed if compressed else np.savez)(buffer, **arrays)
    return buffer.getvalue()


def zipped(members, method=zipfile.ZIP_STORED):
    """`members` has pairs of a name and an array or bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, x in members:
            archive.writestr(name, x if isinstance(x, bytes) else encode_npy(x))
    return buffer.getvalue()


def with_header(header, data=b""):
    """A safetensors file that says whatever it is told to."""
    text = header.encode() if isinstance(header, str) else json.dumps(header).encode()
    return len(text).to_bytes(8, "little") + text + data


def header_of(data):
    return json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")])


SAVERS = {
    "stored": savez,
    "deflated": lambda arrays: savez(arrays, compressed=True),
    "safetensors": lambda arrays: safetensors.numpy.save(arrays, {"format": "np"}),
}


def can_hold(kind, dtype):
    return not (kind == "safetensors" and dtype == C128)


def record(tensq, program="x", **how):
    """A result of records and tensors, by way of typed JSON."""

    def decode(tree):
        is_tensor = tree.keys() == {"dtype", "shape", "data"}
        return decode_typed_json(tree) if is_tensor else {k: decode(v) for k, v in tree.items()}

    return decode(json.loads(tensq.output(program, "--to", "typed-json", **how)))


def assert_same(actual, expected):
    if isinstance(expected, dict):
        assert list(actual) == list(expected)
        for key in expected:
            assert_same(actual[key], expected[key])
        return
    actual = actual.view(BF16) if actual.dtype == np.dtype("V2") else actual
    assert actual.dtype == expected.dtype.newbyteorder("=")
    assert actual.shape == expected.shape
    assert actual.tobytes() == expected.astype(actual.dtype).tobytes()
