"""The files that the runs read, made by NumPy and Python."""

import functools
import gzip
import io
import itertools
import json
from pathlib import Path

import numpy as np
import safetensors.numpy
from fuzz import format_seeds
from PIL import Image

FILES = Path(__file__).parents[1] / "files"


def saved(save, *arrays, **named) -> bytes:
    file = io.BytesIO()
    save(file, *arrays, **named)
    return file.getvalue()


def lines(rows) -> bytes:
    return "".join(f"{row}\n" for row in rows).encode()


@functools.cache
def inputs() -> dict[str, bytes]:
    """A file of up to 8 KiB is read whole, so most are larger."""
    random = np.random.default_rng(1)
    a, b = random.standard_normal((2, 48, 64), dtype=np.float32)
    small, long = np.arange(96.0).reshape(8, 12), random.standard_normal(150_000)
    rows = [[1, 2.5, 3], [], None, [4, None], [7, 5, 6, 0]]
    events = [{"id": i, "jets": [{"p\\té": i + j} for j in range(i % 3)]} for i in range(6)]
    fields = np.zeros(800, dtype=[("id", ">i4"), ("at", "<f4", (2,))])
    fields["id"] = np.arange(800)
    shards = {"weight_map": {"a": "1.safetensors", "b": "2.safetensors"}}
    store, _, chunk = list(format_seeds.zarr_2_stores())[-1].partition(b"\0")
    return {
        "old": b"old",
        "a.npy": saved(np.save, a),
        "b.npy": saved(np.save, b),
        "small.npy": saved(np.save, small),
        "long.npy": saved(np.save, long),
        "broad.npy": saved(np.save, long.reshape(300, 500)),
        "turned.npy": saved(np.save, long.reshape(300, 500).T.copy()),
        "fortran.npy": saved(np.save, np.asfortranarray(a).astype(">f4")),
        "fields.npy": saved(np.save, fields),
        "indices.npy": saved(np.save, random.integers(0, a.size, 150_000)),
        "counts.npy": saved(np.save, np.arange(1536) % 2 * 4),
        "mask.npy": saved(np.save, random.random(long.size) < 0.1),
        "several.npy": saved(np.save, a) + saved(np.save, small),
        "a.bin": a.tobytes(),
        "stored.npz": saved(np.savez, a=a, b=small),
        "other.npz": saved(np.savez, a=b, b=small),
        "deflated.npz": saved(np.savez_compressed, a=a, b=small),
        "large.npz": saved(np.savez_compressed, a=np.arange(60_000.0)),
        "long.npy.gz": gzip.compress(saved(np.save, np.arange(30_000)), mtime=0),
        "checkpoint.pt": (FILES / "checkpoint.pt").read_bytes(),
        "legacy.pth": (FILES / "legacy.pth").read_bytes(),
        "a.gguf": next(itertools.islice(format_seeds.gguf_files(), 8, None)),
        "a.onnx": list(format_seeds.onnx_files())[3],
        "a.zarr/.zarray": store,
        "a.zarr/0.0": chunk,
        "a.png": saved(lambda file, x: Image.fromarray(x).save(file, "PNG"), np.uint8(small)),
        "model.safetensors": safetensors.numpy.save({"a": a, "b": small}, {"by": "NumPy"}),
        "shards/m.index.json": json.dumps(shards).encode(),
        "shards/1.safetensors": safetensors.numpy.save({"a": a}),
        "shards/2.safetensors": safetensors.numpy.save({"b": small}),
        "small.json": json.dumps(small.tolist()).encode(),
        "long.json": json.dumps(long[:30_000].tolist()).encode(),
        "padded.json": b"[1," + b" " * (9 << 20) + b"2]",
        "typed.json": b'{"dtype": "complex64", "shape": [1], "data": [{"re": 1, "im": "NaN"}]}',
        "ragged.json": json.dumps(rows).encode(),
        "events.jsonl": lines(json.dumps(event | {"tag": "a\n"}) for event in events),
        "table.csv": lines(["id,value", *(f"{i},{i / 8 if i % 5 else 'NA'}" for i in range(40))]),
        "towns.csv": b'town,t\nOslo,1\n"a ""b""",2\nOslo,4\n',
        "long.jsonl": lines(f'{{"k": "a{i % 3}", "v": [{i}, null]}}' for i in range(50_000)),
        "long.csv": lines(f"{i},{value}" for i, value in enumerate(long[:25_000])),
        "matrix.txt": saved(np.savetxt, small, header="a comment"),
        "program.tq": b"m = mean(x)\n{m: m, parts: [sum(c) * k for c in chunk(x, 3)], name: n}\n",
        "left/more/a.npy": saved(np.save, small),
        "left/b.json": b"[1, 2]",
        "fresh/a.npy": saved(np.save, small),
        "fresh/b.npy": saved(np.save, a),
        "fresh/c.json": b"[1, 2]",
        "right/more/a.npy": saved(np.save, small),
        "right/b.json": b"[1, 2]",
    }
