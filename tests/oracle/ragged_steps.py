"""A *step* is a function on ragged tensors: random arguments, the reference, and Awkward's call.

A step takes the inputs and a term. It gives a term, None if it does not apply, or raises Refused.
A term has no `peer` where tensq departs from Awkward, and a comment says how."""

import contextlib

from . import nested
from .ragged_terms import to_awkward


class Refused(Exception):
    """Holds a text that must be an error."""


@contextlib.contextmanager
def refusing(text):
    try:
        yield
    except (IndexError, ValueError):
        raise Refused(text) from None


def peer(function, *terms):
    if all(term.suits_awkward for term in terms):
        return lambda: function(*map(to_awkward, terms))
    return None


def misses_lists(x, depth):
    """Whether an entry is missing on an axis before `depth`."""
    return any(entry is None for axis in range(depth) for entry in nested.entries(x.data, axis))


def random_axis(rng, x, lowest=0):
    """The axis, and a way to write it."""
    axis = int(rng.integers(lowest, x.rank))
    return axis, axis - x.rank * int(rng.integers(2))


def put(lengths, axis, length):
    return lengths if axis == 0 else (*lengths[: axis - 1], length, *lengths[axis:])
