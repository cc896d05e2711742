"""The sweep's inputs. Each is named DTYPE_KIND, and depends only on that name and the size."""

import itertools
import operator
import re
import zlib
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sweep_case import COMPLEXES, DTYPES, HALVES, INTEGERS, SIGNED, Size, bits_of, limits

Array = NDArray[Any]

INPUT_NAME = re.compile(rf"\b(?:{'|'.join(DTYPES)})_\w+")
FRACTION_BITS = {"f16": 10, "bf16": 7, "f32": 23, "f64": 52}
PART = {"c64": "f32", "c128": "f64"}
FORTRAN_SHAPE = (37, 5, 131)
# Lengths of lists, around those at which a fold, a scan or a sort takes one more step.
BORDERS = (*range(1, 20), 31, 32, 33, 127, 128, 129, 255, 256, 257, 513, 1025, 4096, 4097)

# Where a cast, or a division by way of floats, changes its behaviour.
POWERS = (7, 8, 11, 15, 16, 24, 31, 32, 50, 53, 63, 64)
# Where maths functions change their method, overflow or underflow.
LANDMARKS = (0.1, 0.5, 1.5, 2, 2.5, 3, 10, np.pi / 2, np.pi, 88.7, 103.9, 127.5, 255.5, 709.7, 745)
HUGE_ANGLES = (1e6, 1e9, 1e17, 1e22, 1e30, 6381956970095103 * 2.0**797)

EXACT: dict[str, Callable[[int, int], int | None]] = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "floor_divide": lambda a, b: a // b if b else None,
    "remainder": lambda a, b: a % b if b else None,
    "fmod": lambda a, b: 0 if b else None,
    "pow": lambda a, b: int(a**b) if 0 <= b <= 64 else None,
    "negative": lambda a, _: -a,
    "abs": lambda a, _: abs(a),
}


def storage(dtype: str) -> np.dtype[Any]:
    """NumPy has no bfloat16, so its bits are kept in integers until they are saved."""
    code = {"bool": "?", "bf16": "u2"}.get(dtype, f"{dtype[0]}{bits_of(dtype) // 8}")
    return np.dtype(code)


def from_bits(dtype: str, bits: Any) -> Array:
    return np.array(bits, f"u{bits_of(dtype) // 8}").view(storage(dtype))


def rounded(dtype: str, values: Any) -> Array:
    with np.errstate(over="ignore"):
        if dtype == "bf16":
            return from_bits(dtype, rounded("f32", values).view("u4") >> 16)
        return np.array(values, "f8").astype(storage(dtype))


def joined(dtype: str, re_part: Array, im_part: Array) -> Array:
    """Copies bits, which arithmetic on NaNs would not."""
    return np.stack([re_part, im_part], -1).view(storage(dtype))[..., 0]


def crossed(values: Array) -> Array:
    return np.stack([np.repeat(values, len(values)), np.tile(values, len(values))])


def float_edges(dtype: str, few: bool) -> Array:
    sign, normal = 1 << bits_of(dtype) - 1, 1 << FRACTION_BITS[dtype]
    infinity, one = sign - normal, (sign - normal) // 2 & -normal
    bits = [0, 1, one, infinity - 1, infinity, infinity + normal // 2 + 5]
    values = [2.5]
    if not few:
        bits += [normal - 1, normal, one - 1, one + 1, infinity + 1, infinity + normal // 2]
        values = [*LANDMARKS, *HUGE_ANGLES, *(2.0**power for power in POWERS)]
    words = np.unique(
        np.concatenate([from_bits(dtype, bits), rounded(dtype, values)]).view(
            f"u{bits_of(dtype) // 8}"
        )
    )
    return from_bits(dtype, np.concatenate([words, words | sign]))


def edges(dtype: str, few: bool = False) -> Array:
    if dtype == "bool":
        return np.array([False, True])
    if dtype in COMPLEXES:
        return joined(dtype, *crossed(float_edges(PART[dtype], few)))
    if dtype not in INTEGERS:
        return float_edges(dtype, few)
    low, high = limits(dtype)
    root = round(high**0.5)
    near = [n + step for n in (root, *(2**power for power in POWERS)) for step in (-1, 0, 1)]
    values = {sign * n for n in (0, 1, 2, 3, 7, 8, 15, 31, 32, 63, 64, *near) for sign in (1, -1)}
    return np.array(sorted(n for n in values if low <= n <= high), storage(dtype))


class Maker:
    """One method for each kind of input."""

    def __init__(self, name: str, size: Size) -> None:
        self.rng = np.random.default_rng(zlib.crc32(name.encode()))
        self.size = size
        self.length = size.long_pool if name.endswith("_long") else size.pool

    def random_bits(self, dtype: str, count: int) -> Array:
        if dtype == "bool":
            return self.rng.random(count) < 0.5
        return np.frombuffer(self.rng.bytes(count * bits_of(dtype) // 8), storage(dtype))

    def scaled(self, dtype: str, count: int, binades: int) -> Array:
        """Values whose magnitudes spread evenly over binades. Those of integers take them all."""
        if dtype in COMPLEXES:
            return joined(dtype, *(self.scaled(PART[dtype], count, binades) for _ in range(2)))
        if dtype not in FRACTION_BITS:
            bits = self.random_bits(dtype, count)
            shifts = self.rng.integers(0, bits_of(dtype), count).astype(bits.dtype)
            return bits if dtype == "bool" else bits >> shifts
        exponents = self.rng.integers(-binades, binades + 1, count, np.int32)
        return rounded(dtype, np.ldexp(self.rng.standard_normal(count), exponents))

    def drawn(self, dtype: str) -> Array:
        count = self.size.draws
        sorts = [self.scaled(dtype, count, binades) for binades in (1, 9, 64)]
        return np.concatenate([self.random_bits(dtype, count), *sorts])

    def values(self, dtype: str) -> Array:
        """For operations on one operand."""
        if dtype in HALVES:
            return from_bits(dtype, np.arange(1 << 16))
        parts = [edges(dtype), self.drawn(dtype)]
        if dtype in FRACTION_BITS:
            steps = self.rng.integers(-(1 << 20), 1 << 20, self.size.draws // 4)
            steps >>= self.rng.integers(0, 20, len(steps))
            parts += [rounded(dtype, steps * unit) for unit in (np.pi / 2, 0.5)]
        return np.concatenate(parts)

    def pairs(self, dtype: str) -> Array:
        """Two rows: every edge with every edge, random partners, and quotients close to whole."""
        special = crossed(edges(dtype, few=dtype in COMPLEXES))
        first = self.values(dtype)
        parts = [special, np.stack([self.drawn(dtype), self.drawn(dtype)])]
        parts.append(np.stack([first, self.rng.permutation(first)]))
        if dtype in ("f32", "f64"):
            divisors = self.scaled(dtype, self.size.draws, 9)
            quotients = np.rint(np.exp2(self.rng.uniform(0, 56, len(divisors))))
            parts.append(np.stack([rounded(dtype, quotients * divisors), divisors]))
        return np.concatenate(parts, axis=1)

    def fitting(self, dtype: str, function: str) -> Array:
        """The pairs of edges on which an integer function has no reason to warn."""
        low, high = limits(dtype)
        exact = (
            (pair, EXACT[function](*pair))
            for pair in itertools.product(edges(dtype).tolist(), repeat=2)
        )
        pairs = [pair for pair, result in exact if result is not None and low <= result <= high]
        return np.ascontiguousarray(np.array(pairs, storage(dtype)).T)

    def within(self, dtype: str, integer: str) -> Array:
        """The floats that an integer dtype holds once they are truncated."""
        low, high = limits(integer)
        values = self.values(dtype)
        values = values[np.isfinite(values)]
        values = np.concatenate([values, np.nextafter(values[: len(edges(dtype))], 0)])
        return values[[low <= int(value) <= high for value in values.tolist()]]

    def plain(self, dtype: str) -> Array:
        """Ordinary values: never 0, -1 or the lowest integer, and with sums that fit."""
        if dtype not in INTEGERS:
            return self.scaled(dtype, self.length, 3)
        values = self.rng.integers(2, min(limits(dtype)[1], 1 << 36), self.length, storage(dtype))
        return values * self.signs(dtype) if dtype in SIGNED else values

    def signs(self, dtype: str) -> Array:
        return np.asarray(self.rng.integers(0, 2, self.length, np.int8) * 2 - 1, storage(dtype))

    def unit(self, dtype: str) -> Array:
        """Factors whose products stay in range, so that a lost one shows."""
        if dtype in COMPLEXES:
            logarithms = 1e-3 * self.rng.standard_normal(self.length)
            turned = np.exp(logarithms + 7j * self.rng.random(self.length))
            return np.asarray(turned, storage(dtype))
        if dtype in FRACTION_BITS:
            magnitudes = np.exp(1e-3 * self.rng.standard_normal(self.length))
            return rounded(dtype, magnitudes * self.signs("f64"))
        values = self.signs(dtype) if dtype in SIGNED else np.ones(self.length, storage(dtype))
        values[self.rng.integers(0, self.length, 39)] = 3  # 3 ** 39 fits 63 bits
        return values

    def spiked(self, dtype: str) -> Array:
        """Ordinary values, with edges ever more rare among them, and so ties too."""
        values = self.plain(dtype)
        places = self.rng.random(self.length) < 20 / (20 + np.arange(self.length))
        values[places] = self.rng.choice(edges(dtype), np.count_nonzero(places))
        return values

    def offsets(self, dtype: str, structure: str) -> Array:
        """Of lists that fit the pool."""
        rng, room = self.rng, self.length
        lengths: dict[str, Callable[[], Any]] = {
            "short": lambda: rng.integers(0, 10, room // (5 if self.size.long_pool else 40)),
            "few": lambda: [room // 3 + 1, 0, 5, room // 2 - 1, room // 11],
            "borders": lambda: [0, 0, *BORDERS, 0, 0, 0, *([65_537, 70_001] * (room >> 19)), 0],
            "compact": lambda: [0, 1, 3, 16, 17, 0, 0, 256, 257, 4100, 2, 0],
            "tiny": lambda: [0, 1, 3, 16, 17, 0, 0, 40, 2, 2, 5, 0],
            "sparse": lambda: rng.integers(1, 4, 1000) * (rng.random(1000) < 0.02),
            "empty": lambda: [0] * 131,
        }
        return np.concatenate([[0], np.cumsum(lengths[structure]())]).astype(storage(dtype))

    def fortran(self, dtype: str) -> Array:
        count = int(np.prod(FORTRAN_SHAPE))
        return self.plain(dtype)[:count].reshape(FORTRAN_SHAPE, order="F")


def make_input(name: str, size: Size) -> Array:
    """DTYPE_KIND_ARGUMENT passes an argument, and DTYPE_KIND_long is as long as the long pool."""
    dtype, kind, *argument = name.removesuffix("_long").split("_", 2)
    array: Array = getattr(Maker(name, size), kind)(dtype, *argument)
    return array.view("V2") if dtype == "bf16" else array
