"""Reading what NumPy and the safetensors package write, and having them read what we write."""

import io
import json
import sys
import zipfile

import numpy as np
import pytest
import safetensors.numpy

from .archives import (
    SAVERS,
    assert_same,
    can_hold,
    header_of,
    one_of_each,
    record,
    savez,
    values,
    zipped,
)
from .command import encode_npy
from .dtypes import ALL, BF16, F32, I32, I64, U8

NAMES = ["a b", "é/层.0", 'q"\\\n', "../up", "a.npy", "a", "", "A"]


def large_arrays():
    """Too large to be computed ahead, or for a pipe to be held in memory."""
    rng = np.random.default_rng(1)
    return {
        "odd": values(U8, (1001,)),
        "w": np.arange(1200 * 1000, dtype=I32).reshape(1200, 1000) % 1009,
        "v": rng.integers(0, 9, 50_000).astype(F32),
    }


@pytest.fixture(scope="module", params=SAVERS)
def large(request):
    return SAVERS[request.param](large_arrays())


@pytest.mark.parametrize("piped", [False, True])
@pytest.mark.parametrize("kind", SAVERS)
def test_reads_every_dtype(tensq, kind, piped):
    arrays = one_of_each([dtype for dtype in ALL if can_hold(kind, dtype)])
    arrays |= {name: values(I64, (2,), seed) for seed, name in enumerate(NAMES)}
    data = SAVERS[kind](arrays)
    if kind == "safetensors":
        arrays = {key: arrays[key] for key in header_of(data) if key != "__metadata__"}
    tensq.bind_files({"x": data})
    assert_same(record(tensq, piped=piped), arrays)


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
def test_reads_members_in_any_storage_order(tensq, method):
    x = values(F32, (3, 4, 5))
    members = [("f.npy", encode_npy(x, fortran=True)), ("b", encode_npy(x, big_endian=True))]
    tensq.bind_files({"x": zipped([("folder/", b""), *members], method)})
    assert_same(record(tensq), {"f": x, "b": x})


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_reads_what_numpy_writes_to_a_pipe(tensq, save):
    class Unseekable(io.BytesIO):
        def seek(self, *_):
            raise OSError

    arrays, stream = one_of_each([F32]), Unseekable()
    save(stream, **arrays)
    assert b"PK\7\10" in stream.getvalue()
    tensq.bind_files({"x": stream.getvalue()})
    assert_same(record(tensq), arrays)


PATTERNS = [
    "x.w",
    "x.w.T",
    "x.w[::-1]",
    "x.w[1100:, 3::7]",
    "x.w[1:] - x.w[:-1]",
    "np.sum(x.w, axis=0) + x.w[np.argmax(x.v)]",
    "np.concatenate([x.w[600:], x.w[:600]]) + np.max(x.w)",
]


@pytest.mark.parametrize("program", PATTERNS)
def test_reads_a_large_member_in_any_order(tensq, large, program):
    x = type("Record", (), large_arrays())
    tensq.bind_files({"x": large})
    expected = eval(program, {"np": np, "x": x})
    assert_same(tensq.tensor(program, threads=5), expected)


def test_reads_pieces_backward_and_from_a_pipe(tensq, large):
    tensq.bind_files({"x": large})
    pieces = ", ".join(f"x.w[{i}:{i + 100}]" for i in range(1100, -1, -100))
    tensq.output(f"[{pieces}]", "-o", "out.npz", piped=True)
    with np.load(tensq.folder / "out.npz") as back:
        assert_same(np.concatenate([*back.values()][::-1]), large_arrays()["w"])


@pytest.fixture(scope="module", params=["stored", "deflated"])
def with_wrong_crc(request):
    data = SAVERS[request.param](large_arrays())
    crc = zipfile.ZipFile(io.BytesIO(data)).getinfo("w.npy").CRC
    return data.replace(crc.to_bytes(4, "little"), (crc ^ 1).to_bytes(4, "little"))


@pytest.mark.parametrize("program", ["sum(x.w)", "sum(x.w, 0)", *PATTERNS[:3], PATTERNS[4]])
def test_a_wrong_crc_is_found_in_any_order(tensq, with_wrong_crc, program):
    tensq.bind_files({"x": with_wrong_crc})
    done = tensq.run(program, "-o", "out.npy", threads=5)
    assert done.returncode == 2
    assert b"x.npy#w: corrupt: its CRC" in done.stderr
    assert not (tensq.folder / "out.npy").exists()


def test_a_flipped_bit_is_found_in_any_place(tensq):
    data = savez(large_arrays())
    start = data.index(large_arrays()["w"].tobytes())
    for place in [0, 262_143, 262_144, 3_000_000, 4_799_999]:
        flipped = bytearray(data)
        flipped[start + place] ^= 4
        tensq.bind_files({"x": bytes(flipped)})
        assert b"CRC" in tensq.run("sum(x.w)", threads=3).stderr
    assert_same(tensq.tensor("x.v"), large_arrays()["v"])


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_one_bad_member_leaves_the_others(tensq):
    good = values(F32, (5,))
    pickled = io.BytesIO()
    np.save(pickled, np.array([{}, 1], object))
    members = {
        "pickle": (pickled.getvalue(), "pickled"),
        "text": (np.array(["ab"]), "text"),
        "dates": (np.array(["2020-01-01"], "M8[D]"), "dates"),
        "short": (encode_npy(good)[:-1], "truncated"),
        "long": (encode_npy(good) + b"\0", "1 trailing bytes"),
        "empty": (b"", "empty"),
        "notes": (b"a few words, and no array", "not an .npy file"),
        "twice": (good, "several members"),
    }
    pairs = [(f"{name}.npy", x) for name, (x, _) in members.items()]
    buffer = io.BytesIO(zipped([*pairs, ("twice.npy", good), ("good.npy", good)]))
    with zipfile.ZipFile(buffer, "a", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("bzip.npy", encode_npy(good))
    tensq.bind_files({"x": buffer.getvalue()})
    assert_same(tensq.tensor("x.good"), good)
    assert json.loads(tensq.output("keys(x)")) == [*members, "good", "bzip"]
    for name, (_, cause) in (members | {"bzip": (None, "method 12")}).items():
        message = tensq.error(f"x.{name} + 1")
        assert cause in message and "x.npy" in message and name in message


def test_reads_shards(tensq):
    arrays = {f"layer.{i}": values(F32, (3000,), i) for i in range(6)}
    places = {key: f"part-{i % 3}.safetensors" for i, key in enumerate(arrays)}
    (tensq.folder / "model").mkdir()
    for name in set(places.values()):
        part = {key: x for key, x in arrays.items() if places[key] == name}
        safetensors.numpy.save_file(part, tensq.folder / "model" / name)
    index = "model/model.safetensors.index.json"
    (tensq.folder / index).write_text(json.dumps({"metadata": {}, "weight_map": places}))
    assert_same(
        safetensors.numpy.load(tensq.output("x", index, "--to", "safetensors"))["layer.4"],
        arrays["layer.4"],
    )
    assert tensq.output("x", index, "--to", "npz") == written_by_numpy(arrays)


def written_by_numpy(arrays):
    if sys.version_info < (3, 11, 4):
        pytest.skip("zipfile wrote other local headers before Python 3.11.4")
    return savez(arrays)


def bind_as_record(tensq, arrays):
    tensq.bind(**{f"a{i}": x for i, x in enumerate(arrays.values())})
    return "{" + ", ".join(f"{json.dumps(key)}: a{i}" for i, key in enumerate(arrays)) + "}"


def both_outputs(tensq, program, extension):
    """The bytes of a file, which a pipe must get too."""
    tensq.output(program, "-o", f"out.{extension}", threads=3)
    data = (tensq.folder / f"out.{extension}").read_bytes()
    assert tensq.output(program, "--to", extension, threads=2) == data
    return data


def test_numpy_reads_our_npz(tensq):
    arrays = one_of_each(ALL) | large_arrays() | dict.fromkeys(NAMES, values(I32, (3,)))
    with np.load(io.BytesIO(both_outputs(tensq, bind_as_record(tensq, arrays), "npz"))) as back:
        assert back.zip.testzip() is None
        assert_same(dict(back), arrays)


def test_our_npz_is_that_of_savez(tensq):
    arrays = one_of_each([dtype for dtype in ALL if dtype != BF16]) | {"é": values(U8, (1,))}
    assert both_outputs(tensq, bind_as_record(tensq, arrays), "npz") == written_by_numpy(arrays)
    w = large_arrays()["w"]
    tensq.bind(w=w)
    expected = {"arr_0": w.T.copy(), "arr_1": np.stack([w[0], w[1]]), "arr_2": np.array(2.5)}
    assert both_outputs(tensq, "[w.T, [w[0], w[1]], 2.5]", "npz") == written_by_numpy(expected)
    assert both_outputs(tensq, "w", "npz") == written_by_numpy({"arr_0": w})
    assert both_outputs(tensq, "{}", "npz") == written_by_numpy({})


def test_the_safetensors_package_reads_ours(tensq):
    arrays = one_of_each([dtype for dtype in ALL if can_hold("safetensors", dtype)])
    arrays |= large_arrays() | dict.fromkeys(NAMES, values(I32, (3,)))
    data = both_outputs(tensq, bind_as_record(tensq, arrays), "safetensors")
    with safetensors.safe_open(tensq.folder / "out.safetensors", "np") as back:
        assert sorted(back.keys()) == sorted(arrays)
        assert_same({key: back.get_tensor(key) for key in arrays}, arrays)
    header = header_of(data)
    assert list(header) == list(arrays)
    assert int.from_bytes(data[:8], "little") % 8 == 0
    assert all(header[key]["data_offsets"][0] % x.itemsize == 0 for key, x in arrays.items())
    assert safetensors.numpy.load(both_outputs(tensq, "{}", "safetensors")) == {}


@pytest.mark.parametrize("dtype", ALL, ids=str)
def test_raw_bytes_are_those_of_tofile(tensq, dtype):
    x = values(dtype, (4, 3))
    tensq.bind(a=x)
    assert both_outputs(tensq, "a.T", "raw") == x.T.tobytes()
    tensq.bind()
    back = tensq.output("x.T", f"out.raw:{dtype.name}:-1x4", "--to", "npy")
    assert back == encode_npy(x).replace(b"|V2", b"<V2")
