"""The sweep's cases about lists and tiles: each way to gather, filter, repeat, fold, scan and sort.

Results are flattened and filled, because .npy holds only dense tensors. Offsets are inputs named
i64_offsets_STRUCTURE.
"""

from itertools import product

from sweep_case import OVERFLOW, SMALL, Case, Size
from sweep_order import long_fields
from sweep_shapes import WIDTHS, Cutter, some

SORTED = ("i64", "u64", "f32", "f64")
TOTALS = (
    *(("sum", f"{t}_plain") for t in ("bool", *SORTED, "c64")),
    *(("prod", f"{t}_unit") for t in (*SORTED, "c128")),
)
TILED = (
    ((1003,), (64,)), ((67, 131), (16, 32)), ((64, 128), (32, 32)), ((3, 3001), (2, 1000)),
    ((9, 33, 17), (4, 8, 5)), ((3, 5, 2, 7), (2, 2, 3, 4)),
)  # fmt: skip


def lists(values: str, structure: str) -> str:
    """A structure whose name ends in _long needs values from the long pool."""
    suffix = "_long" if structure.endswith("_long") else ""
    return f"from_offsets({values}{suffix}, i64_offsets_{structure})"


def totals(structure: str, pools: tuple[tuple[str, str], ...] = TOTALS) -> list[str]:
    forms = ("{name}({r}, axis=1)", "flatten(cum{name}({r}, axis=1))")
    return [
        form.format(name=name, r=lists(pool, structure)) for name, pool in pools for form in forms
    ]


def extremes(structure: str, kind: str) -> list[str]:
    calls = [*product(("min", "max"), ("bool", "i32", *SORTED))]
    calls += product(("argmin", "argmax"), SORTED)
    fields = [
        f"fill_none({name}({lists(f'{t}_{kind}', structure)}, axis=1), true)" for name, t in calls
    ]
    fields += [
        f"{name}.accumulate(flatten({lists(f'{t}_{kind}', structure)}))"
        for name, t in product(("minimum", "maximum"), ("i64", "u64", "f64"))
    ]
    return [*fields, f"var({lists(f'f64_{kind}', structure)}, axis=1)"]


def sorts(structure: str, pools: tuple[str, ...]) -> list[str]:
    return [
        f"flatten({name}({lists(pool, structure)}, descending={descending}))"
        for pool, name, descending in product(pools, ("sort", "argsort"), ("false", "true"))
    ]


def moves(structure: str, dtypes: tuple[str, ...] = WIDTHS) -> list[str]:
    """A filter, a gather and a repeat."""
    mask, fields = lists("bool_plain", structure), []
    for t in dtypes:
        r = lists(f"{t}_plain", structure)
        one_each = f"fill_none(pad_none({r}, 1, clip=true), 1)"
        fields += [f"flatten({r}[{mask}])", f"flatten({r}[:, ::-1])"]
        fields.append(f"flatten(where({mask}, {r}, {one_each}))")
    return fields


def compositions(structure: str) -> list[str]:
    """Functions that chain several cores, and keep what lies between them on the device."""
    r, mask = lists("f32_spiked", structure), lists("bool_plain", structure)
    holed = f"pad_none({r}[{mask}], 3)"
    return [
        f"sum({r}, axis=0)",
        f"fill_none(argmax({holed}, axis=0), -1)",
        f"mean({r}[{r} > 0], axis=1)",
        f"flatten(softmax({r}))",
        f"flatten(fill_none(sort({holed}), 7))",
        f"flatten({r}[argsort({r})])",
        f"flatten(concat([{r}[1:], {r}[::-2]]))",
        f"dense({r}[:, :5], fill=-1)",
    ]


def every_core(structure: str) -> list[str]:
    spiked = tuple(f"{t}_spiked" for t in SORTED)
    fields = totals(structure) + extremes(structure, "spiked") + sorts(structure, spiked)
    # Bytes have many ties.
    return fields + sorts(structure, ("u8_plain",)) + moves(structure) + compositions(structure)


def tile_fields(cut: Cutter, shape: tuple[int, ...], tile: tuple[int, ...], t: str) -> list[str]:
    x, rank = cut(f"{t}_plain", *shape), len(shape)
    last = [(n - 1) // m for n, m in zip(shape, tile, strict=True)]
    return [
        f"tiles({x}, {list(tile)}, pad=7)",
        f"sum(tiles({x}, {list(tile)}), axis={list(range(rank, 2 * rank))})",
        f"untile(tiles({x}, {list(tile)}) == 0, {list(shape)})",
        f"load_tile({x}, {list(tile)}, {last}, pad=7)",
        f"store_tile({x}, {cut(f'{t}_plain', *tile)}, {last})",
        f"load_like({x}, zeros({list(shape[::-1])}), pad=7)",
    ]


def tile_case(size: Size) -> Case:
    cut = Cutter(size)
    shapes = product(TILED, ("u8", "f32", "c128"))
    fields = [field for (shape, tile), t in shapes for field in tile_fields(cut, shape, tile, t)]
    if size.long_pool:
        fields += tile_fields(cut, (3001, 2999), (64, 64), "f32")
    return Case("padded tiles", fields)


def long_list_cases() -> list[Case]:
    pools = (("sum", "f32_plain"), ("sum", "i64_plain"), ("prod", "f64_unit"))
    cases = []
    for name, structure in (("millions of lists", "short_long"), ("lists of millions", "few_long")):
        r = lists("f32_plain", structure)
        fields = totals(structure, pools) + moves(structure, ("f32",))
        fields += [f"fill_none(argmax({r}, axis=1), -1)", f"var({r}, axis=1)"]
        orders = [f"flatten(sort({r}))", f"flatten(argsort({r}, descending=true))"]
        cases += [Case(name, fields), Case(f"{name}, sorted", orders)]
    return cases


def overflow_cases() -> list[Case]:
    """One list overflows, at each level of the tree in turn."""
    cases = []
    for name, length in product(("sum", "cumprod"), (3, 5001)):
        ends = f"where(arange({length + 2}) % {length - 1} == 2 % {length - 1}, 2**62, 1)"
        call = f"{name}(unflatten({ends}, [2, 0, {length}]), axis=1)"
        cases.append(Case(f"{name} of a list of {length}", [f"flatten({call})"], (OVERFLOW,)))
    return cases


def list_cases(size: Size) -> list[Case]:
    floats = tuple(product(("sum", "prod"), ("f32_spiked", "f64_spiked", "c128_spiked")))
    integers = tuple(product(("sum", "prod"), ("i64_spiked", "u64_spiked")))
    return [
        *(long_list_cases() if size.long_pool else []),
        Case("lists around the runs", every_core("borders")),
        Case("short lists", every_core("short")),
        Case("empty lists", every_core("sparse") + every_core("empty")),
        Case("lists without edges", extremes("borders", "plain")),
        Case("lists of edges", totals("short", floats + integers), (OVERFLOW,)),
        Case("lists in tiny batches", some(every_core("tiny"), 2), plan="tiny"),
        tile_case(size),
        *overflow_cases(),
    ]


def sanitized_list_case() -> Case:
    """Each job of the kernel, on lists of every size class."""
    pools = (("sum", "f32_plain"), ("sum", "i64_plain"), ("prod", "c128_unit"))
    fields = totals("compact", pools) + extremes("compact", "spiked")[-3:] + moves("compact")
    fields += sorts("compact", ("f32_spiked", "i64_plain"))[::3] + compositions("compact")
    fields += long_fields(SMALL, 5001)
    return Case("lists", fields + totals("empty", pools[:1]) + moves("sparse", ("u8",)))
