"""Comprehensions over many pieces, which are evaluated at once, and joins of pieces."""

import json

import numpy as np
import pytest

from . import pieces
from .compare import assert_cases, assert_same

SOURCES = {
    "x": list,
    "unstack(x, 1)": lambda x: list(x.T),
    "chunk(ravel(x), 20)": lambda x: pieces.chunk(x.ravel(), 20, 0),
    "split(ravel(x), 37)": lambda x: np.split(x.ravel(), 37),
    "array_split(ravel(x), 20)": lambda x: np.array_split(x.ravel(), 20),
    "array_split(ravel(x), 18)": lambda x: np.array_split(x.ravel(), 18),
    "chunk(ravel(x), 20)[2:]": lambda x: pieces.chunk(x.ravel(), 20, 0)[2:],
    "array_split(ravel(x), 40)[5:22]": lambda x: np.array_split(x.ravel(), 40)[5:22],
    "array_split(ravel(x), 40)[9:-1]": lambda x: np.array_split(x.ravel(), 40)[9:-1],
    "chunk(x, 19)": lambda x: pieces.chunk(x, 19, 0),
    "array_split(x, 17, 1)": lambda x: np.array_split(x, 17, 1),
}

EXACT = {
    "c": lambda c, x: c,
    "sum(c)": lambda c, x: c.sum(),
    "c * 2 - x[0, 0]": lambda c, x: c * 2 - x[0, 0],
    "c - max(c, -1, keepdims=true)": lambda c, x: c - c.max(-1, keepdims=True),
    "flip(c).T": lambda c, x: np.flip(c).T,
    "sort(c)": lambda c, x: np.sort(c),
    "cumsum(c, 0)": lambda c, x: c.cumsum(0),
    "median(c)": lambda c, x: np.median(c),
    "ravel(c) @ ravel(c)": lambda c, x: c.ravel() @ c.ravel(),
    "x[:3, :2] @ ravel(c)[:2]": lambda c, x: x[:3, :2] @ c.ravel()[:2],
    "outer(c, c)": lambda c, x: np.outer(c, c),
    "concat([c, c * c], -1)": lambda c, x: np.concatenate([c, c * c], -1),
    "c[..., [0, -1, 0]]": lambda c, x: c[..., [0, -1, 0]],
    "c[c > 0]": lambda c, x: c[c > 0],
    "arange(abs(max(c)))": lambda c, x: np.arange(abs(c.max())),
    "x[1, :2]": lambda c, x: x[1, :2],
    "stack([sum(c * r[0]) for r in x])": lambda c, x: np.stack([(c * r[0]).sum() for r in x]),
    "stack([r[:2] + len(c[c > r[0]]) for r in x[:16]])": lambda c, x: np.stack(
        [r[:2] + (c > r[0]).sum() for r in x[:16]]
    ),
}


@pytest.fixture
def x(tensq):
    x = np.random.default_rng(0).integers(-50, 50, (37, 19))
    tensq.bind(x=x)
    return x


@pytest.mark.parametrize("source", SOURCES)
def test_against_numpy(tensq, x, source):
    lists = tensq.printed([f"[{body} for c in {source}]" for body in EXACT])
    for (body, function), items in zip(EXACT.items(), lists, strict=True):
        for item, piece in zip(items, SOURCES[source](x), strict=True):
            assert_same(item, np.asarray(function(piece, x)), body)


@pytest.mark.parametrize("plan", [None, "tiny"])
def test_the_same_bits_as_one_by_one(tensq, plan):
    """A slice with a step is a list of separate items, and so makes the loop run."""
    tensq.bind(x=np.random.default_rng(1).standard_normal(5003, np.float32))
    bodies = ["sum(c)", "var(c)", "softmax(c)", "cumprod(c)", "c @ c", "quantile(c, 0.3)"]
    at_once, one_by_one = (
        tensq.output(
            "[" + ", ".join(f"[{b} for c in chunk(x, 17){end}]" for b in bodies) + "]", plan=plan
        )
        for end in ("", "[::-1][::-1]")
    )
    assert at_once == one_by_one


CONDITIONS = {
    "sum(c) > -60": lambda c: c.sum() > -60,
    "sum(c) % 5": lambda c: c.sum() % 5,
    "ravel(c)[0] > 40": lambda c: c.ravel()[0] > 40,
    "min(c) > 99": lambda c: False,
    "c.size % 2": lambda c: c.size % 2,
    "c.size % 2 == 0": lambda c: c.size % 2 == 0,
    "len(c[c > 0]) % 4": lambda c: (c > 0).sum() % 4,
    "x[0, 0] < 99": lambda c: True,
}


@pytest.mark.parametrize("condition", CONDITIONS)
@pytest.mark.parametrize("source", SOURCES)
def test_conditions(tensq, x, source, condition):
    bodies = "c * 2", "{low: min(c)}", "c[c > 0]"
    lists = ", ".join(f"[{body} for c in {source} if {condition}]" for body in bodies)
    parts = [c for c in SOURCES[source](x) if CONDITIONS[condition](c)]
    assert json.loads(tensq.output(f"{{lists: [{lists}]}}"))["lists"] == [
        [(c * 2).tolist() for c in parts],
        [{"low": c.min()} for c in parts],
        [c[c > 0].tolist() for c in parts],
    ]


def test_a_condition_may_use_an_outer_item(tensq, x):
    counts = tensq.output("[len([c for c in x if c[0] > r[1]]) for r in x]")
    assert json.loads(counts) == [(x[:, 0] > r[1]).sum() for r in x]


def test_the_body_never_meets_a_piece_that_is_left_out(tensq):
    assert tensq.output("sum([60 // c for c in arange(99) % 3 if c != 0])") == b"2970\n"
    assert not tensq.warnings
    assert tensq.output("len([c[4] for c in chunk(arange(99), 20) if len(c) > 4])") == b"19\n"


def test_a_condition_is_one_truth(tensq, x):
    assert "not a tensor of shape (19,)" in tensq.error("[c for c in x if c > 0]")
    assert tensq.output("[c for c in arange(40) if c * 0.5 % 19]").count(b",") == 37
    assert tensq.output("[c for c in x if None]") == b"[]\n"


def stage_count(tensq, program, *options):
    done = tensq.run(program, "--time", *options)
    assert done.returncode == 0, done.stderr
    return done.stderr.count(b"tensq: stage")


@pytest.mark.parametrize(
    "program",
    [
        "[sum(c) for c in chunk(arange(10**6 + 7), 10**4)]",
        "[sum(c) for c in chunk(arange(10**6 + 7), 10**4) if c[0] % 3]",
        "[[min(c), max(c)] for c in chunk(arange(10**6 + 7), 10**4)]",
        "[{a: mean(c), b: c[:2] * 2} for c in array_split(arange(10**6 + 7), 10**4)]",
        "sum(stack([[min(c), mean(c)] for c in chunk(arange(10**6 + 7), 10**4)], 1))",
        "sum(concat([c * 2 for c in array_split(arange(10**6 + 7), 10**4)]))",
        "sum(stack([median(c) for c in reshape(arange(10**6), [-1, 100])], -1))",
        "sum(stack(unstack(reshape(arange(10**6), [-1, 100])), axis=1))",
    ],
)
def test_the_stages_do_not_grow_with_the_pieces(tensq, program):
    assert 0 < stage_count(tensq, program) < 10


@pytest.mark.parametrize("path", ["out.npz", "out-{}.npy", "out.json"])
def test_a_base_is_computed_once_for_all_its_pieces(tensq, path):
    done = tensq.run("chunk(cumsum(arange(600000)), 300)", "--time", "-o", path)
    assert done.returncode == 0
    assert done.stderr.count(b"4.8 MB out") == 1


def test_what_several_results_need_is_computed_once(tensq):
    done = tensq.run("chunk(cumsum(arange(2400000)), 300)[::-1]", "--time", "-o", "out.npz")
    assert done.returncode == 0
    assert done.stderr.count(b"19.2 MB out") == 1


@pytest.mark.parametrize("source", SOURCES)
def test_lists_and_records_of_results(tensq, x, source):
    fields = "{low: min(c), sorted: sort(c)}", "[c[0], topk(ravel(c), 1)[1]]", "divmod(c, 7)"
    program = "[" + ", ".join(f"[{text} for c in {source}]" for text in fields) + "]"
    parts = SOURCES[source](x)
    assert json.loads(tensq.output(program)) == [
        [{"low": c.min(), "sorted": np.sort(c).tolist()} for c in parts],
        [[c[0].tolist(), [c.argmax()]] for c in parts],
        [[z.tolist() for z in divmod(c, 7)] for c in parts],
    ]


@pytest.mark.parametrize("source", ["x", "chunk(ravel(x), 20)", "array_split(ravel(x), 20)"])
def test_lists_of_results_as_one_tensor(tensq, x, source):
    text = f"[[min(c), f32(sum(c)), c[0] > 0] for c in {source}]"
    expected = np.array([[c.min(), c.sum(), c[0] > 0] for c in SOURCES[source](x)], float)
    cases = {f"array({text})": expected, f"stack({text}, 1)": expected.T}
    assert_cases(tensq, cases | {f"concat({text})": expected.ravel()})


def test_a_stack_of_many_items(tensq):
    x = np.arange(2200 * 6).reshape(2200, 2, 3)
    tensq.bind(x=x)
    cases = {f"stack(unstack(x)[::2], {axis})": np.stack(x[::2], axis) for axis in (0, 1, -1)}
    assert_cases(tensq, cases)


def test_columns_are_written_from_a_copy(tensq, x):
    tensq.output("unstack(x, 1)", "-o", "out.npz")
    with np.load(tensq.folder / "out.npz") as archive:
        assert_same(np.stack([archive[f"arr_{i}"] for i in range(19)], 1), x, "columns")


def test_errors_and_warnings_are_those_of_the_pieces(tensq, x):
    assert "(19,) and (2,)" in tensq.error("[c + [1, 2] for c in x]")
    assert "out of range" in tensq.error("[x[c] for c in x]")
    assert "4,000,000" in tensq.error("[i + 1 for i in arange(2100000)]")
    divided = "[1 // c for c in chunk(arange(99), 20)]"
    tensq.output(divided)
    assert tensq.warnings
    tensq.output(divided + "[3]")
    assert not tensq.warnings


@pytest.mark.parametrize("source", SOURCES)
def test_joins(tensq, x, source):
    parts, cases = SOURCES[source](x), {}
    for name, function in [("concat", np.concatenate), ("stack", np.stack)]:
        for axis in [0, 1, -1, 2] + [None] * (name == "concat"):
            text = f"{name}({source}, axis={axis})"
            try:
                cases[text] = function(parts, axis=axis)
            except ValueError:
                tensq.error(text)
    for (text, expected), actual in zip(cases.items(), tensq.tensors(list(cases)), strict=True):
        assert_same(actual, expected, text)


DEPENDENT = [
    "c[argmax(c[:, 0])]",
    "c[argmin(c[:, 1]), argmax(c[0])] + c[-1 - argmax(c[:, 0]), 0]",
    "c[None, ..., argmax(c[0])]",
    "x[argmax(c), 1:]",
    "x[..., 0][argmax(c) % 2 - 2]",
    "sum(c[c > 0])",
    "sum(c[c > 99]) + max(c[c >= c[0, 0]])",
    "mean(x[0][c >= c[0, 0]] ** 2 - x[0, 0, 0])",
    "std(f32(c[c >= min(c)])) + argmin(abs(c[c <= max(c)]))",
    "mean(c[c > 1])",
    "len(c[c > 0]) + sum(c[c > 0][1:])",
    "sum(c[c > 0] * c[c > 0]) + sum(concat([c[c > 0], c[c < 0]]))",
    "c[c >= min(c)].shape == (12,)",
    "stack([r[argmax(r)] + sum(c[c > r[0]]) for r in x[:16, 0]])",
]


@pytest.mark.parametrize("body", DEPENDENT)
def test_subscripts_that_depend_on_the_piece_give_what_the_loop_gives(tensq, body):
    """Fewer than 16 pieces are taken one by one."""
    tensq.bind(x=np.random.default_rng(4).standard_normal((20, 3, 4)))
    halves = f"concat([array([{body} for c in x[:10]]), array([{body} for c in x[10:]])])"
    at_once, looped = tensq.tensors([f"array([{body} for c in x])", halves])
    assert_same(at_once, looped, body)


@pytest.mark.parametrize(
    ("program", "expected"),
    [
        ("[r[argmax(r)] for r in x]", lambda x: x.max(1)),
        ("[sum(c[c > 0]) for c in sort(x)]", lambda x: np.maximum(x, 0).sum(1)),
        ("[max(x[:, i]) for i in arange(50)]", lambda x: x.max(0)),
        (
            "[x[i, -i // 8] for i in arange(0, 300, 3)]",
            lambda x: x[(i := np.arange(0, 300, 3)), -i // 8],
        ),
    ],
)
def test_such_subscripts_take_a_few_stages_for_all_pieces(tensq, program, expected):
    x = np.random.default_rng(5).integers(-99, 99, (300, 50))
    tensq.bind(x=x)
    assert_same(tensq.tensor(program), expected(x), program)
    assert tensq.output(program, "--explain").count(b"stage ") < 10


def test_a_bad_subscript_of_one_piece_is_reported_as_in_the_loop(tensq):
    tensq.bind(x=np.arange(60).reshape(20, 3))
    assert "index 3 is out of range for a length of 3" in tensq.error("[r[r[0]] for r in x]")
    assert tensq.error("[max(r[r > 5]) for r in x]").partition("\n")[0] in tensq.error(
        "max(x[x > 99])"
    )
