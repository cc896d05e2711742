"""Programs of many steps, whose maps and reductions fuse into cores and share their values.

Every value is a small whole number, so NumPy's results are exact in any order of operations."""

import json
import random
import re

import numpy as np
import pytest

from .compare import assert_same

# Each is valid in both languages. a and b have one shape, and w is square in its last extent.
STEPS = [
    "a * b - a",
    "abs(a - 1) + b[:1]",
    "np.maximum(a, b[:, :1]) * 2",
    "np.where(a > 0, b, a + 1)",
    "a[::-1] + b[:, ::-1]",
    "a.T.reshape(a.shape) - b",
    "np.roll(a, 1, 0) + np.concatenate([b[1:], a[:1]])",
    "np.cumsum(a * b, 1)",
    "np.cumsum(a - b, 0) - a",
    "np.cumsum(a + 1).reshape(a.shape)",
    "np.sort(a + b)",
    "np.sort(a - b, 0) + b",
    "np.argsort(a * 2, 1, kind='stable') + b",
    "(a + 1) @ w + b",
    "a @ (w * 2).T",
    "((a - b) @ w).T.reshape(a.shape)",
    "(w @ (a * b).T).T",
    "a - np.max(a @ w, 1, keepdims=True)",
    "b + np.sum(np.maximum(a @ w, 0), 1, keepdims=True)",
    "a + np.sum(a * b, 0)",
    "a - np.sum(b - a, 1, keepdims=True) * np.max(b)",
    "a + np.sum(np.sort(b) * a)",
    "a + np.sum((a - 1)[b > 0])",
    "a + np.argmax(b @ w)",
    "b - np.ravel(a)[np.argmax(a + b)]",
    "a * len(np.unique(b + 1))",
    "np.ravel(w)[(a + 3).astype(int)] + b",
    "a + np.bincount(np.ravel(a + 3).astype(int), np.ravel(b), 7)[2]",
    "np.array([r * r[np.argmin(r)] + np.sum(r[r < 0]) for r in a])",
]
ENDS = ["a", "a + 1", "a.T", "np.sum(a)", "np.sum(a, 0)", "np.max(a, 1)", "a[a > 0]", "a[1]"]
SMALL_SHAPES = [(17, 5), (3, 70), (40, 16), (6, 18)]
LARGE_SHAPES = [(700, 300), (20_011, 12), (130, 1031)]


def generate(seed: int, shape: tuple[int, int]):
    """The statements, the expressions of the results, the inputs, and NumPy's results."""
    choose, rng = random.Random(seed), np.random.default_rng(seed)
    shapes = {"v0": shape, "v1": shape, "w": (shape[1], shape[1])}
    inputs = {name: rng.integers(-3, 4, each).astype("f8") for name, each in shapes.items()}
    names = {"np": np, **inputs}

    def pick(texts: list[str], count: int) -> str:
        a, b = (f"v{choose.randrange(max(0, count - 3), count)}" for _ in "ab")
        return re.sub(r"\b[ab]\b", lambda word: a if word[0] == "a" else b, choose.choice(texts))

    lines, count = [], choose.randrange(3, 9)
    for i in range(2, count):
        lines.append(f"v{i} = ({pick(STEPS, i)}) % 7 - 3")
        exec(lines[-1], names)
    ends = [pick(ENDS, count) for _ in range(choose.randrange(1, 4))]
    return "".join(f"{line}; " for line in lines), ends, inputs, [eval(x, names) for x in ends]


def results(tensq, prelude, ends, way, **how):
    record = "{" + ", ".join(f"r{i}: {text}" for i, text in enumerate(ends)) + "}"
    if way == "files":
        return tensq.tensors(ends, prelude, **how)
    if way == "text":
        return tensq.printed(ends, prelude, **how)
    if way == "pipes":
        return [tensq.tensor(prelude + ends[0], piped=True, **how)]
    tensq.output(prelude + record, "-o", "out.npz", **how)
    return list(np.load(tensq.folder / "out.npz").values())


def check(tensq, seed, shape, plan):
    prelude, ends, inputs, expected = generate(seed, shape)
    tensq.bind(**inputs)
    way = ("files", "text", "pipes", "archive")[seed % 4]
    actual = results(tensq, prelude, ends, way, plan=plan, threads=3)
    for got, wanted in zip(actual, expected, strict=way != "pipes"):
        assert_same(got + 0, wanted + 0, tensq.command)


@pytest.mark.parametrize("seed", range(24))
def test_small_programs(tensq, seed):
    for i, plan in enumerate([None, "tiny", "tiny", "tiny", "unfused"]):
        check(tensq, 5 * seed + i, SMALL_SHAPES[seed % len(SMALL_SHAPES)], plan)


@pytest.mark.cpu_only("the double is slow, and the tiny plan has the same paths")
@pytest.mark.parametrize("seed", range(1000, 1036))
def test_programs_of_many_tasks(tensq, seed):
    check(tensq, seed, LARGE_SHAPES[seed % len(LARGE_SHAPES)], None)


@pytest.mark.parametrize(
    "program",
    [
        "cumsum(x * x, 1) / 2",
        "cumsum(x + 1, 0) * 2",
        "sort(abs(x)) * 2",
        "sum(sort(-x), 1)",
        "mean(cumsum(exp(x)))",
        "relu(x @ w + 1)",
        "sum(relu((x * 2) @ w + 1), 1)",
        "softmax(x @ w)",
        "lut[u8(abs(x) * 9)] + x",
        "y = exp(x); {a: y, b: y + 1}",
        "y = exp(x); {a: y, b: sum(y, 1), c: max(y, 1)}",
        "y = exp(x); {a: sum(y, 0), b: y}",
        "y = exp(x); {a: y, b: sum(y)}",
    ],
)
def test_what_is_one_stage_has_the_bytes_of_many(tensq, program):
    rng = np.random.default_rng(1)
    x, w = (rng.standard_normal((rows, 70), "f4") for rows in (1201, 70))
    tensq.bind(x=x, w=w, lut=np.arange(256, dtype="f4"))
    written = []
    for plan in (None, "unfused"):
        tensq.output(program, "-o", "out.npz", plan=plan)
        written.append((tensq.folder / "out.npz").read_bytes())
    assert written[0] == written[1]
    large = f"x = randn([30_000, 70], f32, seed=1); {program}"
    plan = tensq.output(large, "-o", "o.npz", "--explain")
    assert plan.count(b"stage ") == 1, plan.decode()


def megabytes_moved(tensq, program):
    done = tensq.run(program, "--time", "-o", "out.npy")
    assert done.returncode == 0, done.stderr
    return sum(map(float, re.findall(rb"([\d.]+) MB (?:in|out)", done.stderr)))


@pytest.mark.cpu_only("the plans are alike, and long")
@pytest.mark.parametrize(
    "step",
    [
        "x = x - ravel(x)[argmax(x)] / 3",
        "x = x / sum(x, 1, keepdims=true); x = x / sum(x, 0, keepdims=true)",
        "x = minimum(x, (x - x[argmax(x[:, 0])]) ** 2 + 1)",
        "x = x + (x @ w) / 999",
        "x = sort(x) + len(x[x > 1.5])",
        "x = (roll(x, 1) + x + roll(x, -1)) / 3",
        "n = i64(x * 9); x = where(n != 0, 99 // n, 1) + x[argmax(n[:, 0])] / 9",
    ],
)
def test_the_work_grows_no_faster_than_the_steps(tensq, step):
    """A step that computed all those before it again would load or compute ever more."""
    tensq.bind(x=1 + np.random.default_rng(2).random((1000, 100)), w=np.eye(100))
    few, many = (f"{step}; " * count + "x + w[0]" for count in (40, 400))
    assert megabytes_moved(tensq, many) < 12 * megabytes_moved(tensq, few)
    lines = [tensq.output(each, "--explain", "-o", "out.npy").count(b"\n") for each in (few, many)]
    assert lines[1] < 12 * lines[0]


def test_an_unselected_event_does_not_depend_on_the_batches(tensq):
    """The values of a batch that selects nothing are computed all the same."""
    x = np.ones(3000, "i1")
    x[1500] = 100
    tensq.bind(x=x)
    program = "(x * 2)[abs(arange(3000) - 1500) > 1400]"
    for plan in (None, "tiny", "unfused"):
        assert json.loads(tensq.output(program, plan=plan)) == [2] * 199
        assert tensq.warnings
