"""A call of each layer with each of its options, in words that PyTorch and tensq both take."""

from itertools import product

import numpy as np

from .samples import splitmix64

SHAPES = {
    "x": (2, 4, 7, 9),
    "w": (6, 4, 3, 2),
    "b": (6,),
    "m": (5, 6),
    "q": (2, 4, 5, 3),
    "k": (2, 4, 6, 3),
}
TARGETS = [3, 0, 5, 3, 1]
REDUCTIONS = (
    "",
    ", reduction='sum'",
    ", reduction='none'",
    ", size_average=False",
    ", reduce=False",
)
ATTENTION = "scaled_dot_product_attention"

CONVOLUTIONS = [
    *(
        f"conv2d(x, w{more})"
        for more in (
            "",
            ", b, 2, (1, 2)",
            ", None, 1, 'same', (2, 3)",
            ", padding='valid'",
            ", b, (3, 1), 4, 2",
        )
    ),
    *("conv2d(x[0], w[:, :2], b, groups=2)", "conv2d(x, w[:4, :1], groups=4)", "conv2d(x[:0], w)"),
    *(
        "conv2d(x, w[..., :1, :1])",
        "conv1d(x[0], m.reshape(1, 5, 6)[:, :1].expand(7, 1, 6), groups=7)",
    ),
    *(
        "conv1d(x[:, :, 0], w[..., 0], b, 2, 3, 2)",
        "conv3d(x[:, None], w[:, None], b, (1, 2, 3), 1)",
    ),
    *(
        f"conv_transpose2d(x, w[:4]{more})"
        for more in (
            "",
            ", b[:4], 2, 1, 1",
            ", None, (3, 1), (0, 2), (2, 0), 2, (1, 3)",
            ", output_padding=1, dilation=2",
        )
    ),
    *(
        "conv_transpose1d(x[0, :, 0], w[:4, :, 0], b[:4], 3, 4)",
        "unfold(x, (2, 3), 2, (1, 0), (1, 2))",
        "unfold(x[0], 3)",
    ),
]
POOLS = [
    *(
        f"max_pool2d(x, {window}, ceil_mode={up})"
        for window, up in product(
            ("2", "3, 2, 1", "(2, 3), (3, 1), 1, 2", "2, 4, 1", "8, 3, 4"), (False, True)
        )
    ),
    *(f"max_pool2d(x, 3, 2, 1, return_indices=True)[{i}]" for i in (0, 1)),
    *("max_pool1d(x[0], 4, 3, 2, 1, True)", "max_pool1d(m, 2, return_indices=True)[1]"),
    *(
        f"avg_pool2d(x, {window}, {up}, {pads})"
        for window, up, pads in product(
            ("2, None, 0", "3, 2, 1", "(4, 2), 3, (2, 1)"), (False, True), (False, True)
        )
    ),
    *("avg_pool2d(x[0], 2, divisor_override=3)", "avg_pool1d(x[0], 4, 3, 1, True, False)"),
    *(f"adaptive_avg_pool2d(x, {size})" for size in ("1", "(3, 4)", "(None, 3)", "(11, 10)")),
    "pixel_shuffle(x, 2)",
]
GRIDS = (
    "size=(4, 13)",
    "size=1",
    "scale_factor=2",
    "scale_factor=(0.6, 1.7)",
    "scale_factor=1.3, recompute_scale_factor=True",
)
RESAMPLINGS = [
    *(
        f"interpolate(x, {grid}, mode='{mode}')"
        for grid, mode in product(GRIDS, ("nearest", "nearest-exact", "area"))
    ),
    *(
        f"interpolate(x, {grid}, mode='{mode}', align_corners={aligns}, antialias={smooths})"
        for grid, mode, aligns, smooths in product(
            GRIDS, ("bilinear", "bicubic"), (False, True), (False, True)
        )
    ),
    *(
        "interpolate(x[0], 20, mode='linear')",
        "interpolate(x[None], (3, 9, 5), mode='trilinear')",
        "interpolate(x[0], 4)",
    ),
]
NORMALISATIONS = [
    *(
        "linear(m, m[:2], b[:2])",
        "linear(m, b)",
        "embedding(t, m.T)",
        "embedding(t[None], m.T * 1, -1, 2.0, 1.0)",
    ),
    *(
        "layer_norm(x, (7, 9))",
        "layer_norm(m + 1000, [6], b, m[0], 0.1)",
        "layer_norm(m, [6], bias=b)",
    ),
    *(
        "rms_norm(x, (7, 9))",
        "rms_norm(m, [6], b, 0.5)",
        "group_norm(x, 1)",
        "group_norm(x, 2, b[:4], b[2:], 0.1)",
    ),
    *(
        "batch_norm(m, b, b * b)",
        "batch_norm(x, b[:4], b[2:] ** 2, b[1:5], m[0, :4], False, 0.3, 0.01)",
    ),
    *(
        "normalize(x)",
        "normalize(m, 1, 0, 4.0)",
        "normalize(x, 3, dim=(2, 3))",
        "cosine_similarity(m, m[:1])",
    ),
    "cosine_similarity(x, x * x, -1, 3.0)",
    *(
        f"{ATTENTION}(q, k, k[..., :2]{more})"
        for more in ("", ", m", ", m > 1", ", is_causal=True", ", scale=2.0")
    ),
    *(
        f"{ATTENTION}(k, q, q, is_causal=True)",
        f"{ATTENTION}(q[0, 0], k[0, 0], m.T)",
        f"{ATTENTION}(q, k[:1], k[:1])",
    ),
    *(
        f"{ATTENTION}(q, k[:, :2], k[:, 2:], {mask}, enable_gqa=True)"
        for mask in ("None", "x[..., :5, :6]")
    ),
]
ACTIVATIONS = [
    "leaky_relu(x)",
    "leaky_relu(x, 0.3)",
    "elu(x)",
    "elu(x, 0.3)",
    "softplus(x * 9)",
    "softplus(x, 2, 1)",
]
ACTIVATIONS += [
    "mish(x * 9)",
    "hardswish(x * 3)",
    "glu(x, 1)",
    "glu(m)",
    "gelu(x * 3, approximate='tanh')",
]
LOSSES = [
    *(
        "cross_entropy(m, t",
        "cross_entropy(m, t, b * b, ignore_index=3",
        "cross_entropy(m[0], t[0]",
    ),
    *(
        "cross_entropy(m, t, b * b, ignore_index=0, label_smoothing=0.2",
        "cross_entropy(m, m * m, b * b, label_smoothing=0.1",
    ),
    *(
        "cross_entropy(q, t[:3].expand(2, 5, 3) % 4",
        "nll_loss(m, t, b * b, ignore_index=5",
        "mse_loss(m, m * m",
    ),
    *("l1_loss(m, m * m", "l1_loss(m, m * m, weight=m.abs()", "mse_loss(m, m * m, weight=m.abs()"),
    *(
        "kl_div(m, m * (m > 0)",
        "kl_div(m, m * m, log_target=True",
        "binary_cross_entropy_with_logits(m * 9, m.sigmoid()",
    ),
    "binary_cross_entropy_with_logits(m, m.sigmoid(), b, pos_weight=b * b",
]
LOSSES = [f"{call}{reduction})" for call, reduction in product(LOSSES, REDUCTIONS)]
LOSSES.append("kl_div(m, m * m, reduction='batchmean')")

CALLS = [
    f"F.{call}"
    for call in CONVOLUTIONS + POOLS + RESAMPLINGS + NORMALISATIONS + ACTIVATIONS + LOSSES
]


def layer_inputs(dtype):
    """Between -2 and 2, and the same on every machine."""
    inputs = {
        name: ((splitmix64(i + 1, np.prod(shape)) >> 11) / 2.0**51 - 2).reshape(shape).astype(dtype)
        for i, (name, shape) in enumerate(SHAPES.items())
    }
    return inputs | {"t": np.array(TARGETS)}
