"""PyTorch's rules for cutting a tensor. Each raises ValueError where PyTorch refuses."""

import numpy as np


def narrow(x, axis, start, length):
    extent = x.shape[axis]
    if not -extent <= start <= extent:
        raise ValueError("the start is out of range")
    start += extent if start < 0 else 0
    if length < 0 or start + length > extent:
        raise ValueError("the length is out of range")
    return x[(slice(None),) * (axis % x.ndim) + (slice(start, start + length),)]


def split_by_sizes(x, sizes, axis):
    if min(sizes) < 0 or sum(sizes) != x.shape[axis]:
        raise ValueError("the sizes do not add up")
    return np.split(x, np.cumsum(sizes)[:-1], axis)


def split_by_size(x, size, axis):
    if size < 1:
        raise ValueError("the size is not positive")
    whole, rest = divmod(x.shape[axis], size)
    return split_by_sizes(x, [size] * whole + [rest] * (rest > 0 or whole == 0), axis)


def chunk(x, chunks, axis):
    if chunks < 1:
        raise ValueError("the count is not positive")
    if x.shape[axis] == 0:
        return [x] * chunks
    return split_by_size(x, -(-x.shape[axis] // chunks), axis)
