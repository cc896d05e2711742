"""Results keep their bytes across machines, compilers and releases. pinned.txt has their hashes.

The inputs come from integer arithmetic alone, so they too are the same everywhere."""

import hashlib
import os
from pathlib import Path

import numpy as np
import pytest

from . import layers
from .catalogue import binary_calls, list_calls, numeric_calls, reduction_calls, unary_calls
from .dtypes import BF16, COMPLEXES, F16, F32, F64, I32, I64, INTEGERS, U8, limits, part_of
from .samples import splitmix64

PINNED = Path(__file__).with_name("pinned.txt")
DTYPES = (U8, I32, I64, F16, BF16, F32, F64, *COMPLEXES)
COUNT = 4099
MATRIX = (67, 261)
LENGTHS = (0, *range(40), 0, 255, 256, 257, 1025, 4097, 0)


def numbers(stream, dtype, count, binades=None):
    """Any bits; or else floats within so many binades of 1, and integers of so many bits."""
    if dtype in COMPLEXES:
        return numbers(stream, part_of(dtype), 2 * count, binades).view(dtype)
    bits = splitmix64(stream, count)
    if binades and dtype in INTEGERS:
        bits %= 1 << binades
    elif binades:
        info = limits(dtype)
        field = splitmix64(stream + 1000, count) % (2 * binades) + (info.maxexp - 1 - binades)
        bits = bits & ((1 << 64) - 1 ^ (1 << info.nexp) - 1 << info.nmant) | field << info.nmant
    return bits.astype(f"u{dtype.itemsize}").view(dtype)


def operand(stream, dtype):
    ranges = (None, 1, 4, 10)
    return np.concatenate([numbers(stream + i, dtype, COUNT, n) for i, n in enumerate(ranges)])


def hashes(tensq, dtype):
    texts = unary_calls(dtype) + binary_calls(dtype)
    tensq.bind(x=operand(10, dtype), y=operand(20, dtype))
    files = tensq.files(texts)
    tensq.bind(x=numbers(30, dtype, MATRIX[0] * MATRIX[1], 2).reshape(MATRIX))
    files += tensq.files(reduction_calls(dtype))
    tensq.bind(x=numbers(40, dtype, sum(LENGTHS), 2), counts=np.array(LENGTHS))
    files += tensq.files(list_calls(dtype), "r = unflatten(x, counts); ")
    return digests(dtype, texts + reduction_calls(dtype) + list_calls(dtype), files)


def digests(dtype, texts, files):
    return {
        f"{dtype.name} {text}": hashlib.sha256(data).hexdigest()
        for text, data in zip(texts, files, strict=True)
    }


def numeric_hashes(tensq):
    found = {}
    for dtype in (F32, F64, *COMPLEXES):
        tensq.bind(x=numbers(50, dtype, MATRIX[0] * MATRIX[1], 2).reshape(MATRIX))
        found |= digests(dtype, numeric_calls(dtype), tensq.files(numeric_calls(dtype)))
    tensq.bind(**layers.layer_inputs(F32))
    return found | digests(F32, layers.CALLS, tensq.files(layers.CALLS))


def test_pinned_hashes(tensq):
    actual = {key: digest for dtype in DTYPES for key, digest in hashes(tensq, dtype).items()}
    actual |= numeric_hashes(tensq)
    if os.environ.get("TENSQ_ORACLE_REPIN"):
        PINNED.write_text("".join(f"{digest} {key}\n" for key, digest in actual.items()))
        pytest.fail(f"{PINNED.name} was rewritten: review the difference, then run again")
    lines = [line.split(" ", 1) for line in PINNED.read_text().splitlines()]
    assert actual == {key: digest for digest, key in lines}
