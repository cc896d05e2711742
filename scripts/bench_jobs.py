"""The benchmark's inputs and jobs. scripts/bench.py runs them."""

from dataclasses import dataclass, field

# Each input as a NumPy expression. `rows` and `columns` are not powers of two, and come to 256 MB
# of float32 at scale 1; `short` rows of three come to the same.
INPUTS = {
    "tiny.npy": "np.float32([1, 2, 3])",
    "a.npy": "rng.standard_normal((rows, columns), np.float32)",
    "b.npy": "rng.standard_normal((rows, columns), np.float32)",
    "c.npy": "rng.standard_normal((rows, columns), np.float32)",
    "row.npy": "0.1 + rng.random(columns, np.float32)",
    "near1.npy": "1 + 1e-4 * rng.standard_normal((rows, columns), np.float32)",
    "ints.npy": "rng.integers(-10**9, 10**9, (rows // 2, columns))",
    "introw.npy": "rng.integers(1, 1000, columns)",
    "a3.npy": "rng.standard_normal((short, 3), np.float32)",
    "row3.npy": "0.1 + rng.random(3, np.float32)",
    "near13.npy": "1 + 1e-4 * rng.standard_normal((short, 3), np.float32)",
    "ints3.npy": "rng.integers(-10**9, 10**9, (short // 2, 3))",
    "introw3.npy": "rng.integers(1, 1000, 3)",
    "floats.npy": "rng.standard_normal(5_000_000)",
    "floats.json": "rng.standard_normal(5_000_000)",
}


@dataclass(frozen=True)
class Job:
    """One program, and the same work in each peer: Python that leaves its answer in `result`."""

    name: str
    goal: float | None  # the peer's time over ours
    program: str
    inputs: dict[str, str]
    peers: dict[str, str]
    output: str = "out.npy"
    tolerance: float = 0.0  # relative; peers round and add differently
    writes_input_size: bool = True  # so its floor is a copy, not a read
    streams: bool = field(default=True, kw_only=True)  # so its memory must not grow


def both(expression: str) -> dict[str, str]:
    return {"NumPy": f"result = {expression}", "numexpr": f"result = ne.evaluate('{expression}')"}


def reductions(file: str, suffix: str, goal: float | None) -> list[Job]:
    jobs = []
    for function, tolerance in (("sum", 1e-3), ("prod", 1e-2)):
        for label, axis in (("whole", ""), ("axis 0", "axis=0"), ("axis 1", "axis=1")):
            call = f"{function}(x{', ' * bool(axis)}{axis})"
            peers = {"NumPy": f"result = np.{call}", "numexpr": f"result = ne.evaluate('{call}')"}
            name = f"{function}, {label}{suffix}"
            jobs.append(Job(name, goal, call, {"x": file}, peers, "out.npy", tolerance, False))
    return jobs


def shaped_jobs(short: bool) -> list[Job]:
    """The jobs whose speed could depend on the length of the inner axis."""
    tag, suffix = ("3", ", [N, 3]") if short else ("", "")
    x = {"x": f"a{tag}.npy"}

    def goal(ratio: float) -> float | None:
        return None if short else ratio

    softmax = {
        "NumPy": "result = x - x.max(-1, keepdims=True); np.exp(result, out=result); "
        "result /= result.sum(-1, keepdims=True)",
        "numexpr": "m = x.max(-1, keepdims=True); result = ne.evaluate('exp(x - m)'); "
        "s = result.sum(-1, keepdims=True); ne.evaluate('result / s', out=result)",
    }
    remainder = "remainder(x, row)"
    floats = {**x, "row": f"row{tag}.npy"}
    ints = {"x": f"ints{tag}.npy", "row": f"introw{tag}.npy"}
    transpose = {"NumPy": "result = np.ascontiguousarray(x.T)"}
    return [
        Job(f"remainder, float32{suffix}", goal(25), remainder, floats, both("x % row")),
        Job(f"remainder, int64{suffix}", goal(4), remainder, ints, both("x % row")),
        *reductions(f"near1{tag}.npy", suffix, goal(6)),
        Job(f"softmax{suffix}", goal(3.5), "softmax(x)", x, softmax, tolerance=1e-5),
        Job(f"transpose{suffix}", goal(4), "x.T", x, transpose, streams=False),
    ]


def all_jobs() -> list[Job]:
    x = {"x": "a.npy"}
    abc = {name: f"{name}.npy" for name in "abc"}
    exp = {**both("exp(x)"), "NumPy": "result = np.exp(x)"}
    chunk = {"NumPy": "n = -(-len(x) // 8); result = [x[i:i + n] for i in range(0, len(x), n)]"}
    same = {"NumPy": "result = x"}
    return [
        Job("start-up", 25, "x + 1", {"x": "tiny.npy"}, both("x + 1")),
        Job("a*b + c", 3, "a*b + c", abc, both("a*b + c")),
        Job("exp", 3, "exp(x)", x, exp, tolerance=1e-6),
        *shaped_jobs(short=False),
        Job("chunk to eight files", 3, "chunk(x, 8)", x, chunk, "out{}.npy"),
        Job("from JSON", 12, "x", {"x": "floats.json"}, same, streams=False),
        Job("to JSON", 8, "x", {"x": "floats.npy"}, same, "out.json", streams=False),
        *shaped_jobs(short=True),
    ]
