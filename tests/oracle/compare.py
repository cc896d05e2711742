"""Assertions on arrays: the same bits, or within a bound of an exact value."""

import numpy as np

from .dtypes import COMPLEXES, extended, limits, part_of

SHOWN = 4


def assert_kind(actual, dtype, shape, label):
    assert (actual.dtype, actual.shape) == (dtype, shape), (
        f"{label}\ngot {actual.dtype} {actual.shape}, expected {dtype} {shape}"
    )


def report(wrong, actual, expected, label, operands):
    lines = [label, f"{np.count_nonzero(wrong)} of {wrong.size} elements differ"]
    for index in map(tuple, np.argwhere(wrong)[:SHOWN].tolist()):
        given = [np.broadcast_to(x, wrong.shape)[index] for x in operands]
        lines.append(f"at {index} {given}: got {actual[index]!r}, expected {expected[index]!r}")
    return "\n".join(lines)


def assert_same(actual, expected, label, operands=()):
    """Dtype, shape and every bit. The operands are only for the message."""
    expected = np.asarray(expected)
    assert_kind(actual, expected.dtype, expected.shape, label)
    if actual.tobytes() != expected.tobytes():
        a, b = (np.frombuffer(x.tobytes(), f"V{x.itemsize}") for x in (actual, expected))
        wrong = (a != b).reshape(actual.shape)
        raise AssertionError(report(wrong, actual, expected, label, operands))


def ulp(exact, dtype):
    """The spacing of a dtype's values at the magnitude of each long double."""
    info = limits(part_of(dtype))
    magnitude = np.clip(abs(exact), np.longdouble(float(info.tiny)), np.longdouble(float(info.max)))
    return np.ldexp(np.longdouble(1), np.frexp(magnitude)[1] - 1 - info.nmant)


def assert_near(actual, exact, dtype, ulps, label, slack=0, operands=()):
    """Within `ulps` of the exact long doubles, plus an absolute slack. An infinity counts as the
    value after the largest finite one, and NaN matches only NaN."""
    exact = np.asarray(exact)
    assert_kind(actual, dtype, exact.shape, label)
    end = np.ldexp(np.longdouble(1), limits(part_of(dtype)).maxexp)
    got = extended(actual)
    parts = (np.real, np.imag) if dtype in COMPLEXES else (np.real,)
    errors = [np.clip(part(got), -end, end) - np.clip(part(exact), -end, end) for part in parts]
    error = np.sqrt(sum(each * each for each in errors))
    allowed = ulps * ulp(exact, dtype) + np.where(np.isfinite(slack), slack, 0)
    right = np.where(np.isfinite(exact), error <= allowed, got == exact)
    wrong = np.asarray(~(right | (np.isnan(got) & np.isnan(exact))))
    assert not wrong.any(), report(wrong, actual, exact, label, operands)


def assert_cases(tensq, cases, operands=()):
    """Runs all the expressions of {expression: expected} as one program."""
    for (text, expected), actual in zip(cases.items(), tensq.tensors(list(cases)), strict=True):
        assert_same(actual, expected, text, operands)
