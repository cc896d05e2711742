"""The sweep's cases about transforms, factorisations and layers: every step, real and complex."""

from sweep_case import COMPLEXES, FLOATS, Case, Size
from sweep_shapes import Cutter

# Each radix, a convolution, a line too long for shared memory, and one too long for the core.
LENGTHS = (1, 240, 7 * 13, 422, 3001, 16_500)
LONG_LENGTHS = (16_381, 1 << 20, 1_000_003)


def transforms(cut: Cutter, pool: str, lengths: tuple[int, ...]) -> list[str]:
    names = ["fft", "irfft"] + ["rfft"] * pool.startswith("f")
    return [f"{name}({cut(pool, 3 if n < 9999 else 1, n)}, {n})" for name in names for n in lengths]


def factorisations(cut: Cutter, pool: str, count: int, order: int) -> list[str]:
    square, tall = cut(pool, count, order, order), cut(pool, count, order + 9, order)
    fields = [f"inv({square})", f"solve({square}, {tall}.mT)", f"det({square})", f"svdvals({tall})"]
    fields += [f"cholesky(conj({tall}).mT @ {tall})", f"eigvalsh({square})"]
    fields += [f"{name}({square})[{i}]" for name in ("eigh", "eig") for i in (0, 1)]
    return fields + [f"qr({tall}, 'complete')[0]", f"svd({tall})[0]", f"svd({square})[2]"]


def layers(cut: Cutter) -> list[str]:
    x, w, q = (
        cut("f32_plain", 2, 4, 9, 11),
        cut("f32_plain", 6, 4, 3, 3),
        cut("f32_unit", 3, 150, 4),
    )
    return [
        f"conv2d({x}, {w}, padding=1)",
        f"max_pool2d({x}, 3, 2, 1)",
        f"interpolate({x}, scale_factor=1.5, mode='bicubic')",
        f"scaled_dot_product_attention({q}, {q}, {q}, is_causal=true)",
    ]


def numeric_cases(size: Size) -> list[Case]:
    cut, pools = Cutter(size), [f"{t}_plain" for t in (*FLOATS, *COMPLEXES)]
    batches = [(70, 3), (1, 19)] + [(5000, 4), (300, 9), (3, 70), (1, 301)] * bool(size.long_pool)
    fields = [field for pool in pools for field in transforms(cut, pool, LENGTHS)]
    fields += transforms(cut, "f32_spiked", LENGTHS[1:4]) + [f"det({cut('f64_spiked', 99, 5, 5)})"]
    if size.long_pool:
        fields += transforms(cut, "f32_plain", LONG_LENGTHS) + [
            f"fft2({cut('c64_plain', 999, 1024)})"
        ]
    return [Case("transforms and layers", fields + layers(cut))] + [
        Case(
            f"factorisations of {dtype}",
            [field for batch in batches for field in factorisations(cut, f"{dtype}_plain", *batch)],
        )
        for dtype in ("f64", "c128")
    ]
