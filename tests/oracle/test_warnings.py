"""The three arithmetic events are raised exactly when an element calls for one."""

import numpy as np
import pytest

from . import elementwise, folds, samples
from .dtypes import (
    BF16,
    F16,
    F32,
    F64,
    FLOATS,
    I8,
    I16,
    I32,
    I64,
    INTEGERS,
    SIGNED,
    U8,
    U16,
    U64,
    extended,
    limits,
)
from .elementwise import BAD_CAST, OVERFLOW, ZERO_DIVISOR

# Longer than a block and no multiple of a vector, so that an offender can be in either part.
LENGTH = 1031


def raised(tensq, program, **how):
    tensq.output(program, "--to", "npy", **how)
    return tensq.warnings


def check_offenders(tensq, program, quiet, offenders, warning):
    """`quiet` holds operands that must not warn. Each offender must, alone among them."""
    rng = np.random.default_rng(1)
    quiet = [np.resize(x, max(LENGTH, x.size)) for x in quiet]
    tensq.bind(**dict(zip("xy", quiet, strict=False)))
    assert raised(tensq, program) == set(), program
    for offender in offenders:
        operands, place = [x.copy() for x in quiet], rng.choice([0, -1, rng.integers(LENGTH)])
        for x, value in zip(operands, offender, strict=True):
            x[place] = value
        tensq.bind(**dict(zip("xy", operands, strict=False)))
        assert raised(tensq, program) == {warning}, f"{program} on {offender}"


def power(a, b):
    """Exponents are capped where any base but 0, 1 and -1 has overflowed."""
    return a ** (b if b < 66 else 66 + b % 2)


@pytest.mark.parametrize("dtype", INTEGERS, ids=str)
@pytest.mark.parametrize(
    ("program", "exact"),
    [
        ("x + y", lambda a, b: a + b),
        ("x - y", lambda a, b: a - b),
        ("x * y", lambda a, b: a * b),
        ("x ** y", lambda a, b: power(a, b) if b >= 0 else None),
        ("x // y", lambda a, b: a // b if b else None),
    ],
    ids=["add", "subtract", "multiply", "pow", "floor_divide"],
)
def test_overflow(tensq, dtype, program, exact):
    low, high = limits(dtype).min, limits(dtype).max
    values = samples.edges(dtype).tolist()
    results = {(a, b): n for a in values for b in values if (n := exact(a, b)) is not None}
    quiet = [pair for pair, n in results.items() if low <= n <= high]
    above = sorted((pair for pair, n in results.items() if n > high), key=results.get)
    below = sorted((pair for pair, n in results.items() if n < low), key=results.get)
    offenders = above[:1] + above[-1:] + below[:1] + below[-1:]
    check_offenders(tensq, program, np.array(quiet, dtype).T, offenders, OVERFLOW)


@pytest.mark.parametrize("dtype", SIGNED, ids=str)
@pytest.mark.parametrize("program", ["-x", "abs(x)"])
def test_the_lowest_integer_has_no_opposite(tensq, dtype, program):
    x = samples.edges(dtype)
    check_offenders(tensq, program, [x[1:]], [x[:1]], OVERFLOW)


@pytest.mark.parametrize("dtype", INTEGERS, ids=str)
@pytest.mark.parametrize("name", elementwise.DIVISIONS)
def test_division_by_zero(tensq, dtype, name):
    x, y = samples.pairs(np.random.default_rng(2), dtype, dtype, 100)
    quiet = (y != 0) & ((y != -1) | (name != "floor_divide"))
    offenders = [(0, 0), (limits(dtype).max, 0)]
    check_offenders(tensq, f"{name}(x, y)", [x[quiet], y[quiet]], offenders, ZERO_DIVISOR)


@pytest.mark.parametrize("target", INTEGERS, ids=str)
@pytest.mark.parametrize("source", FLOATS, ids=str)
def test_casts_that_saturate(tensq, source, target):
    low, high = limits(target).min, limits(target).max
    x = elementwise.cast(np.array([low - 1, low, high, high + 1, np.inf, -np.inf], float), source)
    x = np.concatenate([x, *[elementwise.apply("nextafter", x, end) for end in (-np.inf, np.inf)]])
    whole = np.trunc(extended(x))
    offenders = [[x[whole < low].max()], [x[whole > high].min()], [np.nan]]
    quiet = x[(whole >= low) & (whole <= high)]
    check_offenders(tensq, f"{target.name}(x)", [quiet], offenders, BAD_CAST)


@pytest.mark.parametrize("target", INTEGERS, ids=str)
@pytest.mark.parametrize("source", INTEGERS, ids=str)
def test_casts_that_wrap(tensq, source, target):
    low, high = limits(target).min, limits(target).max
    ends = [low - 1, low, high, high + 1, *samples.edges(source).tolist()]
    values = sorted({n for n in ends if limits(source).min <= n <= limits(source).max})
    above, below = [[n] for n in values if n > high], [[n] for n in values if n < low]
    quiet = np.array([n for n in values if low <= n <= high], source)
    offenders = above[:1] + above[-1:] + below[:1] + below[-1:]
    check_offenders(tensq, f"{target.name}(x)", [quiet], offenders, BAD_CAST)


@pytest.mark.parametrize(
    ("source", "target", "least"),
    [
        *((source, F16, 65520) for source in (U16, I32, I64, U64, F32, F64)),
        (BF16, F16, 65536),
        *((source, BF16, float.fromhex("0x1.ffp127")) for source in (F32, F64)),
        (F64, F32, float.fromhex("0x1.ffffffp127")),
    ],
    ids=str,
)
def test_casts_that_round_to_infinity(tensq, source, target, least):
    x = np.array([least], source)
    if source in INTEGERS:
        quiet, offenders = x - 1, [x, [limits(source).max]]
    else:
        below = elementwise.apply("nextafter", x, 0.0)
        quiet = np.concatenate([below, -below, np.array([np.inf, -np.inf, np.nan], source)])
        offenders = [x, -x, [limits(source).max]]
    check_offenders(tensq, f"{target.name}(x)", [quiet], offenders, BAD_CAST)


@pytest.mark.parametrize("dtype", INTEGERS + FLOATS, ids=str)
def test_what_never_warns(tensq, dtype):
    x, y = samples.pairs(np.random.default_rng(3), dtype, dtype, 100)
    tensq.bind(x=x, y=y)
    texts = ["x / y", "mean(x)", "var(x)", "f64(x)", "bool(x)", "x < y", "isclose(x, y)", "log(x)"]
    if dtype in INTEGERS:
        texts += ["x << y", "x >> y", "~x", "bf16(x)", "f32(x)"]
    else:
        texts += ["x * y", "x // y", "x % y", "x ** y", "sum(x)", "prod(x)"]
    tensq.files(texts)
    assert tensq.warnings == set()


@pytest.mark.parametrize(
    ("name", "dtype", "values", "overflows"),
    [
        ("sum", I64, [2**63 - 1, 0], False),
        ("sum", I64, [2**63 - 1, 1], True),
        ("sum", I64, [-(2**63), -1], True),
        ("sum", I64, [2**63 - 1, 2**63 - 1, -(2**63), -(2**63)], False),
        ("sum", I64, [2**62] * 4, True),
        ("sum", U64, [2**63, 2**63 - 1], False),
        ("sum", U64, [2**63, 2**63], True),
        ("sum", I8, [127] * 9, False),
        ("prod", I64, [2**32, -(2**31)], False),
        ("prod", I64, [2**32, 2**31], True),
        ("prod", I64, [2**32, 2**31, -1], False),
        ("prod", I64, [2**62] * 40 + [0], False),
        ("prod", I64, [2**32, 2**32], True),
        ("prod", U64, [2**32 + 1, 2**32 - 1], False),
        ("prod", U8, [2] * 64, True),
    ],
)
def test_only_the_true_total_overflows(tensq, name, dtype, values, overflows):
    x = np.full((5000, 3), name == "prod", dtype)
    x[np.linspace(0, 4999, len(values), dtype=int), 1] = values
    tensq.bind(x=x)
    for text, axis in [("x", None), ("x", 0), ("x.T", 1)]:
        total = tensq.tensor(f"{name}({text}, {axis})")
        assert tensq.warnings == ({OVERFLOW} if overflows else set())
        assert total.tolist() == folds.reduce(name, x, axis and 0).tolist()


@pytest.mark.parametrize(
    ("program", "warnings"),
    [
        ("sum(i8([100, 27]), dtype=i8)", set()),
        ("sum(i8([100, 28]), dtype=i8)", {BAD_CAST}),
        ("prod(u8([16, 16]), dtype=u8)", {BAD_CAST}),
        ("sum([1.5, nan], dtype=i32)", {BAD_CAST}),
        ("[i8([100]) * 2, i8([1]) // 0, i8([nan])]", {OVERFLOW, ZERO_DIVISOR, BAD_CAST}),
    ],
)
def test_each_kind_is_reported_once(tensq, program, warnings):
    assert raised(tensq, program) == warnings


@pytest.mark.parametrize("threads", [1, 3])
def test_one_offender_in_a_long_tensor(tensq, threads):
    x = np.ones(700_001, I16)
    x[400_000] = 0
    tensq.bind(x=x)
    assert raised(tensq, "max(x // x)", threads=threads) == {ZERO_DIVISOR}
    assert raised(tensq, "max(x[1::2] // x[1::2])", threads=threads) == set()
    assert tensq.run("max(x // x)").returncode == 2
    assert tensq.run("max(x // x)", "--warnings", "ignore").stderr == b""
