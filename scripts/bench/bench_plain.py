"""The benchmark's plain one-liners, on which a warm peer has its best chance."""

from dataclasses import replace

from bench_jobs import Job, everyone


def job(program: str, goal: float, file: str, numpy: str, torch: str) -> Job:
    peers = {"NumPy": f"result = {numpy}", "PyTorch": f"result = {torch}"}
    return Job(program, goal, program, {"x": file}, peers, tolerance=1e-3)


def powers_job() -> Job:
    program = "sum(tanh(x) + abs(x) ** 1.7, 1)"
    plain = job(
        program, 3.5, "a.npy", "(np.tanh(x) + abs(x) ** 1.7).sum(1)",
        "(x.tanh() + x.abs() ** 1.7).sum(1)",
    )  # fmt: skip
    fused = "p = np.float32(1.7); result = ne.evaluate('tanh(x) + abs(x) ** p').sum(1)"
    return replace(plain, peers=plain.peers | {"numexpr": fused})


def chain_job() -> Job:
    chain = "(" * 16 + "x" + " * c + x)" * 16
    in_place = "result = x * 0.5; result += x\nfor _ in range(15): result *= 0.5; result += x"
    peers = dict.fromkeys(("NumPy", "PyTorch"), in_place)
    peers["numexpr"] = f"c = np.float32(0.5); result = ne.evaluate('{chain}')"
    return Job("32 operations", 8, chain.replace("c", "0.5"), {"x": "a.npy"}, peers)


def plain_jobs() -> list[Job]:
    square = job("x @ x", 1, "plate.npy", "x @ x", "x @ x")
    fortran = job("sum(abs(x))", 1.2, "fortran.npy", "abs(x).sum()", "x.abs().sum()")
    edge = "pad(x, 3, mode='edge')"
    replicate = "torch.nn.functional.pad(x[None], (3, 3, 3, 3), 'replicate')[0]"
    factors = "(1 + x / 999).prod(0)"
    return [
        replace(square, streams=False),
        job("std(x)", 2, "a.npy", "x.std()", "x.std(correction=0)"),
        replace(fortran, name="Fortran order, sum(abs(x))", streams=False),
        replace(job("sort(x)", 1.5, "masses.npy", "np.sort(x)", "x.sort()[0]"), streams=False),
        job(edge, 2, "a.npy", f"np.{edge}", replicate),
        Job("x * x + x", 2, "x * x + x", {"x": "a.npy"}, everyone("x * x + x")),
        job("prod(1 + x / 999, 0)", 3, "a.npy", factors, factors),
        powers_job(),
        chain_job(),
    ]
