"""The exact elementwise functions against NumPy, bit for bit, on every dtype."""

import itertools

import numpy as np
import pytest

from . import elementwise, samples
from .compare import assert_cases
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
    INEXACT,
    INTEGERS,
    REALS,
    carrier,
    join,
    limits,
    promote,
)
from .elementwise import BINARY, COMPARISONS, UNARY, apply, canonical, cast, takes

LITERALS = (True, 0, 3, 127, 2.5, -0.0, 0.1, 1e300, 1.5j)


@pytest.mark.parametrize("dtype", ALL, ids=str)
def test_unary(tensq, dtype):
    x = samples.varied(np.random.default_rng(1), dtype, 1500)
    tensq.bind(x=x)
    assert_cases(tensq, {f"{f}(x)": apply(f, x) for f in UNARY if takes(f, x)}, [x])


@pytest.mark.parametrize("dtype", ALL, ids=str)
def test_binary(tensq, dtype):
    x, y = samples.pairs(np.random.default_rng(2), dtype, dtype, 1500)
    tensq.bind(x=x, y=y)
    assert_cases(tensq, {f"{f}(x, y)": apply(f, x, y) for f in BINARY if takes(f, x)}, [x, y])


@pytest.mark.parametrize("first", ALL, ids=str)
def test_promotion_of_two_tensors(tensq, first):
    x = samples.edges(first)[:, None]
    others = {f"y{i}": samples.edges(dtype) for i, dtype in enumerate(ALL)}
    cases = {}
    for name, y in others.items():
        for f in ("add", "divide", "remainder", "maximum", "bitwise_xor", *sorted(COMPARISONS)):
            if takes(f, x, y):
                cases[f"{f}(x, {name})"] = apply(f, x, y)
        cases[f"where(x, x, {name})"] = elementwise.where(x, x, y)
    tensq.bind(x=x, **others)
    assert_cases(tensq, cases)


def test_promotion_of_three_tensors_ignores_their_order(tensq):
    triples = list(itertools.product(ALL, repeat=3))
    texts = [f"concat([{', '.join(f'zeros(1, {d.name})' for d in each)}])" for each in triples]
    for start in range(0, len(texts), 1000):
        results = tensq.printed(texts[start : start + 1000])
        for triple, result in zip(triples[start : start + 1000], results, strict=True):
            assert result.dtype == promote(*triple), triple


@pytest.mark.parametrize("dtype", ALL, ids=str)
def test_weak_literals(tensq, dtype):
    x = samples.edges(dtype)
    cases = {}
    for f, n in itertools.product(("subtract", "divide", "remainder", "minimum", "less"), LITERALS):
        if takes(f, x, n):
            cases[f"{f}(x, {n})"] = apply(f, x, n)
            cases[f"{f}({n}, x)"] = apply(f, n, x)
    tensq.bind(x=x)
    assert_cases(tensq, cases, [x])


@pytest.mark.parametrize("dtype", INTEGERS, ids=str)
def test_literals_out_of_range_are_compared_and_divided_but_not_added(tensq, dtype):
    x = samples.edges(dtype)
    tensq.bind(x=x)
    ends = (limits(dtype).min - 1, limits(dtype).max + 1, -(2**63), 2**64 - 1)
    for n in ends:
        if -(2**63) <= n < 2**64 and not limits(dtype).min <= n <= limits(dtype).max:
            cases = {f"{f}(x, {n})": apply(f, x, n) for f in (*COMPARISONS, "divide")}
            assert_cases(tensq, cases, [x])
            assert "out of range" in tensq.error(f"x + {n}")


@pytest.mark.parametrize(
    ("dtype", "programs"),
    [
        ("bool", ["-x", "x - x"]),
        ("f32", ["~x", "x & x", "x | x", "x ^ x", "x << x", "x >> x"]),
        ("c64", ["x < x", "x >= x", "x % x", "x // x", "floor(x)", "minimum(x, x)", "max(x)"]),
        ("c128", ["argmin(x)", "f64(x)", "i32(x)", "relu(x)", "softmax(x)", "complex(x, x)"]),
    ],
)
def test_dtypes_that_are_refused(tensq, dtype, programs):
    for program in programs:
        assert tensq.error(f"x = ones(3, {dtype}); {program}")


@pytest.mark.parametrize("dtype", EXACT, ids=str)
def test_integer_powers_wrap(tensq, dtype):
    x = samples.edges(dtype)[:, None]
    y = x[x >= 0]
    tensq.bind(x=x, y=y)
    working = I8 if dtype == BOOL else dtype
    modulus = 256**working.itemsize
    powers = np.array([[pow(int(a), int(b), modulus) for b in y] for a in x[:, 0]], np.uint64)
    assert_cases(tensq, {"x ** y": powers.astype(working)})


@pytest.mark.parametrize("dtype", REALS, ids=str)
def test_clip_and_divmod(tensq, dtype):
    rng = np.random.default_rng(3)
    x, y = samples.pairs(rng, dtype, dtype, 300)
    z = rng.permutation(y)
    tensq.bind(x=x, y=y, z=z)
    cases = {
        "clip(x, y, z)": apply("minimum", apply("maximum", x, y), z),
        "clip(x, 1, 2.5)": apply("minimum", apply("maximum", x, 1.0), 2.5),
        "clip(x, min=y)": apply("maximum", x, y),
        "clip(x, max=z)": apply("minimum", x, z),
        "clip(x)": x,
        "divmod(x, y)[0]": apply("floor_divide", x, y),
        "divmod(x, y)[1]": apply("remainder", x, y),
    }
    assert_cases(tensq, cases, [x, y, z])


def rounded(x, decimals):
    """NumPy's, except that a value with no such digits is kept."""
    if x.dtype in COMPLEXES:
        return join(rounded(x.real, decimals), rounded(x.imag, decimals))
    has_digits = abs(x) * 10.0**decimals < 2.0 ** (limits(x.dtype).nmant + 1)
    return np.where(has_digits, np.round(x, decimals), x)


@pytest.mark.parametrize("dtype", INEXACT, ids=str)
def test_rounding_floats_to_decimals(tensq, dtype):
    x = samples.moderate(np.random.default_rng(4), dtype, 2000) * np.array(37, dtype)
    tensq.bind(x=x)
    assert_cases(
        tensq, {f"round(x, {n})": cast(rounded(carrier(x), n), dtype) for n in range(-3, 6)}, [x]
    )


@pytest.mark.parametrize("dtype", [F32, F64], ids=str)
def test_rounding_keeps_a_large_whole_float(tensq, dtype):
    rng, digits = np.random.default_rng(6), limits(dtype).nmant + 1
    x = np.rint(np.exp2(rng.uniform(digits - 12, digits + 40, 2000))).astype(dtype)
    tensq.bind(x=x)
    assert_cases(tensq, {f"round(x, {n})": x for n in (1, 2, 3, 7, 12, 30)}, [x])


@pytest.mark.parametrize("dtype", INTEGERS, ids=str)
def test_rounding_integers_to_decimals(tensq, dtype):
    x = samples.varied(np.random.default_rng(5), dtype, 300)
    tensq.bind(x=x)
    cases = {
        f"round(x, decimals={n})": np.array([round(a, n) % 2**64 for a in x.tolist()], np.uint64)
        for n in range(1 - len(str(limits(dtype).max)), 2)
    }
    assert_cases(tensq, {text: value.astype(dtype) for text, value in cases.items()}, [x])


def replace_non_finite(x, nan=0.0, posinf=None, neginf=None):
    if x.dtype in COMPLEXES:
        return join(*[replace_non_finite(part, nan, posinf, neginf) for part in (x.real, x.imag)])
    if x.dtype in EXACT:
        return x
    largest = float(limits(x.dtype).max)
    replaced = np.nan_to_num(
        carrier(x), nan=nan, posinf=posinf or largest, neginf=neginf or -largest
    )
    return cast(replaced, x.dtype)


@pytest.mark.parametrize("dtype", ALL, ids=str)
def test_nan_to_num(tensq, dtype):
    x = samples.edges(dtype)
    tensq.bind(x=x)
    cases = {
        "nan_to_num(x)": replace_non_finite(x),
        "nan_to_num(x, nan=-1, posinf=2, neginf=3.5)": replace_non_finite(x, -1, 2, 3.5),
    }
    assert_cases(tensq, cases, [x])


@pytest.mark.parametrize("dtype", ALL, ids=str)
def test_closeness(tensq, dtype):
    rng = np.random.default_rng(6)
    x, y = samples.pairs(rng, dtype, dtype, 0)
    base = samples.moderate(rng, dtype, 500)
    nudged = (carrier(base) * (1 + 10 ** rng.uniform(-7, 0, 500))).astype(dtype)
    x, y = np.concatenate([x, base]), np.concatenate([y, nudged])
    a, b = (v.astype(F64) if dtype in EXACT else carrier(v) for v in (x, y))
    tensq.bind(x=x, y=y)
    cases = {
        "isclose(x, y)": np.isclose(a, b),
        "isclose(x, y, 0.01, 0)": np.isclose(a, b, 0.01, 0),
        "isclose(x, y, atol=0.5, equal_nan=true)": np.isclose(a, b, atol=0.5, equal_nan=True),
        "allclose(x, y)": False,
        "allclose(x, x)": dtype in EXACT,
        "allclose(x, x, equal_nan=true)": True,
        "allclose(x[-500:], y[-500:], rtol=1)": np.allclose(a[-500:], b[-500:], rtol=1),
        "array_equal(x, y)": False,
        "array_equal(x, x)": dtype in EXACT,
        "array_equal(x, x, equal_nan=true)": True,
        "array_equal(x, x[None], equal_nan=true)": False,
    }
    assert_cases(tensq, cases)


@pytest.mark.parametrize("dtype", FLOATS, ids=str)
def test_copies_keep_nan_payloads_and_arithmetic_drops_them(tensq, dtype):
    x = samples.random_bits(np.random.default_rng(7), dtype, 50_000)
    x = x[x != x][:20].reshape(2, 10)
    tensq.bind(x=x)
    copies = {"x.T": x.T, "flip(x)": np.flip(x), "concat([x, x], 1)": np.concatenate([x, x], 1)}
    computed = ["x + 0", "-x", "abs(x)", "sqrt(x)", "floor(x)", "maximum(x, 0)", "x % 2", "exp(x)"]
    other = F32 if dtype in (*HALVES, F64) else F64
    cases = copies | dict.fromkeys(computed, canonical(x)) | {f"{other.name}(x)": cast(x, other)}
    assert_cases(tensq, cases | {"max(x, 0)": canonical(x[0]), "sum(x, 0)": canonical(x[0])})
