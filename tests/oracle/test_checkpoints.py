"""PyTorch's files. Those in tests/files are from torch.save. The tests that need PyTorch itself
run only where it is installed, as in the benchmark's environment."""

import hashlib
import os
import pickle
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest

from .formats import assert_members, assert_refuses, only_reads, printed

FILES = Path(__file__).parents[1] / "files"
BASE = np.arange(24, dtype="f4").reshape(4, 6)
Z = np.complex64([1 + 2j, -3j])
TENSORS = {
    "base": BASE,
    "view": BASE[1:, ::2].T,
    "wide": np.tile(BASE[2], (3, 1)),
    "conj": Z.conj(),
    "neg": -Z.imag,
}
PLAIN = {
    "epoch": 7,
    "big": 2**63,
    "betas": [0.9, 0.5],
    "name": "é",
    "none": None,
    "state": {"0": {"ok": True}},
}

WRITTEN = (
    '{"w": f32(eye(2)), "u": u16([7]), "n": -2**40, "items": ["a", None, 0.5, 2j], "x": x.plain}'
)
# Of a file that test_torch_reads_what_is_written accepts.
WRITTEN_DIGEST = "693627a3029e2eb6490655e424a41d1fd56469cbf4ffc5cf4fceca921474010a"


def zipped(path, pickled, members=None):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in ((members or {}) | {"data.pkl": pickled}).items():
            archive.writestr(f"a/{name}", content)


@pytest.mark.parametrize("name", ["checkpoint.pt", "legacy.pth"])
def test_views_flags_and_plain_values(tensq, name):
    shutil.copy(FILES / name, tensq.folder / "a")
    assert_members(tensq, "a", {f"model/{key}": x for key, x in TENSORS.items()})
    assert printed(tensq, "a#plain") == PLAIN
    assert printed(tensq, "a", "(x.model.base * x.plain.betas[0]).dtype") == "float32"
    assert_refuses(tensq, "a", "a#options", "argparse.Namespace", program="x.options")


@only_reads
def test_an_archive_that_was_zipped_again(tensq):
    with zipfile.ZipFile(FILES / "checkpoint.pt") as archive:
        members = {name.partition("/")[2]: archive.read(name) for name in archive.namelist()}
    zipped(tensq.folder / "a", members.pop("data.pkl"), members)
    assert (
        printed(tensq, "a", "x.model.base[1:, ::2].T - x.model.view") == np.zeros((3, 3)).tolist()
    )


@only_reads
@pytest.mark.parametrize("protocol", [2, 3, 4, 5])
def test_nothing_is_executed(tensq, protocol):
    class Attack:
        def __reduce__(self):
            return os.system, ("touch ran",)

    loop = []
    loop.append(loop)
    others = {
        "attack": Attack(),
        "huge": 2**70,
        "set": {1},
        "bytes": b"a",
        "keys": {(1,): 2},
        "loop": loop,
    }
    numbers = [0, -1, 255, 256, -(2**31) - 1, 2**63 - 1, -(2**63), 2**64 - 1, 1e300]
    zipped(tensq.folder / "a.pt", pickle.dumps(others | {"numbers": numbers}, protocol))
    assert printed(tensq, "a.pt", "x.numbers") == numbers
    for key in others:
        assert_refuses(tensq, f"a.pt#{key}", f"a.pt#{key}")
    assert not (tensq.folder / "ran").exists()


@only_reads
def test_objects_that_are_shared_without_end_are_refused(tensq):
    doubling = [1]
    for _ in range(60):
        doubling = [doubling, doubling]
    zipped(tensq.folder / "a.pt", pickle.dumps(doubling, 2))
    assert_refuses(tensq, "a.pt", "a.pt", "limit")


@only_reads
def test_what_is_written_is_as_torch_accepted_it(tensq):
    tensq.output(WRITTEN, str(FILES / "checkpoint.pt"), "-o", "a.pt")
    assert hashlib.sha256((tensq.folder / "a.pt").read_bytes()).hexdigest() == WRITTEN_DIGEST
    assert printed(tensq, "a.pt#x") == PLAIN


@only_reads
@pytest.mark.parametrize("is_mapped", [False, True])
def test_torch_reads_what_is_written(tensq, is_mapped):
    torch = pytest.importorskip("torch")
    tensq.output(WRITTEN, str(FILES / "checkpoint.pt"), "-o", "a.pt")
    loaded = torch.load(tensq.folder / "a.pt", weights_only=True, mmap=is_mapped)
    assert torch.equal(loaded.pop("w"), torch.eye(2))
    assert torch.equal(loaded.pop("u"), torch.tensor([7], dtype=torch.uint16))
    plain = PLAIN | {"betas": (0.9, 0.5), "state": {0: {"ok": True}}}
    assert loaded == {"n": -(2**40), "items": ["a", None, 0.5, 2j], "x": plain}


@only_reads
def test_every_dtype_goes_from_torch_and_back(tensq):
    torch = pytest.importorskip("torch")
    names = (
        "bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 float16 bfloat16 float32 float64"
    )
    names += " complex64 complex128 float8_e4m3fn float8_e5m2 float8_e4m3fnuz float8_e5m2fnuz"
    saved = {
        name: torch.arange(6.0).to(getattr(torch, name)).reshape(2, 3).T for name in names.split()
    }
    saved |= {"none": torch.zeros(0, 3), "one": torch.tensor(2.5), "long": torch.randn(2_000_000)}
    torch.save(saved, tensq.folder / "a.pt")
    tensq.output("x", "a.pt", "-o", "b.pt")
    loaded = torch.load(tensq.folder / "b.pt", weights_only=True)
    assert list(loaded) == list(saved)
    torch.testing.assert_close(loaded, saved, rtol=0, atol=0)
