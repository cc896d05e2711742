"""Images, against Pillow and tifffile."""

import numpy as np
import pytest
import tifffile
from PIL import Image, PngImagePlugin

from .compare import assert_same
from .formats import (
    NUMPY_DTYPES,
    assert_reads,
    assert_refuses,
    only_reads,
    printed,
    read,
    sample,
    write,
)

pytestmark = only_reads

TIFF_DTYPES = [dtype for dtype in NUMPY_DTYPES if dtype.kind != "b"]


@pytest.mark.parametrize(
    ("dtype", "channels"), [("u1", ()), ("u2", ()), ("u1", (2,)), ("u1", (3,)), ("u1", (4,))]
)
@pytest.mark.parametrize("name", ["a.png", "a.tif"])
def test_pillow_and_tensq_read_each_other(tensq, name, dtype, channels):
    x = sample(dtype, 131, 77, *channels)
    Image.fromarray(x).save(tensq.folder / name)
    assert_reads(tensq, name, x)
    with Image.open(write(tensq, name, x[::-1], "--to", "image")) as image:
        assert_same(np.asarray(image), x[::-1], name)


@pytest.mark.parametrize("name", ["a.png", "a.tif"])
def test_palettes_are_expanded_and_bits_unpacked(tensq, name):
    image = Image.fromarray(sample("u1", 9, 13, 3)).quantize(11)
    image.save(tensq.folder / name)
    assert_reads(tensq, name, image.convert("RGB"))
    Image.fromarray(sample("?", 9, 13)).save(tensq.folder / name)
    assert_reads(tensq, name, sample("?", 9, 13).astype("u1"))


def test_png_text_is_metadata(tensq):
    texts = PngImagePlugin.PngInfo()
    texts.add_text("prompt", "a cat")
    Image.new("L", (2, 2)).save(tensq.folder / "a.png", pnginfo=texts)
    assert printed(tensq, "a.png", "metadata(x)") == {"prompt": "a cat"}


@pytest.mark.parametrize(
    "options",
    [
        {"byteorder": ">", "rowsperstrip": 7},
        {"tile": (16, 32), "compression": "zlib", "predictor": True},
        {"planarconfig": "separate", "rowsperstrip": 5, "bigtiff": True},
    ],
)
def test_tiff_pages_stack(tensq, options):
    x = sample("u2", 4, 37, 53, 3)
    stored = np.moveaxis(x, 3, 1) if "planarconfig" in options else x
    tifffile.imwrite(tensq.folder / "a.tif", stored, photometric="rgb", **options)
    assert_reads(tensq, "a.tif", x)
    assert_reads(tensq, "a.tif", x[::-1, 30, 5:], "x[::-1, 30, 5:]", plan="tiny")


def test_tiff_pages_that_differ_are_refused(tensq):
    with tifffile.TiffWriter(tensq.folder / "a.tif") as f:
        f.write(sample("u1", 8, 8))
        f.write(sample("u1", 4, 4), subfiletype=1)
    assert_reads(tensq, "a.tif", sample("u1", 8, 8))
    tifffile.imwrite(tensq.folder / "a.tif", sample("u1", 5, 8), append=True)
    assert_refuses(tensq, "a.tif", "pages differ")


@pytest.mark.parametrize("dtype", TIFF_DTYPES, ids=str)
def test_tifffile_reads_what_is_written(tensq, dtype):
    for shape in ((3, 5, 7), (2, 5, 7, 3)):
        x = sample(dtype, *shape)
        assert_same(tifffile.imread(write(tensq, "a.tiff", x)), x, dtype)
        assert_reads(tensq, "a.tiff", x)


@pytest.mark.parametrize(
    ("name", "options"), [("a.jpg", {"progressive": True}), ("a.tif", {"compression": "jpeg"})]
)
def test_jpeg_is_near_that_of_pillow(tensq, name, options):
    smooth = Image.fromarray(sample("u1", 4, 5, 3)).resize((53, 37), Image.Resampling.BICUBIC)
    smooth.save(tensq.folder / name, **options)
    with Image.open(tensq.folder / name) as image:
        np.testing.assert_allclose(read(tensq, name).astype(int), np.asarray(image), atol=2)


def test_what_an_image_cannot_hold(tensq):
    np.save(tensq.folder / "x.npy", sample("f4", 2, 3))
    assert_refuses(tensq, "x.npy", "uint8", options=("-o", "a.png", "--to", "image"))
    assert_refuses(tensq, "x.npy", "(6,)", program="ravel(x)", options=("-o", "a.tif"))
    assert_refuses(tensq, "x.npy", "JPEG", program="u8(abs(x))", options=("-o", "a.jpg"))


def test_tiff_samples_of_twelve_bits(tensq):
    path = tensq.folder / "a.tif"
    tifffile.imwrite(path, np.uint8([[0x12, 0x3A, 0xBC, 0xFF, 0xF0]] * 2), metadata=None)
    with tifffile.TiffFile(path, mode="r+b") as f:
        f.pages[0].tags["BitsPerSample"].overwrite(12)
        f.pages[0].tags["ImageWidth"].overwrite(3)
    assert_reads(tensq, "a.tif", np.uint16([[0x123, 0xABC, 0xFFF]] * 2))
