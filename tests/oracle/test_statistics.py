"""Spreads, norms and softmax against long double references."""

import warnings

import numpy as np
import pytest

from . import samples
from .compare import assert_near
from .dtypes import ALL, F32, F64, FLOATS, INEXACT, REALS, extended, inexact, limits, part_of
from .elementwise import cast

AXES = (None, 0, 1, -1, (0, 2))


def check(tensq, cases, dtype, ulps):
    """A narrow result is a float64 one rounded, so only float64 may be several ULP off."""
    for (text, exact), actual in zip(cases.items(), tensq.tensors(list(cases)), strict=True):
        assert_near(actual, exact, dtype, ulps if dtype == F64 else 0.501, text)


@pytest.mark.parametrize("dtype", ALL, ids=str)
def test_spreads(tensq, dtype):
    x = samples.moderate(np.random.default_rng(1), dtype, (5, 130, 9))
    tensq.bind(x=x)
    wide, cases = extended(x), {}
    for name in ("var", "std", "nanvar", "nanstd"):
        spread = getattr(np, name)
        cases |= {f"{name}(x, {axis})": spread(wide, axis) for axis in AXES}
        cases[f"{name}(x, 1, ddof=1, keepdims=true)"] = spread(wide, 1, ddof=1, keepdims=True)
        cases[f"{name}(x, dim=0, correction=1.5)"] = spread(wide, 0, ddof=1.5)
    check(tensq, cases, part_of(inexact(dtype)), 8)


@pytest.mark.parametrize("dtype", INEXACT, ids=str)
def test_spreads_of_few_or_non_finite_values(tensq, dtype):
    values = [1, 2.5, np.nan, np.inf]
    x = cast(np.array([[a, b, c] for a in values for b in values for c in values]), dtype)
    tensq.bind(x=x)
    with warnings.catch_warnings(action="ignore"):
        cases = {
            f"{name}(x[:, :{n}], 1, ddof={ddof})": getattr(np, name)(
                extended(x[:, :n]), 1, ddof=ddof
            )
            for name in ("var", "nanvar", "nanstd")
            for n in (0, 1, 3)
            for ddof in (0, 1, 3)
        }
    check(tensq, cases, part_of(dtype), 4)


@pytest.mark.parametrize(("dtype", "centre"), [(F32, 2.0**20), (F64, 2.0**45)], ids=str)
def test_spreads_do_not_cancel(tensq, dtype, centre):
    x = (centre + np.random.default_rng(2).standard_normal((70_001, 3))).astype(dtype)
    tensq.bind(x=x)
    offsets = extended(x) - centre
    cases = {f"var(x, {axis})": offsets.var(axis) for axis in (None, 0, 1)}
    check(tensq, cases | {"std(x.T, 1)": offsets.std(0)}, dtype, 8)


@pytest.mark.parametrize("dtype", ALL, ids=str)
def test_norms(tensq, dtype):
    x = samples.moderate(np.random.default_rng(3), dtype, (5, 30, 9))
    tensq.bind(x=x)
    wide = extended(x)
    cases = {
        f"vector_norm(x, {order}, {axis})": np.linalg.vector_norm(wide, ord=order, axis=axis)
        for order in (0, 1, 2, 4, 0.5, -1, np.inf, -np.inf)
        for axis in (None, 1, (0, 2))
    }
    cases["norm(x)"] = np.linalg.norm(wide)
    cases["norm(x, 1, axis=2, keepdims=true)"] = np.linalg.norm(wide, 1, axis=2, keepdims=True)
    check(tensq, cases, part_of(inexact(dtype)), 8)


@pytest.mark.parametrize("dtype", FLOATS, ids=str)
@pytest.mark.parametrize("order", [2, 3, 12, -3])
def test_norms_do_not_overflow_on_the_way(tensq, dtype, order):
    x = np.stack(samples.pairs(np.random.default_rng(4), dtype, dtype, 500), axis=1)
    tensq.bind(x=x)
    exact = (abs(extended(x)) ** order).sum(1) ** (1 / np.longdouble(order))
    check(tensq, {f"vector_norm(x, {order}, 1)": exact}, dtype, 4)


def check_exponentials(tensq, x, axis):
    """The distance from the peak is rounded before exp() magnifies that by the distance."""
    dtype, wide = inexact(x.dtype), extended(x)
    eps = limits(F64 if dtype == F64 else F32).eps
    peak = wide.max(axis, keepdims=True)
    shifted = wide - peak
    total = np.exp(shifted).sum(axis, keepdims=True)
    share = np.exp(shifted) / total
    texts = [f"softmax(x, {axis})", f"log_softmax(x, {axis})", f"logsumexp(x, {axis}, true)"]
    softmax, log_softmax, logsumexp = tensq.tensors(texts)
    assert_near(softmax, share, dtype, 0.5, texts[0], (4 + abs(shifted) / 2) * eps * share)
    logarithm = shifted - np.log(total)
    assert_near(log_softmax, logarithm, dtype, 0.5, texts[1], (2 + abs(logarithm)) * eps)
    assert_near(logsumexp, peak + np.log(total), dtype, 0.5, texts[2], (2 + np.log(total)) * eps)


@pytest.mark.parametrize("dtype", REALS, ids=str)
def test_softmax_and_its_logarithms(tensq, dtype):
    x = samples.moderate(np.random.default_rng(5), dtype, (3, 67, 5))
    tensq.bind(x=x)
    for axis in AXES:
        check_exponentials(tensq, x, axis)


@pytest.mark.parametrize("shape", [(1, 270_001), (30_001, 3), (70, 1025)], ids=str)
def test_softmax_of_long_rows_far_from_zero(tensq, shape):
    x = (5000 + 3 * np.random.default_rng(6).standard_normal(shape)).astype(F32)
    x[0, 0] = -np.inf
    tensq.bind(x=x)
    check_exponentials(tensq, x, int(np.argmax(shape)))


def test_logsumexp_of_non_finite_values(tensq):
    values = [1.0, -np.inf, np.inf, np.nan, 1000.0]
    x = np.array([[a, b] for a in values for b in values])
    tensq.bind(x=x)
    cases = {
        "logsumexp(x, 1)": np.logaddexp(*extended(x).T),
        "logsumexp(x[:, :0], 1)": np.full(len(x), -np.inf, np.longdouble),
    }
    check(tensq, cases, F64, 1)
