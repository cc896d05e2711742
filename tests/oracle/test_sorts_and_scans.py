"""Sorts and scans of dense tensors, on every axis and dtype."""

import numpy as np
import pytest

from . import folds, samples
from .compare import assert_cases, assert_near, assert_same
from .dtypes import ALL, BOOL, COMPLEXES, F32, F64, I8, I64, REALS, U64, carrier, extended
from .elementwise import OVERFLOW, canonical

SHAPES = ((0,), (1,), (4099,), (3, 0), (37, 17), (2, 600), (5, 1, 33), (3, 4, 2, 5))


def stable_order(x, axis, descending):
    """NumPy has NaN last. Reversing before and after keeps equal values in their order."""
    if not descending:
        return np.argsort(carrier(x), axis, kind="stable")
    order = np.argsort(carrier(np.flip(x, axis)), axis, kind="stable")
    return x.shape[axis] - 1 - np.flip(order, axis)


def operands(tensq, dtype, spikes):
    """Gives each input, and a view of one, with each of their axes."""
    rng = np.random.default_rng(1)
    arrays = {
        f"x{i}": canonical(samples.spiked(rng, dtype, s, spikes)) for i, s in enumerate(SHAPES)
    }
    tensq.bind(**arrays)
    arrays["x4[::-2, 1:].T"] = arrays["x4"][::-2, 1:].T
    return [(text, x, axis) for text, x in arrays.items() for axis in range(x.ndim)]


@pytest.mark.parametrize("dtype", REALS, ids=str)
def test_sorts(tensq, dtype):
    cases = {}
    for text, x, axis in operands(tensq, dtype, spikes=60):
        for descending in (False, True):
            order = stable_order(x, axis, descending)
            arguments = f"{text}, axis={axis - descending * x.ndim}, descending={descending}"
            cases[f"argsort({arguments})"] = order
            cases[f"sort({arguments})"] = np.take_along_axis(x, order, axis)
        cases[f"argsort({text}, axis=None, kind='mergesort')"] = stable_order(x.ravel(), 0, False)
    assert_cases(tensq, cases)


@pytest.mark.parametrize("spikes", [0, 3])
@pytest.mark.parametrize("dtype", ALL, ids=str)
def test_scans(tensq, dtype, spikes):
    cases = {}
    for text, x, axis in operands(tensq, dtype, spikes):
        for name in ("cumsum",) if dtype in COMPLEXES else ("cumsum", "cumprod"):
            scanned = folds.scan(name, np.moveaxis(x, axis, -1))
            cases[f"{name}({text}, axis={axis})"] = np.moveaxis(scanned, -1, axis)
            cases[f"{name}({text})"] = folds.scan(name, x.ravel())
    assert_cases(tensq, cases)


@pytest.mark.parametrize("dtype", COMPLEXES, ids=str)
def test_running_complex_products(tensq, dtype):
    rng = np.random.default_rng(2)
    x = np.exp(rng.standard_normal((3, 700)) / 50 + 7j * rng.random((3, 700))).astype(dtype)
    tensq.bind(x=x)
    for axis in (0, 1):
        exact = extended(x).cumprod(axis)
        slack = abs(exact) * x.shape[axis] * np.finfo(float).eps
        text = f"cumprod(x, axis={axis})"
        assert_near(tensq.tensor(text), exact, dtype, 1, text, slack)


def test_a_running_product_comes_back_into_range(tensq):
    tensq.bind(
        x=np.array([2.0**100, 2.0**100, 2.0**-100], F32), y=2.0 ** np.array([900, 900, -900])
    )
    cases = {"cumprod(x)": np.array([2.0**100, np.inf, 2.0**100], F32)}
    assert_cases(tensq, cases | {"cumprod(y)": np.array([2.0**900, np.inf, 2.0**900])})


@pytest.mark.parametrize(
    ("name", "dtype", "values", "overflows"),
    [
        ("cumsum", I64, [2**62, 2**62 - 1, -(2**63)], False),
        ("cumsum", I64, [2**62, 2**62, -(2**63)], True),
        ("cumsum", I64, [-(2**63), *[0] * 299, 2**63 - 1, 2**63 - 1], False),
        ("cumsum", U64, [2**63, *[0] * 600, 2**63], True),
        ("cumsum", I8, [127] * 3, False),
        ("cumprod", I64, [2**62, -2], False),
        ("cumprod", I64, [2**62, 2, 0], True),
        ("cumprod", I64, [0, *[2**40] * 600], False),
    ],
)
def test_a_scan_warns_if_one_of_its_results_overflows(tensq, name, dtype, values, overflows):
    x = np.array(values, dtype)
    tensq.bind(x=x)
    assert_cases(tensq, {f"{name}(x)": folds.scan(name, x)})
    assert tensq.warnings == ({OVERFLOW} if overflows else set())


@pytest.mark.parametrize("dtype", [I8, F32], ids=str)
def test_a_list_scanned_in_pieces(tensq, dtype):
    lengths = [3, 2600, 256, 0, 257, 1025, 1]
    x = samples.moderate(np.random.default_rng(3), dtype, sum(lengths))
    tensq.bind(x=x)
    lists = np.split(x, np.cumsum(lengths)[:-1])
    for name in ("cumsum",) if dtype == I8 else ("cumsum", "cumprod"):
        text = f"flatten({name}(unflatten(x, {lengths}), axis=1))"
        expected = np.concatenate([folds.scan(name, each) for each in lists])
        assert_same(tensq.tensor(text, plan="tiny", threads=4), expected, text)


@pytest.mark.parametrize("plan", ["tiny", None])
@pytest.mark.parametrize("dtype", REALS, ids=str)
def test_running_extremes(tensq, dtype, plan):
    """NumPy may take either zero, so there are none."""
    x = canonical(samples.spiked(np.random.default_rng(7), dtype, (3, 700, 5), 4))
    x = x if dtype == BOOL else np.where(x == 0, np.ones((), dtype), x)
    tensq.bind(x=x)
    for name in ("minimum", "maximum"):
        accumulate = getattr(np, name).accumulate
        cases = {f"{name}.accumulate(x, {axis})": accumulate(carrier(x), axis) for axis in range(3)}
        cases[f"{name}.accumulate(ravel(x))"] = accumulate(carrier(x).ravel())
        for text, expected in cases.items():
            assert_same(tensq.tensor(text, plan=plan, threads=3), expected.astype(dtype), text)


@pytest.mark.parametrize("shape", [(3, 2048), (2, 4096), (5, 9001), (1, 200_003)], ids=str)
@pytest.mark.parametrize("dtype", [F32, F64], ids=str)
def test_long_sums_of_floats(tensq, dtype, shape):
    """The CPU takes these sixteen runs at a time. Zeros keep their sign, and NaNs lose theirs."""
    x = samples.moderate(np.random.default_rng(6), dtype, shape)
    x[0, :300] = -0.0
    x[-1, -700], x[-1, -400] = np.inf, -np.inf
    tensq.bind(x=x)
    for isa in ("baseline", "avx2", "avx512"):
        for threads in (1, 3):
            result = tensq.tensor("cumsum(x, 1)", threads=threads, isa=isa)
            assert_same(result, folds.scan("cumsum", x), isa)


def scanned_down(name, x, axis):
    return np.moveaxis(folds.scan(name, np.moveaxis(x, axis, -1)), -1, axis)


@pytest.mark.parametrize("plan", ["tiny", None])
@pytest.mark.parametrize(
    "shape",
    [(1, 900, 2), (3, 513, 17), (2, 257, 48), (1, 1, 40), (70, 3, 2), (2, 3, 2500), (2, 3, 33_000)],
    ids=str,
)
@pytest.mark.parametrize("dtype", [I8, F32], ids=str)
def test_columns_scanned_in_pieces(tensq, dtype, shape, plan):
    """Batches of several matrices, of some rows, and of part of a row; and several runs of 256."""
    x = samples.moderate(np.random.default_rng(4), dtype, shape)
    tensq.bind(x=x)
    for name in ("cumsum",) if dtype == I8 else ("cumsum", "cumprod"):
        text = f"{name}(x, axis=1)"
        assert_same(tensq.tensor(text, plan=plan, threads=4), scanned_down(name, x, 1), text)


@pytest.mark.parametrize("shape", [(600, 19), (1500, 3), (40, 29, 7), (3, 265, 2)], ids=str)
@pytest.mark.parametrize("dtype", [*REALS, *COMPLEXES], ids=str)
def test_columns_have_the_bits_of_rows(tensq, dtype, shape):
    x = canonical(samples.spiked(np.random.default_rng(5), dtype, shape, 3))
    tensq.bind(x=x, y=np.ascontiguousarray(x.mT))
    for name in ("cumsum", "cumprod"):
        assert_same(tensq.tensor(f"{name}(x, -2)"), tensq.tensor(f"{name}(y, -1).mT"), name)


@pytest.mark.parametrize(("last", "overflows"), [(2**62 - 1, False), (2**62, True)])
def test_a_column_warns_if_it_overflows(tensq, last, overflows):
    x = np.zeros((300, 2), I64)
    x[[0, -1], 1] = 2**62, last
    tensq.bind(x=x)
    assert_cases(tensq, {"cumsum(x, 0)": scanned_down("cumsum", x, 0)})
    assert tensq.warnings == ({OVERFLOW} if overflows else set())
