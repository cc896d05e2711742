"""gzip and zstd around other formats, against zlib and zstandard."""

import gzip
import zlib

import pytest
import zstandard

from .command import encode_npy
from .formats import assert_reads, assert_refuses, only_reads, printed, sample

pytestmark = only_reads

PACK = {
    "gz": lambda data: gzip.compress(data, 1),
    "zst": zstandard.ZstdCompressor(write_checksum=True).compress,
}
# These stop after the first member or frame.
UNPACK = {
    "gz": lambda data: zlib.decompress(data, 31),
    "zst": lambda data: zstandard.decompress(data, 1 << 26),
}


@pytest.mark.parametrize("kind", PACK)
def test_a_long_file_streams_and_can_be_read_twice(tensq, kind):
    x = sample("u1", 2500, 2500) // 16
    content = encode_npy(x)
    (tensq.folder / "a").write_bytes(
        PACK[kind](content[:99]) + PACK[kind](b"") + PACK[kind](content[99:])
    )
    assert_reads(tensq, "a", x.max(1), "max(x, 1)")
    assert_reads(tensq, "a", x.T, "x.T")


@pytest.mark.parametrize("kind", PACK)
def test_damage_after_what_is_used_is_noticed(tensq, kind):
    packed = bytearray(PACK[kind](encode_npy(sample("u1", 5_000_000))))
    (tensq.folder / "cut").write_bytes(packed[:-1])
    packed[-100] ^= 1
    (tensq.folder / "changed").write_bytes(packed)
    assert_refuses(tensq, "cut", "cut", "truncated", program="x[0]")
    assert_refuses(tensq, "changed", "changed", "corrupt", program="x[0]")


@pytest.mark.parametrize("kind", PACK)
@pytest.mark.parametrize("extension", ["npy", "npz", "pt", "h5", "safetensors", "csv"])
def test_an_output_is_the_plain_one_compressed(tensq, kind, extension):
    program = f"reshape(arange({9e4 if extension == 'csv' else 6e5}) % 999, [-1, 30])"
    plain, packed = tensq.folder / f"a.{extension}", tensq.folder / f"a.{extension}.{kind}"
    tensq.output(program, "-o", plain.name)
    contents = set()
    for threads in (1, 3):
        tensq.output(program, "-o", packed.name, threads=threads)
        contents.add(packed.read_bytes())
    assert len(contents) == 1
    assert UNPACK[kind](contents.pop()) == plain.read_bytes()
    assert tensq.run("diff", packed.name, plain.name).returncode == 0


def test_the_inner_name_and_raw_bytes(tensq):
    (tensq.folder / "a.JSONL.GZ").write_bytes(gzip.compress(b"[1, 2]\n") + bytes(9))
    (tensq.folder / "a.bin.gz").write_bytes(gzip.compress(b"\1\2"))
    (tensq.folder / "a.bin").write_bytes(b"\x1f\x8b\x08")
    (tensq.folder / "twice").write_bytes(gzip.compress(gzip.compress(b"[1]")))
    assert printed(tensq, "a.JSONL.GZ") == [[1, 2]]
    assert printed(tensq, "a.bin.gz:u8") == [1, 2]
    assert (
        printed(tensq, "a.bin:u8")
        == printed(tensq, "a.bin.gz:u8", "x[:3]", "--from", "raw")
        == [31, 139, 8]
    )
    assert_refuses(tensq, "twice", "compressed twice")


def test_text_that_swells_far_past_the_budget_is_refused(tensq):
    (tensq.folder / "a.json.gz").write_bytes(gzip.compress(b"[" + b" " * 10_000_000) * 100)
    tensq.variables |= {"TENSQ_MEMORY": "1M"}
    assert_refuses(tensq, "a.json.gz", "256 times as long as the memory budget")
