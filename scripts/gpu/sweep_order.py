"""The sweep's cases about order: each way to select, search and count, and scans in pieces."""

from sweep_case import REALS, Case, Size
from sweep_shapes import Cutter


def every_order(size: Size) -> list[str]:
    """Each core that makes keys, on each dtype. Long rows are hunted, short ones sorted."""
    cut, fields = Cutter(size), []
    for t in REALS:
        x, rows = cut(f"{t}_spiked", 1100), cut(f"{t}_spiked", 3, 333)
        fields += [f"sort({rows}, descending=true)", f"argsort({x})"]
        fields += [f"topk({x}, 5)[1]", f"topk({rows}, 40, largest=false)[1]"]
        fields += [f"quantile({cut(f'{t}_plain', 2, 700)}, [0.1, 0.5], 1)", f"median({rows}, 0)"]
        fields += [f"searchsorted(sort({x}), {rows}, '{side}')" for side in ("left", "right")]
        fields += [f"searchsorted({x}, {x})", f"isin({rows}, {x})"]
        fields += [f"histogram({x}, {bins})[0]" for bins in ("16, (-4, 4)", "[-9, 0, 0, 1, 50]")]
        fields.append(f"cumsum({cut(f'{t}_plain', 600)})")
    return fields


def long_fields(size: Size, length: int) -> list[str]:
    """One list that takes many batches."""
    cut = Cutter(size)
    x, small = cut("f32_plain", length), cut("u8_plain", length)
    scans = [f"cumsum({x})", f"cumsum({small})", f"cumprod({cut('f64_unit', length)})"]
    counts = [f"histogram({x}, 50)[0]", f"bincount({small}) * 2", f"bincount({small}, {x})"]
    others = [f"topk({x}, 10)[0]", f"median({x})", f"unique_counts({small})[1]"]
    return [*scans, *counts, *others, f"searchsorted(sort({x}[:999]), {x})"]


def order_cases(size: Size) -> list[Case]:
    long = [Case("order among millions", long_fields(size, 11_000_003))] if size.long_pool else []
    return [
        *long,
        Case("order on every dtype", every_order(size)),
        Case("order in tiny batches", long_fields(size, 2049), plan="tiny"),
    ]
