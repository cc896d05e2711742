"""The layers against PyTorch. Where that is not installed, the pinned hashes of the same calls hold
them to results that have passed here."""

import numpy as np
import pytest
import scipy.signal

from .layers import ATTENTION, CALLS, layer_inputs


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(("dtype", "tolerance"), [("f8", 1e-11), ("f4", 2e-4)])
def test_every_option_against_pytorch(tensq, dtype, tolerance):
    torch = pytest.importorskip("torch")
    inputs = layer_inputs(dtype)
    names = {"F": torch.nn.functional} | {name: torch.from_numpy(x) for name, x in inputs.items()}
    tensq.bind(**inputs)
    for text, ours in zip(CALLS, tensq.tensors(CALLS), strict=True):
        np.testing.assert_allclose(
            ours, eval(text, names).numpy(), tolerance, tolerance, err_msg=text, strict=True
        )


def test_sixteen_bits_round_once(tensq):
    inputs = layer_inputs("f2")
    tensq.bind(**inputs)
    calls = ["conv2d({x}, {w}, {b})", "linear({m}, {m}, {b}[:5])", "layer_norm({m}, [6], {b}, {b})"]
    calls += [ATTENTION + "({q}, {k}, {k})", "mish({x})", "batch_norm({m}, {b}, abs({b}))"]
    narrow = tensq.tensors([call.format(**{name: name for name in inputs}) for call in calls])
    widened = [call.format(**{name: f"f32({name})" for name in inputs}) for call in calls]
    for ours, wide in zip(narrow, tensq.tensors(widened), strict=True):
        np.testing.assert_array_equal(ours, wide.astype("f2"), strict=True)


@pytest.mark.cpu_only("too slow on the double")
@pytest.mark.parametrize("option", ["is_causal=true", "attn_mask=m"])
def test_attention_in_blocks(tensq, option):
    random = np.random.default_rng(0)
    q, k = random.normal(size=(2, 8, 301, 2)), random.normal(size=(2, 2, 2100, 2))
    mask = (
        random.random((8, 301, 2100)) < 0.5 if "mask" in option else np.tri(301, 2100, dtype=bool)
    )
    tensq.bind(q=q, k=k, m=mask)
    weights = np.exp(q @ k.repeat(4, 1).mT) * mask
    expected = weights @ k.repeat(4, 1) / weights.sum(-1, keepdims=True)
    ours = tensq.tensor(f"{ATTENTION}(q, k, k, {option}, scale=1, enable_gqa=true)")
    np.testing.assert_allclose(ours, expected, atol=1e-12)


@pytest.mark.cpu_only("the budget is the host's")
@pytest.mark.parametrize(
    ("image", "weight"),
    [
        ((1, 1, 190, 190), (1, 1, 130, 130)),
        ((9, 64, 60, 60), (150, 64, 5, 5)),
        ((9, 8, 300, 300), (8, 1, 5, 5)),
    ],
    ids=["a huge kernel", "many filters", "by channel"],
)
def test_a_convolution_does_not_store_its_windows(tensq, image, weight):
    random = np.random.default_rng(0)
    x, w = (random.integers(-2, 3, shape).astype("f4") for shape in (image, weight))
    tensq.bind(x=x, w=w)
    tensq.variables |= {"TENSQ_MEMORY": "64M", "TMPDIR": "nowhere"}
    y = tensq.tensors([f"conv2d(x, w, padding=1, groups={image[1] // weight[1]})"], threads=2)[0]
    padded = np.pad(x[-1, -weight[1] :], ((0, 0), (1, 1), (1, 1)))
    np.testing.assert_array_equal(
        y[-1, -1], scipy.signal.correlate(padded, w[-1], "valid")[0].round()
    )


REFUSALS = {
    "conv2d(x, w[:, :3])": "4 channels",
    "conv2d(x, w, b[:5])": "bias",
    "conv2d(x, w, stride=0)": "stride",
    "conv2d(x, w, stride=2, padding='same')": "stride of 1",
    "conv2d(x, w, dilation=4)": "spans",
    "conv1d(x, w)": "axes",
    "conv_transpose2d(x, w[:4], output_padding=1)": "output_padding",
    "max_pool2d(x, 2, padding=2)": "half",
    "interpolate(x, 3, 2)": "not both",
    "interpolate(x, 3, align_corners=true)": "align_corners",
    "interpolate(x, 3, mode='linear')": "3 axes",
    "interpolate(x, 3, antialias=true)": "antialias",
    "layer_norm(x, [7])": "normalized_shape",
    "group_norm(x, 3)": "3 groups",
    "batch_norm(m, b, b, training=true)": "training",
    "embedding([-1], m)": "5 rows",
    "embedding([1], m, sparse=true)": "sparse",
    f"{ATTENTION}(q, k, k, dropout_p=0.1)": "dropout_p",
    f"{ATTENTION}(q, k, q)": "do not go together",
    f"{ATTENTION}(q, k, k, i64(m))": "bool or float",
    "elu(x, inplace=true)": "inplace",
    "gelu(x, approximate='fast')": "approximate",
    "glu(x)": "halves",
    "cross_entropy(m, t + 1)": "6 classes",
    "cross_entropy(m, t[:4])": "target",
    "mse_loss(m, b)": "shape",
    "l1_loss(m, m, reduction='batchmean')": "reduction",
}


@pytest.mark.cpu_only("nothing is computed")
def test_refusals(tensq):
    tensq.bind(**layer_inputs("f4"))
    for program, words in REFUSALS.items():
        assert words in tensq.error(program).partition("\n")[0], program
