"""The steps that compute: elementwise functions, reductions, sorts and scans."""

from dataclasses import replace

import awkward as ak
import numpy as np

from . import elementwise, folds, nested
from .dtypes import (
    ALL,
    BOOL,
    COMPLEXES,
    F64,
    I64,
    INTEGERS,
    REALS,
    inexact,
    limits,
)
from .elementwise import canonical, cast
from .ragged_steps import misses_lists, peer, put, random_axis, refusing
from .ragged_steps_structure import subscripted
from .ragged_terms import Term, pick, similar_structure

UFUNCS = {"add", "multiply", "maximum", "less", "equal", "logical_or", "isnan", "square", "floor"}
ROUNDINGS = 8  # allowed for, where the reference does not fix the bits
WITHOUT_IDENTITY = ("min", "max", "argmin", "argmax")
REDUCERS = (*WITHOUT_IDENTITY, "sum", "prod", "mean", "var", "std", "any", "all", "count")
REDUCERS += ("count_nonzero",)


def tolerance_of(dtype):
    return ROUNDINGS * float(limits(dtype).eps)


def mapped(text, function, terms):
    """`function` takes the values of each operand, and gives the results and the warnings."""
    lengths = [(len(x.data), *x.lengths) for x in terms]
    stretching = [[length == 1 for length in axis] for axis in zip(*lengths, strict=True)]
    with refusing(text):
        common = []
        for axis in zip(*lengths, strict=True):
            (length,) = set(axis) - {1, None} or {1}
            common.append(None if None in axis else length)
        aligned = nested.align([x.data for x in terms], stretching)
    rows = nested.values(aligned)
    columns = [np.array([row[i] for row in rows], x.dtype) for i, x in enumerate(terms)]
    results, warnings = function(*columns)
    data = nested.refill(aligned, iter(results))
    return Term(text, data, results.dtype, tuple(common[1:]), warnings)


def call(name, terms, *scalars):
    if not elementwise.takes(name, *[x.values for x in terms], *scalars):
        return None
    text = f"{name}({', '.join([*(x.text for x in terms), *map(str, scalars)])})"

    def function(*columns):
        operands = (*columns, *scalars)
        return elementwise.apply(name, *operands), elementwise.warnings(name, *operands)

    result = mapped(text, function, terms)
    if name in UFUNCS:
        result.peer = peer(lambda *arrays: getattr(np, name)(*arrays, *scalars), *terms)
    return result


def partner(inputs, x, dtype):
    """An operand of x's rank: with its lists, or with one value for each, or made from x."""
    rng = inputs.rng
    way = rng.choice(
        ["same", "outer", "reduced", "first row", "wider"], p=[0.4, 0.3, 0.1, 0.05, 0.15]
    )
    if way == "reduced":
        return reduced(x, "max" if x.dtype in REALS else "sum", x.rank - 1, -1, keepdims=True)
    if way == "first row":
        return subscripted(x, [slice(1)])
    rank = int(rng.integers(1, x.rank + 1)) if way == "outer" else x.rank
    model = x.data
    if way == "wider" and 1 in x.lengths:
        axis = x.lengths.index(1) + 1
        model = nested.at_depth(model, axis, lambda inner: inner * rng.integers(0, 4))
    y = inputs.filled(similar_structure(rng, model, rank), dtype, rank)
    return subscripted(y, [..., *[None] * (x.rank - rank)]) if rank < x.rank else y


def unary(inputs, x):
    return call(pick(inputs.rng, list(elementwise.UNARY)), [x])


def binary(inputs, x):
    rng = inputs.rng
    name = pick(rng, [*elementwise.BINARY, *["add", "multiply", "maximum", "less"] * 5])
    if rng.random() < 0.15:
        return call(name, [x], 3)
    terms = [x, partner(inputs, x, pick(rng, (x.dtype, pick(rng, ALL))))]
    return call(name, terms[:: pick(rng, (1, -1))])


def each_value(x, function, dtype):
    """The function sees missing values too, but not missing lists."""
    return replace(
        x, data=nested.at_depth(x.data, x.rank - 1, lambda v: [*map(function, v)]), dtype=dtype
    )


def where(inputs, x):
    """A missing value counts only if it is chosen. A missing list always does, unlike Awkward."""
    terms = [partner(inputs, x, BOOL), x, partner(inputs, x, pick(inputs.rng, ALL))]
    text = f"where({', '.join(term.text for term in terms)})"

    def chosen(options):
        return mapped(
            text, lambda *v: (canonical(elementwise.where(*v)), set()), [terms[0], *options]
        )

    result = chosen([each_value(y, lambda v: 0 if v is None else v, y.dtype) for y in terms[1:]])
    present = chosen([each_value(y, lambda v: v is not None, BOOL) for y in terms[1:]]).values
    kept = (v if keep else None for v, keep in zip(result.values, present, strict=True))
    result.data = nested.refill(result.data, kept)
    if not any(misses_lists(term, x.rank - 1) for term in terms):
        result.peer = peer(ak.where, *terms)
    return result


def astype(inputs, x):
    dtype = pick(inputs.rng, COMPLEXES if x.dtype in COMPLEXES else ALL)
    text = pick(inputs.rng, (f"{dtype.name}({x.text})", f"astype({x.text}, {dtype.name})"))
    return mapped(text, lambda v: (cast(v, dtype), elementwise.cast_warnings(v, dtype)), [x])


def fold_values(name, values):
    if name == "count":
        return np.int64(len(values))
    if name in ("var", "std"):
        wide = values.astype(complex)
        variance = (abs(wide - wide.sum() / len(wide)) ** 2).sum() / np.float64(len(wide))
        return cast(variance if name == "var" else np.sqrt(variance), inexact(values.real.dtype))[
            ()
        ]
    if name == "prod" and values.dtype in COMPLEXES:
        return cast(values.astype(complex).prod(), values.dtype)[()]
    return folds.reduce(name, values)[()]


def reduced(x, name, axis, written, keepdims):
    warnings = set()

    def fold(positions, found):
        values = np.array(found, x.dtype)
        if name in WITHOUT_IDENTITY and not found:
            return None
        warnings.update(folds.warnings(name, values))
        result = fold_values(name, values)
        return np.int64(positions[result]) if name.startswith("arg") else result

    data = nested.reduce(x.data, x.lengths, axis, keepdims, fold)
    lengths = (1,) * (x.rank - 1) * keepdims
    if axis is not None:
        lengths = put(x.lengths, axis, 1)
        lengths = lengths if keepdims else (*lengths[: max(axis - 1, 0)], *lengths[max(axis, 1) :])
    text = f"{name}({x.text}, axis={written}, keepdims={keepdims})"
    return Term(text, data, fold_values(name, np.ones(1, x.dtype)).dtype, lengths, warnings)


def reduction(inputs, x):
    rng = inputs.rng
    name, keepdims = pick(rng, REDUCERS), bool(rng.random() < 0.3)
    axis, written = (None, None) if rng.random() < 0.15 else random_axis(rng, x)
    rounds = name in ("var", "std") or (name == "prod" and x.dtype in COMPLEXES)
    if (name in WITHOUT_IDENTITY and x.dtype in COMPLEXES) or (rounds and not x.suits_awkward):
        return None
    result = reduced(x, name, axis, written, keepdims)
    result.tolerance = 100 * tolerance_of(result.dtype) if rounds else 0
    # Awkward's variance can be complex, and it loses axes when it reduces only missing lists.
    departs = name in ("var", "std") and x.dtype in COMPLEXES
    if not departs and (axis is not None or x.values.size or not keepdims):
        result.peer = peer(lambda a: getattr(ak, name)(a, axis=written, keepdims=keepdims), x)
    return result


def sort(inputs, x):
    rng = inputs.rng
    name, descending = pick(rng, ("sort", "argsort")), bool(rng.integers(2))
    if x.dtype in COMPLEXES:
        return None

    def one(inner):
        order = nested.order(inner, descending)
        return [inner[at] if name == "sort" else np.int64(at) for at in order]

    data = nested.at_depth(x.data, x.rank - 1, one)
    text = f"{name}({x.text}, descending={descending})"
    result = Term(text, data, x.dtype if name == "sort" else I64, x.lengths)
    if x.rank < 3 or not misses_lists(x, x.rank - 1):  # Awkward misplaces those
        result.peer = peer(lambda a: getattr(ak, name)(a, ascending=not descending), x)
    return result


def along_lists(x, text, formula, neutral):
    """The formula sees `neutral` for a missing value, which so keeps its place in a scan's runs."""

    def one(inner):
        results = formula(np.array([neutral if v is None else v for v in inner], x.dtype))
        return [None if v is None else r for v, r in zip(inner, results, strict=True)]

    data = nested.at_depth(x.data, x.rank - 1, one)
    return Term(text, data, formula(np.ones(1, x.dtype)).dtype, x.lengths)


def scan(inputs, x):
    name = pick(inputs.rng, ("cumsum", "cumprod"))
    rounds = name == "cumprod" and x.dtype in COMPLEXES
    if rounds and not x.suits_awkward:
        return None
    axis = pick(inputs.rng, (-1, x.rank - 1))
    neutral = 1 if name == "cumprod" else complex(-0.0, -0.0) if x.dtype in COMPLEXES else -0.0
    text = f"{name}({x.text}, axis={axis})"
    result = along_lists(x, text, lambda values: folds.scan(name, values), neutral)
    result.tolerance = 100 * tolerance_of(x.dtype) if rounds else 0
    result.warnings = {elementwise.OVERFLOW} if x.dtype in INTEGERS else set()
    return result


def softmax(inputs, x):
    def formula(values):
        weights = np.exp(values - values.max(initial=-np.inf))
        return canonical(cast(weights / weights.sum(), inexact(x.dtype)))

    if x.dtype in COMPLEXES or not (np.abs(cast(x.values, F64)) < 100).all():
        return None
    wide = replace(x, dtype=F64)
    result = along_lists(wide, f"softmax({x.text})", formula, -np.inf)
    result.tolerance = 10 * tolerance_of(result.dtype)
    # Awkward broadcasts a fixed axis wrongly, and lets the exponentials of float32 overflow.
    if x.lengths[-1:] == (None,):
        result.peer = peer(lambda a: ak.softmax(ak.values_astype(a, F64), axis=-1), x)
    return result


VALUE_STEPS = (
    unary,
    astype,
    where,
    scan,
    softmax,
    *(sort, binary, binary, reduction, reduction) * 2,
)
