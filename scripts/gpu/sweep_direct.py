"""The sweep's cases about the kernels that stand in for the interpreter. None may warn.

Results that share a stage stay with the interpreter, so these are planned apart.
"""

from sweep_case import FLOATS, HALVES, Case, Size
from sweep_shapes import Axes, Cutter, Shape

# Lengths on either side of a thread's run, a warp's, and a tile.
FOLDED: list[tuple[Shape, Axes]] = [
    ((256,), None), ((3, 527), 1), ((2, 4096), 1), ((2, 3585), 1), ((9001,), None),
    ((64, 32), 0), ((113, 33), 0), ((257, 40), 0), ((2, 65, 35), 1),
]  # fmt: skip
FLOAT_FOLDS = (
    ("sum", "plain"), ("prod", "unit"), ("prod", "spiked"), ("var", "plain"), ("std", "spiked"),
    ("argmin", "spiked"), ("argmax", "plain"), ("min", "plain"), ("max", "spiked"),
)  # fmt: skip
ROWS = ((3, 256), (2, 2, 513), (3, 1024), (2, 1551), (2, 4096))
CHAINS = (
    "{x} * {y} + {z}", "{x} - {y} * {z}", "{z} / ({x} - {y})", "({x} + 1) / {y} - 0.3",
    "minimum(3, maximum({x}, {y}))", "({x} + {y}) * ({x} + {y})",
    "{t}(f32({x}) / 3 + f32({y}) / 3)",
)  # fmt: skip


def folds(cut: Cutter) -> list[str]:
    calls = [(name, f"{t}_{kind}") for t in FLOATS for name, kind in FLOAT_FOLDS]
    for t in (*HALVES, "i32", "i64"):
        calls += [("mean" if t in HALVES else "sum", f"{t}_plain")]
        calls += [("min", f"{t}_spiked"), ("max", f"{t}_plain")]
    fields = [
        f"{name}({cut(pool, *shape)}, axis={axes})"
        for shape, axes in FOLDED
        for name, pool in calls
    ]
    return fields + [f"sum({cut('f64_plain', 3, 1031)}[:, {step}], 1)" for step in ("::-1", "1::3")]


def softmaxes(cut: Cutter) -> list[str]:
    pools = [f"{t}_{kind}" for t in ("f32", *HALVES) for kind in ("plain", "spiked")]
    fields = [f"softmax({cut(pool, *shape)})" for pool in pools for shape in ROWS]
    return fields + [f"softmax({cut(pool, 3, 1031)}[::-1, ::-2])" for pool in pools]


def chains(cut: Cutter) -> list[str]:
    fields = []
    for t in HALVES:
        for form in CHAINS:
            x, y, z = (cut(f"{t}_spiked", 4099) for _ in range(3))
            fields.append(form.format(t=t, x=x, y=y, z=z))
            pool = f"{t}_plain"
            x, y, z = cut(pool, 5, 301), cut(pool, 301) + "[::-1]", cut(pool, 5, 1)
            fields.append(form.format(t=t, x=x, y=y, z=z))
        # These values include every code.
        fields += [f"{t}_values * 0.75", f"{t}_values + {t}_values[::-1]"]
    return fields


def broad_products(cut: Cutter) -> list[str]:
    x = "f32_plain"
    return [
        f"{cut(x, 131, 261)} @ {cut(x, 261, 129)}",
        f"{cut(x, 19, 257)}.T @ {cut(x, 128, 19)}[::-1].T",
        f"{cut('f32_spiked', 2, 128, 16)} @ {cut(x, 16, 140)}",
    ]


def direct_cases(size: Size) -> list[Case]:
    cut = Cutter(size)
    return [
        Case("direct folds", folds(cut), plan="apart"),
        Case("direct softmax", softmaxes(cut), plan="apart"),
        Case("direct chains", chains(cut), plan="apart"),
        Case("broad products", broad_products(cut)),
    ]


def sanitized_direct_case(cut: Cutter) -> Case:
    fields = [*folds(cut)[::11], *softmaxes(cut)[::7], *chains(cut)[::5], *broad_products(cut)]
    return Case("direct kernels", fields, plan="apart")
