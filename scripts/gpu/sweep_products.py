"""The sweep's cases about products: both ways of the kernel, for each dtype that it loads."""

from sweep_case import BAD_CAST, DTYPES, INTEGERS, OVERFLOW, Case, Size
from sweep_shapes import Cutter, Shape

# Tiles with ragged edges, in a batch, and then a thread for each result.
PAIRS: tuple[tuple[Shape, Shape], ...] = (
    ((67, 261), (261, 35)), ((2, 1, 17, 33), (3, 33, 65)), ((131, 513), (513,)),
    ((300,), (300, 131)), ((201, 3, 3), (201, 3, 2)), ((17_001,), (17_001,)),
)  # fmt: skip

# Several bands and panels, terms cut across tasks, and long thin operands.
LONG_PAIRS: tuple[tuple[Shape, Shape], ...] = (
    ((2100, 1031), (1031, 4500)), ((131, 70_001), (70_001, 150)), ((33, 300_007), (300_007, 20)),
    ((3001, 2999), (2999,)), ((2999,), (2999, 3001)), ((700_001, 4, 4), (700_001, 4, 4)),
    ((11_000_003,), (11_000_003,)),
)  # fmt: skip


def matmuls(cut: Cutter, pool: str, pairs: tuple[tuple[Shape, Shape], ...]) -> list[str]:
    return [f"{cut(pool, *a)} @ {cut(pool, *b)}" for a, b in pairs]


def views(cut: Cutter) -> list[str]:
    """Operands that are read where they lie, or that stay on the device."""
    m, t = cut("f32_plain", 70, 300), cut("f32_plain", 5, 20, 33)
    return [
        f"{m} @ {m}.T",
        f"{m}.T[:40] @ {m}[::-1, ::-7]",
        f"({m} * 2) @ ({m}.T + 1) @ {m}[:, :9]",
        f"{cut('i8_plain', 20, 70)} @ {cut('f64_plain', 70, 20)}",
        f"{m} @ ones([300, 20], dtype=f32)",
        f"einsum('bij,bkj->ikb', {t}, {t})",
        f"vecdot({m}, {m}, axis=0)",
    ]


def sanitized_product_case(cut: Cutter) -> Case:
    fields = [matmuls(cut, f"{t}_unit", PAIRS[1:3]) for t in ("bf16", "f64", "i64")]
    return Case("products", [field for pair in fields for field in pair] + views(cut)[:2])


def product_cases(size: Size) -> list[Case]:
    cut = Cutter(size)
    quiet = [f"{t}_plain" for t in DTYPES if t not in INTEGERS] + ["i64_unit", "u64_unit"]
    quiet += [f"{t}_spiked" for t in ("f16", "f32", "f64")]
    wrapping = [field for t in INTEGERS for field in matmuls(cut, f"{t}_spiked", PAIRS[1:3])]
    long = (
        [field for pool in ("f32_plain", "i64_unit") for field in matmuls(cut, pool, LONG_PAIRS)]
        if size.long_pool
        else []
    )
    tiny = [field for pool in ("f32_plain", "i64_unit") for field in matmuls(cut, pool, PAIRS[2:4])]
    return [
        *([Case("long products", long)] if long else []),
        Case("products", [f for pool in quiet for f in matmuls(cut, pool, PAIRS)] + views(cut)),
        Case("products that wrap", wrapping, (OVERFLOW, BAD_CAST)),
        Case("products in tiny tasks", tiny, plan="tiny"),
    ]
