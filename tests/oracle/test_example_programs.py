"""The programs of docs/examples, against NumPy."""

import io
import json
from pathlib import Path

import gguf
import numpy as np
import pytest
import scipy.io.wavfile
import scipy.ndimage
import scipy.optimize
import scipy.signal
from PIL import Image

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


def llama_logits(w, ids, layers):
    """In float64. A head has 8 elements, as 4 complex numbers, and 2 heads share a key."""

    def norm(h, name):
        return h / np.sqrt((h * h).mean(1)[:, None] + 1e-5) * w[f"{name}.weight"]

    def turned(x):
        return (x[:, :4] + 1j * x[:, 4:]) * np.exp(
            1j * np.outer(range(len(x)), 100 ** -(np.arange(4) / 4))
        )

    def head(q, k, v):
        weights = np.tril(np.exp((turned(q) @ turned(k).conj().T).real / np.sqrt(8)))
        return weights / weights.sum(1)[:, None] @ v

    h = w["model.embed_tokens.weight"][ids].astype(float)
    for p in layers:
        a = norm(h, f"{p}.input_layernorm")
        q, k, v = (
            (a @ w[f"{p}.self_attn.{n}_proj.weight"].T).reshape(len(h), -1, 8) for n in "qkv"
        )
        mixed = np.hstack([head(q[:, i], k[:, i // 2], v[:, i // 2]) for i in range(4)])
        h += mixed @ w[f"{p}.self_attn.o_proj.weight"].T
        a = norm(h, f"{p}.post_attention_layernorm")
        gate, up = (a @ w[f"{p}.mlp.{n}_proj.weight"].T for n in ("gate", "up"))
        h += gate / (1 + np.exp(-gate)) * up @ w[f"{p}.mlp.down_proj.weight"].T
    return norm(h, "model.norm") @ w["model.embed_tokens.weight"].T


def test_llama(tensq):
    random, layers, ids = (
        np.random.default_rng(5),
        ["model.layers.0", "model.layers.1"],
        [3, 9, 0, 3],
    )
    shapes = {f"self_attn.{n}_proj": (16 if n in "kv" else 32, 32) for n in "qkvo"}
    shapes |= {"mlp.gate_proj": (40, 32), "mlp.up_proj": (40, 32), "mlp.down_proj": (32, 40)}
    shapes |= {"input_layernorm": 32, "post_attention_layernorm": 32}
    shapes = {f"{p}.{name}": shape for p in layers for name, shape in shapes.items()}
    shapes |= {"model.norm": 32, "model.embed_tokens": (10, 32)}
    w = {
        f"{name}.weight": random.normal(0, 0.4, shape).astype("f4")
        for name, shape in shapes.items()
    }
    config = {"hidden_size": 32, "num_attention_heads": 4, "num_hidden_layers": 2}
    config |= {"rope_theta": 100, "rms_norm_eps": 1e-5, "model_type": "llama", "rope_scaling": None}
    (tensq.folder / "config.json").write_text(json.dumps(config))
    output = run(tensq, "llama.tq", "config=config.json", f"--arg=ids={ids}", "--to=npy", w=w)
    np.testing.assert_allclose(decode_npy(output), llama_logits(w, ids, layers), atol=1e-5)


class Resnet:
    """In float64, with random weights for three channels, which it makes as it goes."""

    def __init__(self):
        self.w, self.random = {}, np.random.default_rng(6)

    def weight(self, name, *shape, mean=0.0):
        self.w[name] = self.random.normal(mean, 0.2, shape).astype("f4")
        return self.w[name]

    def convolved(self, x, conv, norm, side, stride):
        filters = self.weight(f"{conv}.weight", 3, 3, side, side)
        padded = np.pad(x, [(0, 0)] + [(side // 2, side // 2)] * 2)
        y = np.array(
            [scipy.signal.correlate(padded, f, "valid")[0, ::stride, ::stride] for f in filters]
        )
        mean, bias = (self.weight(f"{norm}.{name}", 3) for name in ("running_mean", "bias"))
        variance, weight = (
            self.weight(f"{norm}.{name}", 3, mean=1) for name in ("running_var", "weight")
        )
        return ((y.T - mean) / np.sqrt(variance + 1e-5) * weight + bias).T

    def block(self, x, p, stride):
        y = self.convolved(x, f"{p}.conv1", f"{p}.bn1", 3, stride).clip(0)
        if stride > 1:
            x = self.convolved(x, f"{p}.downsample.0", f"{p}.downsample.1", 1, stride)
        return (x + self.convolved(y, f"{p}.conv2", f"{p}.bn2", 3, 1)).clip(0)

    def logits(self, image):
        x = ((image / 255 - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]).transpose(2, 0, 1)
        x = self.convolved(x, "conv1", "bn1", 7, 2).clip(0)
        x = scipy.ndimage.maximum_filter(x, (1, 3, 3))[:, ::2, ::2]
        for layer in range(1, 5):
            x = self.block(self.block(x, f"layer{layer}.0", min(layer, 2)), f"layer{layer}.1", 1)
        return self.weight("fc.weight", 10, 3) @ x.mean((1, 2)) + self.weight("fc.bias", 10)


@pytest.mark.cpu_only("too slow on the double")
def test_resnet18(tensq):
    image, model = np.random.default_rng(7).integers(0, 256, (224, 224, 3), np.uint8), Resnet()
    Image.fromarray(image).save(tensq.folder / "a.png")
    expected = model.logits(image)
    logits = decode_npy(run(tensq, "resnet18.tq", "image=a.png", "--to=npy", w=model.w))
    np.testing.assert_allclose(logits, expected, atol=1e-5)


def test_pca(tensq):
    x = np.random.default_rng(8).normal(size=(300, 12)) * np.arange(1, 13) + 5
    tensq.bind(x=x)
    found = np.load(io.BytesIO(run(tensq, "pca.tq", "--arg=k=3", "--to=npz")))
    u, s, vh = np.linalg.svd(x - x.mean(0), full_matrices=False)
    signs = np.sign((found["components"] * vh[:3]).sum(1))
    np.testing.assert_allclose(found["points"] * signs, (u * s)[:, :3], atol=1e-10)
    np.testing.assert_allclose(found["explained"], s[:3] ** 2 / (s**2).sum())


def test_fit(tensq):
    year = 2000 + np.arange(240) / 12
    value = (
        0.5 * year + 3 * np.sin(2 * np.pi * year + 1) + np.random.default_rng(9).normal(size=240)
    )
    np.savetxt(
        tensq.folder / "a.csv", np.c_[year, value], delimiter=",", header="year,value", comments=""
    )

    def curve(t, level, trend, amplitude, phase):
        return level + trend * t + amplitude * np.sin(2 * np.pi * t + phase)

    best, spread = scipy.optimize.curve_fit(curve, year - 2000, value)
    found = json.loads(run(tensq, "fit.tq", "a.csv"))
    np.testing.assert_allclose(
        list(found.values()), [best[1], np.sqrt(spread[1, 1]), best[2]], 1e-5
    )


def test_spectrogram(tensq):
    samples = (9000 * scipy.signal.chirp(np.arange(4000) / 8000, 100, 0.5, 3000)).astype("i2")
    scipy.io.wavfile.write(tensq.folder / "a.wav", 8000, np.c_[samples, samples])
    picture = decode_npy(run(tensq, "spectrogram.tq", "a.wav", "--to=npy"))
    options = {"noverlap": 384, "detrend": False, "mode": "magnitude"}
    sizes = scipy.signal.spectrogram(samples * 1.0, window=np.hanning(512), **options)[2][::-1]
    np.testing.assert_allclose(picture, (20 * np.log10(sizes / sizes.max())).clip(-80), atol=0.02)
