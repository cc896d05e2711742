"""The random functions as docs/language.md defines them, in NumPy and Python's own integers."""

import numpy as np

UNIFORM, NORMAL, INTEGERS, PERMUTATION = range(4)
ROTATIONS = (13, 15, 26, 6, 17, 29, 16, 24)


def threefry(counters, key):
    """Threefry-2x32-20. The first word of each argument and of the result is the low half."""
    counters = np.array(counters, np.uint64, ndmin=1)
    keys = [key % 2**32, key >> 32, (key ^ key >> 32 ^ 0x1BD11BDA) % 2**32]
    a, b = counters.astype(np.uint32) + keys[0], (counters >> 32).astype(np.uint32) + keys[1]
    for number in range(20):
        rotation = ROTATIONS[number % 8]
        a = a + b
        b = (b << rotation | b >> 32 - rotation) ^ a
        if number % 4 == 3:
            subkey = number // 4 + 1
            a, b = a + keys[subkey % 3], b + keys[(subkey + 1) % 3] + subkey
    return b.astype(np.uint64) << 32 | a


def draw(function, seed, stream, counters):
    return threefry(counters, int(threefry(stream << 32 | function, seed)[0]))


def rand(positions, seed, digits=53):
    return (draw(UNIFORM, seed, 0, positions) >> 64 - digits) * 2.0**-digits


def randn(positions, seed):
    u = (draw(NORMAL, seed, 0, positions) | 1) * 2.0**-64
    turns = (draw(NORMAL, seed, 1, positions) >> 11) * 2.0**-53
    return np.sqrt(-2 * np.log(u)) * np.cos(2 * np.pi * turns)


def randint(low, high, positions, seed):
    first, second = (draw(INTEGERS, seed, stream, positions).astype(object) for stream in (0, 1))
    fraction = first << 64 | (second if high - low > 2**32 else 0)
    return list(low + (fraction * (high - low) >> 128))


def permutation(n, positions, seed):
    width = 1 << n.bit_length() // 2
    row, column = np.divmod(np.array(positions, np.uint64), width)
    for number in range(4 + 160 // n.bit_length()):
        if number % 2 == 0:
            length = np.minimum(n - row * width, width)
            column = (column + (draw(PERMUTATION, seed, number, row) >> 16)) % length
        else:
            length = (n - 1 - column) // width + 1
            row = (row + (draw(PERMUTATION, seed, number, column) >> 16)) % length
    return (row * width + column).astype(np.int64)
