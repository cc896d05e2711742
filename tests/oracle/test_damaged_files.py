"""Files of every format that are cut short, or have bytes changed."""

import shutil
from pathlib import Path

import h5py
import netCDF4
import numpy as np
import onnx
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import soundfile
import tifffile
from cli.shell import SANITIZED
from PIL import Image

from .formats import needs, only_reads, sample
from .test_gguf import random_blocks
from .test_gguf import save as save_gguf
from .test_mat import WRITERS
from .test_onnx import model_of, typed

pytestmark = only_reads

FILES = Path(__file__).parents[1] / "files"
PIXELS = sample("u1", 40, 30, 3)
CUTS, CHANGES = 8, 16


def save_hdf5(path):
    with h5py.File(path, "w") as f:
        f.create_dataset("g/a", data=PIXELS, chunks=(16, 16, 3), compression="gzip")
        f["names"], f.attrs["title"] = ["a", "bc"], "run"


def save_netcdf(path, kind):
    with netCDF4.Dataset(path, "w", format=kind) as f:
        f.createDimension("t", None)
        f.createVariable("a", "f8", ("t",), fill_value=-1)[:] = range(30)


SAVERS = {
    "a.pt": lambda path: shutil.copy(FILES / "checkpoint.pt", path),
    "a.pth": lambda path: shutil.copy(FILES / "legacy.pth", path),
    "a.gguf": lambda path: save_gguf(path, {"w": random_blocks("Q4_K", 2, 1)}),
    "a.onnx": lambda path: onnx.save(model_of([typed(sample("i8", 30), "w")]), path),
    "a.h5": save_hdf5,
    "3.nc": lambda path: save_netcdf(path, "NETCDF3_CLASSIC"),
    "4.nc": lambda path: save_netcdf(path, "NETCDF4"),
    "5.mat": lambda path: WRITERS["5"](path, {"s": {"a": PIXELS[0], "t": "text"}}),
    "7.mat": lambda path: WRITERS["5, compressed"](path, {"s": {"a": PIXELS[0], "t": "text"}}),
    "73.mat": lambda path: WRITERS["7.3"](path, {"s": {"a": PIXELS[0], "t": "text"}}),
    "a.parquet": lambda path: pq.write_table(pa.table({"a": [[1], None], "t": ["a", "b"]}), path),
    "a.png": lambda path: Image.fromarray(PIXELS).save(path),
    "a.jpg": lambda path: Image.fromarray(PIXELS).save(path),
    "a.tif": lambda path: tifffile.imwrite(path, PIXELS, compression="zlib", rowsperstrip=9),
    "a.wav": lambda path: soundfile.write(path, sample("i2", 99), 8000, "PCM_24"),
    "a.flac": lambda path: soundfile.write(path, sample("i2", 5000), 8000),
}
NAMES = [pytest.param(name, marks=[needs("Parquet")] * name.endswith("parquet")) for name in SAVERS]


def outcome(tensq, name, content):
    """Any message must be tensq's own, and name the file."""
    (tensq.folder / name).write_bytes(content)
    tensq.variables |= {"TENSQ_MEMORY": "256M"}
    done = tensq.run("stats", name)
    lines = done.stderr.decode(errors="replace").splitlines()
    assert done.returncode in (0, 2), lines
    assert all(line.startswith(("tensq: error: ", "hint: ")) for line in lines), lines
    assert done.returncode == 0 or name in lines[0] or "memory" in lines[0], lines
    return done.returncode


def whole(tensq, name):
    SAVERS[name](tensq.folder / name)
    content = (tensq.folder / name).read_bytes()
    assert outcome(tensq, name, content) == 0
    return content


@pytest.mark.parametrize("name", NAMES)
def test_a_truncated_file_is_an_error(tensq, name):
    content = whole(tensq, name)
    # The last bytes may be padding.
    for size in np.linspace(1, len(content) - 40, CUTS, dtype=int):
        assert outcome(tensq, name, content[:size]) == 2, size


@pytest.mark.skipif(SANITIZED, reason="the sanitizers would stop at the libraries' own faults")
@pytest.mark.parametrize("name", NAMES)
def test_changed_bytes_are_never_a_crash(tensq, name):
    # Under seed 0 DuckDB 1.5 overwrites its heap, and what follows differs from run to run.
    # test_library_faults.py has each way in which that can end.
    random = np.random.default_rng(int(name == "a.parquet"))
    content = np.frombuffer(whole(tensq, name), "u1")
    statuses = set()
    for _ in range(CHANGES):
        changed = content.copy()
        changed[random.integers(0, min(len(content), 1500), 6)] = random.integers(0, 256, 6)
        statuses.add(outcome(tensq, name, changed.tobytes()))
    assert 2 in statuses
