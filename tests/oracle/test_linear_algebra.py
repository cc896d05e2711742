"""The options, shapes and errors of numpy.linalg's functions, against NumPy."""

import numpy as np
import pytest

RANDOM = np.random.default_rng(5)
INPUTS = {
    "a": RANDOM.normal(size=(2, 3, 5, 5)),
    "t": RANDOM.normal(size=(9, 4)),
    "z": RANDOM.normal(size=(6, 6)) + 1j * RANDOM.normal(size=(6, 6)),
    "v": RANDOM.normal(size=9),
    "f": RANDOM.normal(size=(3, 3)).astype("f4"),
    "k": RANDOM.integers(-3, 4, (3, 3)),
}
ORDERS = ("'fro'", "'nuc'", "1", "-1", "2", "-2", "np.inf", "-np.inf")
CALLS = [
    *("solve(a, v[:5])", "solve(a[0, 0], a[..., :2])", "solve(a[:, :1], a[0])", "solve(f, v[:3])"),
    *("solve(f, f)", "solve(z, v[:6])", "solve(z.real[:2, :2], z[:2])", "solve(a[:0], v[:5])"),
    *("solve(f, f[:, :0])", "inv(f)", "inv(k)", "inv(t[:0, :0])", "det(a)", "det(z)", "det(f)"),
    *("det(t[:0, :0])", "det(k * 0)", "det(z * np.nan)", "slogdet(a * 1e200)", "slogdet(z)"),
    *("slogdet(k * 0)", "slogdet(t[:0, :0])", "qr(t[:0])", "qr(t[:, :0], 'complete')"),
    *(
        "eigvalsh(z)",
        "eigvalsh(z, 'U')",
        "eigh(a[:0])",
        "svd(t[:, :0])",
        "svd(t, compute_uv=False)",
    ),
    *("svd(z + z.conj().T, hermitian=True).S", "pinv(t)", "pinv(t.T, 0.7)", "pinv(z, rtol=0.3)"),
    *("pinv(a, np.array([0.1, 0.3, 0.5]))", "pinv(t[:, [0, 0]], rtol=None)", "pinv(t[:0])"),
    *("pinv(z + z.conj().T, hermitian=True)", "matrix_rank(a, 1.0)", "matrix_rank(a, rtol=0.3)"),
    *("matrix_rank(v)", "matrix_rank(f[:, :2] @ f[:2])", "matrix_rank(k * 0)", "lstsq(t, v)"),
    *("lstsq(t, t[::-1])", "lstsq(t.T, v[:4])", "lstsq(t[:, [0, 1, 0]], v)", "lstsq(t, v, 0.6)"),
    *("lstsq(z[:, :4], z[0], -1)", "lstsq(f[:, :2], f[0])", "lstsq(t[:, :0], v)[0]"),
    *(f"matrix_power({x}, {n})" for x in "ak" for n in (0, 1, 5, -2)),
    *(f"matrix_norm({x}, ord={order}, keepdims=True)" for x in "az" for order in ORDERS),
    *(f"norm(a, {order}, (3, 1), True)" for order in ORDERS),
    *(f"cond({x}, {order})" for x in "az" for order in ORDERS),
    *("norm(t, 1)", "norm(t, 'f')", "norm(t, 3, 0)", "cond(t)", "cond(k * 0)", "cond(k * 0, 1)"),
]
FITS = ["v, v[::-1], 3", "v, t, 2, full=True", "v, t[:, 0], 2, w=t[:, 1]", "v, t, 1, cov=True"]
FITS += ["v, t[:, 0], 0, cov='unscaled'", "v, t, 2, cov='unscaled'", "v, v * 1j, 3, 0.2, True"]


def test_calls(tensq):
    texts, expected = [], []
    for call in [f"np.linalg.{call}" for call in CALLS] + [f"np.polyfit({fit})" for fit in FITS]:
        result = eval(call, {"np": np, **INPUTS})
        several = isinstance(result, tuple)
        texts += [f"{call}[{i}]" for i in range(len(result))] if several else [call]
        expected += result if several else [result]
    tensq.bind(**INPUTS)
    for text, ours, theirs in zip(texts, tensq.tensors(texts), expected, strict=True):
        tolerance = 1e-5 if ours.dtype == np.float32 else 1e-10
        np.testing.assert_allclose(ours, theirs, tolerance, tolerance, err_msg=text, strict=True)


@pytest.mark.parametrize("size", [2, 3, 6, 21])
def test_an_error_names_the_matrix_and_its_fault(tensq, size):
    x = np.tile(np.eye(size), (50, 1, 1))
    x[37] = 1
    tensq.bind(x=x, y=np.where(x.sum(-1, keepdims=True) > 1, np.inf, x))
    for call in ("inv(x)", "solve(x, x)", "matrix_power(x, -1)"):
        assert "matrix 37 of the batch is singular" in tensq.error(call)
    assert "matrix 37 of the batch is not positive definite" in tensq.error("cholesky(x)")
    for name in ("inv", "cholesky", "qr", "eigh", "eigvals", "svd", "pinv", "matrix_rank"):
        assert "matrix 37 of the batch has an entry that is not finite" in tensq.error(f"{name}(y)")


REFUSALS = {
    "inv(arange(1, 10).reshape(3, 3))": "the matrix is singular",
    "inv(arange(36).reshape(6, 6) / 7)": "the matrix is singular",
    "inv([[1e308, 1e308], [-1e308, 1e308]])": "overflow",
    "inv(ones([2, 3]))": "square matrices",
    "svd([1, 2])": "two axes",
    "solve(eye(3), ones([2, 2]))": "as many rows",
    "solve(ones([2, 3, 3]), ones([4, 3, 1]))": "broadcast",
    "qr(eye(2), 'raw')": "mode",
    "eigh(eye(2), 'X')": "UPLO",
    "matrix_norm(eye(2), ord=3)": "ord",
    "norm(ones([2, 2, 2]), 1)": "vector_norm",
    "eye(2).norm(1)": "PyTorch",
    "eye(2).svd()": "PyTorch",
    "pinv(eye(2), 0.1, rtol=0.1)": "not both",
    "lstsq(eye(2), [1, 2, 3])": "as many rows",
    "polyfit([1, 1, 1], [1, 2, 3], 1)": "only 1 of the 2",
    "matrix_power([[3]], 64)": "overflow",
    "svd(zeros([5000000000, 1]))": "full_matrices=false",
    "inv(eye(10000000))": "10000000 by 10000000",
}


@pytest.mark.parametrize("program", REFUSALS)
def test_refusals(tensq, program):
    assert REFUSALS[program] in tensq.error(program)


def test_what_is_exact_stays_so(tensq):
    exact = {
        "eigvals(tril(ones([9, 9])))": np.ones(9),
        "svdvals(diag([1e-150, -1e150]))": [1e150, 1e-150],
        "eigvalsh(diag([1e150, 1e-150]))": [1e-150, 1e150],
        "det(diag([2.0**900, 2.0**900, 2.0**-900, 2.0**-900]))": 1,
        "eigvals([[1, -2], [2, 1]])": [1 - 2j, 1 + 2j],
        "sign(eigh([[2, 1], [1, 2]])[1])": [[1, 1], [-1, 1]],
    }
    for (text, expected), ours in zip(exact.items(), tensq.tensors(list(exact)), strict=True):
        np.testing.assert_array_equal(ours, expected, text)


@pytest.mark.cpu_only("the budget is the host's")
def test_batches_stream(tensq):
    tensq.variables["TENSQ_MEMORY"] = "16M"
    prelude = "x = (rand([1000000, 3, 3], seed=1) + 3 * eye(3)) / 3; "
    for call in ("inv(x)", "fft(x.reshape(-1, 90))"):
        last_stage = tensq.output(prelude + call, "--explain", "-o", "a.npy").split(b"stage")[-1]
        assert b"threefry" in last_stage and b"core:" in last_stage and b"a.npy" in last_stage
    assert 1 < tensq.tensor(prelude + "max(inv(x))") < 1.5
