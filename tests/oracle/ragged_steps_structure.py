"""The steps that move values: subscripts, and the functions on lists and missing values."""

from dataclasses import replace
from itertools import accumulate

import awkward as ak
import numpy as np

from . import elementwise, nested
from .dtypes import (
    ALL,
    BOOL,
    I64,
    INTEGERS,
    UNSIGNED,
)
from .elementwise import cast
from .ragged_steps import Refused, misses_lists, peer, put, random_axis, refusing
from .ragged_terms import Term, pick, random_structure, similar_structure


def spell(subscript):
    if isinstance(subscript, slice):
        parts = (subscript.start, subscript.stop, subscript.step)
        return ":".join("" if part is None else str(part) for part in parts)
    return "..." if subscript is ... else str(subscript)


def subscripted(x, subscripts):
    text = f"{x.text}[{', '.join(map(spell, subscripts))}]"
    unused = x.rank - sum(s is not None and s is not ... for s in subscripts)
    whole = [part for s in subscripts for part in ([slice(None)] * unused if s is ... else [s])]
    if isinstance(whole[0], int) and len(whole) > 1:
        # A row is a value of its own, whose first axis is fixed.
        row = subscripted(x, whole[:1])
        if isinstance(row.data, list):
            row = subscripted(row, whole[1:])
        elif row.data is not None:
            row = Term(text, nested.subscript(row.data, whole[1:]), x.dtype, (1,) * len(whole[2:]))
        return replace(row, text=text)
    old, new = [len(x.data), *x.lengths], []
    for s in whole:
        length = 1 if s is None else old.pop(0)
        if isinstance(s, slice) and length is not None:
            length = len(range(length)[s])
        new += [] if isinstance(s, int) else [length]
    with refusing(text):
        data = nested.subscript(x.data, whole)
    return Term(text, data, x.dtype, (*new, *old)[1:])


def with_peer(x, subscripts):
    """Awkward does not go from left to right where None follows an integer, and it checks an
    integer against a fixed axis that has no lists."""
    result = subscripted(x, subscripts)
    has_integer = any(isinstance(s, int) for s in subscripts)
    if not has_integer or (None not in subscripts and set(x.lengths) <= {None}):
        result.peer = peer(lambda a: a[tuple(subscripts)], x)
    return result


def basic_index(inputs, x):
    rng = inputs.rng

    def bound():
        return pick(rng, (None, None, None, None, None, 0, 1, 1, 2, 3, 17, -1, -2, -3, -40))

    def one():
        if rng.random() < 0.2:
            return pick(rng, (0, 0, 0, -1, -1, 1, -2, 3))
        return slice(bound(), bound(), pick(rng, (None, None, None, 1, 2, 3, -1, -1, -2, 50)))

    subscripts = [slice(None) if rng.random() < 0.3 else one() for _ in range(x.rank)]
    del subscripts[rng.integers(1, x.rank + 1) :]
    for extra in (None, ...):
        if rng.random() < 0.25:
            subscripts.insert(rng.integers(len(subscripts) + 1), extra)
    return with_peer(x, subscripts)


def new_axis(inputs, x):
    return with_peer(x, [*[slice(None)] * inputs.rng.integers(x.rank + 1), None])


def random_indices(rng, data, depth, dtype):
    """Now and then one is out of range."""
    share = pick(rng, (0, 0, 0.2))

    def entry(model, depth):
        if depth > 0:
            return [None if rng.random() < share else entry(x, depth - 1) for x in model or []]
        length = len(model or []) + (rng.random() < 0.02)
        found = rng.integers(0 if dtype in UNSIGNED else -length, length or 1, rng.integers(0, 4))
        return [None if rng.random() < share else dtype.type(at) for at in found[: 3 * length]]

    return entry(data, depth)


def array_index(inputs, x):
    rng = inputs.rng
    depth, is_mask = int(rng.integers(x.rank)), rng.random() < 0.5
    if is_mask:
        index = inputs.filled(similar_structure(rng, x.data, depth + 1), BOOL, depth + 1)
    else:
        dtype = pick(rng, INTEGERS)
        index = inputs.term(random_indices(rng, x.data, depth, dtype), dtype, depth + 1)
    text = f"{x.text}[{index.text}]"
    with refusing(text):
        data = nested.select(x.data, index.data, depth, is_mask)
    result = Term(text, data, x.dtype, (None,) * depth + x.lengths[depth:])
    # Awkward wants an empty index for a missing list, and misplaces lists after a missing one.
    if not misses_lists(x, depth) and (depth < 2 or not misses_lists(index, depth)):
        result.peer = peer(lambda a, at: a[at], x, index)
    return result


def num(inputs, x):
    axis, written = random_axis(inputs.rng, x)
    data = nested.at_depth(x.data, axis, lambda inner: np.int64(len(inner)))
    text, lengths = f"num({x.text}, axis={written})", x.lengths[: max(axis - 1, 0)]
    return Term(text, data, I64, lengths, peer=peer(lambda a: ak.num(a, written), x))


def flatten(inputs, x):
    if inputs.rng.random() < 0.3:
        data = nested.entries(x.data, x.rank - 1)
        return Term(f"flatten({x.text})", data, x.dtype, (), peer=peer(ak.ravel, x))
    axis, written = random_axis(inputs.rng, x)
    text = f"ragged(flatten({x.text}, axis={written}))"
    if axis == 0:
        data, rank = [row for row in x.data if row is not None], x.rank
    else:
        data, rank = nested.at_depth(x.data, axis - 1, lambda v: nested.entries(v, 1)), x.rank - 1
    return Term(
        text, data, x.dtype, (None,) * (rank - 1), peer=peer(lambda a: ak.flatten(a, axis), x)
    )


def regroup(inputs, x):
    rng, rows = inputs.rng, len(x.data)
    offsets = np.sort(rng.integers(0, rows + 1, rng.integers(1, 7)))
    result = Term("", None, x.dtype, (None, *x.lengths))
    dtype = pick(rng, INTEGERS if rows < 128 else (I64,))
    if rng.random() < 0.5:
        result.text = f"from_offsets({x.text}, {inputs.vector(offsets.astype(dtype))})"
    else:
        offsets = np.array([0, *offsets, rows])
        result.text = f"unflatten({x.text}, {inputs.vector(np.diff(offsets).astype(dtype))})"
        result.peer = peer(lambda a: ak.unflatten(a, np.diff(offsets)), x)
    result.data = [x.data[start:end] for start, end in zip(offsets, offsets[1:], strict=False)]
    return result


def offsets(inputs, x):
    if x.rank < 2:
        raise Refused(f"offsets({x.text})")
    data = list(np.array([0, *accumulate(len(row or []) for row in x.data)], I64))
    return Term(f"offsets({x.text})", data, I64, ())


def is_none(inputs, x):
    axis, written = random_axis(inputs.rng, x)
    data = nested.at_depth(x.data, axis, lambda inner: [np.bool_(v is None) for v in inner])
    text = f"is_none({x.text}, axis={written})"
    return Term(text, data, BOOL, x.lengths[:axis], peer=peer(lambda a: ak.is_none(a, axis), x))


def promoted(rng, x):
    """A literal to fill with, as text and as a scalar, and x's data in their common dtype."""
    fill = pick(rng, (True, 7, 7, 0.5))
    values, scalar = elementwise.convert([x.values, fill], elementwise.promote(x.values, fill))
    return fill, scalar[()], nested.refill(x.data, iter(values))


def fill_none(inputs, x):
    fill, scalar, data = promoted(inputs.rng, x)
    data = nested.at_depth(data, x.rank - 1, lambda v: nested.fill_box(v, [len(v)], scalar))
    result = Term(f"fill_none({x.text}, {fill})", data, scalar.dtype, x.lengths)
    result.peer = peer(lambda a: ak.fill_none(a, fill), x)
    return result


def drop_none(inputs, x):
    text, lengths = f"ragged(drop_none({x.text}))", (None,) * (x.rank - 1)
    return Term(text, nested.drop_missing(x.data), x.dtype, lengths, peer=peer(ak.drop_none, x))


def pad_none(inputs, x):
    rng = inputs.rng
    (axis, written), length, clip = random_axis(rng, x), int(rng.integers(5)), rng.random() < 0.5
    data = nested.at_depth(x.data, axis, lambda inner: nested.pad(inner, length, clip))
    old = (None, *x.lengths)[axis]
    lengths = put(x.lengths, axis, length if clip else None if old is None else max(old, length))
    text = f"pad_none({x.text}, {length}, axis={written}, clip={clip})"
    return Term(
        text,
        data,
        x.dtype,
        lengths,
        peer=peer(lambda a: ak.pad_none(a, length, axis, clip=clip), x),
    )


def dense(inputs, x):
    fill, scalar, data = promoted(inputs.rng, x)
    lengths = tuple(
        max(map(len, filter(None, nested.entries(data, axis))), default=0) if n is None else n
        for axis, n in enumerate(x.lengths)
    )
    data = nested.fill_box(data, (len(data), *lengths), scalar)
    return Term(f"dense({x.text}, fill={fill})", data, scalar.dtype, lengths)


def chunk(inputs, x):
    rng, rows = inputs.rng, len(x.data)
    chunks = int(rng.integers(1, 5))
    size = -(-rows // chunks)
    pieces = [x.data[at : at + size] for at in range(0, rows, size)] if rows else [[]] * chunks
    at = int(rng.integers(-len(pieces), len(pieces)))
    text = f"chunk({x.text}, {chunks})"
    return pick(
        rng,
        (
            Term(f"{text}[{at}]", pieces[at], x.dtype, x.lengths),
            Term(f"ragged({text})", pieces, x.dtype, (None,) * x.rank),
            Term(f"ragged(concat({text}))", x.data, x.dtype, (None,) * (x.rank - 1)),
        ),
    )


def join(inputs, x):
    """By `concat`, or as the rows of a list."""
    rng = inputs.rng
    y = inputs.filled(random_structure(rng, x.rank), pick(rng, (x.dtype, pick(rng, ALL))), x.rank)
    terms = pick(rng, ([x, y], [y, x], [x, y, x]))
    dtype = elementwise.promote(x.values, y.values)
    parts = [nested.refill(term.data, iter(cast(term.values, dtype))) for term in terms]
    text = ", ".join(term.text for term in terms)
    if rng.random() < 0.4:
        return Term(f"ragged([{text}, null])", [*parts, None], dtype, (None,) * x.rank)
    result = Term(
        f"ragged(concat([{text}]))", nested.entries(parts, 1), dtype, (None,) * (x.rank - 1)
    )
    result.peer = peer(lambda *arrays: ak.concatenate(arrays), *terms)
    return result


STRUCTURE_STEPS = (
    *(num, flatten, regroup, offsets, is_none, fill_none, drop_none, dense, chunk, join, new_axis),
    *(pad_none, basic_index, basic_index, array_index, array_index) * 2,
)
