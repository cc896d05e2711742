"""HDF5, against h5py."""

import io

import h5py
import hdf5plugin
import numpy as np
import pytest

from .compare import assert_same
from .dtypes import BF16
from .formats import (
    NUMPY_DTYPES,
    assert_members,
    assert_reads,
    assert_refuses,
    only_reads,
    printed,
    sample,
)

pytestmark = only_reads

# Once netCDF4 is imported, h5py would find its filters, which are for another libhdf5.
hdf5plugin.register(force=True)

STORAGES = {
    "contiguous": {},
    "chunks": {"chunks": (3, 7, 2)},
    "deflate": {"chunks": (4, 19, 5), "compression": "gzip", "shuffle": True, "fletcher32": True},
    "lzf": {"chunks": (9, 4, 3), "compression": "lzf"},
    "zstd": {"chunks": (2, 8, 5), **hdf5plugin.Zstd()},
    "blosc": {"chunks": (11, 19, 4), **hdf5plugin.Blosc()},
}


def create(tensq, name="a.h5", **options):
    return h5py.File(tensq.folder / name, "w", **options)


@pytest.mark.parametrize("storage", STORAGES)
def test_every_dtype_in_every_storage(tensq, storage):
    members = {dtype.name: sample(dtype, 11, 19, 5) for dtype in NUMPY_DTYPES}
    members["big"] = sample("f8", 11, 19, 5).astype(">f8")
    members["runs"] = np.arange(11 * 19 * 5).reshape(11, 19, 5) // 50
    with create(tensq, userblock_size=1024) as f:
        for key, x in members.items():
            f.create_dataset(key, data=x, **STORAGES[storage])
    assert_members(tensq, "a.h5", members)
    assert_reads(tensq, "a.h5", members["int16"][2:-1, ::3].T, "x.int16[2:-1, ::3].T", plan="tiny")


@pytest.mark.parametrize("version", ["earliest", "v110", "v114", "latest"])
def test_compounds_and_attributes_in_each_version(tensq, version):
    inner = [("ok", "?"), ("z", "c8", (2,))]
    rows = np.zeros(9, [("id", ">i4"), ("xyz", "f4", (3, 2)), ("name", "S5"), ("inner", inner)])
    rows["id"], rows["xyz"], rows["name"] = (
        range(9),
        sample("f4", 9, 3, 2),
        [b"ab", b"abcde", b""] * 3,
    )
    rows["inner"]["ok"], rows["inner"]["z"] = sample("?", 9), sample("c8", 9, 2)
    with create(tensq, libver=version) as f:
        f["rows"] = rows
        f["rows"].attrs.update(flag=True, gains=[0.5, 2], unit="Ω" * 400, names=["b", "a"])
    assert_members(tensq, "a.h5", {"rows/id": rows["id"], "rows/xyz": rows["xyz"]})
    assert_members(tensq, "a.h5", {f"rows/inner/{key}": rows["inner"][key] for key in ("ok", "z")})
    assert printed(tensq, "a.h5", "x.rows.name") == ["ab", "abcde", ""] * 3
    expected = {"flag": True, "gains": [0.5, 2], "unit": "Ω" * 400, "names": ["b", "a"]}
    assert printed(tensq, "a.h5", "metadata(x.rows)") == expected


def test_what_only_the_library_can_convert(tensq):
    rows = np.array([(1, "één"), (2, "")], [("n", "i2"), ("text", h5py.string_dtype())])
    x = sample("i2", 40, 9).astype("i4")
    with create(tensq) as f:
        f.create_dataset("rows", data=rows, chunks=(1,), compression="gzip")
        f.create_dataset("scaled", data=x, chunks=(7, 4), scaleoffset=0)
        narrow = h5py.h5t.STD_I32BE.copy()
        narrow.set_precision(24)
        narrow.set_size(3)
        dataset = h5py.h5d.create(f.id, b"narrow", narrow, h5py.h5s.create_simple(x.shape))
        dataset.write(h5py.h5s.ALL, h5py.h5s.ALL, x)
    assert printed(tensq, "a.h5#rows") == {"n": [1, 2], "text": ["één", ""]}
    assert_members(tensq, "a.h5", {"scaled": x, "narrow": x})


@pytest.mark.parametrize(
    "storage", [{}, {"chunks": (3, 3)}, {"compression": "lzf", "chunks": (3, 3)}]
)
def test_what_was_never_written_is_the_fill_value(tensq, storage):
    with create(tensq, userblock_size=512) as f:
        f.create_dataset("none", (5, 8), "f4", fillvalue=1.5, **storage)
        f.create_dataset("some", (5, 8), "i2", fillvalue=-7, **storage)[3:, :2] = 1
        expected = {key: f[key][()] for key in f}
    assert_members(tensq, "a.h5", expected)


def test_text_compares_selects_and_differs(tensq):
    names = np.array([["b", "Köln", ""], ["a", "b", "zz"]], h5py.string_dtype())
    for file, other in (("a.h5", "zz"), ("b.h5", "c")):
        with create(tensq, file) as f:
            f["t"], f["u"], f["one"] = names, np.array([b"b", b"K", other.encode()]), "run"
    assert_reads(tensq, "a.h5", names == "b", 'x.t == "b"')
    assert_reads(tensq, "a.h5", names < "aa", '"aa" > x.t')
    assert_reads(tensq, "b.h5", names >= np.array(["b", "K", "c"], object), "x.t >= x.u")
    program = '[x.t.shape, len(x.t), x.t[0, 1], x.t[x.t != "b"], x.one + "!", "zz" in x.t]'
    assert printed(tensq, "a.h5", program) == [
        [2, 3],
        2,
        "Köln",
        ["Köln", "", "a", "zz"],
        "run!",
        True,
    ]
    assert_refuses(tensq, "a.h5", "a.h5#t", "text", program="x.t + 1")
    assert tensq.run("diff", "a.h5", "a.h5").returncode == 0
    differing = tensq.run("diff", "a.h5", "b.h5", "--atol", "100")
    assert differing.returncode == 1
    assert b"1 of 3" in differing.stdout + differing.stderr


def test_links_stay_within_the_folder(tensq):
    (tensq.folder / "in").mkdir()
    for name in ("secret.h5", "in/near.h5"):
        with create(tensq, name) as f:
            f["g/a"] = [1, 2]
    (tensq.folder / "in/planted.h5").symlink_to("../secret.h5")
    with create(tensq, "in/a.h5") as f:
        f["own"], f["soft"], f["loop/back"] = [3], h5py.SoftLink("/own"), f["/"]
        targets = {"near": "near.h5", "up": "../secret.h5", "planted": "planted.h5"}
        for key, target in (targets | {"absolute": str(tensq.folder / "secret.h5")}).items():
            f[key] = h5py.ExternalLink(target, "/g")
        f["through"] = h5py.SoftLink("/up/a")
        f.create_dataset("raw", (4,), "u1", external=[("../secret.h5", 0, 4)])
        layout = h5py.VirtualLayout((2,), "i8")
        layout[:] = h5py.VirtualSource("../secret.h5", "g/a", (2,))
        f.create_virtual_dataset("virtual", layout)
    assert printed(tensq, "in/a.h5", "[x.soft, x.near.a]") == [[3], [1, 2]]
    for key in ("up", "planted", "absolute"):
        assert_refuses(tensq, f"in/a.h5#{key}", "outside")
    for key in ("through", "raw", "virtual", "loop/back"):
        assert_refuses(tensq, f"in/a.h5#{key}", key, "not read")


def test_only_the_chunks_that_are_used_are_decoded(tensq):
    x = sample("f4", 600, 1000)
    with create(tensq) as f:
        f.create_dataset("a", data=x, chunks=(100, 1000), compression="gzip")
        f["a"].id.write_direct_chunk((300, 0), b"no deflated data")
    assert_reads(tensq, "a.h5#a", x[:300].max(1), "max(x[:300], 1)", threads=4)
    assert_refuses(tensq, "a.h5#a", "a.h5#a", "corrupt", program="sum(x)")


def test_chunks_that_lie_across_the_reads_under_a_small_budget(tensq):
    x = sample("u1", 1500, 16000) // 64
    with create(tensq) as f:
        f.create_dataset("a", data=x, chunks=(1500, 250), **hdf5plugin.Zstd())
        f.create_dataset("huge", (1 << 15, 1 << 14), "f4", chunks=(1 << 15, 1 << 14))
    tensq.variables |= {"TENSQ_MEMORY": "32M"}
    assert_reads(tensq, "a.h5#a", x, threads=3)
    assert_refuses(tensq, "a.h5#huge", "a.h5#huge", "memory", program="x[0, 0]")


def test_more_files_than_stay_open(tensq):
    for i in range(20):
        with create(tensq, f"{i}.h5") as f:
            f.create_dataset("a", data=np.full(5000, i), compression="gzip")
    paths = [f"{i}.h5" for i in range(20)]
    assert tensq.output("sum(stack([f.a for f in inputs]), 0)[7]", *paths) == b"190\n"


def test_h5py_reads_what_is_written(tensq):
    members = {dtype.name: sample(dtype, 3, 4) for dtype in reversed(NUMPY_DTYPES)}
    members |= {"long": sample("f8", 700_000), "none": np.zeros((0, 2)), "größe": np.float32(2)}
    with create(tensq, track_order=True) as f:
        f.attrs.update(title="run", count=np.int16(3), wide=np.arange(20000.0))
        f.create_group("g", track_order=True).update(members)
        f["g/long"].attrs["unit"] = "m"
        f["names"], f["null"] = np.array([["b"], ["é"]], h5py.string_dtype()), h5py.Empty("f8")
    program = '{**x, "half": bf16([1.5, -3]), "parts": [[1], [2, 3.0] * ones(2)]}'
    tensq.output(program, "a.h5", "-o", "b.h5", "--meta", "title=new", threads=3)
    piped = tensq.output(program, "a.h5", "--to", "hdf5", "--meta", "title=new", threads=1)
    assert piped == (tensq.folder / "b.h5").read_bytes()
    with h5py.File(io.BytesIO(piped)) as f:
        assert list(f["g"]) == list(members)
        for key, x in members.items():
            assert_same(np.asarray(f["g"][key][()]), x, key)
        assert (f.attrs["title"], f.attrs["count"].dtype, f.attrs["wide"][-1]) == (
            "new",
            "i2",
            19999,
        )
        assert (f["g/long"].attrs["unit"], f["null"].shape) == ("m", None)
        assert f["names"].asstr()[()].tolist() == [["b"], ["é"]]
        assert (f["half"][()].tolist(), f["parts/arr_1"][()].tolist()) == ([1.5, -3], [2, 3])
    assert_reads(tensq, "b.h5#half", np.array([1.5, -3], BF16))
    assert_refuses(tensq, "a.h5", "'a/b'", program='{"a/b": x.g.int8}', options=("-o", "c.h5"))
    assert not (tensq.folder / "c.h5").exists()
