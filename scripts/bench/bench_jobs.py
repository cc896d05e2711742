"""The benchmark's inputs and jobs. scripts/bench/bench.py runs them."""

from dataclasses import dataclass, field, replace
from pathlib import Path

# Each input as a NumPy expression. `rows` and `columns` are not powers of two, and come to 256 MB
# of float32 at scale 1; `short` rows of three come to the same. `lengths()` are those of 10 million
# lists at scale 1, each from 0 to 9.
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
    "floats.csv": "rng.standard_normal((500_000, 10))",
    "table.npy": "rng.standard_normal((500_000, 10))",
    "golden.npy": "np.cos(np.arange(rows * columns, dtype='f8')).astype('f4')",
    "near.npy": "np.cos(np.arange(rows * columns, dtype='f8')).astype('f4') * (1 + 1e-6)",
    "steps.npy": "rng.integers(-1, 2, (rows, columns), np.int8).astype('f4')",
    "left.npy": "rng.random((2048, 2048), np.float32)",
    "right.npy": "rng.random((2048, 2048), np.float32)",
    "lists.json": "ak.unflatten(rng.standard_normal(lengths()[:10**6].sum()), lengths()[:10**6])",
    "factors.npy": "1 + 1e-4 * rng.standard_normal(lengths().sum())",
    "factors1m.npy": "1 + 1e-4 * rng.standard_normal(lengths()[:10**6].sum())",
    "pt.npy": "25 * rng.standard_exponential(lengths().sum(), np.float32)",
    "offsets.npy": "np.append(0, lengths().cumsum())",
    "offsets1m.npy": "np.append(0, lengths()[:10**6].cumsum())",
    "offsets5.npy": "lengths().sum() * np.array([0, 1, 4, 9, 11, 16]) // 16",
    "fortran.npy": "1 + rng.random((columns, rows), np.float32).T",
    "big-endian.npy": "rng.random((rows, columns), np.float32).astype('>f4')",
    "halves.npy": "np.tile(rng.standard_normal((53, columns)).astype('f2'), (2 * rows // 53, 1))",
    "complex.npy": "rng.random((rows // 2, 2 * columns), np.float32).view('c8')",
    "bytes.npy": "rng.integers(0, 255, (4 * rows, columns), np.uint8)",
    "tall.npy": "rng.standard_normal((100_000 * scale, 257), np.float32)",
    "weights.npy": "rng.standard_normal((257, 129), np.float32)",
    "million.npy": "1 + rng.random(1_000_000 * scale)",
    "labels.npy": "rng.integers(0, 100, 1_000_000 * scale)",
    "cloud.npy": "rng.normal(4 * rng.integers(0, 2, (50_000 * scale, 3)))",
    "plate.npy": "rng.random((2039 * scale, 2039), np.float32)",
    "square.npy": "rng.random((1000 * scale, 1000))",
    "points.npy": "rng.random((300_000 * scale, 3), np.float32)",
    "rows.npy": "rng.standard_normal((4000 * scale, 1000), np.float32)",
    "columns.npy": "rng.random((50_000 * scale, 500), np.float32)",
    "bins.npy": "rng.integers(0, 1000, 30_000_000 * scale)",
    "masses.npy": "rng.random(30_000_000 * scale, np.float32)",
    "image.npy": "rng.integers(0, 256, (10_000 * scale, 10_000), np.uint8)",
    "lut.npy": "rng.integers(0, 256, 256, np.uint8)",
    "colours.npy": "rng.integers(0, 40, (1_000_000 * scale, 3), np.uint8)",
    "fields.npy": "rng.random(20_000_000 * scale, np.float32).view(','.join(['f4'] * 1000))",
    "hidden901.npy": "rng.standard_normal((901, 704), np.float32)",
    "hidden13.npy": "rng.standard_normal((13, 704), np.float32)",
    "tokens.npy": "rng.integers(0, 49_000, 128)",
    "layers.safetensors": "{key: (shape[1:] == () and 'weight' in key) + "
    "0.02 * rng.standard_normal(shape, np.float32) for key, shape in random_weights().items()}",
    "small": "rng.random((10_000, 256), np.float32)",  # a folder, with a file for each row
    "small-others": "0.5 + rng.random((10_000, 256), np.float32)",
}

# The output of a command that reports on standard output. The peer leaves its numbers in `result`.
REPORT = "report.jsonl"
REPORTED = ("min", "max", "mean", "std", "nan", "inf", "zeros")
# Likewise, for a comparison that fails. The peer leaves these for each pair of tensors.
FINDINGS = "findings.json"
FOUND = ("mismatches", "max_abs_error", "max_rel_error", "rel_l2")


@dataclass(frozen=True)
class Job:
    """One program, and the same work in each peer: Python that leaves its answer in `result`."""

    name: str
    goal: float | None  # the warm peer's time over ours
    program: str
    inputs: dict[str, str]
    peers: dict[str, str]
    output: str = "out.npy"
    tolerance: float = 0.0  # relative; peers round and add differently
    absolute: float = field(default=0.0, kw_only=True)  # the same, for results that cross zero
    streams: bool = field(default=True, kw_only=True)  # so its memory must not grow
    reads_all: bool = field(default=True, kw_only=True)  # or else its floor reads one block
    piped: bool = field(default=False, kw_only=True)  # its input comes through `cat`
    flags: tuple[str, ...] = field(default=(), kw_only=True)

    @property
    def reports(self) -> bool:
        return self.output in (REPORT, FINDINGS)


def example(name: str) -> str:
    return (Path(__file__).parents[2] / "docs" / "examples" / f"{name}.tq").read_text().strip()


def everyone(expression: str) -> dict[str, str]:
    plain = f"result = {expression}"
    return {"NumPy": plain, "numexpr": f"result = ne.evaluate('{expression}')", "PyTorch": plain}


def reductions(file: str, suffix: str) -> list[Job]:
    jobs = []
    for function, tolerance in (("sum", 1e-3), ("prod", 1e-2)):
        for label, axis in (("whole", ""), ("axis 0", "axis=0"), ("axis 1", "axis=1")):
            call = f"{function}(x{', ' * bool(axis)}{axis})"
            peers = {"NumPy": f"result = np.{call}", "numexpr": f"result = ne.evaluate('{call}')"}
            peers["PyTorch"] = f"result = torch.{call}"
            if axis == "axis=0" and suffix:
                # The others add down a column in float32, which goes wrong at 2.5 GB.
                peers["NumPy float64"] = f"result = np.{function}(x, 0, 'f8').astype('f4')"
            name = f"{function}, {label}{suffix}"
            goal = 1 if name == "sum, axis 0" else None
            jobs.append(Job(name, goal, call, {"x": file}, peers, tolerance=tolerance))
    return jobs


def shaped_jobs(short: bool) -> list[Job]:
    """The jobs whose speed could depend on the length of the inner axis."""
    tag, suffix = ("3", ", [N, 3]") if short else ("", "")
    x = {"x": f"a{tag}.npy"}

    softmax = {
        "NumPy": "result = x - x.max(-1, keepdims=True); np.exp(result, out=result); "
        "result /= result.sum(-1, keepdims=True)",
        "numexpr": "m = x.max(-1, keepdims=True); result = ne.evaluate('exp(x - m)'); "
        "s = result.sum(-1, keepdims=True); ne.evaluate('result / s', out=result)",
        "PyTorch": "result = x.softmax(-1)",
    }
    remainder = "remainder(x, row)"
    floats = {**x, "row": f"row{tag}.npy"}
    ints = {"x": f"ints{tag}.npy", "row": f"introw{tag}.npy"}
    transpose = {
        "NumPy": "result = np.ascontiguousarray(x.T)",
        "PyTorch": "result = x.T.contiguous()",
    }
    return [
        Job(f"remainder, float32{suffix}", None, remainder, floats, everyone("x % row")),
        Job(f"remainder, int64{suffix}", None, remainder, ints, everyone("x % row")),
        *reductions(f"near1{tag}.npy", suffix),
        Job(f"softmax{suffix}", None if short else 3, "softmax(x)", x, softmax, tolerance=1e-5),
        Job(f"transpose{suffix}", None, "x.T", x, transpose, streams=short),
    ]


def list_job(name: str, files: tuple[str, str], ours: str, theirs: str) -> Job:
    """On the lists `r`, from files of values and offsets. Neither side copies those."""
    layout = "ak.contents.ListOffsetArray(ak.index.Index64(o), ak.contents.NumpyArray(v))"
    peers = {"Awkward": f"r = ak.Array({layout}); result = ak.to_numpy({theirs})"}
    inputs = dict(zip("vo", files, strict=True))
    program = f"r = from_offsets(v, o); {ours}"
    return Job(name, None, program, inputs, peers, tolerance=1e-5, streams=False)


def ragged_jobs() -> list[Job]:
    prod = ("prod(r, axis=1)", "ak.prod(r, axis=1)")
    cut = ("sum(r[r > 30], axis=1)", "ak.sum(r[r > 30], axis=1)")
    sort = ("flatten(sort(r))", "ak.flatten(ak.sort(r))")
    columns = ("sum(r, axis=0)", "ak.sum(r, axis=0)")
    text, peers = {"r": "lists.json"}, {"Awkward": f"result = ak.to_numpy({prod[1]})"}
    name = "prod, 1M lists from JSON"
    return [
        Job(name, None, prod[0], text, peers, tolerance=1e-12, streams=False),
        list_job("prod, 10M lists", ("factors.npy", "offsets.npy"), *prod),
        list_job("prod, 5 lists of millions", ("factors.npy", "offsets5.npy"), *prod),
        list_job("cut and sum, 10M lists", ("pt.npy", "offsets.npy"), *cut),
        list_job("sort, 10M lists", ("pt.npy", "offsets.npy"), *sort),
        list_job("sum, axis 0 of 1M lists", ("factors1m.npy", "offsets1m.npy"), *columns),
    ]


def tile_jobs() -> list[Job]:
    x = {"x": "near1.npy"}
    starts = "i, j = (np.arange(0, n, 64) for n in x.shape)"
    sums = {
        "NumPy pad": "p = np.pad(x, [(0, -n % 64) for n in x.shape]); "
        "result = p.reshape(len(p) // 64, 64, -1, 64).sum(axis=(1, 3))",
        "NumPy reduceat": f"{starts}; result = np.add.reduceat(np.add.reduceat(x, j, 1), i, 0)",
    }
    edge = {"NumPy": "t = x[3200:3264, 7936:]; result = np.pad(t, [(0, 64 - n) for n in t.shape])"}
    total, load = "sum(tiles(x, [64, 64]), axis=(2, 3))", "load_tile(x, [64, 64], [50, 124])"
    return [
        Job("sum of each tile", None, total, x, sums, tolerance=1e-5),
        Job("one padded tile", None, load, x, edge, reads_all=False),
    ]


def file_jobs() -> list[Job]:
    sides = {"a": "near.npy", "e": "golden.npy"}
    close = {"NumPy": "assert np.allclose(a, e, 1e-5, 0); result = []"}
    figures = {
        "NumPy": "f = np.isfinite(x); v = x if f.all() else x[f]; n = np.count_nonzero; "
        "result = [v.min(), v.max(), v.mean(), v.std(), n(np.isnan(x)), n(np.isinf(x)), n(x == 0)]"
    }
    same, x = {"NumPy": "result = x"}, {"x": "a.npy"}
    return [
        Job("diff --rtol", None, "diff", sides, close, REPORT, flags=("--rtol", "1e-5")),
        Job("stats", None, "stats", x, figures, REPORT, 1e-3, flags=("--json",)),
        Job("from CSV", None, "x", {"x": "floats.csv"}, same, streams=False),
        Job("to CSV", None, "x", {"x": "table.npy"}, same, "out.csv", streams=False),
    ]


def library_jobs() -> list[Job]:
    def job(name: str, program: str, file: str, work: str, torch: str) -> Job:
        return Job(name, None, program, {"x": file}, {"NumPy": work, "PyTorch": torch})

    mask = "x[x > 0]"
    top = (
        "i = np.argpartition(x, -10)[:, -10:]; "
        "result = np.sort(np.take_along_axis(x, i, 1))[:, ::-1]"
    )
    matrices, product = (
        {"a": "left.npy", "b": "right.npy"},
        dict.fromkeys(("NumPy", "PyTorch"), "result = a @ b"),
    )
    return [
        Job("matmul, 2048 x 2048", None, "a @ b", matrices, product, tolerance=1e-5, streams=False),
        job("sort the rows", "sort(x)", "a.npy", "result = np.sort(x)", "result = x.sort()[0]"),
        job("topk of the rows", "topk(x, 10)[0]", "a.npy", top, "result = x.topk(10)[0]"),
        job(
            "cumsum, whole",
            "cumsum(x)",
            "steps.npy",
            "result = np.cumsum(x)",
            "result = x.view(-1).cumsum(0)",
        ),
        job(
            "cumsum, axis 1",
            "cumsum(x, 1)",
            "steps.npy",
            "result = np.cumsum(x, 1)",
            "result = x.cumsum(1)",
        ),
        replace(job(mask, mask, "a.npy", f"result = {mask}", f"result = {mask}"), goal=4),
    ]


def main_jobs() -> list[Job]:
    x = {"x": "a.npy"}
    abc = {name: f"{name}.npy" for name in "abc"}
    exp = {**everyone("exp(x)"), "NumPy": "result = np.exp(x)", "PyTorch": "result = x.exp()"}
    chunk = {"NumPy": "n = -(-len(x) // 8); result = [x[i:i + n] for i in range(0, len(x), n)]"}
    same = {"NumPy": "result = x"}
    return [
        Job("start-up", None, "x + 1", {"x": "tiny.npy"}, everyone("x + 1")),
        Job("a*b + c", None, "a*b + c", abc, everyone("a*b + c")),
        Job("exp", None, "exp(x)", x, exp, tolerance=1e-6),
        *shaped_jobs(short=False),
        Job("chunk to eight files", None, "chunk(x, 8)", x, chunk, "out{}.npy"),
        Job("from JSON", None, "x", {"x": "floats.json"}, same, streams=False),
        Job("to JSON", None, "x", {"x": "floats.npy"}, same, "out.json", streams=False),
        *shaped_jobs(short=True),
        *ragged_jobs(),
        *tile_jobs(),
        *file_jobs(),
        *library_jobs(),
    ]
