"""The benchmark's jobs on layouts, dtypes and programs that could be far slower than the rest."""

from dataclasses import replace

from bench_jobs import FINDINGS, Job


def job(name: str, program: str, file: str = "a.npy", tolerance: float = 0.0) -> Job:
    """For a program that is NumPy's too, and PyTorch's if that has the same words."""
    *steps, last = program.split("; ")
    work = "; ".join([*steps, f"result = {last}"])
    peers = {"NumPy": work}
    if "np." not in work and file != "big-endian.npy":
        peers["PyTorch"] = work.replace("x.size", "x.numel()")
    return Job(name, None, program, {"x": file}, peers, tolerance=tolerance)


def mapped(plain: Job) -> Job:
    return replace(plain, streams=False)


def reshaped(*inner: int) -> str:
    """Makes x as many whole blocks of this shape as it holds."""
    block = " * ".join(map(str, inner))
    return f"x = x.ravel()[:x.size - x.size % ({block})].reshape{(-1, *inner)}"


def long_rows(count: int) -> str:
    return f"x = x.ravel()[:x.size - x.size % {count}].reshape({count}, -1)"


def shape_jobs() -> list[Job]:
    scaled = "x / x.sum(1, keepdims=True)"
    rank8 = reshaped(9, 8, 11, 10, 9, 8, 11)
    broadcast = "x + x[:1, :, :1, :, :1, :, :1, :]"
    near1 = ("near1.npy", 1e-2)
    centred = "x - x.mean(0, keepdims=True)"
    return [
        *(
            job(f"scale the rows, [N, {k}]", f"{reshaped(k)}; {scaled}", "near1.npy", 1e-6)
            for k in (1, 2, 4, 5, 6, 7)
        ),
        job("max, axis 0, [N, 7]", f"{reshaped(7)}; x.max(0)"),
        job("sum, middle of [N, 421, 19]", f"{reshaped(421, 19)}; x.sum(1)", *near1),
        job("sum, middle of [N, 5, 3]", f"{reshaped(5, 3)}; x.sum(1)", *near1),
        job("sum, axis 0, [265, N]", f"{long_rows(265)}; x.sum(0)", *near1),
        *(
            job(f"centre the columns, [{k}, N]", f"{long_rows(k)}; {centred}", "steps.npy", 1e-6)
            for k in (21, 100)
        ),
        job("rank 8, broadcast", f"{rank8}; {broadcast}"),
        job("rank 8, sum", f"{rank8}; x.sum((1, 3, 5, 7))", *near1),
        job("rank 8, permute", f"{rank8}; x.transpose(0, 2, 4, 6, 1, 3, 5, 7)"),
        job("x[::2, ::3]", "x[::2, ::3]"),
        job("x[::-1, ::-1]", "x[::-1, ::-1] + 1"),
        job("roll the rows", "np.roll(x, 100, 1)"),
        job("sum of x[:, ::2]", "x[:, ::2].sum()", *near1),
    ]


def library_jobs() -> list[Job]:
    """Thin products, scans down columns, and weights."""
    near1 = ("near1.npy", 1e-3)
    weighted_rows = "x.ravel()[:len(x)] @ x"
    weighted = "np.histogram(x, 100, (-1, 1), weights=x)[0]"
    return [
        job("matrix @ vector", "x @ x[0]", *near1),
        mapped(job("vector @ matrix", weighted_rows, *near1)),
        job("vector @ [N, 128]", f"{reshaped(128)}; {weighted_rows}", *near1),
        job("dot of each row", "np.einsum('ij,ij->i', x, x)", *near1),
        job("products of [N, 4, 4]", f"{reshaped(4, 4)}; x @ x", *near1),
        job("cumsum, axis 0", "x.cumsum(0)", "steps.npy"),
        job("cumsum, axis 0, [N, 4]", f"{reshaped(4)}; x.cumsum(0)", "steps.npy"),
        job("cumsum, axis 0, [2, N]", f"{long_rows(2)}; x.cumsum(0)", "steps.npy"),
        mapped(job("weighted histogram", weighted, "steps.npy", 1e-6)),
    ]


def storage_jobs() -> list[Job]:
    return [
        mapped(job("Fortran order, map", "x * x + 1", "fortran.npy")),
        mapped(job("Fortran order, sum", "x.sum()", "fortran.npy", 1e-3)),
        job("Fortran order, sum on axis 1", "x.sum(1)", "fortran.npy", 1e-3),
        job("Fortran order, max", "x.max()", "fortran.npy"),
        job("big-endian, map", "x * x + 1", "big-endian.npy"),
        job("big-endian, sum", "x.sum()", "big-endian.npy", 1e-3),
        job("float16, map", "x * x + 1", "halves.npy"),
        job("float16, max", "x.max()", "halves.npy"),
        job("complex, map", "x * x + 2", "complex.npy", 1e-6),
        job("complex, abs", "np.abs(x)", "complex.npy", 1e-6),
        job("complex, sum", "x.sum()", "complex.npy", 1e-3),
        job("uint8, sum", "x.sum()", "bytes.npy"),
        job("uint8, argmax of the rows", "x.argmax(1)", "bytes.npy"),
        replace(job("pipe, map", "x * x + 1"), piped=True),
        replace(job("pipe, sum", "x.sum()", "near1.npy", 1e-3), piped=True),
    ]


def count_jobs() -> list[Job]:
    """Many files, pieces or operations."""
    x, files = {"x": "near1.npy"}, {"inputs": "small"}
    sums = {"NumPy": "result = np.array([t.sum() for t in inputs])"}
    cut = "v = np.asarray(x).ravel(); n = -(-v.size // {}); p = np.split(v, range(n, v.size, n))"
    pieces = {"NumPy": f"{cut.format(100_000)}; result = np.array([c.sum() for c in p])"}
    parts = {"NumPy": f"{cut.format(10_000)}; result = p"}
    each = "stack([sum(c) for c in chunk(ravel(x), 100000)])"
    chosen = "stack([max(c) for c in chunk(ravel(x), 100000) if c[0] > 1])"
    tested = {
        "NumPy": f"{cut.format(100_000)}; result = np.array([c.max() for c in p if c[0] > 1])"
    }
    horner = "(" * 100 + "x" + " * x + 0.001)" * 100
    polynomial = {
        "NumPy": "result = x.copy()\nfor _ in range(100): result *= x; result += 0.001",
        "numexpr": f"c = np.float32(0.001); result = ne.evaluate('{horner.replace('0.001', 'c')}')",
    }
    folders = {"actual": "small", "expected": "small-others"}
    errors = {
        "NumPy": "result = []\nfor a, e in zip(actual, expected): d = abs(a - e); "
        "result += [[(a != e).sum(), d.max(), (d / abs(e)).max(), np.sqrt(d @ d / (e @ e))]]"
    }
    return [
        Job(
            "failing diff of 10,000 files",
            None,
            "diff",
            folders,
            errors,
            FINDINGS,
            1e-5,
            streams=False,
            flags=("--json",),
        ),
        Job(
            "sums of 10,000 small files",
            None,
            "stack([sum(t) for t in inputs])",
            files,
            sums,
            tolerance=1e-5,
            streams=False,
        ),
        Job(
            "chunk to 10,000 files",
            None,
            "chunk(ravel(x), 10000)",
            x,
            parts,
            "out{}.npy",
            streams=False,
        ),
        Job("sums of 100,000 pieces", None, each, x, pieces, tolerance=1e-5),
        Job("100,000 pieces, with an if", None, chosen, x, tested),
        Job("200 operations", None, horner, x, polynomial),
    ]


def cliff_jobs() -> list[Job]:
    return [*shape_jobs(), *library_jobs(), *storage_jobs(), *count_jobs()]
