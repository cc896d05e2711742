"""Structured .npy files, whose fields must be what NumPy gives for them."""

import io
import zipfile

import numpy as np
import pytest

from .archives import assert_same, record, values, zipped

POINT = np.dtype([("x", ">f4"), ("flag", "?"), ("ids", "<u2", (2,))], align=True)
DTYPES = {
    "packed": np.dtype([("a", "i1"), ("b", "<f8"), ("c", ">i4"), ("d", ">c8"), ("e", "<f2")]),
    "aligned": np.dtype([("a", "u1"), ("b", "<c16"), ("c", ">u2")], align=True),
    "holes": np.dtype(
        {"names": ["a", "b"], "formats": ["<i2", "<f4"], "offsets": [3, 9], "itemsize": 20}
    ),
    "alone": np.dtype([("a", "<f4", (2,))]),
    "subarrays": np.dtype([("a", "u1", (2, 3)), ("none", "<f4", (0,)), ("b", ">i8", (1,))]),
    "nested": np.dtype([("t", "<i8"), ("p", POINT), ("ps", POINT, (3,)), ("r", [("q", POINT)])]),
    "subarray of subarrays": np.dtype([("a", np.dtype(("<i2", (2,))), (3,)), ("b", "u1")]),
    "titles": np.dtype([(("A title", "a"), "<i4"), ("b", "<f4")]),
    "escapes": np.dtype([(name, "u1") for name in ["it's", "\"'", "a\\b\n\x01", "é", "n" * 99]]),
    "version 3": np.dtype([("温度", "<f4"), ("é\u200b\U0001f600\U000e0001", "u1")]),
}

pytestmark = pytest.mark.filterwarnings("ignore:Stored array in format 3.0")


def filled(dtype, shape, order="C"):
    x = np.zeros(shape, dtype, order)
    seeds = iter(range(1000))

    def fill(part):
        for name in part.dtype.names or ():
            fill(part[name])
        if not part.dtype.names:
            part[...] = values(part.dtype.newbyteorder("="), part.shape, next(seeds))

    fill(x)
    return x


def fields(x):
    return {name: fields(x[name]) for name in x.dtype.names} if x.dtype.names else x


def saved(x):
    buffer = io.BytesIO()
    np.save(buffer, x)
    return buffer.getvalue()


@pytest.mark.parametrize("name", DTYPES)
def test_reads_every_field(tensq, name):
    layouts = [((), "C"), ((0, 2), "C"), ((5,), "C"), ((3, 4), "C"), ((2, 3, 4), "F")]
    arrays = {f"a{i}": filled(DTYPES[name], *layout) for i, layout in enumerate(layouts)}
    tensq.bind_files({key: saved(x) for key, x in arrays.items()})
    program = "{" + ", ".join(f"{key}: {key}" for key in arrays) + "}"
    assert_same(record(tensq, program), {key: fields(x) for key, x in arrays.items()})


@pytest.mark.parametrize("holder", ["file", "pipe", zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
def test_reads_long_fields(tensq, holder):
    wide = np.dtype([("id", "<i4"), ("image", ">f4", (130, 130)), ("ps", POINT, (2,))])
    arrays = {"c": filled(DTYPES["nested"], (10_000,)), "f": filled(wide, (2, 3), "F")}
    arrays["w"] = filled(wide, (8,))
    if isinstance(holder, str):
        tensq.bind_files({key: saved(x) for key, x in arrays.items()})
        prelude = ""
    else:
        tensq.bind_files({"x": zipped([(f"{k}.npy", saved(x)) for k, x in arrays.items()], holder)})
        prelude = "c, f, w = values(x); "
    c, f, w = arrays.values()
    expected = {
        "c.t": c["t"],
        "c.ps.ids": c["ps"]["ids"],
        "c.ps.x.T[:, 7::3]": c["ps"]["x"].T[:, 7::3],
        "f.image[1:]": f["image"][1:],
        "f.ps.flag": f["ps"]["flag"],
        "w.image": w["image"],
        "w.id": w["id"],
    }
    actual = tensq.tensors(list(expected), prelude, piped=holder == "pipe", threads=3)
    assert_same(dict(zip(expected, actual, strict=True)), expected)


def test_one_field_streams(tensq):
    x = filled(DTYPES["nested"], (100_000,))
    tensq.variables = tensq.variables | {"TMPDIR": "/nonexistent"}
    tensq.bind_files({"x": saved(x)})
    assert_same(tensq.tensor("x.ps.x", piped=True), x["ps"]["x"])
    assert_same(tensq.tensor("x.t", piped=True), x["t"])


def test_a_field_of_another_type_leaves_the_others(tensq):
    others = {
        "M8[ns]": "dates",
        "g": "long doubles",
        "V3": "void",
    }
    x = np.zeros(4, [*[(f"o{i}", code) for i, code in enumerate(others)], ("n", "<i2")])
    x["n"] = [1, -2, 3, 4]
    tensq.bind_files({"x": saved(x)})
    assert_same(tensq.tensor("x.n"), x["n"])
    for i, cause in enumerate(others.values()):
        message = tensq.error(f"x.o{i}")
        assert f"x.npy#o{i}" in message and cause in message


def test_an_object_field_makes_the_file_a_pickle(tensq):
    tensq.bind_files({"x": saved(np.zeros(2, [("n", "<i2"), ("r", [("o", "O")])]))})
    assert "pickle" in tensq.error("x.n")
