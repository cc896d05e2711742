"""The jobs that processes.py times, and each as a user of PyTorch or CuPy would write it."""

from dataclasses import dataclass

# Each input as a NumPy expression. At full size a matrix holds 256 MB of float32.
INPUTS = {
    "tiny": "np.float32([1, 2, 3])",
    "a": "rng.standard_normal((rows, columns), np.float32)",
    "b": "rng.standard_normal((rows, columns), np.float32)",
    "c": "rng.standard_normal((rows, columns), np.float32)",
    "row": "0.1 + rng.random(columns, np.float32)",
    "near1": "1 + 1e-4 * rng.standard_normal((rows, columns), np.float32)",
    "p": "rng.standard_normal(points, np.float32)",
    "q": "rng.standard_normal(points, np.float32)",
    "s": "rng.standard_normal(points // 2)",
    "t": "rng.standard_normal(points // 2)",
    "matrix": "rng.standard_normal((order, order)) + order**0.5 * 2 * np.eye(order)",
    "batch": "rng.standard_normal((10 * points, 3, 3)) + 9 * np.eye(3)",
    "hidden": "rng.standard_normal((tokens, 64 * heads), np.float32)",
    "weights": "rng.standard_normal((layers, 12, 64 * heads, 64 * heads), np.float32) / 50",
}
FULL_EXTENTS = {"rows": 8003, "columns": 7999, "points": 100_000, "order": 2000}
FULL_EXTENTS |= {"tokens": 1021, "heads": 11, "layers": 10}
SMALL_EXTENTS = {"rows": 83, "columns": 799, "points": 1500, "order": 70}
SMALL_EXTENTS |= {"tokens": 13, "heads": 2, "layers": 2}

# `xp` is the library. Inputs are mapped, which spares a copy on their way to the device.
SCRIPTS = {
    "PyTorch": """\
import numpy as np, torch as xp
load = lambda path: xp.from_numpy(np.load(path, mmap_mode='c')).to('{device}')
{loads}
{work}
np.save('out.npy', result.cpu().numpy())
""",
    "CuPy": """\
import numpy as np, cupy as xp
xp.cuda.Device({number}).use()
load = lambda path: xp.asarray(np.load(path, mmap_mode='r'))
{loads}
{work}
np.save('out.npy', xp.asnumpy(result))
""",
}
MODULES = {"PyTorch": "torch", "CuPy": "cupy"}


@dataclass(frozen=True)
class Job:
    name: str
    inputs: str  # their names
    program: str
    work: dict[str, str]  # for each peer, Python that leaves its answer in `result`
    tolerance: float = 1e-5  # of the largest magnitude; peers round and add differently


def both(work: str) -> dict[str, str]:
    return dict.fromkeys(SCRIPTS, work)


def pairwise(name: str, x: str, y: str, term: str) -> Job:
    """The sum over y of a term in d = x - y. A peer holds each block of terms in memory."""
    work = f"""\
parts = []
for start in range(0, len({x}), 1024):
    d = {x}[start:start + 1024, None] - {y}
    parts.append(({term.format(xp="xp.")}).sum(1))
result = xp.concatenate(parts)"""
    program = f"d = {x}[:, None] - {y}; sum({term.format(xp='')}, axis=1)"
    return Job(name, f"{x} {y}", program, both(work), 1e-4)


def chain(steps: int) -> Job:
    """The step contracts, so the libraries' roundings do not grow apart."""
    step = "x = {xp}tanh(0.3 * {xp}sin(x) + a) + 0.2 * {xp}log1p({xp}exp(-x * x)) * {xp}cos(a)\n"
    program = "x = a\n" + steps * step.format(xp="") + "x"
    work = f"x = a\nfor _ in range({steps}):\n    {step.format(xp='xp.')}result = x"
    return Job(f"chain of {4 * steps} transcendentals", "a", program, both(work))


SOFTMAX = {
    "PyTorch": "result = xp.softmax(a, -1)",
    "CuPy": "result = xp.exp(a - a.max(-1, keepdims=True))\n"
    "result /= result.sum(-1, keepdims=True)",
}

# A layer's weights are twelve squares: q, k, v, the output, and four each way for the perceptron.
TRANSFORMER = """\
{names}
h = hidden
d = h.shape[1]
for w in weights:
    n = F.layer_norm(h, (d,))
    q, k, v = [(n @ w[i]).reshape(len(h), -1, 64).swapaxes(0, 1)[None] for i in range(3)]
    a = F.scaled_dot_product_attention(q, k, v, is_causal=True)[0]
    h = h + a.swapaxes(0, 1).reshape(h.shape) @ w[3]
    h = h + F.gelu(F.layer_norm(h, (d,)) @ w[4:8].reshape(d, -1)) @ w[8:].reshape(-1, d)
{result}h"""


def transformer() -> Job:
    """CuPy has no layers."""
    program = TRANSFORMER.format(names="", result="").replace("F.", "")
    work = TRANSFORMER.format(names="F = xp.nn.functional", result="result = ")
    return Job("transformer", "hidden weights", program, {"PyTorch": work}, 1e-4)


def numeric(name: str, inputs: str, formula: str, tolerance: float = 1e-5) -> Job:
    work = both("result = " + formula.format(xp="xp."))
    return Job(name, inputs, formula.format(xp="np."), work, tolerance)


JOBS = (
    Job("start-up", "tiny", "tiny + 1", both("result = tiny + 1")),
    Job("sum", "near1", "sum(near1)", both("result = near1.sum()"), 1e-3),
    Job("prod, axis 1", "near1", "prod(near1, axis=1)", both("result = near1.prod(1)"), 1e-3),
    Job("a*b + c", "a b c", "a*b + c", both("result = a*b + c")),
    # CuPy's remainder is not exact, so it may land at the other end of the divisor's range.
    Job("remainder, float32", "a row", "a % row", both("result = a % row")),
    Job("softmax", "a", "softmax(a)", SOFTMAX),
    chain(steps=24),
    pairwise("pairwise Gaussian, float32", "p", "q", "{xp}exp(-d * d)"),
    pairwise("pairwise wave, float64", "s", "t", "{xp}cos(3 * d) / {xp}sqrt(1 + d * d)"),
    numeric("product, float32", "a b", "a @ b.T", 1e-4),
    transformer(),
    numeric("spectra of rows", "a", "{xp}abs({xp}fft.rfft(a[:, :4096]))"),
    numeric("fft2", "matrix", "{xp}fft.fft2(matrix)", 1e-12),
    numeric("solve", "matrix", "{xp}linalg.solve(matrix, matrix.T)", 1e-10),
    numeric("inverses of 3 x 3", "batch", "{xp}linalg.inv(batch)", 1e-10),
)
