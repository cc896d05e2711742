"""Ragged values with the text that makes them: random structures, given to tensq in three ways."""

import json
import re
from dataclasses import dataclass, field
from itertools import accumulate

import awkward as ak
import numpy as np

from . import nested, samples
from .dtypes import BOOL, COMPLEXES, EXACT, HALVES, I64, part_of
from .elementwise import canonical, cast

# How long the lists of one axis are.
STYLES = {
    "short": lambda rng: rng.integers(0, 5),
    "filled": lambda rng: rng.integers(1, 4),
    "sparse": lambda rng: rng.integers(1, 4) * (rng.random() < 0.25),
    "equal": lambda rng: 2,
    "single": lambda rng: 1,
    "empty": lambda rng: 0,
    "some long": lambda rng: rng.integers(15, 20) if rng.random() < 0.15 else rng.integers(0, 3),
}
STYLE_SHARES = (0.4, 0.25, 0.1, 0.07, 0.05, 0.03, 0.1)
ROW_COUNTS = (0, 1, 2, 3, 3, 4, 4, 5, 5, 6, 7, 9)
MISSING_SHARES = (0, 0, 0, 0, 0.15, 0.15, 0.3, 0.3, 0.9)
LARGEST_ORDINARY = 1e4
NAME = re.compile(r"\bt\d+\b")


@dataclass
class Term:
    text: str
    data: object
    dtype: np.dtype
    lengths: tuple  # of the lists of each axis but the first, None where they vary
    warnings: set = field(default_factory=set)
    tolerance: float = 0  # relative, where the reference does not fix the bits
    peer: object = None  # a function that gives Awkward's result

    @property
    def rank(self):
        return len(self.lengths) + 1

    @property
    def values(self):
        return np.array(nested.values(self.data), self.dtype)

    @property
    def is_ragged(self):
        """Surely so. Dense tensors follow NumPy's rules, which other tests cover."""
        varies = None in self.lengths or nested.has_missing(self.data)
        return isinstance(self.data, list) and varies

    @property
    def suits_awkward(self):
        """It has no 16-bit floats, and other rules for NaN and for sums that overflow."""
        magnitudes = abs(self.values.astype(complex))
        return self.dtype not in HALVES and bool((magnitudes < LARGEST_ORDINARY).all())


def pick(rng, options):
    return options[rng.integers(len(options))]


def random_structure(rng, rank):
    """With True for each value."""
    styles = rng.choice(list(STYLES), rank, p=STYLE_SHARES)
    shares = [pick(rng, MISSING_SHARES) for _ in range(rank)]

    def entry(axis):
        if rng.random() < shares[axis]:
            return None
        return axis == rank - 1 or [entry(axis + 1) for _ in range(STYLES[styles[axis]](rng))]

    return [entry(0) for _ in range(pick(rng, ROW_COUNTS))]


def similar_structure(rng, data, rank):
    """The first axes of the data, with other entries missing."""
    share = pick(rng, MISSING_SHARES)

    def entry(model, depth):
        if rng.random() < share:
            return None
        if depth == 0:
            return True
        model = [None] * rng.integers(0, 3) if model is None else model
        return [entry(x, depth - 1) for x in model]

    return [entry(row, rank - 1) for row in data]


def random_values(rng, dtype, count):
    x = samples.spiked(rng, dtype, (count,), pick(rng, (0, 0, 0, 1, 4)))
    has_ties = count > 0 and rng.random() < 0.3
    return canonical(rng.choice(x[:3], count) if has_ties else x)


def plain(data):
    """With Python's numbers."""
    return nested.refill(data, (x.item() for x in nested.values(data)))


def from_json(data, dtype):
    """What tensq printed, with NumPy's scalars."""
    found = nested.values(data)
    if dtype in COMPLEXES:
        parts = [float(z[part]) for z in found for part in ("re", "im")]
        return nested.refill(data, iter(cast(np.array(parts), part_of(dtype)).view(dtype)))
    kind = bool if dtype == BOOL else int if dtype in EXACT else float
    assert all(type(x) is kind for x in found), f"{data} is not written as {dtype}"
    array = np.array(found, dtype) if dtype in EXACT else cast(np.array(found, float), dtype)
    return nested.refill(data, iter(array))


def to_awkward(term):
    """Built from layouts, because the lists alone do not tell the dtype, the rank or fixed axes."""
    layout = ak.contents.NumpyArray(term.values)
    for axis in reversed(range(term.rank)):
        found = nested.entries(term.data, axis)
        if axis < term.rank - 1:
            counts = [len(inner) for inner in found if inner is not None]
            if term.lengths[axis] is None:
                offsets = ak.index.Index64([0, *accumulate(counts)])
                layout = ak.contents.ListOffsetArray(offsets, layout)
            else:
                layout = ak.contents.RegularArray(layout, term.lengths[axis], len(counts))
        present = np.array([entry is not None for entry in found], bool)
        if not present.all():
            index = ak.index.Index64(np.where(present, present.cumsum() - 1, -1))
            layout = ak.contents.IndexedOptionArray(index, layout)
    return ak.Array(layout)


class Inputs:
    """Collects the files and statements that a program's terms need."""

    def __init__(self, rng):
        self.rng = rng
        self.pools = {}
        self.fields = {}
        self.statements = {}
        self.described = {}

    def name(self, text):
        name = f"t{len(self.statements)}"
        self.statements[name] = text
        return name

    def vector(self, x):
        """A slice of the input that holds all values of that dtype."""
        pool = self.pools.setdefault(x.dtype, [])
        pool.extend(x)
        return f"{x.dtype.name}_pool[{len(pool) - len(x)}:{len(pool)}]"

    def by_offsets(self, data, dtype, rank):
        """Under each missing value lies an edge value. `max` of an empty list makes the nulls."""
        hidden = samples.edges(dtype)
        last = nested.entries(data, rank - 1)
        text = self.vector(
            np.array([pick(self.rng, hidden) if x is None else x for x in last], dtype)
        )
        for axis in reversed(range(rank)):
            found = nested.entries(data, axis)
            if axis < rank - 1:
                offsets = np.array([0, *accumulate(len(inner or []) for inner in found)], I64)
                text = f"from_offsets({text}, {self.vector(offsets)})"
            present = np.array([entry is not None for entry in found], I64)
            if not present.all():
                truths = f"unflatten(ones({present.sum()}, dtype=bool), {self.vector(present)})"
                text = f"{text}[max({truths}, axis=1)]"
        return text

    def term(self, data, dtype, rank):
        """Text tells the rank only if it holds a value."""
        ways = ("offsets", "json", "literal") if nested.values(data) else ("offsets",)
        way = "offsets" if dtype in COMPLEXES else pick(self.rng, ways)
        if way == "offsets":
            text = self.by_offsets(data, dtype, rank)
        elif way == "json":
            text = f"{dtype.name}(ragged(j.f{len(self.fields)}))"
            self.fields[f"f{len(self.fields)}"] = plain(data)
        else:
            literal = json.dumps(plain(data)).replace("NaN", "nan").replace("Infinity", "inf")
            text = f"{dtype.name}(ragged({literal}))"
        name = self.name(text)
        self.described[name] = f"{dtype.name} {plain(data)} by {way}"
        return Term(name, data, dtype, (None,) * (rank - 1))

    def filled(self, structure, dtype, rank):
        values = random_values(self.rng, dtype, len(nested.values(structure)))
        return self.term(nested.refill(structure, iter(values)), dtype, rank)

    def bind(self, tensq):
        """Gives the arguments that the command needs besides."""
        tensq.bind(**{f"{t.name}_pool": np.array(pool, t) for t, pool in self.pools.items()})
        (tensq.folder / "j.json").write_text(json.dumps(self.fields))
        return ["j=j.json"]

    def needed(self, text):
        """The names that a text depends on, in order."""
        names, words = [], set(NAME.findall(text))
        for name, statement in reversed(self.statements.items()):
            if name in words:
                names.append(name)
                words.update(NAME.findall(statement))
        return names[::-1]

    def program(self, text):
        return "".join(f"{name} = {self.statements[name]}; " for name in self.needed(text)) + text

    def describe(self, text):
        given = self.statements | self.described
        return "".join(f"{name} = {given[name]}\n" for name in self.needed(text)) + text
