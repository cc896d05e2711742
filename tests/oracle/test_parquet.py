"""Parquet, from pyarrow."""

import datetime
import decimal
import os
import shutil

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from .formats import (
    NUMPY_DTYPES,
    VERSION,
    assert_members,
    assert_refuses,
    needs,
    only_reads,
    printed,
    sample,
)

pytestmark = only_reads


@pytest.mark.skipif(
    not shutil.which("micromamba") or "DUCKDB" in os.environ, reason="no conda-forge"
)
def test_it_is_built_wherever_setup_can_fetch_duckdb():
    assert "libduckdb" not in VERSION


@needs("Parquet")
def test_columns_keep_their_dtypes_and_names(tensq):
    members = {dtype.name: sample(dtype, 5000) for dtype in NUMPY_DTYPES if dtype.kind != "c"}
    members |= {"INT8": sample("i1", 5000, seed=1), 'a"; --': sample("f8", 5000)}
    (tensq.folder / "key=1").mkdir()
    pq.write_table(
        pa.table(members, metadata={"run": "7"}),
        tensq.folder / "key=1/[a]*.parquet",
        row_group_size=700,
    )
    pq.write_table(pa.table({"other": [1]}), tensq.folder / "key=1/ab.parquet")
    assert printed(tensq, "key=1/[a]*.parquet", "[keys(x), metadata(x)]") == [
        list(members),
        {"run": "7"},
    ]
    tensq.output("x", "key=1/[a]*.parquet", "-o", "all.npz")
    assert_members(tensq, "all.npz", members)


@needs("Parquet")
@pytest.mark.parametrize("has_statistics", [True, False])
def test_nulls_lists_and_text(tensq, has_statistics):
    columns = {
        "pairs": [[1.5, 2], [3, 4], [5, 6]] * 900,
        "holes": [1, None, 2**62 + 1] * 900,
        "lists": [[[1], None], None, [[], [None, 4]]] * 900,
        "city": ["Köln", None, "a name of more than twelve bytes"] * 900,
        "tags": [["b"], [], ["a", None]] * 900,
        "nothing": [[]] * 2700,
    }
    table = pa.table(columns | {"nothing": pa.array(columns["nothing"], pa.list_(pa.int8()))})
    pq.write_table(
        table, tensq.folder / "a.parquet", row_group_size=1000, write_statistics=has_statistics
    )
    assert printed(tensq, "a.parquet") == columns
    assert_members(tensq, "a.parquet", {"pairs": np.array(columns["pairs"])})
    assert printed(tensq, "a.parquet", '[(x.city == "Köln")[:3], x.city[1]]') == [
        [True, None, False],
        None,
    ]


@needs("Parquet")
def test_what_is_not_read_blocks_nothing_else(tensq):
    others = {
        "day": [datetime.date(2020, 1, 2)],
        "price": [decimal.Decimal("1.10")],
        "map": pa.array([[(1, 2)]], pa.map_(pa.int8(), pa.int8())),
    }
    pq.write_table(
        pa.table(others | {"n": pa.array([None], pa.int8())}), tensq.folder / "a.parquet"
    )
    pq.write_table(pa.table({"n": pa.array([], pa.int8())}), tensq.folder / "empty.parquet")
    assert (printed(tensq, "a.parquet", "x.n"), printed(tensq, "empty.parquet")) == (
        [None],
        {"n": []},
    )
    for key in others:
        assert_refuses(tensq, "a.parquet", f"a.parquet#{key}", program=f"x.{key} + 1")


@needs("Parquet")
def test_structures_are_records_of_columns(tensq):
    pairs = pa.map_(pa.int8(), pa.int8())
    kind = pa.struct([("map", pairs), ("half", pa.float16()), ("float", pa.float32())])
    point = {"map": [], "half": np.float16(0.5), "float": 0.1}
    jets = [[{"pt": 5, "tag": {"name": "b"}}, None], None, [{"pt": None, "tag": None}]]
    table = pa.table({"at": pa.array([point, None, point], kind), "jets": jets})
    pq.write_table(table, tensq.folder / "a.parquet")
    assert printed(tensq, "a.parquet#jets") == {
        "pt": [[5, None], None, [None]],
        "tag": {"name": [["b", None], None, [None]]},
    }
    program = "[x.at.half.dtype, x.at.float.dtype, x.at.float]"
    assert printed(tensq, "a.parquet", program) == ["float16", "float32", [0.1, None, 0.1]]
