"""The sweep's cases about stages: programs around cores, mixed stores, bins and columns."""

from sweep_case import Case, Size
from sweep_shapes import Cutter


def around_cores(size: Size, rows: int, columns: int) -> list[str]:
    """Each field has an offset of its own, so that no two share a core."""
    cut = Cutter(size)
    x, w = cut("f32_plain", rows, columns), cut("f32_plain", columns, 21)
    picks = cut("u8_plain", rows, columns)
    return [
        f"cumsum({x} * {x}, 1) / 2",
        f"sum(cumsum({x} + 1))",
        f"sort(abs({x} + 2)) * 2",
        f"max(sort({x} + 3)[:, ::-1] - 1, 1)",
        f"relu(({x} + 4) @ ({w} * 2) + 1)",
        f"sum(relu(({x} + 5) @ {w} + 1), 1)",
        f"softmax(({x} + 6) @ {w})",
        f"(({x} + 7) @ {w}).T - 1",
        f"argmax(({x} + 8) @ {w})",
        f"mean(({x} + 9)[{x} > 0])",
        f"{cut('f64_plain', 256)}[{picks}] + 1",
    ]


def mixed_stores(size: Size, rows: int, columns: int) -> list[str]:
    """A wide value beside its reduction, over each axis and over both."""
    x = Cutter(size)("f32_plain", rows, columns)
    forms = [(f"exp({x} / {i + 2})", axis) for i, axis in enumerate((0, 1, None))]
    return [field for y, axis in forms for field in (y, f"sum({y}, {axis})")]


def bins_and_columns(size: Size, length: int) -> list[str]:
    cut = Cutter(size)
    numbers = cut("u8_plain", length)
    fields = []
    for t in ("f32_plain", "f64_plain", "i16_plain", "u16_plain", "c64_plain"):
        fields += [f"histogram({numbers}, {n}, weights={cut(t, length)})[0]" for n in (2, 300)]
    # So many bins are partitioned.
    fields.append(f"bincount({numbers}, {cut('f32_plain', length)}, 70000)")
    for shape in ((length // 3, 3), (2, length // 2), (3, length // 51, 17)):
        scans = [("f32_plain", "cumsum"), ("i16_plain", "cumsum"), ("f64_unit", "cumprod")]
        scans += [("f32_plain", "maximum.accumulate"), ("i16_plain", "minimum.accumulate")]
        for t, scan in scans:
            fields.append(f"{scan}({cut(t, *shape)}, -2)")
    return fields


def stage_cases(size: Size) -> list[Case]:
    cases = [
        Case("programs around cores", around_cores(size, 301, 257)),
        Case("programs around tiny cores", around_cores(size, 37, 19), plan="tiny"),
        Case("mixed stores", mixed_stores(size, 301, 257)),
        Case("tiny mixed stores", mixed_stores(size, 37, 19), plan="tiny"),
        Case("bins and columns", bins_and_columns(size, 30_011)),
        Case("bins and columns in tiny batches", bins_and_columns(size, 1801), plan="tiny"),
    ]
    if size.long_pool:
        long = [*around_cores(size, 11_003, 1001), *mixed_stores(size, 3001, 3001)]
        cases.append(Case("stages of millions", [*long, *bins_and_columns(size, 3_000_017)]))
    return cases
