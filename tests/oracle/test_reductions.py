"""Sums, products, extremes and counts: the bits of the pair tree, and how near they are to true."""

import itertools
import math

import numpy as np
import pytest

from . import folds, samples
from .command import encode_npy
from .compare import assert_cases, assert_near, assert_same
from .dtypes import (
    ALL,
    BF16,
    C64,
    C128,
    F16,
    F32,
    F64,
    FLOATS,
    I16,
    I64,
    REALS,
    U8,
    extended,
    limits,
)
from .elementwise import cast

AXES = [None, -1, *[list(c) for n in range(4) for c in itertools.combinations(range(3), n)], [2, 0]]
LENGTHS = [
    *range(1, 19),
    63,
    65,
    1023,
    1024,
    1025,
    4095,
    4096,
    4097,
    12_289,
    32_769,
    65_537,
    200_003,
]


def names_for(dtype):
    return [name for name, (_, dtypes) in folds.REDUCTIONS.items() if dtype in dtypes]


@pytest.mark.parametrize("dtype", ALL, ids=str)
def test_every_reduction_on_every_axis(tensq, dtype):
    x = samples.spiked(np.random.default_rng(1), dtype, (5, 67, 9), 12)
    tensq.bind(x=x)
    calls = [(name, axis, i % 2 == 1) for name in names_for(dtype) for i, axis in enumerate(AXES)]
    texts = [f"{name}(x, {axis}, keepdims={keepdims})" for name, axis, keepdims in calls]
    for (name, axis, keepdims), text, actual in zip(
        calls, texts, tensq.printed(texts), strict=True
    ):
        assert_same(actual, folds.reduce(name, x, axis, keepdims), text)
        if dtype != BF16 and not name.startswith("arg"):
            plain = np.asarray(
                getattr(np, name)(
                    np.ones_like(x),
                    None if axis is None else tuple(folds.axes_of(x, axis)),
                    keepdims=keepdims,
                )
            )
            assert (actual.dtype, actual.shape) == (plain.dtype, plain.shape), text


@pytest.mark.parametrize("dtype", [U8, I16, I64, F16, F32, C64], ids=str)
@pytest.mark.parametrize("plan", [None, "tiny"])
def test_storage_order_does_not_show(tensq, dtype, plan):
    x = samples.spiked(np.random.default_rng(3), dtype, (5, 23, 9), 2)
    tensq.bind_files({"x": encode_npy(x, fortran=True, big_endian=True)})
    for name in names_for(dtype):
        texts = [f"{name}(x, {axis})" for axis in (None, [0, 2], [1, 2])]
        results = tensq.printed(texts, plan=plan)
        for axis, text, actual in zip((None, [0, 2], [1, 2]), texts, results, strict=True):
            assert_same(actual, folds.reduce(name, x, axis, False), text)


@pytest.mark.parametrize("dtype", REALS, ids=str)
def test_edge_values_meet_in_every_order(tensq, dtype):
    x = np.stack(samples.pairs(np.random.default_rng(2), dtype, dtype, 50), axis=1)
    tensq.bind(x=x)
    assert_cases(tensq, {f"{name}(x, 1)": folds.reduce(name, x, 1) for name in names_for(dtype)})


@pytest.mark.parametrize("dtype", ALL, ids=str)
def test_reductions_of_nothing(tensq, dtype):
    x = np.zeros((3, 0), dtype)
    tensq.bind(x=x)
    cases = {f"{name}(x, 0)": folds.reduce(name, x, 0) for name in names_for(dtype)}
    for name in set(names_for(dtype)) - folds.NEED_ELEMENTS:
        cases |= {f"{name}(x, {axis})": folds.reduce(name, x, axis) for axis in (1, None)}
    cases["prod(x, 1)"] = np.ones(3, folds.reduce("sum", x).dtype)
    assert_cases(tensq, cases)
    for name in folds.NEED_ELEMENTS:
        assert "nothing" in tensq.error(f"{name}(x, 1)")


@pytest.mark.parametrize("dtype", [F32, F64], ids=str)
def test_float_sums_are_the_pair_tree_at_every_length(tensq, dtype):
    x = samples.moderate(np.random.default_rng(3), dtype, 3 * max(LENGTHS))
    tensq.bind(x=x)
    cases = {}
    for n in LENGTHS:
        cases[f"sum(x[:{n}])"] = folds.reduce("sum", x[:n])
        cases[f"sum(x[:{3 * n}].reshape(3, -1), 1)"] = folds.total(x[: 3 * n].reshape(3, -1))
        cases[f"sum(x[:{3 * n}].reshape(-1, 3), 0)"] = folds.total(x[: 3 * n].reshape(-1, 3).T)
    assert_cases(tensq, cases)


@pytest.mark.parametrize("dtype", FLOATS, ids=str)
def test_sums_do_not_drift(tensq, dtype):
    x = cast(np.random.default_rng(4).random((300_001, 2)) / 8, dtype)
    tensq.bind(x=x)
    exact = np.array([math.fsum(column) for column in x.astype(F64).T.tolist()], np.longdouble)
    total, mean = tensq.tensors(["sum(x, 0)", "mean(x, 0)"])
    ulps = 2 if dtype == F64 else 0.501
    assert_near(total, exact, dtype, ulps, "sum")
    assert_near(mean, exact / len(x), dtype, ulps, "mean")


@pytest.mark.parametrize("name", ["sum", "prod", "nansum", "nanprod"])
def test_the_dtype_keyword_casts_first(tensq, name):
    x = np.random.default_rng(5).uniform(1, 3, (4, 7)).astype(F32)
    tensq.bind(x=x)
    cases = {
        f"{name}(x, 1, dtype={dtype.name})": cast(folds.reduce(name, cast(x, dtype), 1), dtype)
        for dtype in (U8, I16, I64, F16, F64)
    }
    cases["mean(x, 1, dtype=f64)"] = folds.reduce("mean", x.astype(F64), 1)
    assert_cases(tensq, cases)


@pytest.mark.parametrize("dtype", [F32, I64], ids=str)
@pytest.mark.parametrize("threads", [1, 3])
def test_the_first_of_equal_extremes_wins_across_tasks(tensq, dtype, threads):
    x = np.zeros((150_000, 3), dtype)
    x[[70_000, 70_001, 149_999], 0] = 5
    x[[65_535, 65_536, 140_000], 1] = -5
    x[[4096, 100_000], 2] = np.nan if dtype == F32 else 5
    tensq.bind(x=x)
    cases = {
        f"{name}({text}, {axis})": getattr(np, name)(value, axis)
        for name in ("argmin", "argmax")
        for text, value, axis in [
            ("x", x, 0),
            ("x", x, None),
            ("x.T", x.T, None),
            ("flip(x)", np.flip(x), 0),
        ]
    }
    for text, actual in zip(cases, tensq.tensors(list(cases), threads=threads), strict=True):
        assert_same(actual, cases[text], text)


@pytest.mark.parametrize("dtype", FLOATS, ids=str)
def test_products_have_an_unbounded_exponent(tensq, dtype):
    """Powers of two, with all the large ones first: the true product is known exactly."""
    info = limits(dtype)
    lowest = info.minexp - info.nmant
    exponents = np.sort(np.random.default_rng(6).integers(1, info.maxexp, 5000))
    detour = np.ldexp(1.0, np.concatenate([exponents, -exponents]))
    smallest, largest = 2.0**lowest, float(info.max)
    endings = {
        (3, 1): 3,
        (-1, 0): -0.0,
        (smallest, 3): 3 * smallest,
        (smallest, 0.5): 0,
        (smallest, 0.75): smallest,
        (largest, 1): largest,
        (largest, -2): -np.inf,
        (np.inf, smallest): np.inf,
        (np.inf, 0): np.nan,
        (np.nan, 0): np.nan,
    }
    x = cast(np.array([[*detour, *ending] for ending in endings]), dtype)
    expected = cast(np.array(list(endings.values())), dtype)
    tensq.bind(x=x, y=np.ascontiguousarray(x.T))
    assert_cases(
        tensq, dict.fromkeys(["prod(x, 1)", "prod(y, 0)", "prod(flip(x, 1), 1)"], expected)
    )


@pytest.mark.parametrize("dtype", [C64, C128], ids=str)
def test_complex_products(tensq, dtype):
    rng = np.random.default_rng(7)
    turns = np.exp(1j * rng.uniform(0, 7, (3, 200)))
    x = (turns * np.repeat([2.0**100, 2.0**-100], 100)).astype(dtype)
    tensq.bind(x=x)
    exact = extended(x).prod(1)
    # Each of the multiplications is in float64, and errs by little more than an ULP of that.
    slack = x.shape[1] * limits(F64).eps * abs(exact)
    texts = ["prod(x, 1)", "prod(x.T, 0)", "nanprod(concat([x, full([3, 1], nan, c64)], 1), 1)"]
    for text, actual in zip(texts, tensq.tensors(texts), strict=True):
        assert_near(actual, exact, dtype, 1, text, slack)
    assert_cases(
        tensq, {"prod(concat([x[0], c64([inf])]))": np.array(complex(np.nan, np.nan), dtype)}
    )
