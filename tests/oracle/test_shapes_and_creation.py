"""Expressions that mean the same in Python, evaluated by tensq and by NumPy."""

import itertools

import numpy as np
import pytest

from . import samples
from .compare import assert_cases, assert_same
from .dtypes import ALL, BF16, EXACT, F64
from .elementwise import cast

REARRANGEMENTS = [
    "reshape(x, [6, -1])",
    "x.reshape(5, 2, 3)",
    "ravel(x.T)",
    "x.flatten()",
    "x.mT",
    "transpose(x)",
    "transpose(x, [2, 0, -1, 1])",
    "x.transpose(1, 0, 3, 2)",
    "permute_dims(x, [3, 1, 0, 2])",
    "swapaxes(x, 0, -1)",
    "moveaxis(x, 0, -1)",
    "moveaxis(x, [0, 3], [2, 0])",
    "matrix_transpose(x)",
    "squeeze(x)",
    "squeeze(x, axis=2)",
    "expand_dims(x, -1)",
    "expand_dims(x, (0, 3))",
    "broadcast_to(x, [2, 2, 3, 4, 5])",
    "broadcast_to(x, [2, 3, 0, 5])",
    "flip(x)",
    "flip(x, (0, -1))",
    "concat([x, x[:, :1], x[:, :0]], 1)",
    "concatenate([x, x.T], axis=None)",
    "concat(x)",
    "stack([x, flip(x)], -1)",
    "stack(unstack(x, axis=3)[::-1], 1)",
    "array([x[0], x[1]])",
    "x[1, ..., None, ::-2]",
    "x[-1, 2, 0, 4]",
    "zeros_like(x)",
    "ones_like(x)",
    "full_like(x, 1)",
    "full_like(x, 2.5, dtype=float32)",
    "zeros_like(x, dtype=int8)",
    "zeros([2, 3], x.dtype)",
    "ones(3, dtype=x.dtype)",
    "full([2, 5], x[0, 0, 0])",
    "eye(3, dtype=x.dtype)",
    "array(shape(x))",
    "array([ndim(x), size(x), size(x, 1), len(x)])",
]
RANGES = [
    *[f"arange({a}, {b}, {c})" for a in (0, -7, 5) for b in (0, 6, -9) for c in (1, 4, -1, -3)],
    *[
        f"arange({a}, {b}, {c})"
        for a in (0, 0.1, -2.5)
        for b in (1, 300.3)
        for c in (0.1, 0.7, -0.5)
    ],
    *[f"linspace({a}, {b}, {n})" for a in (0, -0.3) for b in (0, 1, 1e17) for n in (0, 1, 2, 1031)],
    *[f"eye({n}, {m}, {k})" for n in (0, 1, 4) for m in (None, 3, 70) for k in (0, 2, -1, 99)],
    "arange(5000)",
    "arange(2.5)",
    "arange(0, 1, inf)",
    "arange(0, 1, -inf)",
    "arange(0, 1e-300, 1e300)",
    "arange(1.5, 1.5, 2)",
    "arange(3, dtype=float32)",
    "arange(0.1, 500, 0.3, dtype=float32)",
    "arange(250, 256, dtype=uint8)",
    "arange(2**63 - 5, 2**63 - 1)",
    "arange(-2**63, -2**63 + 7, 2)",
    "linspace(0, 1)",
    "linspace(-1, 1, 7, endpoint=False)",
    "linspace(0, 1, 1, endpoint=False)",
    "linspace(0, 1, 100, dtype=float32)",
    "linspace(-5, 5, 8, dtype=int32)",
    "linspace(0, 1e-323, 9)",
    "zeros([])",
    "ones([0, 3])",
    "full(3, 7)",
    "full([2], True)",
    "full([2], 1j)",
    "full([2], 2.7, dtype=int32)",
    "full_like(arange(2), 2.7)",
    "array([[1, 2.5], [True, 4]])",
    "array([1.9, -1.9], dtype=int8)",
    "asarray([1, 2], complex64)",
]


def by_numpy(texts, **arrays):
    return {text: eval(text, vars(np) | arrays) for text in texts}


@pytest.mark.parametrize("dtype", ALL, ids=str)
def test_rearrangements_keep_every_bit(tensq, dtype):
    x = samples.random_bits(np.random.default_rng(1), dtype, 30).reshape(2, 3, 1, 5)
    tensq.bind(x=x)
    assert_cases(tensq, by_numpy(REARRANGEMENTS, x=x))


@pytest.mark.parametrize("start", range(0, len(RANGES), 20))
def test_creation(tensq, start):
    assert_cases(tensq, by_numpy(RANGES[start : start + 20]))


@pytest.mark.parametrize("dtype", [d for d in ALL if d not in EXACT and d != BF16], ids=str)
def test_ranges_in_float_dtypes(tensq, dtype):
    cases = {
        f"arange(3000, dtype={dtype.name})": cast(np.arange(3000), dtype),
        f"linspace(0, 7, 99, dtype={dtype.name})": cast(np.linspace(0, 7, 99, dtype=F64), dtype),
    }
    assert_cases(tensq, cases)


@pytest.mark.parametrize("extent", [0, 1, 4])
def test_every_slice(tensq, extent):
    x = np.arange(extent)
    bounds = ["", *range(-6, 7)]
    texts = [f"x[{a}:{b}:{c}]" for a, b, c in itertools.product(bounds, bounds, ["", 2, 9, -1, -3])]
    tensq.bind(x=x)
    for (text, expected), actual in zip(
        by_numpy(texts, x=x).items(), tensq.printed(texts), strict=True
    ):
        assert_same(actual, expected, text)
