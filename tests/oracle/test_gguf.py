"""GGUF, against the gguf package."""

import json

import gguf
import numpy as np
import pytest

from .formats import assert_members, assert_reads, assert_refuses, only_reads, printed, read, sample

QUANTISED = "Q4_0 Q4_1 Q5_0 Q5_1 Q8_0 Q2_K Q3_K Q4_K Q5_K Q6_K IQ4_NL IQ4_XS MXFP4"


def save(path, tensors, add_metadata=lambda writer: None, **options):
    """`tensors` has an array, or the bytes of its blocks and their type, for each name."""
    writer = gguf.GGUFWriter(path, "test", **options)
    add_metadata(writer)
    for name, x in tensors.items():
        blocks, kind = x if isinstance(x, tuple) else (x, None)
        writer.add_tensor(name, blocks, raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def random_blocks(name, *shape):
    kind = gguf.GGMLQuantizationType[name]
    return sample("u1", *shape[:-1], shape[-1] * gguf.GGML_QUANT_SIZES[kind][1]), kind


@pytest.mark.parametrize("name", QUANTISED.split())
def test_any_bytes_dequantise_bit_for_bit(tensq, name):
    blocks = random_blocks(name, 2, 70, 3)
    save(tensq.folder / "a.gguf", {"w": blocks})
    expected = gguf.quants.dequantize(*blocks)
    expected[np.isnan(expected)] = np.nan
    assert_reads(tensq, "a.gguf#w", expected)
    assert_reads(tensq, "a.gguf", expected[1, 3:9, 19:-7].T, "x.w[1, 3:9, 19:-7].T", plan="tiny")
    assert_reads(tensq, "a.gguf", expected[0][[69, 4]], "x.w[0][[69, 4]]")
    row = json.loads(tensq.output("info", "a.gguf", "--json"))
    assert (row["dtype"], row["stored"], row["bytes"]) == ("float32", name, blocks[0].size)


@only_reads
def test_a_few_rows_of_a_large_tensor_need_little_memory(tensq):
    blocks, kind = random_blocks("Q4_K", 30000, 4)
    save(tensq.folder / "a.gguf", {"w": (blocks, kind)})
    tensq.variables |= {"TENSQ_MEMORY": "16M", "TMPDIR": "/dev/null"}
    for picks in ("[29999, 5]", "7:9, 300:700", "::5000, 3"):
        expected = eval(f"gguf.quants.dequantize(blocks, kind)[{picks}]")
        np.testing.assert_array_equal(read(tensq, "a.gguf#w", f"x[{picks}]"), expected)


@only_reads
def test_metadata_and_types_that_are_not_read(tensq):
    def add_metadata(writer):
        writer.add_uint64("a.count", 2**64 - 1)
        writer.add_float32("a.epsilon", 1e-5)
        writer.add_array("tokens", ["b", "é", ""] * 20)
        writer.add_array("grid", [[1, 2], [3]])

    save(
        tensq.folder / "a.gguf",
        {"odd": random_blocks("IQ2_XS", 1, 1), "w": sample("f2", 3)},
        add_metadata,
    )
    program = "m = metadata(x); [m.a, m.tokens[:3], m.grid, m.general.architecture]"
    expected = [{"count": 2**64 - 1, "epsilon": 1e-5}, ["b", "é", ""], [[1, 2], [3]], "test"]
    assert printed(tensq, "a.gguf", program) == expected
    assert b"tokens = text (60,)" in tensq.output("info", "a.gguf")
    assert_refuses(tensq, "a.gguf#odd", "a.gguf#odd", "IQ2_XS")
    tensq.output("x.w", "a.gguf", "-o", "w.safetensors")
    assert printed(tensq, "w.safetensors", "metadata(x).grid") == "[[1,2],[3]]"


@only_reads
def test_a_split_model_needs_all_its_files(tensq):
    tensors = {f"w{i}": sample("f4", 2, 3, seed=i) for i in range(5)}
    save(tensq.folder / "m.gguf", tensors, split_max_tensors=2)
    assert_members(tensq, "m-00001-of-00003.gguf", tensors)
    (tensq.folder / "m-00003-of-00003.gguf").unlink()
    assert_refuses(tensq, "m-00001-of-00003.gguf", "m-00003-of-00003.gguf")
