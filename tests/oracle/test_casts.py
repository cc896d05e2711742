"""Casts between every two dtypes, and the rounding of 16-bit floats."""

import numpy as np
import pytest

from . import samples
from .compare import assert_cases
from .dtypes import ALL, BF16, COMPLEXES, F32, F64, HALVES, I64, INTEGERS, REALS, U64, limits
from .elementwise import apply, canonical, cast


def every_value(dtype):
    return np.arange(2**16, dtype=np.uint16).view(dtype)


@pytest.mark.parametrize("source", ALL, ids=str)
def test_every_cast(tensq, source):
    x = samples.varied(np.random.default_rng(1), source, 2000)
    tensq.bind(x=x)
    targets = COMPLEXES if source in COMPLEXES else ALL
    assert_cases(tensq, {f"astype(x, {target.name})": cast(x, target) for target in targets}, [x])


@pytest.mark.parametrize("half", HALVES, ids=str)
def test_every_16_bit_float_is_cast(tensq, half):
    x = every_value(half)
    tensq.bind(x=x)
    assert_cases(tensq, {f"{target.name}(x)": cast(x, target) for target in REALS}, [x])


@pytest.mark.parametrize("source", [F32, F64], ids=str)
@pytest.mark.parametrize("half", HALVES, ids=str)
def test_ties_go_to_even_and_their_neighbours_do_not(tensq, half, source):
    values = every_value(half)[: np.array(np.inf, half).view(np.uint16) + 1]
    wide = np.minimum(values.astype(F64), 2.0 ** limits(half).maxexp)
    ties = ((wide[:-1] + wide[1:]) / 2).astype(source)
    below, above = values[:-1], values[1:]
    even = np.where(np.arange(ties.size) % 2 == 0, below, above)
    x = np.stack(
        [np.nextafter(ties, source.type(0)), ties, np.nextafter(ties, source.type(np.inf))]
    )
    rounded = np.stack([below, even, above])
    tensq.bind(x=x)
    assert_cases(tensq, {f"{half.name}(x)": rounded, f"{half.name}(-x)": -rounded}, [x])


@pytest.mark.parametrize("source", [I64, U64], ids=str)
@pytest.mark.parametrize("target", [BF16, F32], ids=str)
def test_wide_integers_round_once(tensq, target, source):
    """By way of float64, an integer just beside a tie would become that tie."""
    digits = limits(target).nmant + 1
    numbers = [
        (mantissa << shift) + (1 << shift - 1) + step
        for mantissa in (1 << digits - 1, (1 << digits - 1) + 1, (1 << digits) - 1)
        for shift in range(1, 65 - digits)
        for step in (-1, 0, 1)
    ]
    numbers += [-n for n in numbers]
    x = np.array([n for n in numbers if limits(source).min <= n <= limits(source).max], source)
    tensq.bind(x=x)
    assert_cases(tensq, {f"{target.name}(x)": cast(x, target)}, [x])


@pytest.mark.parametrize("source", [F32, F64], ids=str)
@pytest.mark.parametrize("target", INTEGERS, ids=str)
def test_floats_saturate_at_the_ends_of_an_integer(tensq, target, source):
    low, high = limits(target).min, limits(target).max
    x = np.array([low - 1, low, high, high + 1], float).astype(source)
    x = np.concatenate(
        [x, np.nextafter(x, -source.type(np.inf)), np.nextafter(x, source.type(np.inf))]
    )
    tensq.bind(x=x)
    expected = np.array([min(max(int(value), low), high) for value in x], target)
    assert_cases(tensq, {f"{target.name}(x)": expected}, [x])


@pytest.mark.parametrize("half", HALVES, ids=str)
def test_16_bit_arithmetic_rounds_each_operation(tensq, half):
    x = every_value(half)
    y = np.random.default_rng(2).permutation(x)
    tensq.bind(x=x, y=y)
    a, b = x.astype(F64), y.astype(F64)
    exact = {"x + y": a + b, "x * y": a * b, "x / y": a / b, "sqrt(x)": np.sqrt(a)}
    cases = {text: canonical(cast(value, half)) for text, value in exact.items()}
    cases["x * y + x"] = apply("add", cases["x * y"], x)
    assert_cases(tensq, cases, [x, y])
