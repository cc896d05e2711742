"""The sweep's cases about indices and masks: each way to gather, filter and locate."""

from sweep_case import Case, Size
from sweep_shapes import WIDTHS, Cutter

SHAPES = ((1003, 3), (67, 131), (9, 1030))


def selections(cut: Cutter, shape: tuple[int, int], dtype: str) -> list[str]:
    rows, columns = shape
    x, mask = cut(f"{dtype}_plain", *shape), cut("bool_plain", *shape)
    rare = f"({cut('i32_plain', *shape)} % 5003 == 0)"
    down = f"({cut('i64_plain', rows)} % {2 * rows} - {rows})"
    across = f"({cut('u8_plain', *shape)} % {min(columns, 200)})"
    return [
        f"{x}[{down}]",
        f"flip({x}, 1)[{down}, 1:]",
        f"where({mask}, {x}, 1)[{down}]",
        f"{x}[[-1, 2]]",
        f"{x}[:, {across}[0]]",
        f"{x}[{down}[:, None], {across}[:1]]",
        f"take_along_axis({x}, {across}, 1)",
        f"{x}[{mask}]",
        f"{x}[{mask}][5:11]",
        f"{x}[{mask}[:, 0]]",
        f"{x}[{rare}]",
        f"argwhere({mask} & ({x} != 2))",
        f"argwhere({rare})",
        f"repeat({x}, {down} % 3, axis=0)",
        f"roll({x}, [1, -2], [0, 1])",
        f"pad({x}, [[2, 1], [7, 0]], 'reflect')",
        f"triu({x}, 1)",
    ]


def selection_cases(size: Size) -> list[Case]:
    cut = Cutter(size)
    fields = [field for t in WIDTHS for shape in SHAPES for field in selections(cut, shape, t)]
    cases = [
        Case("indices and masks", fields),
        Case("indices and masks in tiny batches", selections(cut, (41, 19), "f32"), plan="tiny"),
    ]
    if size.long_pool:
        long = selections(cut, (1_500_001, 3), "f32") + selections(cut, (3001, 1999), "i16")
        cases.append(Case("millions of indices", long))
    return cases
