"""Sorts by way of scratch files, sums by bin, and the ways of finding distinct values."""

import numpy as np
import pytest

from .compare import assert_cases, assert_same

# The tiny plan spills lists of more than this.
FITTING = 2048


def awkward(dtype, count, seed=1):
    """Many ties, and for floats both zeros and NaNs."""
    rng = np.random.default_rng(seed)
    x = rng.integers(0, 90, count).astype(dtype)
    if x.dtype.kind == "f":
        x[rng.integers(0, count, count // 9)] = rng.choice(
            [-0.0, np.nan, -np.inf, -3.5], count // 9
        )
    return x


@pytest.mark.parametrize("dtype", ["u1", "i8", "u8", "f2", "f4", "f8"])
def test_a_spilled_sort_has_the_bytes_of_one_in_memory(tensq, dtype):
    x = awkward(dtype, 3 * FITTING + 6)
    tensq.bind(x=x, o=np.array([0, 5, 5, 2500, 2600, len(x)]))
    expressions = ["sort(x)", "argsort(x)", "sort(x, descending=true)", "median(x[x == x])"]
    expressions += ["argsort(x.reshape(2, -1), descending=true)", "argsort(x * 0)", "median(x)"]
    expressions += ["flatten(argsort(from_offsets(x, o)))", "unique(x, true, true)[2]"]
    expressions += [
        "quantile(x[x == x][:4200].reshape(2, -1), [0, 0.3, 0.31, 1], 1, method='lower')"
    ]
    spilled = tensq.tensors(expressions, plan="tiny")
    assert_same(spilled[1], np.argsort(x, kind="stable"), "argsort")
    for text, a, b in zip(expressions, spilled, tensq.tensors(expressions), strict=True):
        assert_same(a, b, text)


@pytest.mark.cpu_only("it takes thousands of launches")
def test_runs_and_buckets_spill_in_their_turn(tensq):
    x = awkward("f4", 270 * FITTING)
    tensq.bind(x=x)
    assert_same(tensq.tensor("argsort(x)", plan="tiny"), np.argsort(x, kind="stable"), "argsort")


@pytest.mark.parametrize("plan", [None, "tiny"])
@pytest.mark.parametrize("bins", [1, 7, 70_000])
def test_a_bin_has_the_bits_of_the_sum_of_its_values(tensq, bins, plan):
    """So many bins are partitioned, and the others are summed as they come."""
    rng = np.random.default_rng(bins)
    used = min(bins, 7)
    k = rng.choice(used, 1500, p=np.arange(1, used + 1) ** 3 / sum(np.arange(1, used + 1) ** 3))
    tensq.bind(k=k, w=rng.standard_normal(1500) * 10.0 ** rng.integers(-9, 9, 1500))
    for w in ("w", "f32(w)"):
        each = ", ".join(f"sum(f64({w})[k == {i}])" for i in range(used))
        binned, listed = tensq.tensors([f"bincount(k, {w}, {bins})", f"array([{each}])"], plan=plan)
        assert_same(binned, np.pad(listed, (0, bins - used)), w)


@pytest.mark.parametrize(
    ("dtype", "low", "high"),
    [("?", 0, 2), ("i1", -128, 128), ("u2", 65000, 65536), ("i8", -(2**63), 99 - 2**63)],
)
def test_integers_in_a_short_range_are_counted(tensq, dtype, low, high):
    x = np.random.default_rng(3).integers(low, high, (50, 61)).astype(dtype)
    tensq.bind(x=x)
    wanted = np.unique(x, return_inverse=True, return_counts=True)
    assert_cases(tensq, {f"unique(x, false, true, true)[{i}]": y for i, y in enumerate(wanted)})
    assert b"sort" not in tensq.output("unique(x)", "--explain")


@pytest.mark.parametrize("width", [2, 9, 70])
@pytest.mark.parametrize("scale", [1, 2**31, 2**61, 0.5, 1j + 1])
def test_distinct_rows(tensq, width, scale):
    """Rows that are equal for long, and rows that are equal throughout."""
    rng = np.random.default_rng(width)
    rows = np.where(rng.random((90, width)) < 2 / width, rng.integers(-1, 2, (90, width)), 0)
    x = rows[rng.integers(0, 90, 600)] * scale + 0
    tensq.bind(x=x)
    wanted = np.unique(x, True, True, True, axis=0)
    assert_cases(tensq, {f"unique(x, true, true, true, 0)[{i}]": y for i, y in enumerate(wanted)})
