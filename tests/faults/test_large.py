"""Tensors of more than 2^32 elements, from formulas and from sparse files.

Each case would give another answer if an index, a count or an offset wrapped at 2^31 or 2^32."""

import io
import json
import os
import struct
import tempfile
import zipfile
from pathlib import Path

import numpy as np
import pytest
from cli.shell import SANITIZED

from .rig import MEMORY_FOLDER

ROWS, COLUMNS = 2**16 + 1, 2**16
SIZE, EDGE = ROWS * COLUMNS, 2**32
MARKS = {5: 1, 2**31 + 1: 2, EDGE - 1: 3, EDGE + 7: 9, SIZE - 1: 4}

whole = pytest.mark.skipif(SANITIZED, reason="it goes through every element")
by_hand = pytest.mark.skipif(not os.environ.get("FAULTS_ALL"), reason="it is slow: set FAULTS_ALL")


def npy_header(shape, descr="|u1", fortran_order=False):
    file = io.BytesIO()
    header = {"descr": descr, "fortran_order": fortran_order, "shape": shape}
    np.lib.format.write_array_header_1_0(file, header)
    return file.getvalue()


def write_sparse(path, header, marks):
    with open(path, "wb") as file:
        file.write(header)
        for index, value in marks.items():
            file.seek(len(header) + index)
            file.write(bytes([value]))


@pytest.fixture(scope="module")
def folder():
    with tempfile.TemporaryDirectory(prefix="tensq-large-", dir=MEMORY_FOLDER) as name:
        entry = {"a": {"dtype": "U8", "shape": [SIZE], "data_offsets": [0, SIZE]}}
        text = json.dumps(entry).encode()
        headers = {
            "x.npy": npy_header((SIZE,)),
            "x.bin": b"",
            "x.safetensors": struct.pack("<Q", len(text)) + text,
            "mask.npy": npy_header((SIZE,), "|b1"),
            "fortran.npy": npy_header((COLUMNS, ROWS), fortran_order=True),
        }
        for file, header in headers.items():
            write_sparse(Path(name) / file, header, MARKS)
        write_sparse(Path(name) / "y.npy", headers["x.npy"], MARKS | {EDGE + 7: 6})
        yield name


@pytest.fixture
def output(shell, folder):
    return lambda script: shell.output(f"cd {folder}; export TENSQ_MEMORY=512M; {script}")


M = f"x.reshape({ROWS}, {COLUMNS})"
A = f"arange({SIZE})"

PARTS = [
    (f"[len(x), x[{EDGE + 7}], x[-1], x[7]]", [SIZE, 9, 4, 0]),
    (f"x[{EDGE - 2}:{EDGE + 1}]", [0, 3, 0]),
    (f"x[7::{2**31}]", [0, 0, 9]),
    (f"x[::-1][{SIZE - 6}]", 1),
    (f"x[[{EDGE + 7}, 7, -1, {2**31 + 1}, {5 - SIZE}]]", [9, 0, 4, 2, 1]),
    (f"sum(x[{EDGE} + arange(9999) % 8])", 9 * (9999 // 8)),
    (f"argmax(chunk(x, {ROWS})[-1])", 7),
    (f"[len(p) for p in split(x, [{EDGE + 1}])]", [EDGE + 1, COLUMNS - 1]),
    (f"narrow(x, 0, {EDGE + 6}, 2)", [0, 9]),
    (f"{M}.T[7, -2:]", [0, 9]),
    (f"{M}.T[-1:, -2:] + 1", [[4, 5]]),
    (f"argmax({M}[:, 7])", ROWS - 1),
    (f"{M}[[-1, 0], [7, 5]]", [9, 1]),
    (f"load_tile({M}, [2, 4], [{ROWS // 2}, 1], pad=8)", [[0, 0, 0, 9], [8, 8, 8, 8]]),
    (f"roll(x, 3)[{EDGE + 10}]", 9),
    (f"concat([x, x])[{SIZE + EDGE + 7}]", 9),
    (f"pad(x, 2)[{EDGE + 9}]", 9),
    (f"(x + {A})[{EDGE + 7}]", EDGE + 16),
    (f"diff(x)[{EDGE + 6}]", 9),
    (f"(x[:, None] * [1, 2])[{EDGE + 7}]", [9, 18]),
    (f"[repeat(x, 2)[{2 * EDGE + 15}], tile(x, 2)[-1]]", [9, 4]),
    (f"x[-1] * linspace(0, {2 * EDGE}, {2 * EDGE + 1})[{EDGE + 3}]", 4.0 * (EDGE + 3)),
    (f"x[-1] * eye({ROWS + 1}, dtype=u8)[-1, -2:]", [0, 4]),
    (f"x[-1] * (rand([{SIZE}], seed=1)[{EDGE + 5}] != rand([6], seed=1)[5])", 4),
]


@pytest.mark.parametrize(("program", "expected"), PARTS)
def test_a_part_is_found(output, program, expected):
    assert json.loads(output(f"tensq '{program}' x.npy")) == expected


@pytest.mark.parametrize(
    ("source", "index"),
    [
        ("x.bin:u8", EDGE + 7),
        (f"x.bin:u8:-1x{COLUMNS}", f"{ROWS - 1}, 7"),
        ("x.safetensors#a", EDGE + 7),
        ("fortran.npy", f"7, {ROWS - 1}"),
    ],
)
def test_every_format_reaches_its_end(output, source, index):
    assert output(f"tensq 'x[{index}]' {source}") == "9\n"


TOTAL = sum(MARKS.values())

WHOLES = [
    pytest.param("[sum(x), argmax(x)]", "x.npy", [TOTAL, EDGE + 7], marks=whole),
    pytest.param("nonzero(x)[0]", "mask.npy", list(MARKS), marks=whole),
    *(
        pytest.param(*case, marks=by_hand)
        for case in [
            ("x[y]", "x.npy mask.npy", list(MARKS.values())),
            ("count_nonzero(x == 0)", "<(cat x.npy)", SIZE - len(MARKS)),
            (f"argmax(max({M}, 1))", "x.npy", ROWS - 1),
            (f"sum({M}, 0)[[5, 7, -1]]", "x.npy", [1, 9, 7]),
            (f"argmax({M}.T)", "x.npy", 8 * ROWS - 1),
            (f"sum(unflatten(x, [{SIZE - 1}, 1]), 1)", "x.npy", [TOTAL - 4, 4]),
            ("mean(x)", "x.npy", TOTAL / SIZE),
            ("topk(x, 2)[1]", "x.npy", [EDGE + 7, SIZE - 1]),
            ("bincount(x)[:2]", "x.npy", [SIZE - len(MARKS), 1]),
            (f"argmax({M} @ ones([{COLUMNS}], u8))", "x.npy", ROWS - 1),
            (f"num(unflatten(x, [{EDGE + 1}, {COLUMNS - 1}]))", "x.npy", [EDGE + 1, COLUMNS - 1]),
            (f"f64(sum(ones([{SIZE}], f32)))", "", SIZE),
            (f"sum({A} >> 32)", "", COLUMNS),
            (f"searchsorted({A}[::{COLUMNS}], {EDGE})", "", ROWS - 1),
            (f"argmin(arange({ROWS})[:, None] * -1 + zeros([{COLUMNS}], i8))", "", EDGE),
        ]
    ),
]


@pytest.mark.parametrize(("program", "sources", "expected"), WHOLES)
def test_every_element_counts(output, program, sources, expected):
    assert json.loads(output(f"tensq '{program}' {sources}")) == expected


@by_hand
def test_a_difference_is_found(output):
    report = json.loads(output("tensq diff x.npy y.npy --json || (($? == 1))"))["tensors"][0]
    assert (report["size"], report["mismatches"], report["worst_index"]) == (SIZE, 1, [EDGE + 7])


@by_hand
def test_statistics_count_every_element(output):
    report = json.loads(output("tensq stats --json x.npy"))
    assert (report["bytes"], report["zeros"], report["max"]) == (SIZE, SIZE - len(MARKS), 9)
    assert report["mean"] == TOTAL / SIZE


@by_hand
def test_a_scan_reaches_the_end(output):
    tail = output("tensq 'cumsum(x, dtype=u8)' x.npy --to raw | tail -c 2 | od -An -tu1")
    assert tail.split() == [str(TOTAL - 4), str(TOTAL)]


@by_hand
@pytest.mark.parametrize(("format", "same"), [("npy", "x.npy"), ("raw", "x.bin")])
def test_a_copy_is_the_same(output, format, same):
    output(f"tensq x x.safetensors#a --to {format} | cmp - {same}")


@by_hand
def test_an_archive_is_written_past_4_gib(output, shell):
    """Only the blocks that are not zero reach the disk."""
    path = shell.folder / "m.npz"
    output(f"tensq '{{a: x, b: [1, 2]}}' x.npy --to npz | cp --sparse=always /dev/stdin {path}")
    with np.load(path) as back, zipfile.ZipFile(path) as archive:
        assert back["b"].tolist() == [1, 2]
        assert archive.getinfo("a.npy").file_size == len(npy_header((SIZE,))) + SIZE
    assert output(f"tensq 'x.a[{EDGE + 7}]' {path}") == "9\n"
