"""Tables that NumPy, pandas and the csv module write are read, and they read what we write."""

import csv
import io
import json

import numpy as np
import pandas as pd
import pytest

from .command import decode_npy
from .dtypes import ALL, BF16

pytestmark = pytest.mark.cpu_only("text is parsed and encoded on the host")

# Older releases round floats wrongly by default, and newer ones deprecate the option.
PANDAS = tuple(int(part) for part in pd.__version__.split(".")[:2])
EXACTLY = {"float_precision": "round_trip"} if PANDAS < (3, 1) else {}

FORMULAS = ["=1+1", "+a", "-b", "@SUM(A1)", "\t=x", " =x", "'=x"]
ODD_NAMES = ["a,b", 'say "x"', "two\nlines", " pad ", "a;b", "a\tb", "#n", "[m]", "é", "'q"]
VALUE_NAMES = ["0", "1.5", "NaN", "true", "null", "2j", "%"]


def any_bits(dtype, shape, seed=0):
    """Every exponent, and for the narrow floats infinities and NaNs too."""
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    bits = np.frombuffer(np.random.default_rng(seed).bytes(size), np.uint8)
    return (bits % 2 if dtype == np.bool_ else bits).view(dtype).reshape(shape)


def assert_same(actual, expected):
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
    if expected.dtype.kind == "c":
        assert_same(actual.real, expected.real)
        assert_same(actual.imag, expected.imag)
        return
    bits = f"u{expected.dtype.itemsize}"
    both_nan = (actual != actual) & (expected != expected)
    assert np.all(both_nan | (actual.view(bits) == expected.view(bits)))


def read(tensq, request, *options, program="x"):
    tensq.bind()
    return decode_npy(tensq.output(program, request, "--to", "npy", *options))


def frame():
    rng = np.random.default_rng(1)
    real = rng.standard_normal(40) * 10.0 ** rng.integers(-30, 30, 40)
    real[[0, 7, 9]] = np.nan, np.inf, -0.0
    return pd.DataFrame(
        {
            "real": real,
            "label": ['a, "b"', "c;d\ne", "no#7", "f g"] * 10,
            "whole": rng.integers(-(2**63), 2**63, 40),
            "large": rng.integers(2**63, 2**64, 40, np.uint64),
            "truth": rng.random(40) < 0.5,
            "day": pd.date_range("2024-01-30", periods=40, freq="7h"),
        }
    )


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"delimiter": ",", "header": "a, b\nc", "footer": "end"},
        {"delimiter": "\t", "newline": "\r\n", "fmt": "%.17g"},
        {"delimiter": "; ", "fmt": "%+.3f"},
        {"fmt": "%.25E"},
        {"fmt": "%26.5g"},
    ],
    ids=str,
)
def test_reads_savetxt_as_loadtxt_does(tensq, options):
    x = np.random.default_rng(2).standard_normal((4000, 5))
    x[1:200] = any_bits(np.float64, (199, 5))
    x[5] = np.nan, np.inf, -np.inf, -0.0, 5e-324
    path = tensq.folder / "t.txt"
    np.savetxt(path, x, **options)
    expected = np.loadtxt(path, delimiter=options.get("delimiter", " ").strip() or None)
    assert_same(read(tensq, "t.txt"), expected)


@pytest.mark.parametrize("delimiter", [" ", ","])
def test_reads_complex_savetxt(tensq, delimiter):
    x = any_bits(np.complex128, (50, 3)).copy()
    x[1] = complex(np.nan, np.inf), complex(-np.inf, np.nan), complex(-0.0, -0.0)
    np.savetxt(tensq.folder / "t.txt", x, delimiter=delimiter)
    assert_same(read(tensq, "t.txt"), x)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"index": False, "lineterminator": "\r\n", "encoding": "utf-8-sig"},
        {"sep": ";", "decimal": ",", "na_rep": "n/a"},
        {"sep": "\t", "quoting": csv.QUOTE_ALL},
        {"quoting": csv.QUOTE_NONNUMERIC, "index_label": False},
        {"sep": " ", "na_rep": "NA", "index_label": "row"},
    ],
    ids=str,
)
def test_reads_pandas(tensq, options):
    table = frame()
    if options.get("index_label") is False:
        table.index = table.index.astype(str)
    table.to_csv(tensq.folder / "t.txt", **options)
    for name in ["real", "whole", "large", "truth"]:
        assert_same(read(tensq, "t.txt", program=f"x.{name}"), table[name].to_numpy())


def test_keeps_the_missing_rows_of_one_column(tensq):
    column = pd.Series([np.nan, 1.5, np.nan], name="v")
    for header in (True, False):
        column.to_csv(tensq.folder / "t.csv", index=False, header=header)
        assert_same(read(tensq, "t.csv", program="ravel(x)"), column.to_numpy())


def test_a_frame_without_names_is_its_matrix(tensq):
    x = np.random.default_rng(3).standard_normal((6, 3))
    pd.DataFrame(x).to_csv(tensq.folder / "t.csv")
    assert_same(read(tensq, "t.csv"), x)
    pd.DataFrame(x).to_csv(tensq.folder / "t.csv", index=False)
    assert b"--header" in tensq.run("x", "t.csv").stderr
    assert_same(read(tensq, "t.csv", "--header"), x)


@pytest.mark.parametrize("dtype", ALL, ids=lambda dtype: dtype.name)
def test_every_dtype_reads_back(tensq, dtype):
    x = any_bits(dtype, (3000, 7))
    tensq.bind(x=x)
    tensq.output("x", "-o", "t.csv")
    assert_same(read(tensq, f"t.csv:{dtype.name}"), x)
    path = tensq.folder / "t.csv"
    if dtype != np.bool_:
        wide = np.float32 if dtype == BF16 else dtype
        assert_same(np.loadtxt(path, wide, delimiter=",").astype(dtype), x)
    if dtype.kind != "c":
        table = pd.read_csv(path, header=None, **EXACTLY)
        assert_same(table.to_numpy().astype(dtype), x)


@pytest.mark.parametrize(("extension", "separator"), [("csv", ","), ("tsv", "\t")])
def test_a_long_record_reads_back(tensq, extension, separator):
    dtypes = {"a": np.float64, "b": np.int64, "c": np.bool_, "d": np.uint64}
    columns = {name: any_bits(dtype, (20000,)) for name, dtype in dtypes.items()}
    tensq.bind(**columns)
    texts = {tensq.output("{a: a, b: b, c: c, d: d}", "--to", extension, threads=n) for n in (1, 3)}
    assert len(texts) == 1
    path = tensq.folder / f"t.{extension}"
    path.write_bytes(texts.pop())
    table = pd.read_csv(path, sep=separator, **EXACTLY)
    assert list(table) == list(columns)
    for name, column in columns.items():
        assert_same(table[name].to_numpy(), column)
        assert_same(read(tensq, f"{path.name}#{name}"), column)
    assert_same(np.loadtxt(path, delimiter=separator, skiprows=1, usecols=0), columns["a"])


@pytest.mark.parametrize(("extension", "separator"), [("csv", ","), ("tsv", "\t")])
def test_names_read_back(tensq, extension, separator):
    every = FORMULAS + ODD_NAMES + VALUE_NAMES
    for names in [every, VALUE_NAMES, *[[name] for name in every]]:
        record = {name: [i, i + 1] for i, name in enumerate(names)}
        (tensq.folder / "t.json").write_text(json.dumps(record))
        text = tensq.output("x", "t.json", "--to", extension)
        (tensq.folder / "t").write_bytes(text)
        assert json.loads(tensq.output("x", "t")) == record
        table = pd.read_csv(io.BytesIO(text), sep=separator)
        assert list(table) == ["'" + name if name in FORMULAS else name for name in names]
        assert table.to_numpy().T.tolist() == list(record.values())
