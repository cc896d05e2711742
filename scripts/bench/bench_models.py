"""The benchmark's language models: each forward pass as a program, and the same in PyTorch."""

from dataclasses import dataclass

from bench_jobs import Job, example

# Files that are downloaded: the model that each is the weights of.
DOWNLOADS = {
    "gpt2.safetensors": "openai-community/gpt2",
    "smollm2.safetensors": "HuggingFaceTB/SmolLM2-135M-Instruct",
}


@dataclass(frozen=True)
class Shape:
    layers: int
    width: int
    heads: int


GPT2 = Shape(12, 768, 12)
RANDOM = Shape(10, 704, 11)  # GPT-2's layers, with random weights and no embedding
SMOLLM2, SMOLLM2_KEY_HEADS, SMOLLM2_ROPE_BASE = Shape(30, 576, 9), 3, 100_000
HEAD = 64
TOKENS = 128


def random_weights() -> dict[str, tuple[int, ...]]:
    d = RANDOM.width
    linear: dict[str, tuple[int, ...]] = {"attn.c_attn": (d, 3 * d), "attn.c_proj": (d, d)}
    linear |= {"mlp.c_fc": (d, 4 * d), "mlp.c_proj": (4 * d, d), "ln_1": (d,), "ln_2": (d,)}
    return {
        f"h.{i}.{name}.{part}": shape if part == "weight" else shape[-1:]
        for i in range(RANDOM.layers)
        for name, shape in linear.items()
        for part in ("weight", "bias")
    }


def attention(tokens: int) -> str:
    """From the heads q, k and v to one matrix."""
    scores = f"where(causal, q @ k.mT * {HEAD**-0.5}, -inf)"
    return f"a = moveaxis(softmax({scores}) @ v, -2, 0).reshape({tokens}, -1)"


def causal(tokens: int) -> str:
    return f"causal = arange({tokens})[:, None] >= arange({tokens})"


GPT2_PEER = """
F = torch.nn.functional
def norm(h, name):
    return F.layer_norm(h, h.shape[1:], w[name + '.weight'], w[name + '.bias'])
def linear(x, name):
    return torch.addmm(w[name + '.bias'], x, w[name + '.weight'])
for i in range({layers}):
    qkv = linear(norm(h, f'h.{{i}}.ln_1'), f'h.{{i}}.attn.c_attn')
    q, k, v = qkv.view(1, len(h), 3, -1, 64).permute(2, 0, 3, 1, 4)
    a = F.scaled_dot_product_attention(q, k, v, is_causal=True)[0]
    h = h + linear(a.transpose(0, 1).reshape(len(h), -1), f'h.{{i}}.attn.c_proj')
    m = F.gelu(linear(norm(h, f'h.{{i}}.ln_2'), f'h.{{i}}.mlp.c_fc'), approximate='tanh')
    h = h + linear(m, f'h.{{i}}.mlp.c_proj')
"""


def model_job(name: str, goal: float | None, lines: list[str], peer: str, **inputs: str) -> Job:
    peers = {"PyTorch": peer}
    return Job(name, goal, "\n".join(lines), inputs, peers, absolute=2e-3, streams=False)


def random_job(tokens: int, goal: float) -> Job:
    lines = [example("gpt2").rpartition("\n\n")[0], "blocks(h, w)"]
    peer = GPT2_PEER.format(layers=RANDOM.layers) + "result = h"
    name = f"10-layer transformer, {tokens} tokens"
    return model_job(name, goal, lines, peer, w="layers.safetensors", h=f"hidden{tokens}.npy")


def gpt2_job() -> Job:
    embed = f'h = w["wte.weight"][ids] + w["wpe.weight"][:{TOKENS}]'
    logits = 'n @ w["wte.weight"].T'
    peer = f"{embed}{GPT2_PEER.format(layers=GPT2.layers)}n = norm(h, 'ln_f'); result = {logits}"
    name = f"GPT-2, {TOKENS} tokens"
    return model_job(name, None, [example("gpt2")], peer, w="gpt2.safetensors", ids="tokens.npy")


SMOLLM2_PEER = """
F = torch.nn.functional
def norm(h, name):
    return F.rms_norm(h, h.shape[1:], w[name + '.weight'].float(), 1e-5)
def linear(x, name):
    return F.linear(x, w[name + '.weight'].float())
def heads(x):
    return x.view(1, len(x), -1, 64).transpose(1, 2)
def turn(x):
    return x * cos + torch.cat([-x[..., 32:], x[..., :32]], -1) * sin
angles = torch.arange(len(ids))[:, None] * {base} ** (-(torch.arange(64) % 32).double() / 32)
cos, sin = angles.cos().float(), angles.sin().float()
h = w['model.embed_tokens.weight'][ids].float()
for i in range({layers}):
    layer = f'model.layers.{{i}}.'
    n = norm(h, layer + 'input_layernorm')
    q, k, v = (heads(linear(n, layer + f'self_attn.{{x}}_proj')) for x in 'qkv')
    a = F.scaled_dot_product_attention(turn(q), turn(k), v, is_causal=True, enable_gqa=True)[0]
    h = h + linear(a.transpose(0, 1).reshape(len(h), -1), layer + 'self_attn.o_proj')
    n = norm(h, layer + 'post_attention_layernorm')
    m = F.silu(linear(n, layer + 'mlp.gate_proj')) * linear(n, layer + 'mlp.up_proj')
    h = h + linear(m, layer + 'mlp.down_proj')
result = linear(norm(h, 'model.norm'), 'model.embed_tokens')
"""


def smollm2_job() -> Job:
    """Its weights are bfloat16, and both sides compute in float32."""

    def norm(name: str) -> str:
        return f'n = h / sqrt(mean(h * h, 1, keepdims=true) + 1e-5) * w["{name}.weight"]'

    def linear(x: str, name: str) -> str:
        return f'{x} @ w["{name}.weight"].T'

    def heads(x: str, layer: str) -> str:
        shape = f"{TOKENS}, {SMOLLM2_KEY_HEADS}, -1, {HEAD}"
        return (
            f"{x} = moveaxis(({linear('n', f'{layer}.self_attn.{x}_proj')}).reshape({shape}), 0, 2)"
        )

    def turn(x: str) -> str:
        halves = f"{x}.reshape({SMOLLM2_KEY_HEADS}, -1, {TOKENS}, 2, 32)[..., ::-1, :]"
        return f"{x} = {x} * c + {halves}.reshape({x}.shape) * s"

    lines = [
        causal(TOKENS),
        f"angles = arange({TOKENS})[:, None] * {SMOLLM2_ROPE_BASE} ** (-(arange(64) % 32) / 32)",
        "c = f32(cos(angles)); s = f32(sin(angles) * where(arange(64) < 32, -1, 1))",
        'h = f32(w["model.embed_tokens.weight"][ids])',
    ]
    for layer in (f"model.layers.{i}" for i in range(SMOLLM2.layers)):
        lines += [
            norm(f"{layer}.input_layernorm"),
            *(heads(x, layer) for x in "qkv"),
            *(turn(x) for x in "qk"),
            attention(TOKENS),
            f"h = h + {linear('a', f'{layer}.self_attn.o_proj')}",
            norm(f"{layer}.post_attention_layernorm"),
            f"m = {linear('n', f'{layer}.mlp.gate_proj')}",
            f"m = m / (1 + exp(-m)) * ({linear('n', f'{layer}.mlp.up_proj')})",
            f"h = h + {linear('m', f'{layer}.mlp.down_proj')}",
        ]
    lines += [norm("model.norm"), linear("n", "model.embed_tokens")]
    peer = SMOLLM2_PEER.format(layers=SMOLLM2.layers, base=SMOLLM2_ROPE_BASE)
    name = f"SmolLM2-135M, {TOKENS} tokens"
    return model_job(name, None, lines, peer, w="smollm2.safetensors", ids="tokens.npy")


def model_jobs() -> list[Job]:
    return [random_job(901, 0.9), random_job(13, 0.7), gpt2_job(), smollm2_job()]
