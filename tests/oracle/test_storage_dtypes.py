"""The floats of 8 and 4 bits, against ml_dtypes."""

import json

import ml_dtypes
import numpy as np
import pytest

from .archives import with_header
from .compare import assert_same
from .dtypes import F16, F32
from .elementwise import BAD_CAST, canonical

# By their names in a safetensors header.
NAMES = {
    "F8_E4M3": "float8_e4m3fn",
    "F8_E5M2": "float8_e5m2",
    "F8_E4M3FNUZ": "float8_e4m3fnuz",
    "F8_E5M2FNUZ": "float8_e5m2fnuz",
    "F8_E8M0": "float8_e8m0fnu",
    "F4": "float4_e2m1fn",
}
each_dtype = pytest.mark.parametrize("name", NAMES.values())


def every_value(name):
    return np.arange(16 if "float4" in name else 256, dtype=np.uint8).view(getattr(ml_dtypes, name))


def checkpoint(name):
    """Every value, as the tensor w of a safetensors file."""
    codes = every_value(name).view(np.uint8)
    data = (codes[::2] | codes[1::2] << 4 if "float4" in name else codes).tobytes()
    stored = next(key for key, value in NAMES.items() if value == name)
    entry = {"dtype": stored, "shape": [4, codes.size // 4], "data_offsets": [0, len(data)]}
    return entry, data


@each_dtype
def test_every_value_is_read_and_computes_as_float32(tensq, name):
    entry, data = checkpoint(name)
    tensq.bind_files({"x": with_header({"w": entry}, data)})
    wide = canonical(every_value(name).astype(F32)).reshape(4, -1)
    cases = {"f32(x.w)": wide, "x.w * 2": canonical(wide * 2), "max(x.w[0, 1:])": wide[0, 1:].max()}
    for (text, expected), actual in zip(cases.items(), tensq.tensors(list(cases)), strict=True):
        assert_same(actual, expected, text)


@each_dtype
def test_a_copy_keeps_the_dtype_and_every_bit(tensq, name):
    entry, data = checkpoint(name)
    tensq.bind_files({"x": with_header({"w": entry}, data)})
    for program in ["x", "{w: concat([x.w[:1], x.w.T.T[1:]])}", "{w: x.w[[0, 1, 2, 3]]}"]:
        written = tensq.output(program, "--to", "safetensors")
        assert json.loads(written[8 : -len(data)]) == {"w": entry}
        assert written[-len(data) :] == data
    assert tensq.output("x.w.T", "--to", "raw") == every_value(name).reshape(4, -1).T.tobytes()


@each_dtype
def test_casts_round_as_ml_dtypes_does(tensq, name):
    values = np.unique(every_value(name).astype(F32))
    values = values[np.isfinite(values)]
    ties = values[:-1] / 2 + values[1:] / 2
    halves = np.arange(2**16, dtype=np.uint16).view(F16).astype(F32)
    x = np.concatenate([values, ties, np.nextafter(ties, 0), np.nextafter(ties, np.inf), halves])
    x = x[(x >= values[0]) & (x <= values[-1])]
    expected = x.astype(getattr(ml_dtypes, name)).tobytes()
    tensq.bind(x=x)
    for source in ("x", "f64(x)"):
        assert tensq.output(f"{name}({source})", "--to", "raw") == expected
        assert tensq.warnings == set()


@pytest.mark.parametrize(
    ("name", "held", "not_held"),
    [
        ("float8_e4m3fn", "464, -464, nan", ["465", "inf"]),
        ("float8_e5m2", "61439, inf, nan", ["61440", "-1e30"]),
        ("float8_e4m3fnuz", "247, nan", ["248", "-inf"]),
        ("float8_e5m2fnuz", "61439, nan", ["61440", "inf"]),
        ("float8_e8m0fnu", "2e38, nan", ["3e38", "0", "-1"]),
        ("float4_e2m1fn", "6.9, -6.9", ["7", "nan", "inf"]),
    ],
)
def test_what_does_not_fit_is_an_event(tensq, name, held, not_held):
    tensq.output(f"{name}(f32([{held}]))")
    assert tensq.warnings == set()
    for value in not_held:
        tensq.output(f"{name}(f32([{held}, {value}]))")
        assert tensq.warnings == {BAD_CAST}, value
