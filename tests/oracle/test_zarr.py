"""Zarr, against the zarr package."""

import json

import numcodecs
import numpy as np
import pytest
import zarr
from zarr import codecs

from .formats import (
    NUMPY_DTYPES,
    assert_members,
    assert_reads,
    assert_refuses,
    only_reads,
    printed,
    sample,
)

pytestmark = [only_reads, pytest.mark.filterwarnings("ignore")]

STORAGES = {
    "2, raw": {"zarr_format": 2, "compressors": None},
    "2, blosc, F": {"zarr_format": 2, "compressors": numcodecs.Blosc(), "order": "F"},
    "2, shuffled": {
        "zarr_format": 2,
        "filters": [numcodecs.Shuffle(1)],
        "compressors": numcodecs.Zlib(),
    },
    "3, zstd": {},
    "3, transposed": {
        "filters": [codecs.TransposeCodec(order=(2, 0, 1)), codecs.TransposeCodec(order=(0, 2, 1))],
        "serializer": codecs.BytesCodec(endian="big"),
        "compressors": [codecs.Crc32cCodec(), codecs.GzipCodec(), codecs.Crc32cCodec()],
    },
    "3, sharded": {"shards": (8, 6, 4), "chunk_key_encoding": {"name": "v2"}},
    "3, index first": {"shards": {"shape": (4, 9, 2), "index_location": "start"}},
}


@pytest.mark.parametrize("storage", STORAGES)
def test_every_dtype_in_every_storage(tensq, storage):
    options = dict(STORAGES[storage])
    root = zarr.open_group(
        tensq.folder / "a.zarr", mode="w", zarr_format=options.pop("zarr_format", 3)
    )
    members = {}
    for dtype in NUMPY_DTYPES:
        fill = np.iinfo(dtype).max if dtype.kind in "iu" else -np.inf if dtype.kind == "f" else 1
        array = root.create_array(
            f"g/{dtype.name}",
            shape=(9, 7, 3),
            dtype=dtype,
            chunks=(4, 3, 2),
            fill_value=fill,
            **options,
        )
        array[:5, 3:] = sample(dtype, 5, 4, 3)
        members[f"g/{dtype.name}"] = array[...]
    assert_members(tensq, "a.zarr", members)


@pytest.mark.parametrize("version", [2, 3])
def test_attributes_and_text(tensq, version):
    root = zarr.open_group(tensq.folder / "a.zarr", mode="w", zarr_format=version)
    attributes = {"id": 2**63 + 1, "note": 'a "-1" \\', "deep": {"list": [1.5, None, True, "NaN"]}}
    root.attrs.update(attributes | {"nan": float("nan")})
    root.create_array("names", data=np.array(["é", "", "long"]), chunks=(2,))
    root.create_array("dates", data=np.zeros(2, "M8[s]"))
    assert (
        printed(tensq, "a.zarr", "{k: v for k, v in items(metadata(x)) if k != 'nan'}")
        == attributes
    )
    assert printed(tensq, "a.zarr/", "[isnan(metadata(x).nan), x.names]") == [
        True,
        ["é", "", "long"],
    ]
    assert_refuses(tensq, "a.zarr#dates", "a.zarr#dates", "not read")


def test_a_store_is_one_file_of_a_folder(tensq):
    for folder, chunks in (("a", (2,)), ("b", (3,))):
        zarr.create_array(tensq.folder / folder / "s.zarr", data=np.arange(5), chunks=chunks)
    assert tensq.run("diff", "a", "b").returncode == 0
    assert json.loads(tensq.output("info", "a", "--json"))["shape"] == [5]


def test_links_stay_within_the_store(tensq):
    zarr.create_array(tensq.folder / "a.zarr", data=np.ones(6, "u1"), chunks=(2,), compressors=None)
    (tensq.folder / "secret").write_bytes(b"ab")
    for chunk, target in (("1", "../../secret"), ("2", "nowhere")):
        (tensq.folder / "a.zarr/c" / chunk).unlink()
        (tensq.folder / "a.zarr/c" / chunk).symlink_to(target)
    assert_reads(tensq, "a.zarr", np.ones(2, "u1"), "x[:2]")
    assert_refuses(tensq, "a.zarr", "outside", program="x[2]")
    assert_refuses(tensq, "a.zarr", "nowhere", program="x[4]")


@pytest.mark.parametrize("key", ["shape", "unit"])
def test_a_key_that_comes_twice_is_refused(tensq, key):
    zarr.create_array(tensq.folder / "a.zarr", data=np.arange(8), attributes={"unit": "m"})
    document = tensq.folder / "a.zarr/zarr.json"
    document.write_text(document.read_text().replace(f'"{key}"', f'"{key}": [4], "{key}"'))
    assert_refuses(tensq, "a.zarr", f"the key '{key}' comes twice")


def test_a_damaged_index_is_noticed(tensq):
    zarr.create_array(
        tensq.folder / "a.zarr", data=np.arange(1, 9), chunks=(2,), shards=(8,), compressors=None
    )
    shard = tensq.folder / "a.zarr/c/0"
    content = bytearray(shard.read_bytes())
    content[-68] ^= 16
    shard.write_bytes(content)
    assert_refuses(tensq, "a.zarr", "a.zarr/c/0", "checksum")
