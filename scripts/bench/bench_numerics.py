"""The benchmark's transforms, factorisations and layers."""

from bench_jobs import Job

F = "torch.nn.functional"

NUMERIC_INPUTS = {
    "signals.npy": "rng.standard_normal((4001, 4096), np.float32)",
    "field.npy": "rng.standard_normal((3001, 3001), np.float32)",
    "prime.npy": "rng.standard_normal(1_000_003)",
    "recording.npy": "rng.standard_normal(30_000_000, np.float32)",
    "taps.npy": "rng.standard_normal(1001, np.float32) / 32",
    "system.npy": "rng.standard_normal((2000, 2000))",
    "side.npy": "rng.standard_normal(2000)",
    "definite.npy": "np.cov(rng.standard_normal((2000, 4000)))",
    "general.npy": "rng.standard_normal((700, 700))",
    "symmetric.npy": "np.cov(rng.standard_normal((700, 1400)))",
    "threes.npy": "rng.standard_normal((1_000_000, 3, 3)) + 9 * np.eye(3)",
    "features.npy": "rng.standard_normal((8, 64, 57, 59), np.float32)",
    "filters.npy": "rng.standard_normal((96, 64, 3, 3), np.float32) / 24",
    **{
        f"{name}.npy": "rng.standard_normal((1, 11, 2039, 64), np.float32)"
        for name in ("queries", "keys", "values")
    },
}


def job(
    name: str, goal: float, program: str, peers: dict[str, str], error: float, **files: str
) -> Job:
    inputs = {key: f"{file}.npy" for key, file in files.items()}
    peers = {peer: text if "result" in text else f"result = {text}" for peer, text in peers.items()}
    return Job(name, goal, program, inputs, peers, tolerance=error, absolute=error, streams=False)


def transform(form: str) -> dict[str, str]:
    return {
        "SciPy": form.format("scipy.fft", ", workers=-1"),
        "PyTorch": form.format("torch.fft", ""),
    }


def lapack(form: str) -> dict[str, str]:
    return {"NumPy": form.format("np.linalg"), "PyTorch": form.format("torch.linalg")}


def numeric_jobs() -> list[Job]:
    """The peers' vectors have other signs, so each side gives their squares."""
    filters = {"SciPy": "with scipy.fft.set_workers(-1): result = scipy.signal.oaconvolve(x, k)"}
    attention = "scaled_dot_product_attention(q, k, v, is_causal=True)"
    vectors = "u, s, v = {}.svd(x); result = u * v.T"
    return [
        job(
            "abs(rfft(x)), 4001 x 4096",
            1,
            "abs(rfft(x))",
            transform("abs({}.rfft(x{}))"),
            1e-3,
            x="signals",
        ),
        job("fft2, 3001 x 3001", 1, "fft2(x)", transform("{}.fft2(x{})"), 0.1, x="field"),
        job("fft, prime length", 1, "fft(x)", transform("{}.fft(x{})"), 1e-6, x="prime"),
        job("convolve, 1001 taps", 1, "convolve(x, k)", filters, 1e-4, x="recording", k="taps"),
        job(
            "solve, 2000", 0.8, "solve(x, b)", lapack("{}.solve(x, b)"), 1e-8, x="system", b="side"
        ),
        job("cholesky, 2000", 0.8, "cholesky(x)", lapack("{}.cholesky(x)"), 1e-10, x="definite"),
        job(
            "qr, 2000",
            0.8,
            "q, r = qr(x); q + r",
            lapack("q, r = {}.qr(x); result = q + r"),
            1e-8,
            x="system",
        ),
        job("eigh, 700", 0.5, "eigh(x)[1] ** 2", lapack("{}.eigh(x)[1] ** 2"), 1e-8, x="symmetric"),
        job("svd, 700", 0.5, "u, s, v = svd(x); u * v.T", lapack(vectors), 1e-8, x="general"),
        job("inv, a million 3 x 3", 4, "inv(x)", lapack("{}.inv(x)"), 1e-10, x="threes"),
        job(
            "conv2d",
            0.8,
            "conv2d(x, w)",
            {"PyTorch": f"{F}.conv2d(x, w)"},
            1e-4,
            x="features",
            w="filters",
        ),
        job(
            "causal attention",
            0.8,
            attention,
            {"PyTorch": f"{F}.{attention}"},
            1e-4,
            q="queries",
            k="keys",
            v="values",
        ),
    ]
