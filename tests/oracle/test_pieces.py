"""chunk, split and narrow against PyTorch's rules, and NumPy's splits against NumPy."""

import itertools

import numpy as np
import pytest

from . import pieces
from .compare import assert_same


def check(tensq, calls):
    """A call is a text, the reference function and its arguments. Both refuse, or both agree."""
    cases, refused = {}, []
    for text, function, *arguments in calls:
        try:
            cases[text] = function(*arguments)
        except (ValueError, ZeroDivisionError):
            refused.append(text)
    for (text, expected), actual in zip(cases.items(), tensq.printed(list(cases)), strict=True):
        assert len(actual) == len(expected), text
        for piece, value in zip(actual, expected, strict=True):
            assert_same(piece, value, text)
    for text in refused:
        tensq.error(text)


@pytest.fixture(params=[(0, 1), (1, 0), (6, -1), (7, 0), (12, 1)], ids=str)
def operand(request, tensq):
    extent, axis = request.param
    x = np.moveaxis(np.arange(extent * 6, dtype=np.int16).reshape(extent, 2, 3), 0, axis)
    tensq.bind(x=x)
    return x, axis, extent


def test_by_count_or_size(tensq, operand):
    x, axis, extent = operand
    calls = []
    for n in range(-1, extent + 3):
        calls += [
            (f"chunk(x, {n}, dim={axis})", pieces.chunk, x, n, axis),
            (f"split(x, size={n}, dim={axis})", pieces.split_by_size, x, n, axis),
            (f"split(x, {n}, {axis})", np.split, x, n, axis),
            (f"array_split(x, {n}, {axis})", np.array_split, x, n, axis),
        ]
    check(tensq, calls)


def test_by_sizes_or_points(tensq, operand):
    x, axis, extent = operand
    calls = [
        (f"split(x, sizes={sizes}, axis={axis})", pieces.split_by_sizes, x, sizes, axis)
        for first in (-1, 0, 1, extent)
        for sizes in ([first, extent - first], [first, 0, extent - first], [first, extent])
    ]
    for points in map(list, itertools.product([-20, -2, 0, 1, 3, 20], repeat=2)):
        calls += [
            (f"split(x, {points}, {axis})", np.split, x, points, axis),
            (f"array_split(x, {points}, {axis})", np.array_split, x, points, axis),
        ]
    check(tensq, calls)


def test_narrow_never_clamps(tensq, operand):
    x, axis, extent = operand
    ends = sorted({-extent - 1, -extent, -1, 0, 1, extent - 1, extent, extent + 1})
    calls = [
        (
            f"[narrow(x, {axis}, {start}, {length})]",
            lambda *given: [pieces.narrow(*given)],
            x,
            axis,
            start,
            length,
        )
        for start in ends
        for length in ends[ends.index(-1) :]
    ]
    check(tensq, calls)
