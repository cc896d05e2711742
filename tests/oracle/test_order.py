"""topk, quantiles, searches, distinct values, histograms and differences, against NumPy."""

import numpy as np
import pytest

from . import samples
from .command import ISAS
from .compare import assert_cases, assert_near, assert_same
from .dtypes import (
    ALL,
    BOOL,
    COMPLEXES,
    EXACT,
    F32,
    F64,
    FLOATS,
    HALVES,
    I8,
    I64,
    REALS,
    U8,
    U64,
    carrier,
    inexact,
)
from .elementwise import canonical
from .test_sorts_and_scans import stable_order

METHODS = (
    "linear", "lower", "higher", "nearest", "midpoint", "inverted_cdf", "averaged_inverted_cdf",
    "closest_observation", "interpolated_inverted_cdf", "hazen", "weibull", "median_unbiased",
    "normal_unbiased",
)  # fmt: skip


def spiked(seed, dtype, shape, spikes):
    return canonical(samples.spiked(np.random.default_rng(seed), dtype, shape, spikes))


def several(text, results):
    return {f"{text}[{i}]": np.asarray(x) for i, x in enumerate(results)}


def top_cases(text, x, k, axis, largest):
    order = np.take(stable_order(x, axis, largest), range(k), axis)
    results = np.take_along_axis(x, order, axis), order
    return several(f"topk({text}, {k}, {axis}, {largest})", results)


@pytest.mark.parametrize("dtype", REALS, ids=str)
def test_topk(tensq, dtype):
    arrays = {"v": (1501,), "m": (5, 301), "t": (4, 7, 3), "e": (0, 5)}
    arrays = {name: spiked(1, dtype, shape, 30) for name, shape in arrays.items()}
    tensq.bind(**arrays)
    cases = {}
    for text, x in arrays.items():
        for axis, n in enumerate(x.shape):
            for i, k in enumerate(sorted({0, min(1, n), min(10, n), n // 3, n})):
                cases |= top_cases(text, x, k, axis, (i + axis) % 2 == 0)
    assert_cases(tensq, cases)


def test_topk_of_rows_that_are_cut_into_pieces(tensq):
    x = spiked(2, F32, (2, 140_001), 40)
    ties = (np.arange(200_003) % 50_000 // 49_998).astype(I8)
    tensq.bind(x=x, ties=ties)
    cases = top_cases("x", x, 9, 1, True) | top_cases("x", x, 70, 1, False)
    assert_cases(tensq, cases | top_cases("ties", ties, 11, 0, True))


def awkward_lists(rng, dtype):
    """Lengths around every size of the sorting network, and orders that defeat simple pivots."""
    lists = [samples.random_bits(rng, dtype, n) for n in [*range(140), 255, 256, 257, 4099]]
    rising = np.arange(3000)
    shaped = [rising, rising[::-1], rising % 7, rising * 0, np.minimum(rising, rising[::-1])]
    lists += [x.astype(dtype) for x in shaped]
    return [*lists, rng.choice(samples.edges(dtype), 2500)]


@pytest.mark.cpu_only
@pytest.mark.parametrize("isa", ISAS)
@pytest.mark.parametrize("dtype", [F32, F64, I64], ids=str)
def test_each_instruction_set_sorts_and_selects(tensq, dtype, isa):
    lists = awkward_lists(np.random.default_rng(3), dtype)
    tensq.bind(
        x=np.concatenate(lists), n=np.array([len(x) for x in lists]), y=np.stack(lists[-6:-1])
    )
    y = np.stack(lists[-6:-1])
    cases = top_cases("y", y, 5, 1, True) | top_cases("y", y, 900, 1, False)
    cases["quantile(y, [0.1, 0.7], 1, method='lower')"] = np.quantile(
        y, [0.1, 0.7], 1, method="lower"
    )
    for descending in (False, True):
        orders = [stable_order(x, 0, descending) for x in lists]
        arguments = f"unflatten(x, n), descending={descending}"
        cases[f"flatten(argsort({arguments}))"] = np.concatenate(orders)
        cases[f"flatten(sort({arguments}))"] = np.concatenate(
            [x[i] for x, i in zip(lists, orders, strict=True)]
        )
    for (text, expected), actual in zip(
        cases.items(), tensq.tensors(list(cases), isa=isa), strict=True
    ):
        assert_same(actual, expected, text)


@pytest.mark.cpu_only
@pytest.mark.parametrize("isa", ISAS)
@pytest.mark.parametrize("dtype", [F32, I64], ids=str)
def test_long_lists_are_split_in_place(tensq, dtype, isa):
    rng = np.random.default_rng(5)
    ramp = np.arange(70_001)
    lists = [
        rng.integers(0, top, size) for top, size in ((9, 32_769), (2, 99_999), (10**6, 300_007))
    ]
    lists += [ramp, -ramp, ramp * 0, np.minimum(ramp, 9), np.maximum(ramp, 69_990)]
    tensq.bind(**{f"x{i}": x.astype(dtype) for i, x in enumerate(lists)})
    texts = [f"sort(x{i})" for i in range(len(lists))]
    for text, x, actual in zip(texts, lists, tensq.tensors(texts, isa=isa, threads=3), strict=True):
        assert_same(actual, np.sort(x).astype(dtype), text)


@pytest.mark.cpu_only
def test_threads_share_one_long_list(tensq):
    rng = np.random.default_rng(4)
    x = rng.standard_normal(700_001).astype(F32)
    # These keys agree in all the bits that fit beside a position.
    y = np.append(rng.integers(0, 1000, 300_000), -(2**63))
    tensq.bind(x=x, y=y)
    cases = {
        "sort(x)": np.sort(x),
        "argsort(y)": np.argsort(y, kind="stable"),
        "median(x)": np.median(x),
    }
    for (text, expected), actual in zip(
        cases.items(), tensq.tensors(list(cases), threads=5), strict=True
    ):
        assert_same(actual, expected, text)


@pytest.mark.parametrize("dtype", REALS, ids=str)
def test_medians_and_quantiles(tensq, dtype):
    rng = np.random.default_rng(5)
    shapes = {"v": (1,), "m": (4, 900), "t": (6, 5, 3)}
    arrays = {name: samples.moderate(rng, dtype, shape) for name, shape in shapes.items()}
    if dtype in FLOATS:
        arrays["m"][2, 77] = np.nan
    tensq.bind(**arrays)
    cases, q = {}, [[0, 0.3], [0.999, 1]]
    for text, x in arrays.items():
        wide = carrier(x).astype(F64)
        for axis in (None, *range(x.ndim), *([(0, 2)] if x.ndim == 3 else [])):
            keeps = axis == 0
            rest = f"axis={axis}, keepdims={keeps}"
            median = np.median(wide, axis, keepdims=keeps)
            cases[f"median({text}, {rest})"] = median, inexact(dtype)
            cases[f"percentile({text}, 35, {rest})"] = (
                np.percentile(wide, 35, axis, keepdims=keeps),
                inexact(dtype),
            )
            cases[f"quantile({text}, {q}, {rest})"] = (
                np.quantile(wide, q, axis, keepdims=keeps),
                F64,
            )
    for (text, (exact, kind)), actual in zip(
        cases.items(), tensq.tensors(list(cases)), strict=True
    ):
        assert_near(actual, np.asarray(exact, np.longdouble), kind, 0.5, text)


@pytest.mark.parametrize("length", [1, 8, 41])
def test_quantile_methods(tensq, length):
    x, q = np.random.default_rng(6).permutation(length) ** 2, np.arange(33) / 32
    tensq.bind(x=x, q=q)
    assert_cases(
        tensq, {f"quantile(x, q, method='{m}')": np.quantile(x, q, method=m) for m in METHODS}
    )


def test_quantiles_of_extremes_and_of_nothing(tensq):
    cases = {
        "median([1.7e308, 1.7e308, 1.5e308, 1.5e308])": 1.7e308 / 2 + 1.5e308 / 2,
        "quantile([-1.7e308, 1.7e308], 0.5)": 0.0,
        "quantile([-inf, 1, 2, inf], [0, 0.25, 0.5, 0.75, 1])": [
            -np.inf,
            -np.inf,
            1.5,
            np.inf,
            np.inf,
        ],
        "median([-inf, inf])": np.nan,
        "median(zeros([2, 0]), axis=1)": [np.nan, np.nan],
        "quantile(zeros([0, 2]), [0.5], axis=1)": np.zeros((1, 0)),
    }
    assert_cases(tensq, cases)


@pytest.mark.parametrize("dtype", REALS, ids=str)
def test_searchsorted(tensq, dtype):
    a, v = spiked(7, dtype, (333,), 60), spiked(8, dtype, (7, 43), 60)
    tensq.bind(a=a, v=v)
    a, v, cases = np.sort(carrier(a)), carrier(v), {}
    for side in ("left", "right"):
        for n in (0, 1, 2, 333):
            cases[f"searchsorted(sort(a)[:{n}], v, '{side}')"] = np.searchsorted(a[:n], v, side)
        cases[f"searchsorted(a, v, '{side}', argsort(a))"] = np.searchsorted(a, v, side)
        for number in (1, 2.5, -300):
            cases[f"searchsorted(sort(a), {number}, '{side}')"] = np.searchsorted(a, number, side)
    assert_cases(tensq, cases)


@pytest.mark.parametrize("dtype", ALL, ids=str)
def test_isin_and_unique(tensq, dtype):
    rng = np.random.default_rng(9)
    pool = spiked(9, dtype, (40,), 20)
    pool = np.where(pool == 0, np.zeros((), dtype), pool)
    x, y = rng.choice(pool, (30, 11)), rng.choice(pool, (3, 4))
    if dtype in COMPLEXES:
        x[np.isnan(x)] = np.nan
    tensq.bind(x=x, y=y)
    x, y = carrier(x), carrier(y)
    cases = {"isin(x, y)": np.isin(x, y), "isin(y, x[:0], invert=true)": np.ones(y.shape, BOOL)}
    for text, z in (("x", x), ("x[:0]", x[:0]), ("x[0, 0]", x[0, 0])):
        values, *rest = np.unique(z, True, True, True)
        cases[f"unique({text})"] = values.astype(dtype)
        cases |= several(f"unique({text}, true, true, true)", [values.astype(dtype), *rest])
        values, counts = np.unique(z, return_counts=True, equal_nan=False)
        cases |= several(f"unique_counts({text})", [values.astype(dtype), counts])
    assert_cases(tensq, cases)


@pytest.mark.parametrize("least", [-(2**63), -40, 2**63 - 1000])
def test_isin_among_close_integers(tensq, least):
    """The CPU looks these up in a table."""
    rng = np.random.default_rng(12)
    y = least + np.append(rng.integers(0, 1000, 300), [0, 999])
    x = np.concatenate([least + np.arange(1000), y[-2:] + np.array([-1, 1]), samples.edges(I64)])
    tensq.bind(x=x, y=y)
    assert_cases(tensq, {"isin(x, y)": [each in y for each in x], "isin(x, y[:1])": x == y[0]})


def test_isin_is_exact_between_signed_and_unsigned(tensq):
    tensq.bind(x=np.array([2**64 - 1, 2**62, 2**62 + 1], U64), y=np.array([-1, 2**62 + 1], I64))
    assert_cases(tensq, {"isin(x, y)": [False, False, True], "isin(y, x)": [False, True]})


def test_unique_slices(tensq):
    x = np.random.default_rng(10).integers(0, 2, (9, 2, 2))
    tensq.bind(x=x)
    cases = {}
    for axis in range(3):
        cases |= several(
            f"unique(x, true, true, true, {axis})", np.unique(x, True, True, True, axis)
        )
    assert_cases(tensq, cases)


@pytest.mark.parametrize("dtype", REALS, ids=str)
def test_histograms(tensq, dtype):
    rng = np.random.default_rng(11)
    x, holed = samples.moderate(rng, dtype, (31, 67)), spiked(11, dtype, (2000,), 100)
    tensq.bind(x=x, holed=holed)
    x, holed = (z.astype(U8) if dtype == BOOL else carrier(z) for z in (x, holed))
    edges = [-9, 0, 0, 1, 5, 2**62 + 1]
    cases = several(f"histogram(holed, {edges})", np.histogram(holed, edges))
    ranged = np.histogram(holed, 16, (-4, 4))
    cases |= several("histogram(holed, 16, (-4, 4))", [ranged[0], ranged[1].astype(inexact(dtype))])
    if dtype not in HALVES:
        cases |= several("histogram(holed, 30, (0.1, 3.1))", np.histogram(holed, 30, (0.1, 3.1)))
        cases |= several("histogram(x, 7, density=true)", np.histogram(x, 7, density=True))
        for text, z in (("x", x), ("x[:0]", x[:0]), ("x[0, 0]", x[0, 0])):
            cases |= several(f"histogram({text}, 50)", np.histogram(z, 50))
    assert_cases(tensq, cases)


@pytest.mark.parametrize(
    "rule", ["auto", "fd", "sturges", "sqrt", "rice", "scott", "doane", "stone"]
)
@pytest.mark.filterwarnings("ignore:The number of bins estimated")
def test_rules_for_the_number_of_bins(tensq, rule):
    rng = np.random.default_rng(15)
    x = rng.standard_normal(1024) ** 3
    arrays = {"x": x, "y": x[:777].astype(F32), "z": rng.integers(0, 7, (30, 11)), "w": x[:2]}
    tensq.bind(**arrays)
    cases = several(f"histogram(x, '{rule}', (-1, 3))", np.histogram(x, rule, (-1, 3)))
    for text, values in (arrays | {"x[:0]": x[:0], "x[:1]": x[:1]}).items():
        cases |= several(f"histogram({text}, '{rule}')", np.histogram(values, rule))
    assert_cases(tensq, cases)


def test_a_rule_must_be_known_and_takes_no_weights(tensq):
    assert "sturges" in tensq.error("histogram([1], 'best')")
    assert "weights" in tensq.error("histogram([1], 'auto', weights=[1])")


def test_initial_values_of_lists(tensq):
    lists = "[[2, 3], [], null, [null, 4]], 1, include_initial=true"
    assert tensq.output(f"cumsum({lists})") == b"[[0,2,5],[0],null,[0,null,4]]\n"
    assert tensq.output(f"cumprod({lists})") == b"[[1,2,6],[1],null,[1,null,4]]\n"
    assert tensq.output("cumsum([[1], [2, null]], include_initial=true)") == b"[0,1,3,null]\n"
    assert tensq.output("cumsum([[1, 2], null], 1, include_initial=true)") == b"[[0,1,3],null]\n"


@pytest.mark.parametrize(
    ("dtype", "low", "high", "bins"),
    [
        (F64, -0.3, 1.1, 997),
        (F32, -0.3, 1.1, 997),
        (F32, 1e6, 1e6 + 9, 131),
        (np.float16, 100, 109, 140),
        (F64, -1.7e308, 1.7e308, 7),
        (F64, 2, 2, 3),
    ],
)
def test_weights_go_to_the_bins_of_values_beside_the_edges(tensq, dtype, low, high, bins):
    tensq.bind(ends=np.array([low, high], dtype))
    for limits in ("None", f"({low}, {high})"):
        edges = tensq.tensors([f"histogram(ends, {bins}, {limits})[1]"])[0]
        x = np.nextafter(edges, np.array([[-np.inf], [np.inf]], dtype)).ravel()
        x = np.concatenate([edges, x, [np.nan]], dtype=dtype)
        x = x[(low <= x) & (x <= high)] if limits == "None" else x
        w = np.arange(len(x))
        tensq.bind(ends=np.array([low, high], dtype), x=x, w=w)
        counts, edges = tensq.tensors(
            [f"histogram(x, {bins}, {limits}, weights=w)[{i}]" for i in (0, 1)]
        )
        places = np.searchsorted(edges, x, "right") - (x == edges[-1])
        assert_same(counts, np.bincount(places, w, bins + 2)[1:-1].astype(I64), limits)


def test_weighted_counts(tensq):
    rng = np.random.default_rng(12)
    x, w = rng.integers(0, 40, 3000), rng.integers(-99, 99, 3000)
    tensq.bind(x=x, w=w)
    cases = {
        "bincount(x, w / 8, 45)": np.bincount(x, w / 8, 45),
        "bincount(x * 2000, f32(w))": np.bincount(x * 2000, w.astype(F32)),
        "bincount(x[:0], w[:0], 2)": np.zeros(2),
        "histogram(x, 3, weights=w * 1j)[0]": np.histogram(x, 3, weights=w * 1j)[0],
        "histogram(x, 6, (3, 33), weights=w)[0]": np.histogram(x, 6, (3, 33), weights=w)[0],
        "histogram(x, [1, 9], weights=f32(w))[0]": np.histogram(x, [1, 9], weights=w.astype(F32))[
            0
        ],
    }
    assert_cases(tensq, cases)


@pytest.mark.parametrize("dtype", EXACT, ids=str)
def test_bincount(tensq, dtype):
    x = np.random.default_rng(13).integers(0, 120, 5000).astype(dtype)
    tensq.bind(x=x)
    x = x.astype(I64)
    cases = {
        f"bincount(x[:{n}], minlength={m})": np.bincount(x[:n], minlength=m)
        for n in (0, 3, 5000)
        for m in (0, 200)
    }
    for plan in (None, "tiny"):
        for (text, expected), actual in zip(
            cases.items(), tensq.tensors(list(cases), plan=plan, threads=3), strict=True
        ):
            assert_same(actual, expected, text)


@pytest.mark.parametrize("dtype", ALL, ids=str)
def test_diff_and_initial_values(tensq, dtype):
    x = np.random.default_rng(14).integers(0, 3, (5, 4, 6)).astype(dtype)
    tensq.bind(x=x)
    cases = {}
    for axis in range(3):
        for n in (0, 1, 3, 9):
            cases[f"diff(x, {n}, {axis})"] = np.diff(x, n, axis)
        cases[f"diff(x, 2, {axis}, x[1, 1, 1], x)"] = np.diff(x, 2, axis, x[1, 1, 1], x)
        for name in ("cumulative_sum", "cumulative_prod"):
            expected = getattr(np, name)(carrier(x), axis=axis, include_initial=True)
            cases[f"{name}(x, {axis}, include_initial=true)"] = (
                expected.astype(dtype) if dtype in HALVES else expected
            )
    assert_cases(tensq, cases)


@pytest.mark.parametrize(
    ("program", "words"),
    [
        ("topk([1, 2], 3)", "from 0 to 2"),
        ("topk([1j], 1)", "ordering"),
        ("topk([[1], [2, 3]], 1)", "dense"),
        ("median([[1, 2]], dim=1)", "axis="),
        ("median([1j])", "ordering"),
        ("quantile([1], 50)", "from 0 to 1"),
        ("percentile([1], nan)", "from 0 to 100"),
        ("quantile([], 0.5)", "nothing"),
        ("quantile([1], 0.5, method='lowr')", "lower"),
        ("searchsorted([[1]], 1)", "(1, 1)"),
        ("searchsorted([1], 1, side='up')", "right"),
        ("searchsorted([2, 1], 1, sorter=[1, -1])", "sorter"),
        ("histogram([1, nan])", "range="),
        ("histogram([1], 0)", "at least 1"),
        ("histogram([1], 2, (3, 1))", "(3, 1)"),
        ("histogram([1], [0, 2, 1])", "edge 1"),
        ("histogram(f16([1, 2]), 5000)", "fewer bins"),
        ("histogram([1], weights=[1, 2])", "(2,)"),
        ("histogram([1], 10**15)", "memory"),
        ("bincount([3, -2])", "-2"),
        ("bincount([0.5])", "integers"),
        ("bincount([10**15])[0]", "memory"),
        ("diff([1], -1)", "negative"),
        ("diff([[1, 2]], prepend=[1])", "(1,)"),
        ("sort(arange(10**13))[0]", "memory"),
        ("median(arange(10**13))", "memory"),
    ],
)
def test_refusals(tensq, program, words):
    assert words in tensq.error(program)
