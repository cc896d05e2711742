"""Ragged tensors as nested Python lists, with None for what is missing.

Axes are not negative. What tensq must refuse raises IndexError or ValueError."""

from itertools import zip_longest


def at_depth(data, depth, function):
    """Applies a function to each list of the axis `depth`, or to each value if that is the rank."""
    if data is None:
        return None
    return function(data) if depth == 0 else [at_depth(x, depth - 1, function) for x in data]


def entries(data, axis):
    """Those of one axis, missing ones too, from all the lists that are present."""
    for _ in range(axis):
        data = [entry for inner in data if inner is not None for entry in inner]
    return data


def values(data):
    """Those that are present."""
    if isinstance(data, list):
        return [value for entry in data for value in values(entry)]
    return [] if data is None else [data]


def refill(data, replacements):
    """The same structure, with the next replacement for each value that is present."""
    if isinstance(data, list):
        return [refill(entry, replacements) for entry in data]
    return None if data is None else next(replacements)


def has_missing(data):
    return any(map(has_missing, data)) if isinstance(data, list) else data is None


def align(operands, stretching):
    """One structure with a tuple for each value. `stretching` has flags by axis and operand."""
    if any(x is None for x in operands):
        return None
    if not stretching:
        return tuple(operands)
    flags, *deeper = stretching
    lengths = {len(x) for x, flag in zip(operands, flags, strict=True) if not flag} or {1}
    (length,) = lengths
    stretched = [x * length if flag else x for x, flag in zip(operands, flags, strict=True)]
    return [align(each, deeper) for each in zip(*stretched, strict=True)]


def merge(placed, lengths, fold):
    """Folds (position, entry) pairs, aligned at their starts. The entries' axes have these lengths,
    or None where they vary."""
    placed = [(position, entry) for position, entry in placed if entry is not None]
    if not lengths:
        return fold([position for position, _ in placed], [value for _, value in placed])
    columns = zip_longest(*[[(position, x) for x in entry] for position, entry in placed])
    columns = columns if placed else [()] * (lengths[0] or 0)
    return [merge(filter(None, column), lengths[1:], fold) for column in columns]


def reduce(data, lengths, axis, keepdims, fold):
    """`fold` takes the positions and the values that make one result."""
    rank = len(lengths) + 1
    if axis is None:
        result = merge(enumerate(entries(data, rank - 1)), (), fold)
        for _ in range(rank * keepdims):
            result = [result]
        return result

    def one(inner):
        result = merge(enumerate(inner), lengths[axis:], fold)
        return [result] if keepdims else result

    return at_depth(data, axis, one)


def order(inner, descending):
    """Stable. NaN is the largest value, and missing values go last in both directions."""

    def key(position):
        value = inner[position]
        return (True, 0) if value != value else (False, value.item())

    present = [position for position, value in enumerate(inner) if value is not None]
    missing = [position for position, value in enumerate(inner) if value is None]
    return sorted(present, key=key, reverse=descending) + missing


def subscript(data, subscripts):
    """By integers, slices and None, from left to right."""
    if not subscripts:
        return data
    first, *rest = subscripts
    if first is None:
        return [subscript(data, rest)]
    if isinstance(first, slice):
        return None if data is None else [subscript(entry, rest) for entry in data[first]]
    return subscript(None if data is None else data[first], rest)


def select(data, index, depth, is_mask):
    """The index has the same lists as the data down to the axis `depth`, where it selects."""
    if data is None or index is None:
        return None
    if depth > 0:
        return [select(*pair, depth - 1, is_mask) for pair in zip(data, index, strict=True)]
    if not is_mask:
        return [None if at is None else data[int(at)] for at in index]
    pairs = zip(data, index, strict=True)
    return [None if keep is None else entry for entry, keep in pairs if keep is None or keep]


def drop_missing(data):
    return [drop_missing(x) for x in data if x is not None] if isinstance(data, list) else data


def pad(inner, length, clip):
    padded = inner + [None] * (length - len(inner))
    return padded[:length] if clip else padded


def fill_box(data, shape, fill):
    if not shape:
        return fill if data is None else data
    return [fill_box(entry, shape[1:], fill) for entry in pad(data or [], shape[0], False)]
