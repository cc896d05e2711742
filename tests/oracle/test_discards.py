"""An element has its event exactly if `where` keeps something that depends on it."""

import numpy as np
import pytest

from .compare import assert_same
from .elementwise import BAD_CAST, OVERFLOW, ZERO_DIVISOR

SHAPE = (6, 4, 10)

# An operation, an operand that it has no event for, one that it has, and the event.
CAUSES = [
    ("100 // x", 7, 0, ZERO_DIVISOR),
    ("x * x", 3, 2**40, OVERFLOW),
    ("i64(i8(x))", 5, 300, BAD_CAST),
]

# What lies between the operation and `where`. NumPy reads the same text.
ROUTES = [
    "v",
    "v.T",
    "v[::-1, 1:, 2::3]",
    "v[2]",
    "np.reshape(v.T, [8, 30])[1:, ::2]",
    "np.broadcast_to(v[:, :1], [2, 6, 4, 10])",
    "np.concatenate([v[3:], v[:2] + v[4:]])",
    "np.stack([v[0], v[1] + 1], axis=1)",
    "np.sum(v, axis=1)",
    "np.max(v.T, axis=(0, 2))",
    "v + np.max(v, axis=2, keepdims=True)",
]


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize(("operation", "quiet", "offender", "event"), CAUSES)
def test_only_what_is_kept_has_an_event(tensq, route, operation, quiet, offender, event):
    def follow(v):
        return eval(route, {"np": np, "v": v})

    rng = np.random.default_rng(1)
    plain = follow(np.zeros(SHAPE, int))
    places = (np.arange(np.prod(SHAPE)).reshape(SHAPE) == n for n in rng.permutation(240))
    place = next(each for each in places if (follow(each * 1) != plain).any())
    tainted = follow(place * 1) != plain
    x = np.where(place, offender, quiet)
    value = eval(operation, {"x": np.full(SHAPE, quiet), "i64": np.int64, "i8": np.int8})
    programs = [
        f"v = {operation}; where(keep, {route}, -1)",
        f"v = {operation}; where(~keep, -1, {route})",
        f"v = {operation}; where(keep | (x.size > 0), where(keep, {route}, -1), 0)",
    ]
    one_more = ~tainted
    one_more[tuple(rng.choice(np.argwhere(tainted)))] = True
    for program in programs:
        tensq.bind(x=x, keep=~tainted)
        assert_same(tensq.tensor(program), np.where(tainted, -1, follow(value)), program)
        assert tensq.warnings == set(), program
        tensq.bind(x=x, keep=one_more)
        tensq.tensor(program)
        assert tensq.warnings == {event}, program


@pytest.mark.parametrize(
    ("program", "events"),
    [
        ("q = 6 // x; [where(x != 0, q, 0), where(x > 1, q, 0)]", set()),
        ("q = 6 // x; [where(x != 0, q, 0), q]", {ZERO_DIVISOR}),
        ("q = 6 // x; where(x != 0, q, 0) + where(x < 2, q, 0)", {ZERO_DIVISOR}),
        ("where(6 // x > 1, 1, 0)", {ZERO_DIVISOR}),
        ("where(x != 0, where(6 // x > 2, 1, 2), 0)", set()),
        ("sum(where(x != 0, 6 % x, 0))", set()),
        ("r = unflatten(x, [1, 2]); flatten(where(r != 0, 6 // r, 0))", set()),
        ("n = len(x) - 3; where(n != 0, 10 // n + 1, 2)", set()),
        ("n = len(x) - 3; where(n == 0, 10 % n, 2)", {ZERO_DIVISOR}),
        ("where(x >= 0, f16(x), -1e9)", set()),
        ("where(x > 0, f16(x), -1e9)", {BAD_CAST}),
        ("where(x != 0, cumsum(6 // x), 0)", {ZERO_DIVISOR}),
    ],
)
def test_shared_and_nested_uses(tensq, program, events):
    tensq.bind(x=np.array([3, 0, 2]))
    tensq.output(program)
    assert tensq.warnings == events
