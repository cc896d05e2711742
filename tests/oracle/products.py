"""The reference for sums of products: chains of 256 fused multiply-adds, added in float64."""

import numpy as np

from .dtypes import BOOL, C128, COMPLEXES, F32, F64, HALVES, INTEGERS, join
from .elementwise import canonical, cast

CHAIN = 256


def two_sum(a, b):
    """The rounded sum, and what rounding lost."""
    total = a + b
    part = total - a
    return total, (a - (total - part)) + (b - part)


def odd_sum(a, b):
    """A float64 sum that is rounded to odd, so that a later rounding is as if it were the first."""
    total, lost = two_sum(a, b)
    inexact = np.isfinite(lost) & (lost != 0) & (total.view(np.int64) & 1 == 0)
    return np.where(inexact, np.nextafter(total, np.copysign(np.inf, lost)), total)


def halves_of(x):
    scaled = x * (2.0**27 + 1)
    high = scaled - (scaled - x)
    return high, x - high


def fma(a, b, c):
    """Exact for float32, and for float64 far from the ends of its range."""
    if c.dtype == F32:
        return odd_sum(a.astype(F64) * b, c.astype(F64)).astype(F32)
    (a_high, a_low), (b_high, b_low), product = halves_of(a), halves_of(b), a * b
    rest = a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low
    total, lost = two_sum(c, product)
    return np.where(np.isfinite(total), total + odd_sum(lost, rest), total)


def totals(a, b):
    """The float64 totals of a matmul of two stacks of real matrices. The chains go together."""
    a, b = (x.astype(F32) if x.dtype in HALVES else x for x in (a, b))
    rows, columns = a[..., :, None, :], np.swapaxes(b, -1, -2)[..., None, :, :]
    shape = np.broadcast_shapes(rows.shape, columns.shape)
    chains = np.zeros((*shape[:-1], -(-shape[-1] // CHAIN)), a.dtype)
    for k in range(min(CHAIN, shape[-1])):
        going = chains[..., : len(range(k, shape[-1], CHAIN))]
        going[...] = fma(rows[..., k::CHAIN], columns[..., k::CHAIN], going)
    total = np.zeros(shape[:-1])
    for chain in np.moveaxis(chains, -1, 0):
        total += chain
    return total


def matmul(a, b):
    """Every bit of a @ b, for operands of one dtype and of rank 2 or more."""
    if a.dtype == BOOL or a.dtype in INTEGERS:
        return a @ b
    if (dtype := a.dtype) not in COMPLEXES:
        return canonical(cast(totals(a, b), a.dtype))
    if a.shape[-1] == 1:  # one term is a plain multiplication, which works in complex128
        a, b = a.astype(C128), b.astype(C128)
    re = totals(a.real, b.real) - totals(a.imag, b.imag)
    im = totals(a.real, b.imag) + totals(a.imag, b.real)
    return canonical(join(re, im).astype(dtype))
