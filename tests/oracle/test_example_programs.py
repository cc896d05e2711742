"""The programs of docs/examples, against NumPy."""

import io
import json
from pathlib import Path

import gguf
import numpy as np

from .command import decode_npy
from .test_gguf import save as save_gguf

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"


def run(tensq, name, *options, **records):
    for record, tensors in records.items():
        np.savez(tensq.folder / f"{record}.npz", **tensors)
    inputs = [f"{record}={record}.npz" for record in records]
    return tensq.output("--file=" + str(EXAMPLES / name), *inputs, *options)


def in_python(name, result, **names):
    exec((EXAMPLES / name).read_text(), names)
    return names[result]


def test_every_example_has_a_test():
    assert {f"test_{path.stem}" for path in EXAMPLES.glob("*.tq")} <= set(globals())


def gpt2_weights(random, width):
    shapes = {"attn.c_attn": (width, 3 * width), "attn.c_proj": (width, width), "ln_1": (width,)}
    shapes |= {"mlp.c_fc": (width, 4 * width), "mlp.c_proj": (4 * width, width), "ln_2": (width,)}
    shapes = {f"h.{i}.{name}": shape for i in range(2) for name, shape in shapes.items()}
    shapes |= {"ln_f": (width,), "wte": (50, width), "wpe": (16, width)}
    return {
        f"{name}.{part}": random.normal(0, 0.2, shape[part == "bias" and -1 :]).astype("f4")
        for name, shape in shapes.items()
        for part in ("weight", "bias")
    }


def gpt2_logits(w, ids):
    """In float64, and head by head."""

    def norm(h, name):
        h = (h - h.mean(1)[:, None]) / np.sqrt(h.var(1)[:, None] + 1e-5)
        return h * w[f"{name}.weight"] + w[f"{name}.bias"]

    def linear(h, name):
        return h @ w[f"{name}.weight"] + w[f"{name}.bias"]

    def head(q, k, v):
        weights = np.tril(np.exp(q @ k.T / 8))
        return weights / weights.sum(1)[:, None] @ v

    h = w["wte.weight"][ids].astype(float) + w["wpe.weight"][: len(ids)]
    for layer in ("h.0", "h.1"):
        parts = np.hsplit(linear(norm(h, f"{layer}.ln_1"), f"{layer}.attn.c_attn"), 6)
        h += linear(np.hstack([head(*parts[i::2]) for i in range(2)]), f"{layer}.attn.c_proj")
        m = linear(norm(h, f"{layer}.ln_2"), f"{layer}.mlp.c_fc")
        m *= (1 + np.tanh(np.sqrt(2 / np.pi) * (m + 0.044715 * m**3))) / 2
        h += linear(m, f"{layer}.mlp.c_proj")
    return norm(h, "ln_f") @ w["wte.weight"].T


def test_gpt2(tensq):
    w, ids = gpt2_weights(np.random.default_rng(1), 128), [3, 49, 0, 7, 3]
    logits = decode_npy(run(tensq, "gpt2.tq", f"--arg=ids={ids}", "--to=npy", w=w))
    assert logits.dtype == np.float32
    np.testing.assert_allclose(logits, gpt2_logits(w, ids), atol=1e-5)


def test_lora(tensq):
    random = np.random.default_rng(2)
    base = {name: random.integers(-9, 9, (6, 4)).astype("f2") for name in ("q.weight", "k.weight")}
    a, b = random.integers(-3, 3, (2, 4)).astype("f4"), random.integers(-3, 3, (6, 2)).astype("f4")
    lora = {"base_model.model.q.lora_A.weight": a, "base_model.model.q.lora_B.weight": b}
    output = run(tensq, "lora.tq", "--arg=scale=0.5", "--to=npz", base=base, lora=lora)
    merged = np.load(io.BytesIO(output))
    assert [(key, x.dtype) for key, x in merged.items()] == [(key, np.float16) for key in base]
    np.testing.assert_array_equal(merged["q.weight"], base["q.weight"] + 0.5 * b @ a)
    np.testing.assert_array_equal(merged["k.weight"], base["k.weight"])


def test_rename(tensq):
    keys = ["module.h.10.norm.gamma", "module.h.2.norm.num_batches_tracked", "head.beta"]
    x = {key: np.arange(i + 1) for i, key in enumerate(keys)}
    renamed = np.load(io.BytesIO(run(tensq, "rename.tq", "--to=npz", x=x)))
    assert [(key, len(x)) for key, x in renamed.items()] == [
        ("layers.10.norm.weight", 1),
        ("head.bias", 3),
    ]


def test_kmeans(tensq):
    random = np.random.default_rng(3)
    x = random.normal(size=(600, 3)) + 2 * random.integers(0, 2, (600, 3))
    tensq.bind(x=x)
    centres = decode_npy(run(tensq, "kmeans.tq", "--arg=k=5", "--to=npy"))
    np.testing.assert_allclose(centres, in_python("kmeans.tq", "centres", x=x, k=5), atol=1e-12)


def test_stencil(tensq):
    u = np.random.default_rng(4).random((131, 97), np.float32)
    tensq.bind(u=u)
    settled = decode_npy(run(tensq, "stencil.tq", "--arg=steps=50", "--to=npy"))
    assert settled.tobytes() == in_python("stencil.tq", "u", u=u, steps=50).tobytes()


def test_quantisation(tensq):
    w, kind = (
        np.random.default_rng(0).normal(size=(9, 64)).astype("f4"),
        gguf.GGMLQuantizationType.Q4_0,
    )
    blocks = gguf.quants.quantize(w, kind)
    save_gguf(tensq.folder / "a.gguf", {"w": w, "norm": w[0]})
    save_gguf(tensq.folder / "b.gguf", {"norm": w[0], "w": (blocks, kind)})
    errors = json.loads(run(tensq, "quantisation.tq", "source=a.gguf", "quantised=b.gguf"))
    gap = gguf.quants.dequantize(blocks, kind) - w
    assert errors["norm"] == {"relative": 0, "largest": 0}
    expected = [np.linalg.norm(gap) / np.linalg.norm(w), abs(gap).max()]
    np.testing.assert_allclose(list(errors["w"].values()), expected, 1e-6)
