"""Nothing is lost on the way: 64-bit integers in comparisons, and small terms in logarithms."""

import bisect
import itertools
import operator

import mpmath
import numpy as np
import pytest

from .compare import assert_cases, assert_near
from .dtypes import F32, F64, I64, U64, limits

NEAR = [sign * 2**power + step for power in (0, 24, 53, 62, 63, 64) for sign in (1, -1)
        for step in range(-3, 4)]  # fmt: skip
OPERATORS = {"==": operator.eq, "!=": operator.ne, "<": operator.lt, ">=": operator.ge}
each_pair = pytest.mark.parametrize(
    ("first", "second"), list(itertools.permutations([I64, U64, F32, F64], 2)), ids=str
)


def landmarks(dtype):
    if dtype.kind == "f":
        return np.unique(np.array([*NEAR, 0.5, -np.inf, np.inf], float).astype(dtype))
    return np.unique(
        np.array([n for n in NEAR if limits(dtype).min <= n <= limits(dtype).max], dtype)
    )


@each_pair
def test_comparisons(tensq, first, second):
    x, y = landmarks(first), landmarks(second)
    tensq.bind(x=x[:, None], y=y)
    cases = {
        f"x {sign} y": np.array([[holds(a, b) for b in y.tolist()] for a in x.tolist()])
        for sign, holds in OPERATORS.items()
    }
    assert_cases(tensq, cases, [x[:, None], y])


@each_pair
def test_searches(tensq, first, second):
    x, y = landmarks(first), landmarks(second)
    tensq.bind(x=x, y=y)
    edges, values = x.tolist(), y.tolist()
    cases = {
        "searchsorted(x, y)": [bisect.bisect_left(edges, v) for v in values],
        'searchsorted(x, y, side="right")': [bisect.bisect_right(edges, v) for v in values],
        "isin(y, x)": [v in edges for v in values],
        "histogram(y, x)[0]": [
            sum(low <= v < high or v == high == edges[-1] for v in values)
            for low, high in itertools.pairwise(edges)
        ],
    }
    assert_cases(tensq, cases)


@pytest.mark.parametrize("dtype", [F32, F64], ids=str)
def test_small_terms_beside_a_largest_one_of_zero(tensq, dtype):
    small = -np.linspace(1, 80, 200).astype(dtype)
    tensq.bind(x=np.stack([small, np.zeros_like(small)], axis=1))
    with mpmath.workprec(100):
        exact = np.array([str(mpmath.log1p(mpmath.exp(v))) for v in small.tolist()], np.longdouble)
    texts = ["logsumexp(x, axis=1)", "-log_softmax(x, axis=1)[:, 1]", "logaddexp(x[:, 0], 0)"]
    for text, actual in zip(texts, tensq.tensors(texts), strict=True):
        assert_near(actual, exact, dtype, 2, text, operands=[small])
