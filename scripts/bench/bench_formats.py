"""The benchmark's jobs on other formats than .npy, each beside the format's own library."""

from collections.abc import Callable
from pathlib import Path

import gguf
import h5py
import numpy as np
import torch
import zarr
from bench_jobs import Job
from numpy.typing import NDArray

ROWS, COLUMNS, CHUNK = 8003, 7999, (256, 1024)


def measurements(rows: int) -> NDArray[np.float32]:
    """Values with a few digits, which compress to about half."""
    return np.round(np.random.default_rng(rows).standard_normal((rows, COLUMNS), np.float32), 2)


def write_checkpoint(path: Path, scale: int) -> None:
    torch.manual_seed(0)
    torch.save({f"w{i}": torch.rand(1999, 1001) for i in range(40 * scale)}, path)


def write_gguf(path: Path, scale: int) -> None:
    blocks = np.random.default_rng(0).integers(0, 256, (ROWS * scale, 31, 144), np.uint8)
    blocks[..., :4] = np.array([0.01, 0.02], np.float16).view(np.uint8)
    writer = gguf.GGUFWriter(path, "bench")
    writer.add_tensor(
        "w", blocks.reshape(len(blocks), -1), raw_dtype=gguf.GGMLQuantizationType.Q4_K
    )
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def write_hdf5(path: Path, scale: int) -> None:
    with h5py.File(path, "w") as file:
        file.create_dataset("a", data=measurements(ROWS * scale), chunks=CHUNK, compression="gzip")


def write_zarr(path: Path, scale: int) -> None:
    zarr.create_array(path, data=measurements(ROWS * scale), chunks=CHUNK, overwrite=True)


FORMAT_WRITERS: dict[str, Callable[[Path, int], None]] = {
    "weights.pt": write_checkpoint,
    "q4_k.gguf": write_gguf,
    "deflated.h5": write_hdf5,
    "zstd.zarr": write_zarr,
}


def format_jobs() -> list[Job]:
    sums = "result = torch.stack([t.sum() for t in x.values()])"
    floats = "t = x.tensors[0]; result = gguf.quants.dequantize(t.data, t.tensor_type)"
    return [
        Job(
            "sums of a .pt",
            1,
            "stack([sum(t) for t in values(x)])",
            {"x": "weights.pt"},
            {"PyTorch": sums},
            tolerance=1e-5,
        ),
        Job("Q4_K to float32", 4, "x.w", {"x": "q4_k.gguf"}, {"gguf": floats}),
        Job(
            "row maxima, deflated HDF5",
            2.5,
            "max(x.a, 1)",
            {"x": "deflated.h5"},
            {"h5py": "result = x['a'][...].max(1)"},
            streams=False,
        ),
        Job(
            "row maxima, zstd Zarr",
            1.5,
            "max(x, 1)",
            {"x": "zstd.zarr"},
            {"zarr": "result = x[...].max(1)"},
            streams=False,
        ),
    ]
