"""The sweep's cases about shapes: each way to load, store, fold and merge. None may warn."""

import itertools
import math
import zlib

from sweep_case import DTYPES, INTEGERS, Case, Size

Shape = tuple[int, ...]
Axes = int | tuple[int, ...] | None

LENGTHS = (1, 2, 3, 5, 31, 32, 33, 127, 1000, 1023, 1024, 1025, 4095, 4096, 4097, 70001)
WIDTHS = ("u8", "i16", "f32", "f64", "c64", "c128")  # one dtype of each size, and both complex
ALIGNMENT = 64  # elements

# One for each way in which states combine, and each width of operand.
FOLDS = (
    ("sum", "f64_plain"), ("sum", "f32_plain"), ("sum", "i64_plain"), ("sum", "bool_plain"),
    ("prod", "f64_unit"), ("prod", "f32_unit"), ("prod", "i64_unit"), ("prod", "c128_unit"),
    ("max", "f32_plain"), ("min", "i64_plain"), ("argmax", "u8_plain"), ("argmin", "f64_plain"),
    ("var", "f64_plain"),
)  # fmt: skip

FOLDED: list[tuple[Shape, Axes]] = [
    *(((length,), None) for length in LENGTHS),
    *(((rows, length), 1) for rows, length in
      ((4097, 2), (5001, 3), (1025, 5), (127, 31), (65, 32), (131, 33), (33, 127), (19, 1000),
       (5, 1024), (7, 1025), (3, 4096), (3, 4097), (2, 20001))),
    *(((length, columns), 0) for length, columns in
      ((2, 4097), (3, 5001), (5, 1025), (31, 127), (32, 64), (33, 131), (127, 33), (1000, 19),
       (1024, 32), (1025, 5), (4097, 3), (20001, 2), (40, 256))),
    ((7, 33, 5), 1), ((3, 1025, 7), 1), ((37, 3, 129), 1), ((9, 5, 131), (0, 2)),
    ((33, 7, 65), (0, 1)), ((3, 67, 61), (1, 2)), ((5, 7, 3, 11, 13), (0, 2, 4)),
    ((2, 3, 2, 5, 3, 2, 3, 7), (0, 2, 4, 6)), ((2, 3, 2, 5, 3, 2, 3, 7), (1, 3, 5, 7)),
]  # fmt: skip

# Enough points for tiles of the largest size, and rows on either side of what one can hold.
BROAD_FOLDED: list[tuple[Shape, Axes]] = [
    ((1_000_003,), None), ((1031, 1033), 0), ((1031, 1033), 1), ((16385, 67), 0), ((131, 8192), 1),
    ((67, 16384), 1), ((67, 16385), 1), ((257, 4100), 0), ((9001, 128), 1), ((65, 67, 257), 1),
]  # fmt: skip

LONG_FOLDED: list[tuple[Shape, Axes]] = [
    ((11_000_003,), None), ((1 << 23,), None), ((3_000_001, 3), 0), ((1_500_001, 3), 1),
    ((3, 3_000_001), 1), ((3, 1_500_001), 0), ((3001, 2999), 0), ((3001, 2999), 1),
    ((7, 300_007, 5), 1), ((1201, 3, 2503), (0, 2)), ((3, 2, 1_700_003), (0, 2)),
    ((37, 5, 101, 3, 199), (0, 2, 4)),
]  # fmt: skip

# Reductions that are spread back over their axes, in one stage or several.
PHASED = (
    "softmax({x}, axis={axis})",
    "logsumexp({x}, axis={axis})",
    "({x} - mean({x}, axis={axis}, keepdims=true)) / std({x}, axis={axis}, keepdims=true)",
    "sum({x} == max({x}, axis={axis}, keepdims=true), axis={axis})",
)

VIEWS: list[tuple[Shape, str]] = [
    *(((5000,), view) for view in ("[1:]", "[3:-2]", "[::-1]", "[::2]", "[-2::-3]", "[5::1031]")),
    *(((67, 131), view) for view in
      (".T", "[:, 1:]", "[:, :128]", "[1:, 3:7]", "[:, 5]", "[::-1]", "[:, ::-1]", "[::3, ::5]",
       "[::-2, ::-1].T")),
    ((64, 128), ".T"), ((64, 128), "[:, 32:96]"), ((3001, 3), ".T"), ((3, 3001), ".T"),
    ((3001, 3), "[:, :2]"), ((3, 5003), "[:, 1:]"), ((9, 33, 17), ".transpose(1, 0, 2)"),
    ((9, 33, 17), ".transpose(2, 0, 1)"), ((9, 33, 17), "[1:, ::2, 1:-1]"),
    ((2, 3, 2, 5, 3, 2, 3, 7), ".T"),
    ((2, 3, 2, 5, 3, 2, 3, 7), ".transpose(1, 0, 3, 2, 5, 4, 7, 6)"),
]  # fmt: skip

BROADCASTS: list[tuple[Shape, Shape]] = [
    ((67, 131), (131,)), ((67, 131), (67, 1)), ((67, 1), (1, 131)), ((3001, 3), (3,)),
    ((3001, 3), (3001, 1)), ((3, 3001), (3, 1)), ((5, 4096), (4096,)), ((4097,), (1,)),
    ((9, 1, 17), (33, 1)), ((2, 1, 2, 1, 3, 1, 3, 1), (3, 1, 5, 1, 2, 1, 7)),
]  # fmt: skip


class Cutter:
    """Cuts tensors out of the pools, each at a new place: results that share a load would share a
    stage too, and so never get the largest tile."""

    def __init__(self, size: Size) -> None:
        self.size = size
        self.places = itertools.count(0, ALIGNMENT)

    def __call__(self, pool: str, *shape: int) -> str:
        count, room = math.prod(shape), self.size.pool
        if count > room:
            pool, room = f"{pool}_long", self.size.long_pool
        start = next(self.places) % (room - count + 1) // ALIGNMENT * ALIGNMENT
        run = f"{pool}[{start}:{start + count}]"
        return run if len(shape) == 1 else f"reshape({run}, {list(shape)})"


def some(fields: list[str], share: int) -> list[str]:
    """About one in `share`, by a hash: a fixed step could fall in with a table's period."""
    return [field for field in fields if zlib.crc32(field.encode()) % share == 0]


def folds(cut: Cutter, shapes: list[tuple[Shape, Axes]]) -> list[str]:
    return [
        f"{name}({cut(pool, *shape)}, axis={axes})"
        for shape, axes in shapes
        for name, pool in FOLDS
    ]


def phases(cut: Cutter, shapes: list[tuple[Shape, Axes]]) -> list[str]:
    return [
        form.format(x=cut(pool, *shape), axis=axes)
        for shape, axes in shapes
        for form, pool in zip(PHASED, ("f32_plain", "f64_plain") * 2, strict=True)
    ]


def spreads(cut: Cutter, shapes: list[tuple[Shape, Axes]]) -> list[str]:
    """Of every width."""
    fields = []
    for (shape, axes), t in itertools.product(shapes, WIDTHS):
        x = cut(f"{t}_plain", *shape)
        total = f"sum({x}, axis={axes}, keepdims=true)"
        fields.append(combined(t, x, f"{t}({total} % 100)" if t in INTEGERS else f"{t}({total})"))
    return fields


def combined(dtype: str, x: str, y: str) -> str:
    return f"{x} ^ {y}" if dtype[0] in "iu" else f"{x} - {y}"


def maps(cut: Cutter) -> list[str]:
    fields = []
    for t in WIDTHS:
        pool = f"{t}_plain"
        fields += [combined(t, cut(pool, n), cut(pool, n)) for n in LENGTHS]
        fields += [combined(t, cut(pool, *a), cut(pool, *b)) for a, b in BROADCASTS]
        fields += [combined(t, cut(pool, *shape) + view, "5") for shape, view in VIEWS]
        fields.append(combined(t, cut(pool, 67, 131), cut(pool, 131, 67) + ".T"))
        fields += [f"{t}_fortran", f"sum({t}_fortran, axis=1)", f"sum({t}_fortran)"]
    return fields


def folded_views(cut: Cutter) -> list[str]:
    fields = []
    for axis in (None, 0, -1):
        for shape, view in VIEWS:
            fields.append(f"sum({cut('f64_plain', *shape)}{view}, axis={axis})")
            fields.append(f"argmax({cut('u8_plain', *shape)}{view}, axis={axis})")
        for a, b in BROADCASTS:
            fields.append(f"sum({cut('f64_plain', *a)} * {cut('f32_plain', *b)}, axis={axis})")
    # Rounding to float32 would hide the order of a sum, were its terms not to cancel.
    for n in (33, 1025, 20001):
        fields.append(f"sum([[1], [-1]].astype(f32) * {cut('f32_plain', n)} ** 7)")
    return fields


def without_loads() -> list[str]:
    fields = [f"arange({n}) * 3" for n in LENGTHS] + [f"sum(1 / arange(1, {n}))" for n in LENGTHS]
    fields += [f"reshape(arange({math.prod(shape)}), {shape}){view}" for shape, view in VIEWS]
    fields += ["eye(67)", "linspace(0, 1, 1025)", "arange(2**40, 2**40 + 33)", "sin(1.5) + 2j"]
    fields += ["argmin(zeros(5001))", "sum(full([33, 1025], 0.1), axis=0)", "softmax(ones([3, 5]))"]
    for t in DTYPES:
        fields += [f"full([3, 347], 3, dtype={t})", f"prod(zeros([0], dtype={t}))"]
        fields += [f"prod(reshape({t}_plain[:0], [5, 0]), axis=1)", f"sum({t}_plain[:0])"]
        fields += [f"prod(zeros([0, 1025], dtype={t}), axis=0)", f"{t}_plain[:0] == 1"]
    return [*fields, "mean(zeros([3, 0]), axis=1)", "max(zeros([0, 3]), axis=1)"]


def several_stages(cut: Cutter, rows: int, columns: int) -> list[str]:
    """Joins and temporaries, which later stages read at odd offsets and across their order."""
    fields = []
    for t in ("f32", "f64", "c128") if rows * columns <= cut.size.pool else ("f32",):
        x, y, z = (cut(f"{t}_plain", rows, columns) for _ in range(3))
        fields += [
            f"concat([{x}, {y} * 2, {z}[1:]])",
            f"concat([{x} + 1, {y}[:, 1:]], axis=1) * 2",
            f"sum(stack([{x}, -{y}, {z}], axis=-1), axis=0)",
            f"{x} - mean({x}, axis=0) - mean({x}, axis=1, keepdims=true)",
            f"ravel({y}.T * 2)[1:] - ravel({z})[:-1]",
            f"sum(ravel({z}.T + 1)[::-3])",
            f"sum({x}, axis=1)[1:] * sum({y}, axis=1)[:-1]",
            f"var(sum({z} * {y}, axis=0)) + {z}[0]",
        ]
    return fields


def shared_stages(cut: Cutter, shapes: list[tuple[Shape, Axes]]) -> list[str]:
    """Several reductions, and stores of every width, from one load."""
    fields = []
    for shape, axes in shapes:
        x, y = cut("f64_plain", *shape), cut("u8_plain", *shape)
        names = ("sum", "min", "max", "argmin", "argmax", "var", "nanvar", "count_nonzero", "norm")
        fields += [f"{name}({x}, axis={axes})" for name in names]
        if math.prod(shape) <= cut.size.pool:
            fields += [f"{t}({y})" for t in ("bool", *WIDTHS)]
    return fields


def large_tiles(cut: Cutter) -> list[str]:
    """Tiles grow with the domain, which broadcasts make large from small inputs."""
    x, y = "f32_plain", "u8_plain"
    return [
        f"{cut(y, 1031, 1)} ^ {cut(y, 2053)}",
        f"sum({cut(x, 67, 1)} * {cut(x, 8209)}, axis=1)",
        f"max({cut(x, 4099, 1)} * {cut(x, 131)}, axis=0)",
        f"softmax({cut(x, 263, 1)} * {cut(x, 1031)})",
    ]


def large_programs(cut: Cutter) -> Case:
    lines = [f"chain = {cut('f32_plain', 2051)}"]
    steps = ("sin(chain) + 0.5", "chain * 1.25 - 0.3", "tanh(chain) * 3", "f32(f64(chain) / 1.1)")
    lines += [f"chain = {step}" for step in steps * 60]
    fields = ["chain"]
    # Each value is needed on the way up and again on the way down, so all are alive at once.
    for t, count, shape in (("f32", 40, (4099,)), ("f64", 300, (7, 67)), ("c128", 400, (259,))):
        names = [f"live{t}n{i}" for i in range(count)]
        lines.append(f"{names[0]} = {cut(f'{t}_plain', *shape)}")
        lines += [f"{name} = {last} * 0.99 + 0.1" for last, name in itertools.pairwise(names)]
        lines.append(f"total{t} = {' - '.join(reversed(names))}")
        fields.append(f"softmax(total{t})" if t == "f64" else f"total{t}")
    for t, count in (("f32", 63), ("c128", 64), ("f64", 150)):
        fields.append(" + ".join(cut(f"{t}_plain", 1031) for _ in range(count)))
    fields.append(f"sum({' + '.join(cut('f64_plain', 67, 33) + '.T' for _ in range(70))}, axis=1)")
    lines.append(f"sample = {cut('f64_plain', 3, 1031)}")
    moments = (f"{name}(sample * {i}, axis=1)" for i in range(2, 50) for name in ("var", "sum"))
    fields.append(" - ".join(moments))
    return Case("large programs", fields, bindings="\n".join(lines))


def streams(size: Size) -> list[Case]:
    long = "f32_plain_long" if size.long_pool else "f32_plain"
    text = ["f32_values * 2", "i64_values >> 1", "c64_values", "sum(f64_fortran, axis=1)"]
    return [
        Case("pipe to pipe", [f"{long} * 2 + 1"], piped=long, to_stdout="npy"),
        Case("pipe read twice", [f"{long}[::-1] - mean({long})"], piped=long),
        Case("JSON", [*text, f"f64_plain[:{size.pool // 2}] / 3"], to_stdout="json"),
    ]


def long_cases(cut: Cutter) -> list[Case]:
    """Shapes that need many tasks."""
    x, square = "f32_plain", (3001, 2999)
    mapped = [
        f"{cut(x, 11_000_003)} * {cut(x, 11_000_003)} + 1",
        f"{cut(x, *square)}.T + 1",
        f"{cut(x, 3_000_001, 3)} % {cut(x, 3)}",
        f"{cut(x, 3, 3_000_001)}.T * 2",
        f"{cut('u8_plain', 11_000_003)}[::-1] // 3",
        f"{cut('f64_plain', 11_000_003)}[1::7] * 2",
        f"{cut('f64_plain', 11_000_003)}[::100003] * 2",
        f"{cut(x, 3001, 1)} - {cut(x, 2999)}",
        f"sum({cut('f64_plain', *square)}.T)",
        f"sum({cut('f64_plain', 7001, 1)} * {cut(x, 30_011)}, axis=1)",
        f"sum({cut('f64_plain', 7001, 1)} * {cut(x, 30_011)}, axis=0)",
    ]
    rows: list[tuple[Shape, Axes]] = [
        (square, 0), (square, 1), ((1_000_001, 3), 1), ((37, 100_003), 1), ((2, 2_000_003), 1),
    ]  # fmt: skip
    return [
        Case("positions above 2**32", ["argmax(arange(2**32 + 5) ^ 7)"]),
        *(Case(f"long folds {i}", folds(cut, LONG_FOLDED[i::4])) for i in range(4)),
        Case("broad folds", folds(cut, BROAD_FOLDED) + phases(cut, BROAD_FOLDED)),
        Case("long maps", mapped + shared_stages(cut, [(square, 0), (square, None)])),
        Case("long phases", phases(cut, rows)),
        Case("long temporaries", several_stages(cut, 2003, 1999)),
    ]


def sampler(size: Size, share: int) -> list[str]:
    """Some of every family of short shapes."""
    cut = Cutter(size)
    fields = folds(cut, FOLDED) + phases(cut, FOLDED) + spreads(cut, FOLDED[::3])
    fields += maps(cut) + folded_views(cut) + without_loads() + several_stages(cut, 19, 23)
    return some(fields, share)


def shape_cases(size: Size) -> list[Case]:
    cut = Cutter(size)
    families = {
        "maps": maps(cut),
        "folds 0": folds(cut, FOLDED[0::2]),
        "folds 1": folds(cut, FOLDED[1::2]),
        "folded views": folded_views(cut),
        "phases": phases(cut, FOLDED),
    }
    cases = long_cases(cut) if size.long_pool else []
    cases += [Case(name, fields) for name, fields in families.items()]
    return [
        *cases,
        Case("no loads", without_loads()),
        Case("temporaries", several_stages(cut, 67, 131)),
        Case("shared stages", shared_stages(cut, FOLDED[::3])),
        Case("spreads", spreads(cut, FOLDED[::3])),
        Case("large tiles", large_tiles(cut)),
        large_programs(cut),
        *streams(size),
        Case("unfused", sampler(size, 7), plan="unfused"),
        Case("tiny tasks", tiny_tasks(cut), plan="tiny"),
    ]


def tiny_tasks(cut: Cutter) -> list[str]:
    """A task holds about 16 elements, so the inputs are very small."""
    shapes: list[tuple[Shape, Axes]] = [
        ((131,), None), ((3, 67), 1), ((37, 3), 0), ((19, 3), 1), ((5, 2, 7), (0, 2)),
        ((3, 2, 37), (0, 2)), ((3, 2, 5, 2, 3), (0, 2, 4)),
    ]  # fmt: skip
    return folds(cut, shapes) + phases(cut, shapes) + several_stages(cut, 5, 7)
