"""PNG plots, read back with Pillow and held against the data."""

import io

import numpy as np
import pytest
from PIL import Image

from .dtypes import ALL, COMPLEXES

NAN, PLUS, MINUS, ZERO = (255, 0, 255), (232, 48, 24), (144, 144, 144), (0, 0, 0)
LOWEST, HIGHEST, BLUE, INK = (62, 62, 176), (252, 234, 48), (30, 100, 190), (40, 40, 40)
PADDING = 10  # between a line or bars and their frame
RING_REACH = 12


def picture(tensq, program="x", **how):
    return Image.open(io.BytesIO(tensq.output(program, "--to", "png", **how)))


def where(pixels, colour):
    return (pixels == colour).all(axis=-1)


def inside_frame(image):
    """The pixels within the first frame, whose top is the first long run of ink."""
    ink = where(np.asarray(image), INK)
    runs = np.lib.stride_tricks.sliding_window_view(ink, 150, axis=1).all(axis=-1)
    top, left = np.argwhere(runs)[0]
    bottom = top + ink[top:, left + 1 : left + 150].all(axis=1).nonzero()[0][1]
    right = left + ink[top:bottom, left:].all(axis=0).nonzero()[0][1]
    left = left + ink[top:bottom, left:].all(axis=0).nonzero()[0][0]
    return np.asarray(image)[top + 1 : bottom, left + 1 : right]


def draw(tensq, x):
    tensq.bind(x=x)
    return inside_frame(picture(tensq))


def chart(tensq, x):
    return draw(tensq, x)[PADDING:-PADDING, PADDING:-PADDING]


def assert_only_at(mask, index, shape):
    """Everything in the mask is within a ring's reach of that element."""
    place = (np.array(index) + 0.5) / shape * mask.shape
    assert mask.any()
    assert abs(np.argwhere(mask) - place).max() < RING_REACH


def noise(*shape):
    return np.random.default_rng(0).uniform(-1, 1, shape).astype(np.float32)


def test_a_line_passes_through_its_values(tensq):
    x = np.sin(np.arange(300) / 20) * 7 + 100
    line = where(chart(tensq, x), BLUE)
    height, width = line.shape
    expected = np.interp(np.linspace(0, 299, width), range(300), (x.max() - x) / np.ptp(x))
    middles = (line * np.arange(height)[:, None]).sum(axis=0) / line.sum(axis=0)
    assert abs(middles - expected * (height - 1)).max() < 3


@pytest.mark.parametrize("outlier", [50, -50])
def test_a_long_line_keeps_one_outlier_and_one_of_each_mark(tensq, outlier):
    x = noise(500009)
    x[[100000, 200000, 300000, 400000]] = outlier, np.nan, np.inf, -np.inf
    pixels = draw(tensq, x)[:, PADDING:-PADDING]
    middle = where(pixels[len(pixels) // 2], BLUE)
    marks = [where(pixels, colour).any(axis=0) for colour in (NAN, PLUS, MINUS)]
    for number, columns in enumerate([middle, *marks], 1):
        assert_only_at(columns, [100000 * number], x.shape)


def test_a_tiny_error_rises_from_a_line_of_zeros_beside_a_large_one(tensq):
    x = np.zeros(100000)
    x[[30000, 99999]] = 5e-324, 1e300
    assert_only_at(where(chart(tensq, x)[-5, :-20], BLUE), [30000], [100000 * 820 / 840])


def test_bars_have_the_heights_of_counts_and_the_widths_of_bins(tensq):
    counts, edges = np.array([10**6, 0, 1, 500000]), np.array([-1.0, 0, 1, 2, 6])
    tensq.bind(c=counts, e=edges)
    bars = where(inside_frame(picture(tensq, "[c, e]"))[PADDING:-PADDING, PADDING:-PADDING], BLUE)
    heights = bars.sum(axis=0)[np.arange(7) * 120 + 60]
    assert heights.tolist() == pytest.approx([420, 0, 3, 210, 210, 210, 210], abs=1)


def test_one_tall_bin_among_many_stays_visible(tensq):
    program = "{c: where(arange(100003) == 70000, 99, 1), e: arange(100004) / 8}"
    pixels = inside_frame(picture(tensq, program))[:, PADDING:-PADDING]
    assert_only_at(where(pixels[PADDING], BLUE), [70000], [100003])


@pytest.mark.parametrize("dtype", [t for t in ALL if t not in COMPLEXES], ids=str)
def test_a_map_is_lighter_where_values_are_greater(tensq, dtype):
    x = np.random.default_rng(1).permutation(35).reshape(5, 7).astype(dtype)
    pixels = draw(tensq, x)
    side = len(pixels) // 5
    cells = pixels[::side, ::side]
    assert np.array_equal(pixels, cells.repeat(side, axis=0).repeat(side, axis=1))
    lightness = (cells @ [0.2126, 0.7152, 0.0722]).ravel()
    ranks = [np.unique(v, return_inverse=True)[1] for v in (lightness, x.astype(float).ravel())]
    assert np.array_equal(*ranks)


def test_a_map_has_its_scale_beside_it(tensq):
    tensq.bind(x=[[1.0, 2.0]])
    pixels = np.asarray(picture(tensq))
    column = pixels[:, where(pixels, LOWEST).any(axis=0).nonzero()[0][-1]]
    top, bottom = (where(column, colour).nonzero()[0][0] for colour in (HIGHEST, LOWEST))
    assert len(np.unique(column[top:bottom], axis=0)) > 150


@pytest.mark.parametrize("shape", [(1024, 1024), (400, 1000), (100000, 3)], ids=str)
@pytest.mark.parametrize(("outlier", "colour"), [(50, HIGHEST), (-50, LOWEST)])
def test_a_large_map_keeps_one_outlier_and_one_of_each_mark(tensq, shape, outlier, colour):
    x = noise(*shape)
    places = [(shape[0] * i // 5, shape[1] * (5 - i) // 5) for i in range(1, 5)]
    x[tuple(zip(*places, strict=True))] = outlier, np.nan, np.inf, -np.inf
    pixels = draw(tensq, x)
    for place, shade in zip(places, (colour, NAN, PLUS, MINUS), strict=True):
        rank = 1 if shape[1] == 3 else 2
        mask = where(pixels, shade)
        assert_only_at(mask.any(axis=1) if rank == 1 else mask, place[:rank], shape[:rank])


def test_a_tiny_error_is_ringed_among_zeros_beside_a_large_one(tensq):
    x = np.zeros((1000, 1000))
    x[300, 700], x[800, 100] = 5e-324, 1e300
    pixels = draw(tensq, x)
    assert where(pixels, ZERO).mean() > 0.999
    assert where(pixels, LOWEST).sum() > 50
    assert_only_at(where(pixels, LOWEST), (300, 700), x.shape)


def test_no_cell_with_an_error_looks_like_zero(tensq):
    x = np.ones((1024, 1024), bool)
    x[::2, ::2] = False
    assert where(draw(tensq, x), HIGHEST).all()


def test_one_zero_among_ones_stays_visible(tensq):
    x = np.ones((1000, 1000), np.uint8)
    x[10, 990] = 0
    assert_only_at(where(draw(tensq, x), LOWEST), (10, 990), x.shape)


@pytest.mark.parametrize("program", ["x", "i32(x)", "x / 255", "f32(x)", "f64(x) * 2 - 7"])
def test_an_image_keeps_its_pixels(tensq, program):
    x = np.random.default_rng(2).integers(0, 256, (37, 701, 3), np.uint8)
    tensq.bind(x=x)
    assert np.array_equal(picture(tensq, program), x)


def test_a_dim_image_is_not_stretched(tensq):
    tensq.bind(x=np.array([[[1, 2, 3]]], np.uint8))
    assert np.array_equal(picture(tensq), [[[1, 2, 3]]])
    assert np.array_equal(picture(tensq, "x / 5"), [[[51, 102, 153]]])


def test_a_large_image_from_a_pipe_is_averaged_but_keeps_outliers(tensq):
    x = np.full((12, 32768, 3), 0.25, np.float32)
    x[::2] = 0.15
    x[5, 1001, 1], x[9, 2002, 2] = 1, np.nan
    tensq.bind(x=x)
    expected = np.full((3, 8192, 3), 51)
    expected[1, 250, 1], expected[2, 500] = 255, NAN
    assert np.array_equal(picture(tensq, "x", piped=True), expected)


@pytest.mark.parametrize(
    ("values", "caption"),
    [
        ("zeros(0)", "empty"),
        ("f32([0.1])", "min 0.1, max 0.1"),
        ("[-0.0, -0.0]", "min 0, max 0"),
        ("[nan, nan, nan]", "NaN: 3"),
        ("[inf, -inf]", "+inf: 1, -inf: 1"),
        ("[-1.7976931348623157e308, 1.7976931348623157e308]", "min -1.79769e+308"),
        ("[0, 5e-324]", "max 5e-324"),
        ("[1, 1 + 2e-16]", "max 1.0000000000000002"),
        ("[-2**63, 1234567891]", "min -9.22337e+18, max 1234567891"),
    ],
)
def test_odd_values_are_drawn_in_every_form(tensq, values, caption):
    forms = ["v", "v[:, None]", "v[None]", "[v, arange(len(v) + 1)]", "[[[1, 1, 1]]] * v[:, None]"]
    fields = ", ".join(f"f{i}: {form}" for i, form in enumerate(forms))
    program = f"v = array({values}); {{{fields}}}"
    tensq.output(program, "-o", "{}.png")
    tensq.output(program, "-o", "{}.txt", "--to", "plot")
    for i in range(len(forms) - 1):
        assert caption in Image.open(tensq.folder / f"f{i}.png").text["Description"]
        lines = (tensq.folder / f"f{i}.txt").read_text(encoding="utf-8").splitlines()
        assert caption.split(", ")[0] in " ".join(lines)
        assert max(map(len, lines)) <= 80
    assert Image.open(tensq.folder / "f4.png").load() is not None


@pytest.mark.parametrize("shape", [(30011,), (13, 2311), (3, 8200, 3)], ids=str)
def test_the_bytes_depend_on_no_plan_or_device(tensq, shape):
    tensq.bind(x=noise(*shape))
    for name in ("png", "plot"):
        actual = tensq.output("x * 3", "--to", name, plan="tiny", threads=3, piped=True)
        assert actual == tensq.output("x * 3", "--to", name, "--device", "cpu", threads=1)
