"""The benchmark's programs of many steps, whose cost must grow no faster than the job."""

from bench_jobs import Job, example


def same(name: str, goal: float | None, program: str, tolerance: float = 0, **inputs: str) -> Job:
    """For a program that is NumPy's too. A list becomes one array."""
    *steps, last = program.split("; ")
    peers = {"NumPy": "\n".join([*steps, f"result = np.asarray({last})"])}
    return Job(name, goal, program, inputs, peers, tolerance=tolerance, streams=False)


def with_torch(job: Job, work: str) -> Job:
    job.peers["PyTorch"] = work
    return job


def repeated(step: str, times: int) -> str:
    return "; ".join([step] * times)


def fused_jobs() -> list[Job]:
    layer = {
        "NumPy": "y = x @ w; y += 1; result = np.maximum(y, 0, out=y).sum(1)",
        "PyTorch": "result = (x @ w).add_(1).relu_().sum(1)",
    }
    matrices = {"x": "tall.npy", "w": "weights.npy"}
    scan = same("cumsum(x * x, 1) / 2", 2.5, "np.cumsum(x * x, 1) / 2", x="steps.npy")
    bins = same("weighted bincount", 1.5, "np.bincount(k, w)", 1e-9, k="bins.npy", w="masses.npy")
    look_up = same("lut[img]", 2, "lut[img]", lut="lut.npy", img="image.npy")
    look_up.peers["NumPy take"] = "result = lut.take(img)"
    program = "sum(relu(x @ w + 1), 1)"
    return [
        Job(program, 1.2, program, matrices, layer, tolerance=1e-4),
        with_torch(scan, "result = (x * x).cumsum_(1).div_(2)"),
        with_torch(bins, "result = torch.bincount(k, w.double())"),
        with_torch(look_up, "result = lut[img.int()]"),
        with_torch(
            same("unique(img)", 2, "np.unique(img)", img="image.npy"), "result = img.unique()"
        ),
        same("unique rows", None, "np.unique(x, axis=0)", x="colours.npy"),
    ]


def iteration_jobs() -> list[Job]:
    steps = repeated("x = x - x[np.argmax(x)] / 3", 200)
    scaling = repeated("p = p / p.sum(1, keepdims=True); p = p / p.sum(0, keepdims=True)", 100)
    nearest = "d = np.minimum(d, ((p - p[np.argmax(d)]) ** 2).sum(1))"
    sampling = f"d = ((p - p[0]) ** 2).sum(1); {repeated(nearest, 200)}; d"
    return [
        with_torch(
            same("200 steps that depend on data", 1, f"{steps}; x", x="million.npy"),
            "for _ in range(200): x = x - x[x.argmax()] / 3\nresult = x",
        ),
        same("Sinkhorn, 100 rounds", None, f"{scaling}; p", 1e-9, p="square.npy"),
        same("200 farthest points", None, sampling, 1e-5, p="points.npy"),
    ]


def script(name: str, goal: float | None, *lines: str, **inputs: str) -> Job:
    """For a NumPy script, whose last line is its result. A mapped input could not be updated."""
    *steps, last = "\n".join(["import numpy as np", *lines]).splitlines()
    copies = [f"{name} = np.array({name})" for name in inputs]
    peers = {"NumPy": "\n".join([*copies, *steps, f"result = np.asarray({last})"])}
    return Job(name, goal, "\n".join([*steps, last]), inputs, peers, tolerance=1e-9, streams=False)


def loop_jobs() -> list[Job]:
    million, table = "for i in range(1, 1_000_000):", "a = np.ones((100_000, 64), np.float32)"
    rows = "for i in range(1, 100_000): a[i] += 0.5 * a[i - 1]"
    return [
        script("100 stencil steps", 2, "steps = 100", example("stencil"), u="plate.npy"),
        script("a million scalar steps", 0.5, "s = 0.0", f"{million} s = s * 0.999 + i % 7", "s"),
        script(
            "a million float32 steps",
            0.5,
            "s = np.float32(0.5)",
            f"{million} s = 3.7 * s * (1 - s)",
            "s",
        ),
        script(
            "a million element updates",
            None,
            "a = np.zeros(1_000_000)",
            f"{million} a[i] = 0.9 * a[i - 1] + 1",
            "a",
        ),
        script("100,000 row updates", 0.5, table, rows, "a"),
        script("k-means", None, "k = 8", example("kmeans"), x="cloud.npy"),
    ]


def comprehension_jobs() -> list[Job]:
    masks = "[np.sum(c[c > 0]) for c in np.sort(x)]"
    columns = "[m[:, i].{}() for i in np.arange(500)]"
    groups = "[np.mean(w[k == i]) for i in np.arange(100)]"
    chunks = {"NumPy": "n = -(-len(x) // 1000); result = np.split(x, range(n, len(x), n))"}
    fields = {"NumPy": "result = {name: x[name] for name in x.dtype.names}"}
    fortran, structured = {"x": "fortran.npy"}, {"x": "fields.npy"}
    return [
        same("a mask on each of 4000 sorted rows", 1, masks, 1e-5, x="rows.npy"),
        same("max of 500 columns, one by one", 1, columns.format("max"), m="columns.npy"),
        same(
            "mean of 500 columns, one by one", None, columns.format("mean"), 1e-5, m="columns.npy"
        ),
        same("r[argmax(r)] of each row", None, "[r[np.argmax(r)] for r in e]", e="tall.npy"),
        same("mean of 100 groups, by masks", None, groups, 1e-9, w="million.npy", k="labels.npy"),
        Job(
            "Fortran file to chunks",
            None,
            "chunk(x, 1000)",
            fortran,
            chunks,
            "out{}.npy",
            streams=False,
        ),
        Job("1000 fields to .npz", None, "x", structured, fields, "out.npz", streams=False),
    ]


def program_jobs() -> list[Job]:
    return [*fused_jobs(), *iteration_jobs(), *loop_jobs(), *comprehension_jobs()]
