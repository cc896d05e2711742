"""Test data: edge values, random bits and random moderate numbers."""

import numpy as np

from .dtypes import BOOL, COMPLEXES, INTEGERS, UNSIGNED, join, limits, part_of
from .elementwise import canonical, cast

POWERS = (7, 8, 11, 15, 16, 24, 31, 32, 50, 51, 52, 53, 63, 64)


def integer_edges(dtype):
    info = limits(dtype)
    near = [2**power + step for power in POWERS for step in (-1, 0, 1)]
    values = {sign * n for n in [0, 1, 2, 3, 7, 8, 10, 31, 63, 64, *near] for sign in (1, -1)}
    return np.array(sorted(n for n in values if info.min <= n <= info.max), dtype)


def float_edges(dtype):
    info = limits(dtype)
    ends = [info.smallest_subnormal, info.tiny, info.eps, 1 + info.eps, 1 - info.epsneg, info.max]
    whole = [2.0**power for power in (7, 8, 15, 24, 31, 32, 53, 63, 64)]
    plain = [0, 0.1, 0.5, 1, 1.5, 2, 2.5, 3, np.pi, 127.5, 255.5, 1e17, np.inf]
    values = np.array([*map(float, ends), *whole, *plain])
    return cast(np.concatenate([values, -values, [np.nan]]), dtype)


def edges(dtype):
    if dtype == BOOL:
        return np.array([False, True])
    if dtype in COMPLEXES:
        parts = np.array([0, -0.0, 1, -2.5, 1e-30, 1e30, np.inf, -np.inf, np.nan], part_of(dtype))
        return join(parts[:, None], parts).ravel()
    return integer_edges(dtype) if dtype in INTEGERS else float_edges(dtype)


def random_bits(rng, dtype, count):
    """Every bit pattern is equally likely, NaNs with payloads among them."""
    if dtype == BOOL:
        return rng.random(count) < 0.5
    return np.frombuffer(rng.bytes(count * dtype.itemsize), dtype).copy()


def moderate(rng, dtype, shape):
    """Small integers, or floats over a few binades with all their digits in use."""
    if dtype == BOOL:
        return np.asarray(rng.random(shape) < 0.5)
    if dtype in INTEGERS:
        return np.asarray(rng.integers(0 if dtype in UNSIGNED else -50, 100, shape)).astype(dtype)
    if dtype in COMPLEXES:
        return join(moderate(rng, part_of(dtype), shape), moderate(rng, part_of(dtype), shape))
    return np.asarray(np.ldexp(rng.standard_normal(shape), rng.integers(-3, 4, shape))).astype(
        dtype
    )


def spiked(rng, dtype, shape, count):
    """Moderate values, with up to `count` edge values among them."""
    x = moderate(rng, dtype, shape)
    if x.size:
        x.reshape(-1)[rng.integers(0, x.size, count)] = rng.choice(edges(dtype), count)
    return x


def varied(rng, dtype, count):
    """The edges, then `count` each of random bits and of moderate values. NaNs are canonical."""
    bits = canonical(random_bits(rng, dtype, count))
    return np.concatenate([edges(dtype), bits, moderate(rng, dtype, count)])


def pairs(rng, first, second, count):
    """Every edge with every edge, then random partners."""
    a, b = (x.ravel() for x in np.meshgrid(edges(first), edges(second)))
    more = [rng.choice(varied(rng, dtype, count), 2 * count + 1) for dtype in (first, second)]
    return np.concatenate([a, more[0]]), np.concatenate([b, more[1]])


def splitmix64(stream, count):
    z = (np.arange(count, dtype=np.uint64) + (stream << 32)) * 0x9E3779B97F4A7C15
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9
    z = (z ^ z >> 27) * 0x94D049BB133111EB
    return z ^ z >> 31
