"""Random programs, each built together with the values that NumPy gives its statements."""

import math
import os
import random
from dataclasses import dataclass

import numpy as np

from . import elementwise, folds, pieces, samples
from .command import encode_npy
from .dtypes import ALL, COMPLEXES, EXACT, F32, F64, I64, REALS, promote


@dataclass(frozen=True)
class Scale:
    extents: tuple
    fewest: int  # elements in a first input, unless it is empty or a scalar
    most: int  # elements in any value
    steps: int
    results: int
    programs: int
    rank: int = 5  # of a first input, at most


# With TENSQ_TEST_PLAN=tiny a task has 128 bytes and a row 64 elements. Otherwise a block has 1024
# elements, a fold's run 4096, and a task 256 KB.
SHORT = (1, 2, 2, 3, 3, 4, 5, 6, 7, 8, 9, 12, 16, 17, 33, 64, 65, 130)
MIDDLING = (1, 2, 3, 4, 5, 8, 15, 47, 48, 64, 100, 1023, 1025, 4097)
LONG = (1, 2, 3, 4, 7, 16, 50, 129, 256, 1000, 1024, 4096, 4099, 32769, 65537, 270_001)
SCALES = {
    "small": Scale(SHORT, 1, 1500, steps=12, results=4, programs=120),
    "intricate": Scale(SHORT, 4, 400, steps=50, results=24, programs=30),
    "many-axes": Scale((1, 1, 2, 2, 2, 3), 64, 1500, steps=10, results=3, programs=20, rank=20),
    "medium": Scale(MIDDLING, 1000, 40_000, steps=9, results=4, programs=40),
    "large": Scale(LONG, 70_000, 700_000, steps=5, results=3, programs=10),
}
OPERATORS = {
    "add": "+",
    "subtract": "-",
    "multiply": "*",
    "divide": "/",
    "floor_divide": "//",
    "remainder": "%",
    "bitwise_and": "&",
    "bitwise_xor": "^",
    "less": "<",
    "equal": "==",
}
LITERALS = (0, 1, 2, 3, 7, 100, 0.5, -2.25, 0.1, 1e10, 2j)


def seeds_for(programs):
    """TENSQ_ORACLE_SCALE multiplies the number of programs, and TENSQ_ORACLE_SEED is the first."""
    usual = "0.25" if os.environ.get("TENSQ_SANITIZED") else "1"
    count = math.ceil(programs * float(os.environ.get("TENSQ_ORACLE_SCALE", usual)))
    first = int(os.environ.get("TENSQ_ORACLE_SEED", "0"))
    return range(first, first + count)


def seeds(scale):
    return seeds_for(SCALES[scale].programs)


@dataclass(frozen=True, eq=False)
class Term:
    text: str
    value: object  # an array, or a Python number for a literal


class Program:
    """`prelude` binds every term of `results`. `arrays` are the inputs, `files` their contents in
    random storage orders, and `warnings` those that computing every element would raise. `inexact`
    are further expressions, whose bytes NumPy cannot tell but which must not vary."""

    def __init__(self, scale, seed):
        self.scale = SCALES[scale]
        self.random = random.Random(f"{scale} {seed}")
        self.rng = np.random.default_rng(self.random.getrandbits(64))
        self.arrays, self.files, self.warnings = {}, {}, set()
        self.terms, self.prelude = [], ""
        self.terms.append(self.new_input(self.first_shape()))
        moves, weights = zip(*self.moves(), strict=True)
        for _ in range(self.random.randint(1, self.scale.steps)):
            self.random.choices(moves, weights)[0](self.pick())
        count = self.between(1, min(len(self.terms), self.scale.results))
        self.results = [self.terms[-1], *self.random.sample(self.terms[:-1], count - 1)]
        self.inexact = [self.inexact_call(self.pick()) for _ in range(self.between(0, 2))]

    def moves(self):
        return [
            (self.unary, 2),
            (self.binary, 7),
            (self.select, 1),
            (self.cast, 2),
            (self.index, 4),
            (self.transpose, 3),
            (self.reshape, 3),
            (self.flip, 1),
            (self.broadcast, 1),
            (self.join, 2),
            (self.piece, 1),
            (self.rejoin, 1),
            (self.reduce, 4),
            (self.reduce_and_return, 4),
            (self.reduce_twice, 1),
            (self.mirror, 1),
            (self.stencil, 0.5),
            (self.force, 0.5),
        ]

    def chance(self, probability):
        return self.random.random() < probability

    def between(self, low, high):
        return self.random.randint(low, high)

    def pick(self):
        return self.terms[-1] if self.chance(0.75) else self.random.choice(self.terms)

    def pick_dtype(self, among=ALL):
        return self.random.choice([F32, F64, I64] if self.chance(0.4) else among)

    def pick_axis(self, rank):
        return self.between(-rank, rank - 1)

    def first_shape(self):
        if self.scale.fewest == 1 and self.chance(0.03):
            return ()
        while True:
            shape = self.random.choices(self.scale.extents, k=self.between(1, self.scale.rank))
            if self.scale.fewest <= math.prod(shape) <= self.scale.most // 2:
                break
        if self.chance(0.03):
            shape[self.pick_axis(len(shape))] = 0
        return tuple(shape)

    def new_input(self, shape):
        dtype = self.pick_dtype()
        if self.chance(0.08):
            counted = np.arange(math.prod(shape)).reshape(shape)
            return Term(f"reshape(arange({counted.size}), {list(shape)})", counted)
        if self.chance(0.04):
            return Term(f"full({list(shape)}, 1, {dtype.name})", np.ones(shape, dtype))
        name = f"x{len(self.arrays)}"
        x = samples.spiked(self.rng, dtype, shape, self.random.choice([0, 0, 0, 1, 5]))
        self.arrays[name] = x
        self.files[name] = encode_npy(x, self.chance(0.25), self.chance(0.2))
        return Term(name, x)

    def bind(self, text, value):
        term = Term(f"t{len(self.terms)}", np.asarray(value))
        self.prelude += f"{term.text} = {text}; "
        self.terms.append(term)
        return term

    def broadcasts(self, *shapes):
        try:
            return math.prod(np.broadcast_shapes(*shapes)) <= self.scale.most
        except ValueError:
            return False

    def partner(self, shape):
        """A tensor that broadcasts with the shape."""
        known = [term for term in self.terms if self.broadcasts(term.value.shape, shape)]
        if known and self.chance(0.5):
            return self.random.choice(known)
        other = [1 if self.chance(0.3) else n for n in shape]
        other = [self.between(1, 5) if n == 1 else m for n, m in zip(shape, other, strict=True)]
        other = tuple(other[self.between(0, len(other)) if self.chance(0.3) else 0 :])
        return self.new_input(other if self.broadcasts(other, shape) else shape)

    def operand(self, shape):
        if self.chance(0.2):
            number = self.random.choice(LITERALS)
            return Term(f"({number})", number)
        return self.partner(shape)

    def call(self, table, *terms):
        values = [term.value for term in terms]
        names = [name for name in table if elementwise.takes(name, *values)]
        # Arithmetic keeps the digits that would show a misplaced element.
        plain = [name for name in names if name in ("add", "subtract", "multiply")]
        name = self.random.choice(plain if plain and self.chance(0.6) else names)
        texts = [term.text for term in terms]
        text = f"{name}({', '.join(texts)})"
        if name in OPERATORS:
            text = f" {OPERATORS[name]} ".join(texts)
        self.warnings |= elementwise.warnings(name, *values)
        return self.bind(text, elementwise.apply(name, *values))

    def unary(self, x):
        return self.call(elementwise.UNARY, x)

    def combine(self, x, y):
        return self.call(elementwise.BINARY, *((x, y) if self.chance(0.5) else (y, x)))

    def binary(self, x):
        return self.combine(x, self.operand(x.value.shape))

    def select(self, x):
        other = self.operand(x.value.shape)
        condition = self.partner(np.broadcast_shapes(x.value.shape, np.shape(other.value)))
        value = elementwise.where(condition.value, x.value, other.value)
        return self.bind(f"where({condition.text}, {x.text}, {other.text})", value)

    def cast(self, x):
        dtype = self.random.choice(COMPLEXES) if x.value.dtype in COMPLEXES else self.pick_dtype()
        self.warnings |= elementwise.cast_warnings(x.value, dtype)
        return self.bind(f"astype({x.text}, {dtype.name})", elementwise.cast(x.value, dtype))

    def subscript(self, extent):
        if extent and self.chance(0.12):
            position = self.between(-extent, extent - 1)
            return str(position), position
        if self.chance(0.35):
            return ":", slice(None)
        step = self.random.choice([1, 1, 1, -1, 2, -2, 3, -5, 17])
        low, high = self.between(0, extent // 3), -self.between(1, extent // 3 + 1)
        if self.chance(0.05):
            low, high = self.between(-extent - 2, extent + 2), self.between(-extent - 2, extent + 2)
        bounds = [None if self.chance(0.5) else n for n in (low, high)][:: 1 if step > 0 else -1]
        text = ":".join("" if n is None else str(n) for n in (*bounds, step))
        return text, slice(*bounds, step)

    def index(self, x):
        items = [self.subscript(extent) for extent in x.value.shape]
        start = self.between(0, len(items))
        if not items or self.chance(0.2):
            items[start : self.between(start, len(items))] = [("...", ...)]
        if self.chance(0.15):
            items.insert(self.between(0, len(items)), ("None", None))
        texts, index = zip(*items, strict=True)
        return self.bind(f"{x.text}[{', '.join(texts)}]", x.value[index])

    def transpose(self, x):
        if x.value.ndim < 2 or self.chance(0.3):
            return self.bind(f"{x.text}.T", x.value.T)
        order = self.random.sample(range(x.value.ndim), x.value.ndim)
        return self.bind(f"transpose({x.text}, {order})", x.value.transpose(order))

    def refactored(self, count):
        """A random shape with that many elements."""
        shape = []
        for _ in range(self.between(0, 3)):
            divisors = [n for n in range(1, math.isqrt(count) + 1) if count % n == 0] or [3]
            shape.append(self.random.choice(divisors))
            count //= shape[-1]
        shape.insert(self.between(0, len(shape)), count)
        return shape

    def reshaped(self, x, shape):
        return self.bind(f"reshape({x.text}, {list(shape)})", x.value.reshape(shape))

    def reshape(self, x):
        return self.reshaped(x, self.refactored(x.value.size))

    def pick_axes(self, rank):
        if rank == 0 or self.chance(0.15):
            return None
        if self.chance(0.6):
            return self.pick_axis(rank)
        return self.random.sample(range(rank), self.between(0 if self.chance(0.1) else 1, rank))

    def flip(self, x):
        axis = self.pick_axes(x.value.ndim)
        return self.bind(f"flip({x.text}, {axis})", np.flip(x.value, axis))

    def broadcast(self, x):
        shape = [self.between(1, 70), *[self.between(1, 6) if n == 1 else n for n in x.value.shape]]
        if not self.broadcasts(shape):
            return self.unary(x)
        return self.bind(f"broadcast_to({x.text}, {shape})", np.broadcast_to(x.value, shape))

    def mirror(self, x):
        """Combines a tensor with its own elements in another order."""
        moved = self.random.choice([self.flip, self.transpose])(x)
        return self.combine(x, self.reshaped(moved, x.value.shape))

    def stencil(self, x):
        """Reads a tensor at many offsets: at times more than a stage has loads."""
        if x.value.ndim == 0 or x.value.size > 40_000 or x.value.shape[-1] < 2:
            return self.unary(x)
        count = min(self.random.choice([2, 3, 5, 70]), x.value.shape[-1])
        length = x.value.shape[-1] - count + 1
        value = x.value[..., :length]
        for i in range(1, count):
            self.warnings |= elementwise.warnings("add", value, x.value[..., i : i + length])
            value = elementwise.apply("add", value, x.value[..., i : i + length])
        text = " + ".join(f"{x.text}[..., {i}:{i + length}]" for i in range(count))
        return self.bind(text, value)

    def force(self, x):
        """A shape that depends on data makes part of the program run before the rest is built."""
        other = self.random.choice(self.terms)
        rest = x.value.size - np.count_nonzero(other.value != 0)
        return self.bind(
            f"reshape({x.text}, count_nonzero({other.text}) + {rest})", x.value.ravel()
        )

    def inexact_call(self, x):
        names = ["var", "nanstd", "vector_norm", "prod"]
        names += ["softmax", "log_softmax", "logsumexp"] if x.value.dtype in REALS else []
        name, axis = self.random.choice(names), self.pick_axes(x.value.ndim)
        return f"{name}({self.random.choice(['sin', 'tanh', 'sqrt'])}({x.text}), axis={axis})"

    def joined(self, name, parts, axis):
        values = [part.value for part in parts]
        value = getattr(np, name)(elementwise.convert(values, promote(*values)), axis)
        return self.bind(f"{name}([{', '.join(part.text for part in parts)}], {axis})", value)

    def join(self, x):
        shape, count = x.value.shape, self.between(1, 3)
        if x.value.size * (count + 1) > self.scale.most:
            return self.index(x)
        stacking = not shape or self.chance(0.4)
        axis = self.pick_axis(len(shape) + stacking)
        parts = [x]
        for _ in range(count):
            other = list(shape)
            if not stacking:
                other[axis] = self.between(0, shape[axis])
            alike = [term for term in self.terms if term.value.shape == shape]
            parts.append(self.random.choice(alike) if self.chance(0.6) else self.new_input(other))
        self.random.shuffle(parts)
        return self.joined("stack" if stacking else "concat", parts, axis)

    def cut(self, x, axis):
        """The text of a list of pieces, and their values."""
        extent, count = x.value.shape[axis], self.between(1, 5)
        points = sorted(self.between(0, extent) for _ in range(count))
        size = self.between(extent // 5 + 1, extent + 1)
        text, parts = self.random.choice(
            [
                (f"chunk({x.text}, {count}", pieces.chunk(x.value, count, axis)),
                (f"split({x.text}, size={size}", pieces.split_by_size(x.value, size, axis)),
                (f"split({x.text}, {points}", np.split(x.value, points, axis)),
                (f"array_split({x.text}, {count}", np.array_split(x.value, count, axis)),
            ]
        )
        return f"{text}, axis={axis})", parts

    def piece(self, x):
        if x.value.ndim == 0:
            return self.reshape(x)
        axis = self.pick_axis(x.value.ndim)
        if self.chance(0.3):
            start = self.between(0, x.value.shape[axis] // 2)
            length = self.between(x.value.shape[axis] // 2, x.value.shape[axis] - start)
            value = pieces.narrow(x.value, axis, start, length)
            return self.bind(f"narrow({x.text}, {axis}, {start}, {length})", value)
        text, parts = self.cut(x, axis)
        chosen = self.between(0, len(parts) - 1)
        return self.bind(f"{text}[{chosen}]", parts[chosen])

    def rejoin(self, x):
        """Works on each piece of a tensor, and joins the results in reverse."""
        if x.value.ndim == 0:
            return self.reshape(x)
        axis = self.pick_axis(x.value.ndim)
        text, parts = self.cut(x, axis)
        body = "c"
        if self.chance(0.5):
            body = f"sum(c, {axis}, keepdims=true)"
            self.warnings |= set().union(*[folds.warnings("sum", c, axis) for c in parts])
            parts = [folds.reduce("sum", c, axis, keepdims=True) for c in parts]
        text = f"concat([{body} for c in {text}[::-1]], {axis})"
        return self.bind(text, np.concatenate(parts[::-1], axis))

    def reduced(self, x, axis, keepdims):
        empty = any(x.value.shape[a] == 0 for a in folds.axes_of(x.value, axis))
        names = [
            name
            for name, (_, dtypes) in folds.REDUCTIONS.items()
            if x.value.dtype in dtypes and not (empty and name in folds.NEED_ELEMENTS)
        ]
        common = ["sum", "mean"] + (["max"] if x.value.dtype in REALS and not empty else [])
        name = self.random.choice(common if self.chance(0.6) else names)
        if x.value.dtype in EXACT:
            self.warnings |= folds.warnings(name, x.value, axis)
        value = folds.reduce(name, x.value, axis, keepdims)
        return self.bind(f"{name}({x.text}, axis={axis}, keepdims={keepdims})", value)

    def reduce(self, x):
        return self.reduced(x, self.pick_axes(x.value.ndim), self.chance(0.5))

    def reduce_and_return(self, x):
        """Broadcasts a reduction back, as softmax and normalisation do."""
        axis = self.pick_axes(x.value.ndim)
        for _ in range(self.between(1, 2)):
            folded = self.reduced(x, axis, keepdims=True)
            x = self.combine(x, self.unary(folded) if self.chance(0.2) else folded)
        return self.reduced(x, axis, self.chance(0.5)) if self.chance(0.25) else x

    def reduce_twice(self, x):
        axis = self.pick_axes(x.value.ndim)
        first = self.reduced(x, axis, keepdims=True)
        axis = axis if self.chance(0.6) else self.pick_axes(x.value.ndim)
        second = self.reduced(x, axis, keepdims=True)
        fits = self.broadcasts(first.value.shape, second.value.shape)
        return self.combine(first, second) if fits else second
