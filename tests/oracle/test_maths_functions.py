"""The inexact functions, as the language offers them, against long double references."""

import mpmath
import numpy as np
import pytest

from . import samples
from .compare import assert_near, ulp
from .dtypes import COMPLEXES, F64, FLOATS, REALS, extended, inexact, limits, part_of
from .elementwise import cast

REAL_ULPS, COMPLEX_ULPS = 2, 8
PI = np.arctan(np.longdouble(1)) * 4


def erf(x):
    def one(value):
        if not 0 < abs(value) < 10:
            return np.sign(value) if value else value
        with mpmath.workprec(80):
            return np.longdouble(str(mpmath.erf(mpmath.mpf(float(value)))))

    return np.array([one(value) for value in x], np.longdouble)


def power(x, y):
    """glibc's powl is wrong for an infinite base to the power -2^63."""
    return np.where(np.isfinite(x), np.power(x, y), np.power(x.astype(F64), y.astype(F64)))


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


NAMESAKES = "cbrt exp exp2 expm1 log log2 log10 log1p sin cos tan sinh cosh tanh"
INVERSES = "asin acos atan asinh acosh atanh"
UNARY = {name: getattr(np, name) for name in f"{NAMESAKES} {INVERSES}".split()} | {
    "rsqrt": lambda x: 1 / np.sqrt(x),
    "deg2rad": lambda x: x * (PI / 180),
    "rad2deg": lambda x: x * (180 / PI),
    "sigmoid": sigmoid,
    "angle": np.angle,
}
BINARY = {"hypot": np.hypot, "atan2": np.arctan2, "logaddexp": np.logaddexp}
ON_COMPLEX = [
    "sqrt",
    "exp",
    "log",
    "sin",
    "cos",
    "tan",
    "sinh",
    "cosh",
    "tanh",
    "reciprocal",
    "sign",
]


def argument(x):
    """What a function sees: integers have become float64."""
    return extended(cast(x, inexact(x.dtype)))


@pytest.mark.parametrize("dtype", REALS, ids=str)
def test_unary(tensq, dtype):
    x = samples.varied(np.random.default_rng(1), dtype, 700)
    tensq.bind(x=x)
    for name, actual in zip(UNARY, tensq.tensors([f"{name}(x)" for name in UNARY]), strict=True):
        exact = UNARY[name](argument(x))
        assert_near(actual, exact, inexact(dtype), REAL_ULPS, name, operands=[x])
        assert (np.signbit(extended(actual)) == np.signbit(exact))[exact == 0].all(), name


@pytest.mark.parametrize("dtype", REALS, ids=str)
def test_binary(tensq, dtype):
    x, y = samples.pairs(np.random.default_rng(2), dtype, dtype, 700)
    tensq.bind(x=x, y=y)
    functions = BINARY | ({"pow": power} if dtype in FLOATS else {})
    for name, actual in zip(
        functions, tensq.tensors([f"{f}(x, y)" for f in functions]), strict=True
    ):
        exact = functions[name](argument(x), argument(y))
        # Where exp(x) + exp(y) is near 1, logaddexp cancels, and its error is absolute.
        slack = 2.0**-60 if name == "logaddexp" else 0
        assert_near(actual, exact, inexact(dtype), REAL_ULPS, name, slack, [x, y])


@pytest.mark.parametrize("dtype", REALS, ids=str)
def test_erf_and_activations(tensq, dtype):
    x = samples.varied(np.random.default_rng(3), dtype, 60)
    x = x[np.isfinite(x)]
    tensq.bind(x=x)
    wide, result = argument(x), inexact(dtype)
    actual_erf, gelu, silu = tensq.tensors(["erf(x)", "gelu(x)", "silu(x)"])
    assert_near(actual_erf, erf(wide), result, REAL_ULPS, "erf", operands=[x])
    # These two are as accurate as their formulas in float64, which cancel and underflow.
    exact = wide * (1 + erf(wide / np.sqrt(np.longdouble(2)))) / 2
    assert_near(gelu, exact, result, REAL_ULPS, "gelu", ulp(np.clip(wide, -40, 40), F64), [x])
    slack = np.minimum(abs(wide), 1000) * limits(F64).smallest_subnormal
    assert_near(silu, wide * sigmoid(wide), result, REAL_ULPS + 1, "silu", slack, [x])


@pytest.mark.parametrize("dtype", COMPLEXES, ids=str)
def test_complex(tensq, dtype):
    rng = np.random.default_rng(4)
    x, y = samples.moderate(rng, dtype, 3001), samples.moderate(rng, dtype, 3001)
    tensq.bind(x=x, y=y)
    a, b = extended(x), extended(y)
    cases = {f"{name}(x)": getattr(np, name)(a) for name in ON_COMPLEX}
    cases |= {"x / y": a / b, "x ** y": a**b, "x ** 3": a**3, "x ** 0.5": np.sqrt(a)}
    for (text, exact), actual in zip(cases.items(), tensq.tensors(list(cases)), strict=True):
        assert_near(actual, exact, dtype, COMPLEX_ULPS, text, operands=[x, y])
    cases = {
        "abs(x)": abs(a),
        "angle(x)": np.angle(a),
        "angle(x, deg=true)": np.angle(a) * 180 / PI,
    }
    for (text, exact), actual in zip(cases.items(), tensq.tensors(list(cases)), strict=True):
        assert_near(actual, exact, part_of(dtype), REAL_ULPS, text, operands=[x])


@pytest.mark.parametrize("dtype", REALS, ids=str)
def test_powers_with_a_literal(tensq, dtype):
    x = samples.varied(np.random.default_rng(5), dtype, 300)
    tensq.bind(x=x)
    wide = argument(x)
    cases = {f"x ** {n}": np.power(wide, np.full(x.shape, n)) for n in (2.0, 0.5, -1.0, 0.0, 3.0)}
    cases["2.0 ** x"] = np.exp2(wide)
    for (text, exact), actual in zip(cases.items(), tensq.tensors(list(cases)), strict=True):
        assert_near(actual, exact, inexact(dtype), REAL_ULPS, text, operands=[x])
