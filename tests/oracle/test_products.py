"""Products against NumPy on whole numbers, whose sums are exact in any order, and bit for bit
against the reference on other floats."""

import string
from fractions import Fraction

import numpy as np
import pytest

from . import products
from .command import BAD_CAST, ISAS, OVERFLOW, encode_npy
from .compare import assert_cases, assert_same
from .dtypes import (
    ALL,
    BF16,
    BOOL,
    C64,
    C128,
    COMPLEXES,
    F16,
    F32,
    F64,
    HALVES,
    I8,
    I16,
    I32,
    I64,
    INEXACT,
    INTEGERS,
    U8,
    U64,
    UNSIGNED,
    join,
    limits,
    part_of,
    promote,
)
from .elementwise import cast
from .samples import moderate, spiked

# Each takes another path: tiles with ragged edges, vectors, tiny matrices, and long sums.
SHAPES = [
    ((29, 300), (300, 37)), ((1, 600), (600, 45)), ((19, 513), (513, 1)), ((2, 70), (70, 33)),
    ((301, 3), (3, 3)), ((41, 3, 4), (41, 4, 2)), ((3, 1, 17, 20), (2, 20, 18)), ((5, 1), (1, 7)),
    ((1, 16_700), (16_700, 1)), ((2, 16_384), (16_384, 3)),
]  # fmt: skip


def whole(rng, dtype, shape):
    if dtype in COMPLEXES:
        return join(*(whole(rng, part_of(dtype), shape) for _ in range(2)))
    low, high = (0, 2) if dtype in (BOOL, *UNSIGNED) else (-2, 3)
    return np.asarray(rng.integers(low, high, shape)).astype(dtype)


def by_numpy(function, *operands):
    """In a dtype that holds every sum, and then rounded or wrapped once."""
    dtype = promote(*operands)
    wide = C128 if dtype in COMPLEXES else F64 if dtype in INEXACT else I64
    total = np.asarray(function(*(x.astype(wide) for x in operands)) + 0)
    return total.astype(dtype) if dtype in COMPLEXES else cast(total, dtype)


def bind_pairs(tensq, pairs):
    tensq.bind(
        **{f"{n}{i}": x for i, pair in enumerate(pairs) for n, x in zip("ab", pair, strict=True)}
    )
    return [f"a{i} @ b{i}" for i in range(len(pairs))]


@pytest.mark.cpu_only
def test_the_reference_rounds_each_multiply_add_once():
    rng = np.random.default_rng(0)
    a, b = moderate(rng, F64, (2, 500))
    for c in (moderate(rng, F64, 500), -a * b):
        exact = [
            float(Fraction(x) * Fraction(y) + Fraction(z)) for x, y, z in zip(a, b, c, strict=True)
        ]
        assert products.fma(a, b, c).tolist() == exact
    # 1 + 2^-23 - 2^-24 (1 - 2^-46) is just above a tie, on which float64 would land.
    a, b, c = np.array([[1 + 2.0**-23], [-(2.0**-24) * (1 - 2.0**-23)], [1 + 2.0**-23]], F32)
    assert products.fma(a, b, c) == c != (a.astype(F64) * b + c).astype(F32)


@pytest.mark.parametrize("dtype", ALL, ids=str)
def test_matmul_has_the_bits_of_the_reference(tensq, dtype):
    rng = np.random.default_rng(1)
    pairs = [[moderate(rng, dtype, shape) for shape in shapes] for shapes in SHAPES]
    if dtype == BOOL:
        pairs = [
            [x & (rng.random(x.shape) < 2 / a.shape[-1] ** 0.5) for x in (a, b)] for a, b in pairs
        ]
    texts = bind_pairs(tensq, pairs)
    assert_cases(
        tensq, {text: products.matmul(*pair) for text, pair in zip(texts, pairs, strict=True)}
    )


@pytest.mark.parametrize("dtype", [*HALVES, F32], ids=str)
def test_edge_values_spread_as_in_the_reference(tensq, dtype):
    rng = np.random.default_rng(2)
    pairs = [[spiked(rng, dtype, shape, 12) for shape in shapes] for shapes in SHAPES[:8]]
    texts = bind_pairs(tensq, pairs)
    assert_cases(
        tensq, {text: products.matmul(*pair) for text, pair in zip(texts, pairs, strict=True)}
    )


@pytest.mark.parametrize("dtype", [BF16, F32, F64, I32], ids=str)
def test_no_plan_or_storage_changes_the_bytes(tensq, dtype):
    rng = np.random.default_rng(3)
    texts = bind_pairs(
        tensq, pairs := [[moderate(rng, dtype, s) for s in shapes] for shapes in SHAPES]
    )
    expected = tensq.files(texts)
    ways = [{"plan": "tiny", "threads": 3}, {"plan": "unfused"}, {"threads": 1}, {"piped": True}]
    for way in ways + [{"isa": isa} for isa in ISAS[:2] if not tensq.variables]:
        assert tensq.files(texts, **way) == expected, tensq.command
    arrays = {f"{n}{i}": x for i, pair in enumerate(pairs) for n, x in zip("ab", pair, strict=True)}
    for storage in ({"fortran": True}, {"big_endian": True}):
        tensq.bind_files({name: encode_npy(x, **storage) for name, x in arrays.items()})
        assert tensq.files(texts) == expected, storage


@pytest.mark.cpu_only
@pytest.mark.parametrize("memory", ["1G", "4M"])
def test_large_products_cross_every_block(tensq, memory):
    """Several bands, blocks and panels; terms cut across tasks; and many tiny matrices."""
    rng = np.random.default_rng(4)
    shapes = [((301, 530), (530, 601)), ((70, 9000), (9000, 90)), ((30_000, 3, 3), (30_000, 3, 3))]
    shapes += [((3, 300), (300, 2100)), ((17, 16_500), (16_500, 40)), ((700, 9), (9, 1100))]
    pairs = [[whole(rng, F32, shape) for shape in pair] for pair in shapes]
    texts, cases = bind_pairs(tensq, pairs), {}
    for i, (a, b) in enumerate(pairs):
        cases[texts[i]] = a @ b + 0
        cases[f"f64(b{i}).mT @ a{i}.mT"] = (a @ b + 0).mT.astype(F64)
        cases[f"i16(a{i}) @ i8(b{i})"] = (a @ b).astype(I16)
    tensq.variables = tensq.variables | {"TENSQ_MEMORY": memory}
    assert_cases(tensq, cases)


CALLS = [
    "matmul(v, v)", "matmul(m, v)", "matmul(v, m.T)", "matmul(t, v)", "matmul(v, t.mT)",
    "matmul(m, t.mT)", "matmul(t[:, None], t.mT)", "matmul(m[::-1, ::2], m.T[::2, ::-1])",
    "matmul(m[:, :0], m.T[:0])", "matmul(m[:0], v)", "matmul(t[:0], m.T)", "matmul(v[:0], v[:0])",
    "matmul(broadcast_to(v, (40, 5)), broadcast_to(v[:, None], (5, 33)))",
    "matmul(m, ones_like(m.T))", "matmul(ones_like(m), ones_like(v))",
    "matmul(concat([m, m[::-1]]), m.T)", "matmul(matmul(m.T, m), v)",
    "dot(v, v)", "dot(m, v)", "dot(v, m.T)", "dot(t, t.mT)", "dot(v[1], m)", "dot(t, m.T)",
    "vecdot(m, v)", "vecdot(t, m[:, None, None])", "vecdot(m, m, axis=0)",
    "vecdot(m[:, :0], v[:0])", "vecdot(t, t[:, 0], axis=0)", "outer(v, m)", "outer(v[0], v)",
    "outer(v[:0], v)",
    "tensordot(t, t[0])", "tensordot(m, v, 0)", "tensordot(t, m.T, 1)", "tensordot(t, t, 3)",
    "tensordot(t, t, ([2, 0], [-1, 0]))", "tensordot(t, m, (2, 1))", "tensordot(m, t, ([], []))",
]  # fmt: skip


@pytest.mark.parametrize("dtype", [BOOL, I8, U64, F16, F32, C64], ids=str)
def test_each_function_has_numpys_shapes(tensq, dtype):
    rng = np.random.default_rng(5)
    arrays = {"v": (5,), "m": (4, 5), "t": (2, 3, 5)}
    arrays = {name: whole(rng, dtype, shape) for name, shape in arrays.items()}
    tensq.bind(**arrays)
    for text, actual in zip(CALLS, tensq.tensors(CALLS), strict=True):
        expected = np.asarray(eval(text, vars(np) | arrays))
        assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape), text
        assert np.array_equal(actual, expected), text


def test_operands_promote(tensq):
    rng = np.random.default_rng(6)
    arrays = {f"x{i}": whole(rng, dtype, (9, 9)) for i, dtype in enumerate(ALL)}
    tensq.bind(**arrays)
    pairs = [(a, b) for a in arrays for b in arrays]
    assert_cases(tensq, {f"{a} @ {b}": by_numpy(np.matmul, arrays[a], arrays[b]) for a, b in pairs})


def random_einsum(rng):
    """Subscripts and shapes, with diagonals, ellipses and extents of 1 that broadcast."""
    letters = rng.choice(list(string.ascii_letters), 5, replace=False)
    extents = dict(zip(letters, rng.choice([0, 1, *[2, 3, 4, 5, 9] * 6], 5), strict=True))
    hidden, words, shapes = list(rng.integers(2, 4, rng.integers(0, 3))), [], []
    for _ in range(rng.integers(1, 5)):
        word = list(rng.choice(letters, rng.integers(0, 4)))
        own = {letter: 1 if rng.random() < 0.1 else extent for letter, extent in extents.items()}
        shape = [own[letter] for letter in word]
        if hidden and rng.random() < 0.6:
            at = rng.integers(0, len(word) + 1)
            word.insert(at, "...")
            shape[at:at] = [n if rng.random() < 0.8 else 1 for n in hidden[rng.integers(0, 3) :]]
        words.append("".join(word))
        shapes.append(shape)
    text = ",".join(words)
    kept = [letter for letter in letters if letter in text and rng.random() < 0.6]
    kept += ["..."] * ("..." in text)
    return text + ("->" + "".join(rng.permutation(kept)) if rng.random() < 0.7 else ""), shapes


@pytest.mark.parametrize("dtype", [BOOL, U8, I32, BF16, F32, F64, C128], ids=str)
def test_random_einsums(tensq, dtype):
    rng = np.random.default_rng(ALL.index(dtype))
    pool = whole(rng, dtype, 10_000)
    tensq.bind(x=pool)
    cases = {}
    for _ in range(80):
        text, shapes = random_einsum(rng)
        sizes = [int(np.prod(shape)) for shape in shapes]
        cuts = [
            f"x[{start}:{start + size}].reshape({list(map(int, shape))})"
            for start, size, shape in zip(rng.integers(0, 1000, 4), sizes, shapes, strict=False)
        ]
        operands = [eval(cut, {"x": pool}) for cut in cuts]
        expected = by_numpy(lambda *xs, text=text: np.einsum(text, *xs), *operands)
        cases[f"einsum('{text}', {', '.join(cuts)})"] = expected
    assert_cases(tensq, cases)


def test_einsum_takes_many_operands_in_a_cheap_order(tensq):
    """From left to right, the second would make a tensor of 10^12 elements."""
    names = string.ascii_letters[:41]
    chain = ",".join(names[i : i + 2] for i in range(40))
    tensq.bind(m=np.array([[1, 1], [1, 0]]))
    assert tensq.tensor(f"einsum('{chain}'{', m' * 40})")[0, 1] == 102334155
    assert tensq.tensor(f"v = ones(1000); einsum('a,b,c,d,a,b,c,d'{', v' * 8})") == 1e12


def test_halves_round_once(tensq):
    """2049 + 2^-14 is just above a tie, and float32 would round it to the tie."""
    x = np.zeros(257, F16)
    x[[0, 1, 256]] = 2048, 1, 2.0**-14
    tensq.bind(x=x, y=np.ones(257, F16))
    assert_cases(
        tensq, dict.fromkeys(["x @ y", "einsum('i->', x)", "vecdot(x, y)"], F16.type(2050))
    )


@pytest.mark.parametrize("dtype", INTEGERS, ids=str)
def test_only_a_sum_that_does_not_fit_warns(tensq, dtype):
    highest = limits(dtype).max
    for rows, terms in ((1, 3), (17, 300), (1, 17_000)):
        x = np.zeros((rows, terms), dtype)
        x[-1, [0, -1]] = highest - 1, 1
        tensq.bind(x=x, y=np.ones((terms, rows), dtype))
        for text, total in (("x @ y", highest), ("x @ (y + y)", 2 * highest)):
            assert tensq.tensor(text)[-1, -1] == np.array(total % 2**64, U64).astype(dtype)
            event = OVERFLOW if dtype.itemsize == 8 else BAD_CAST
            assert tensq.warnings == ({event} if total > highest else set()), tensq.command


def test_wide_integers_are_exact(tensq):
    rng = np.random.default_rng(7)
    a, b = rng.integers(-(2**27), 2**27, (2, 20, 300))
    tensq.bind(a=a, b=b, big=np.array([2**62, 2**62, -(2**62), 1]))
    assert_cases(tensq, {"a @ b.T": a @ b.T, "big @ [1, 1, 1, 1]": np.int64(2**62 + 1)})
    assert not tensq.warnings
    a, b = rng.integers(0, 2**64, (2, 20, 300), U64)
    tensq.bind(a=a, b=b)
    assert_cases(tensq, {"a @ b.T": a @ b.T, "i64(a) @ i64(b).T": (a @ b.T).view(I64)})
    assert tensq.warnings == {OVERFLOW, BAD_CAST}


@pytest.mark.cpu_only
def test_a_pipe_of_rows_streams(tensq):
    rng = np.random.default_rng(8)
    x, w = whole(rng, F32, (120_000, 40)), whole(rng, F32, (40, 9))
    tensq.bind(x=x, w=w)
    assert_same(tensq.tensor("x @ w", piped=True), x @ w + 0, tensq.command)
    plan = tensq.output("x @ w", "--explain", "-o", "y.npy", piped=True).decode()
    assert "the pipe streams" in plan


def test_a_product_that_is_stored_and_used_is_computed_once(tensq):
    m = whole(np.random.default_rng(9), F32, (9, 9))
    tensq.bind(m=m)
    p = m @ m + 0
    assert_cases(tensq, {"m @ m": p, "max(m @ m)": p.max(), "m @ m + 1": p + 1})
    for record in ("{p: p, q: max(p)}", "{q: p + 1, p: p, r: p}"):
        assert (
            tensq.output(f"p = m @ m; {record}", "--explain", "-o", "{}.npy").count(b"matmul") == 1
        )


REFUSED = {
    "m @ m": "(2, 3) and (2, 3)",
    "m @ 2": "no scalars",
    "ones([2, 1, 3]) @ ones([3, 3, 1])": "broadcast",
    "ones([2, 1]) @ ones([3, 2])": "(2, 1) and (3, 2)",
    "dot(m, m)": "(2, 3) and (2, 3)",
    "vecdot(m, [1])": "(2, 3) and (1,)",
    "vecdot(m, m[0], axis=1)": "out of range",
    "[[1], [2, 3]] @ m": "dense",
    "tensordot(m, m, 3)": "3 axes",
    "tensordot(m, m, 1)": "length 3",
    "tensordot(m, m, ([0, 0], [0, 1]))": "twice",
    "tensordot(m, m, ([0, 1], [0]))": "2 axes",
    "tensordot(m, m, [0, 1, 2])": "two lists",
    "dot(m, 'a')": "string",
    "einsum(m, m)": "subscripts",
    "einsum('ij')": "given 0",
    "einsum('ij,jk', m)": "2 operands",
    "einsum('i', m)": "(2, 3)",
    "einsum('ijk...', m)": "(2, 3)",
    "einsum('ii', m)": "repeats 'i'",
    "einsum('ij,jk', m, m)": "'j' has lengths 3 and 2",
    "einsum('i1', m)": '"1"',
    "einsum('ij->k', m)": "'k'",
    "einsum('ij->ii', m)": "twice",
    "einsum('i...->i', m)": "needs ...",
    "einsum('......', m)": "two ellipses",
    "einsum('ij->i->j', m)": "after",
    "einsum('ij-i', m)": '"-i"',
    "einsum('...,...', m, m.T)": "'...' has lengths",
    "c = ones([2**31, 2]); c @ c.T": "too large",
    "c = ones(ones(18, dtype=i64)); dot(c, c)": "32",
}


@pytest.mark.cpu_only
def test_refusals_name_their_cause(tensq):
    tensq.bind(m=np.ones((2, 3)))
    for text, words in REFUSED.items():
        assert words in tensq.error(text).splitlines()[0], text
