"""The reductions whose bits are fixed, in NumPy.

Elements are taken in C order and combined in float64 as a tree of adjacent pairs: 0 with 1, 2 with
3, an odd last one passed up, and again."""

import math

import numpy as np

from . import elementwise
from .dtypes import (
    ALL,
    COMPLEXES,
    EXACT,
    F64,
    I64,
    REALS,
    U64,
    UNSIGNED,
    carrier,
    extended,
    inexact,
    join,
    limits,
    part_of,
)
from .elementwise import OVERFLOW, canonical, cast


def axes_of(x, axis):
    if axis is None:
        return tuple(range(x.ndim))
    return tuple(sorted(a % x.ndim for a in ([axis] if isinstance(axis, int) else axis)))


def rows_of(x, axis):
    """The reduced axes as one, last."""
    axes = axes_of(x, axis)
    kept = [a for a in range(x.ndim) if a not in axes]
    length = math.prod(x.shape[a] for a in axes)
    return x.transpose(*kept, *axes).reshape(*[x.shape[a] for a in kept], length)


def tree(rows, combine, identity):
    if rows.shape[-1] == 0:
        return np.full(rows.shape[:-1], identity, rows.dtype)
    while (length := rows.shape[-1]) > 1:
        even = length - length % 2
        pairs = combine(rows[..., 0:even:2], rows[..., 1:even:2])
        rows = np.concatenate([pairs, rows[..., even:]], axis=-1)
    return rows[..., 0]


def wide_sum(rows):
    return tree(cast(rows, F64), np.add, 0) + 0.0


def by_parts(function, rows):
    """Applies a float64 reduction to each part, and rounds it to the dtype of the result."""
    dtype = part_of(inexact(rows.dtype))
    if rows.dtype in COMPLEXES:
        return join(cast(function(rows.real), dtype), cast(function(rows.imag), dtype))
    return cast(function(rows), dtype)


def total_dtype(dtype):
    return U64 if dtype in UNSIGNED else I64


def total(rows):
    if rows.dtype in EXACT:
        return rows.sum(-1, total_dtype(rows.dtype))
    return by_parts(wide_sum, rows)


def mean(rows):
    return by_parts(lambda part: wide_sum(part) / np.float64(rows.shape[-1]), rows)


SCALED = np.dtype([("mantissa", F64), ("exponent", I64)])


def scaled(value, exponent):
    result = np.empty(value.shape, SCALED)
    result["mantissa"], own = np.frexp(value)
    result["exponent"] = own + exponent
    return result


def scaled_product(a, b):
    return scaled(a["mantissa"] * b["mantissa"], a["exponent"] + b["exponent"])


def product(rows):
    if rows.dtype in EXACT:
        return rows.prod(-1, total_dtype(rows.dtype))
    folded = tree(scaled(cast(rows, F64), 0), scaled_product, scaled(np.ones(()), 0))
    return cast(np.ldexp(folded["mantissa"], folded["exponent"]), rows.dtype)


def extreme(combine):
    return lambda rows: cast(tree(carrier(rows), combine, None), rows.dtype)


def without_nan(function, stand_in):
    return lambda rows: function(np.where(rows != rows, np.array(stand_in, rows.dtype), rows))


def nan_extreme(combine):
    def skipping(a, b):
        return np.where(a != a, b, np.where(b != b, a, combine(a, b)))

    return extreme(skipping)


def nanmean(rows):
    missing = rows != rows
    count = (~missing).sum(-1).astype(F64)
    present = np.where(missing, np.zeros((), rows.dtype), rows)
    return by_parts(lambda part: wide_sum(part) / count, present)


# name: (formula on rows, dtypes that it takes)
REDUCTIONS = {
    "sum": (total, ALL),
    "nansum": (without_nan(total, 0), ALL),
    "prod": (product, REALS),
    "nanprod": (without_nan(product, 1), REALS),
    "mean": (mean, ALL),
    "nanmean": (nanmean, ALL),
    "min": (extreme(elementwise.minimum), REALS),
    "max": (extreme(elementwise.maximum), REALS),
    "nanmin": (nan_extreme(elementwise.minimum), REALS),
    "nanmax": (nan_extreme(elementwise.maximum), REALS),
    "argmin": (lambda rows: carrier(rows).argmin(-1), REALS),
    "argmax": (lambda rows: carrier(rows).argmax(-1), REALS),
    "any": (lambda rows: (rows != 0).any(-1), ALL),
    "all": (lambda rows: (rows != 0).all(-1), ALL),
    "count_nonzero": (lambda rows: (rows != 0).sum(-1), ALL),
}
NEED_ELEMENTS = {"min", "max", "nanmin", "nanmax", "argmin", "argmax"}


def reduce(name, x, axis=None, keepdims=False):
    result = canonical(REDUCTIONS[name][0](rows_of(x, axis)))
    return np.expand_dims(result, axes_of(x, axis)) if keepdims else result


def warnings(name, x, axis=None):
    """Only the true result can overflow, whatever the partial ones do."""
    if x.dtype not in EXACT or not name.endswith(("sum", "prod")):
        return set()
    rows = rows_of(x, axis)
    if name.endswith("sum"):
        low = (rows.astype(total_dtype(x.dtype)) & 0xFFFFFFFF).sum(-1)
        high = (rows.astype(total_dtype(x.dtype)) >> 32).sum(-1)
        true = np.ldexp(high.astype(np.longdouble), 32) + low
    else:
        true = np.where((rows == 0).any(-1), 0, extended(rows).prod(-1))
    info = limits(total_dtype(x.dtype))
    return {OVERFLOW} if ((true < info.min) | (true > info.max)).any() else set()


SCAN_RUN = 256


def running(rows, combine):
    """One after another within each run; then each run is joined to the total of those before."""
    result = rows.copy()
    for at in range(1, min(rows.shape[-1], SCAN_RUN)):
        count = rows[..., at::SCAN_RUN].shape[-1]
        before = result[..., at - 1 :: SCAN_RUN][..., :count]
        result[..., at::SCAN_RUN] = combine(before, rows[..., at::SCAN_RUN])
    for start in range(SCAN_RUN, rows.shape[-1], SCAN_RUN):
        run = result[..., start : start + SCAN_RUN]
        run[...] = combine(result[..., start - 1 : start], run)
    return result


def scan(name, rows):
    """cumsum or cumprod along the last axis. Only the bits of a complex product are not fixed."""
    if rows.dtype in EXACT:
        return getattr(np, name)(rows, -1, total_dtype(rows.dtype))
    if name == "cumsum":
        return canonical(by_parts(lambda part: running(cast(part, F64), np.add), rows))
    if rows.dtype in COMPLEXES:
        return cast(np.cumprod(rows, -1, complex), rows.dtype)
    folded = running(scaled(cast(rows, F64), 0), scaled_product)
    return canonical(cast(np.ldexp(folded["mantissa"], folded["exponent"]), rows.dtype))
