"""The seven tile functions, against np.pad and slices."""

import numpy as np
import pytest

from . import folds, samples
from .command import encode_npy
from .compare import assert_cases, assert_same
from .dtypes import ALL, BOOL, C64, F32, I16, U8
from .elementwise import canonical, cast

SHAPES = ((), (0,), (7,), (131,), (0, 5), (4, 0), (1, 1), (6, 8), (13, 37), (3, 5, 4), (2, 0, 3))
SHAPES += ((3, 2, 4, 5), (2, 3, 1, 4, 3))


def fitted(x, shape, pad):
    cropped = x[tuple(map(slice, shape))]
    widths = [(0, wanted - has) for wanted, has in zip(shape, cropped.shape, strict=True)]
    return np.pad(cropped, widths, constant_values=np.array(pad, x.dtype)) if shape else x


def grid_of(shape, tile):
    return [-(-extent // size) for extent, size in zip(shape, tile, strict=True)]


def tiled(x, tile, pad, like=None):
    grid = grid_of(x.shape if like is None else like, tile)
    whole = fitted(x, [count * size for count, size in zip(grid, tile, strict=True)], pad)
    pairs = whole.reshape([n for pair in zip(grid, tile, strict=True) for n in pair])
    return pairs.transpose(*range(0, pairs.ndim, 2), *range(1, pairs.ndim, 2))


def stored(x, patch, index):
    result = x.copy()
    box = [slice(at * size, (at + 1) * size) for at, size in zip(index, patch.shape, strict=True)]
    result[(*box, ...)] = fitted(patch, result[(*box, ...)].shape, 0)
    return result


def random_extents(rng, shape, lowest):
    """Some divide the axis, some exceed it, and some are 1."""
    return [int(rng.choice([1, 2, 3, max(n, 1), rng.integers(lowest, n + 4)])) for n in shape]


def some_indices(rng, grid):
    """The last tile has all the overhang."""
    return [] if 0 in grid else [[n - 1 for n in grid], [int(rng.integers(n)) for n in grid]]


def cases_for(rng, text, x):
    tile, like = random_extents(rng, x.shape, 1), random_extents(rng, x.shape, 0)
    grid, pad = grid_of(x.shape, tile), 1 if x.dtype == BOOL else 7
    tiles, inner = tiled(x, tile, pad), tuple(range(x.ndim, 2 * x.ndim))
    patch = cast(np.arange(np.prod(tile, dtype=int)).reshape(tile) % 5, x.dtype)
    patch_text = f"{x.dtype.name}(reshape(arange({patch.size}) % 5, {tile}))"
    cases = {
        f"i64(num_tiles({text}, {tile}))": np.array(grid, int),
        f"tiles({text}, {tile})": tiled(x, tile, 0),
        f"tiles({text}, {tile}, pad={pad})": tiles,
        f"untile(tiles({text}, {tile}, pad={pad}), {list(x.shape)})": x,
        f"load_like({text}, zeros({like}), pad={pad})": fitted(x, like, pad),
    }
    if inner:
        cases[f"sum(tiles({text}, {tile}, {pad}), axis={list(inner)})"] = folds.reduce(
            "sum", tiles, inner
        )
        cases[f"tiles({text}, {tile}, pad={pad}).T[::-1]"] = tiles.T[::-1]
    for index in some_indices(rng, grid):
        cases[f"load_tile({text}, {tile}, {index}, pad={pad})"] = tiles[tuple(index)]
        cases[f"store_tile({text}, {patch_text}, {index})"] = stored(x, patch, index)
    for index in some_indices(rng, grid_of(like, tile)):
        call = f"load_tile_like({text}, zeros({like}), {tile}, {index}, pad={pad})"
        cases[call] = tiled(x, tile, pad, like)[tuple(index)]
    return cases


@pytest.mark.parametrize("dtype", ALL, ids=str)
def test_every_function_on_every_rank(tensq, dtype):
    rng = np.random.default_rng(ALL.index(dtype))
    arrays = {f"x{i}": canonical(samples.spiked(rng, dtype, s, 2)) for i, s in enumerate(SHAPES)}
    tensq.bind(**arrays)
    x, cube = arrays["x8"], arrays["x9"]
    arrays |= {
        "x8.T": x.T,
        "x8[::-2, 3:]": x[::-2, 3:],
        "reshape(x9.T, [10, 6])": cube.T.reshape(10, 6),
        "broadcast_to(x2, [3, 7])": np.broadcast_to(arrays["x2"], (3, 7)),
        "concat([x8, x8[:4]])": np.concatenate([x, x[:4]]),
        "(x8 == x8[::-1])": x == x[::-1],
        "sum(x9, axis=1)": folds.reduce("sum", cube, 1),
        "tiles(x3, [9], pad=1)": tiled(arrays["x3"], [9], 1),
    }
    cases = {}
    for text, array in arrays.items():
        cases |= cases_for(rng, text, array)
    assert_cases(tensq, cases)


@pytest.mark.parametrize(
    ("dtype", "shape"), [(F32, (301, 1030)), (U8, (70_001,)), (C64, (9, 7, 11))]
)
def test_files_pipes_and_plans(tensq, dtype, shape):
    rng = np.random.default_rng(1)
    x = samples.moderate(rng, dtype, shape)
    cases = cases_for(rng, "x", x) | {f"tiles(x, {[4] * x.ndim})": tiled(x, [4] * x.ndim, 0)}
    small = "tiny" if x.size < 1000 else None
    ways = [{"threads": 3, "plan": small}, {"piped": True}, {"plan": "unfused"}]
    for way, layout in zip(ways, ({"fortran": True}, {}, {"big_endian": True}), strict=True):
        tensq.bind_files({"x": encode_npy(x, **layout)})
        for (text, wanted), actual in zip(
            cases.items(), tensq.tensors(list(cases), **way), strict=True
        ):
            assert_same(actual, wanted, f"{text} with {way}")
    # Alone, a result is written in order, and a pipe may be read as it comes.
    for text, wanted in cases.items():
        assert_same(tensq.tensor(text, piped=True), wanted, tensq.command)


def test_the_padding_is_not_computed_on(tensq):
    tensq.bind(x=np.array([1, 2, 3], I16))
    assert_cases(tensq, {"tiles(6 // x, [2])": np.array([[6, 3], [2, 0]], I16)})
    assert tensq.warnings == set()


def test_pads_at_the_limits(tensq):
    pads = [("u8", 255), ("i8", -128), ("u64", 2**64 - 1), ("i64", -(2**63)), ("i32", 3.0)]
    pads += [("bool", True), ("f16", 65504), ("f32", -np.inf), ("bf16", np.nan), ("f64", -0.0)]
    pads += [("c64", 2j), ("f32", 0.1)]
    results = tensq.tensors([f"load_like({t}([0]), [0, 0], pad={pad})" for t, pad in pads])
    for (t, pad), actual in zip(pads, results, strict=True):
        assert_same(actual, np.array([0, pad], actual.dtype), f"{pad} as {t}")


@pytest.mark.parametrize(
    ("dtype", "pad"),
    [("u8", 256), ("u8", -1), ("i64", 2**63), ("i32", 0.5), ("i32", "nan"), ("i64", "inf")]
    + [("bool", 2), ("f16", 70_000), ("f32", 1e39), ("f64", 1j), ("c64", 1e39j)],
)
def test_a_pad_that_does_not_fit_is_refused_even_if_unused(tensq, dtype, pad):
    assert "cannot hold" in tensq.error(f"tiles({dtype}([1, 0]), [2], pad={pad})")


@pytest.mark.parametrize(
    ("program", "words"),
    [
        ("tiles(x, [2])", "each of the 2 axes"),
        ("num_tiles(x, [2, 0])", "below 1"),
        ("tiles(x, [2**62, 2**62])", "too large"),
        ("load_tile(x, [2, 2], [2, 0])", "outside the grid"),
        ("load_tile(x, [2, 2], [0, -1])", "outside the grid"),
        ("load_tile(x[:0], [2, 2], [0, 0])", "outside the grid"),
        ("store_tile(x, x[:2, :2], [0, 3])", "outside the grid"),
        ("load_tile_like(x, x[:1], [2, 2], [1, 0])", "outside the grid"),
        ("load_like(x, x[0])", "one rank"),
        ("untile(tiles(x, [2, 2]), [5, 5])", "grid"),
        ("untile(tiles(x, [2, 2]), [2, 5])", "grid"),
        ("untile(x, [3, 5])", "rank 4"),
        ("tiles(ragged(x), [2, 2])", "dense"),
    ],
)
def test_refusals(tensq, program, words):
    assert words in tensq.error(f"x = zeros([3, 5]); {program}")
