"""floor_divide, remainder and fmod where they are hardest, against Python's exact arithmetic."""

import math
from fractions import Fraction

import numpy as np
import pytest

from . import samples
from .command import ISAS
from .compare import assert_same
from .dtypes import F32, F64, FLOATS, I8, I16, I32, I64, U8, U16, U32, U64, limits
from .elementwise import DIVISIONS, apply, cast


def check(tensq, x, y, expected):
    tensq.bind(x=x, y=y)
    texts = [f"{name}(x, y)" for name in DIVISIONS]
    for isa in ISAS:
        for text, actual, value in zip(texts, tensq.tensors(texts, isa=isa), expected, strict=True):
            assert_same(actual, value, f"{text} on {isa}", [x, y])


def divide_integers(a, b):
    if b == 0:
        return 0, 0, 0
    return a // b, a % b, abs(a) % abs(b) * (-1 if a < 0 else 1)


def check_integers(tensq, dtype, pairs):
    info = limits(dtype)
    pairs = [pair for pair in pairs if info.min <= min(pair) and max(pair) <= info.max]
    results = [[n % 2**64 for n in divide_integers(a, b)] for a, b in pairs]
    check(tensq, *np.array(pairs, dtype).T, np.array(results, U64).astype(dtype).T)


@pytest.mark.parametrize("dtype", [I8, U8], ids=str)
def test_all_8_bit_pairs(tensq, dtype):
    values = range(limits(dtype).min, limits(dtype).max + 1)
    check_integers(tensq, dtype, [(a, b) for a in values for b in values])


@pytest.mark.parametrize("dtype", [I16, U16, I32, U32, I64, U64], ids=str)
def test_integers_beside_a_multiple_of_the_divisor(tensq, dtype):
    """Here a quotient that was rounded as a float is most easily off by one."""
    rng = np.random.default_rng(1)
    bits = 8 * dtype.itemsize
    pairs = []
    for size in [*range(1, bits + 1), *[n for n in range(49, 55) if n < bits] * 4]:
        for divisor_size in range(1, size + 1, 1 + bits // 32):
            b = int(rng.integers(2 ** (divisor_size - 1), 2**divisor_size, dtype=U64))
            multiple = (2**size - 1) // b * b
            for a in (multiple - 1, multiple, multiple + 1):
                pairs += [(a, b), (-a, b), (a, -b), (-a, -b)]
    check_integers(tensq, dtype, pairs)


@pytest.mark.parametrize("dtype", [I64, U64], ids=str)
@pytest.mark.parametrize("power", [50, 51, 53, 63, 64])
def test_64_bit_extremes(tensq, dtype, power):
    """Each power has a run of its own, so that no harder neighbour picks the method for it."""
    divisors = [0, 1, 2, 3, 7, 10**9 + 7, 2**25 + 1, 2**49, 2**50 - 1]
    for end in (2**power - 1, 2**power, 2**power + 1):
        values = [sign * n for n in [end, end - 1, *divisors] for sign in (1, -1)]
        check_integers(tensq, dtype, [(a, b) for a in values for b in values])


def hard_floats(dtype):
    """Dividends beside a multiple of the divisor, for quotients of every size."""
    rng = np.random.default_rng(2)
    count, digits = 3000, limits(dtype).nmant + 1
    y = samples.moderate(rng, dtype, count)
    quotients = np.floor(2 ** rng.uniform(0, digits + 4, count)) * rng.choice([-1, 1], count)
    x = cast(y.astype(F64) * quotients, dtype)
    x = np.concatenate([x, apply("nextafter", x, 0.0), apply("nextafter", x, math.inf)])
    huge = samples.pairs(rng, dtype, dtype, 1000)
    order = np.argsort(np.tile(abs(quotients), 3))
    return np.concatenate([x[order], huge[0]]), np.concatenate([np.tile(y, 3)[order], huge[1]])


@pytest.mark.parametrize("dtype", FLOATS, ids=str)
def test_floats_against_numpy(tensq, dtype):
    x, y = hard_floats(dtype)
    check(tensq, x, y, [apply(name, x, y) for name in DIVISIONS])


@pytest.mark.parametrize("dtype", [F32, F64], ids=str)
def test_float_remainders_are_exact(tensq, dtype):
    x, y = (v[::5] for v in hard_floats(dtype))
    usable = np.isfinite(x) & np.isfinite(y) & (y != 0)
    x, y = abs(x[usable]), abs(y[usable])
    tensq.bind(x=x, y=y)
    rests = [Fraction(a) % Fraction(b) for a, b in zip(x.tolist(), y.tolist(), strict=True)]
    for actual in tensq.tensors(["x % y", "fmod(x, y)", "-fmod(-x, y)", "-(-x % -y)"]):
        assert [Fraction(value) for value in actual.tolist()] == rests
