"""The factorisations by LAPACK's test ratios. `-rP` prints the worst of each test."""

import numpy as np
import pytest
from cli.shell import SANITIZED

from . import matrices
from .dtypes import COMPLEXES, F32, F64
from .matrices import (
    INVERTIBLE,
    KINDS,
    adjoint,
    has_standard_phases,
    norm,
    orthogonality,
    ratio,
    wide,
)

DTYPES = pytest.mark.parametrize("dtype", [F64, F32, *COMPLEXES], ids=str)


@pytest.fixture
def sizes(device_variables):
    """Around those at which a method changes. The double is slow, and has the same methods."""
    if device_variables:
        return (1, 3, 7, 19)
    return (1, 2, 3, 4, 5, 16, 17, 37) + (() if SANITIZED else (101,))


def shapes(sizes):
    return [(n, n) for n in sizes] + [(1, 5), (5, 1), (sizes[-1], 13), (9, 2 * sizes[-1])]


def batch(kinds, shape, dtype, symmetry=None):
    return np.array([matrices.make(kind, shape, dtype, symmetry) for kind in kinds])


def with_awkward(x, is_hermitian=False):
    size = x.shape[1]
    if size != x.shape[2] or size == 1:
        return x
    more = matrices.awkward(size, x.dtype)
    return np.concatenate([x, more + more.mT if is_hermitian else more])


def results(tensq, x, call, count):
    """For each matrix: itself, and what the call gives for it."""
    tensq.bind(x=x)
    return zip(x, *tensq.tensors([f"r[{i}]" for i in range(count)], f"r = {call}; "), strict=True)


def assert_stable(ratios):
    print(f"worst ratio: {np.max(ratios):.2f}")
    assert np.max(ratios) < matrices.RATIO_MAX, np.round(ratios, 1)


@DTYPES
def test_solve_and_inv(tensq, sizes, dtype):
    ratios = []
    for n in sizes:
        x = batch(INVERTIBLE, (n, n), dtype)
        for a, solved, inverse in results(tensq, x, "(solve(x, x.mT[..., :3]), inv(x))", 2):
            assert solved.dtype == inverse.dtype == dtype
            ratios.append(ratio(wide(a) @ wide(solved) - a.T[:, :3], norm(a) * norm(solved), a))
            ratios.append(ratio(wide(a) @ wide(inverse) - np.eye(n), norm(a) * norm(inverse), a))
    assert_stable(ratios)


@DTYPES
def test_cholesky(tensq, sizes, dtype):
    ratios = []
    for n in sizes:
        x = batch(INVERTIBLE, (n, n), dtype, "definite")
        call = "(cholesky(tril(x)), cholesky(triu(x), upper=true))"
        for a, lower, upper in results(tensq, x, call, 2):
            assert np.array_equal(lower, np.tril(lower)) and np.array_equal(upper, lower.conj().T)
            assert np.all(np.diag(lower) == abs(np.diag(lower)))
            ratios.append(ratio(wide(lower) @ adjoint(lower) - a, norm(a), a))
    assert_stable(ratios)


@DTYPES
def test_qr(tensq, sizes, dtype):
    ratios = []
    for shape in shapes(sizes):
        x = batch(KINDS, shape, dtype)
        found = list(results(tensq, x, "(*qr(x), *qr(x, 'complete'), qr(x, 'r'))", 5))
        for a, q, r, whole_q, whole_r, only_r in found:
            assert np.array_equal(r, only_r) and np.array_equal(whole_r, np.triu(whole_r))
            assert (q.shape, whole_q.shape) == ((len(a), min(shape)), (len(a), len(a)))
            for left, right in ((q, r), (whole_q, whole_r)):
                ratios += [ratio(wide(left) @ wide(right) - a, norm(a), a), orthogonality(left, a)]
        for ours, theirs in zip(found[0][3:5], np.linalg.qr(x[0], "complete"), strict=True):
            np.testing.assert_allclose(ours, theirs, atol=1e4 * np.finfo(dtype).eps)
    assert_stable(ratios)


@DTYPES
def test_eigh(tensq, sizes, dtype):
    ratios = []
    for n in sizes:
        x = with_awkward(batch(KINDS, (n, n), dtype, "hermitian"), is_hermitian=True)
        for a, w, v, alone in results(tensq, x, "(*eigh(tril(x)), eigvalsh(triu(x), 'U'))", 3):
            assert np.array_equal(w, alone) and np.all(w[1:] >= w[:-1]) and has_standard_phases(v)
            ratios += [ratio(wide(v) * w @ adjoint(v) - a, norm(a), a), orthogonality(v, a)]
    assert_stable(ratios)


@DTYPES
def test_svd(tensq, sizes, dtype):
    ratios = []
    for shape in shapes(sizes):
        x, count = with_awkward(batch(KINDS, shape, dtype)), min(shape)
        call = "(*svd(x), *svd(x, false), svdvals(x))"
        for a, whole_u, s, whole_vh, u, _, vh, alone in results(tensq, x, call, 7):
            assert np.array_equal(s, alone) and np.all(s[1:] <= s[:-1]) and s[-1] >= 0
            assert np.array_equal(whole_u[:, :count], u) and np.array_equal(whole_vh[:count], vh)
            assert has_standard_phases(whole_u) and (len(whole_u.T), len(whole_vh)) == shape
            ratios += [ratio(wide(u) * s @ wide(vh) - a, norm(a), a), orthogonality(whole_u, a)]
            ratios.append(orthogonality(whole_vh.conj().T, a))
    assert_stable(ratios)


@DTYPES
def test_eig(tensq, sizes, dtype):
    ratios = []
    for n in sizes[:-1]:
        x = with_awkward(batch(KINDS, (n, n), dtype))
        for a, w, v, alone in results(tensq, x, "(*eig(x), eigvals(x))", 3):
            assert np.array_equal(w, alone) and np.all(w.real[1:] >= w.real[:-1])
            assert has_standard_phases(v) and w.dtype == v.dtype == np.result_type(dtype, "c8")
            if dtype.kind == "f":
                assert np.array_equal(np.sort(w), np.sort(w.conj()))
                assert not v[:, w.imag == 0].imag.any() or dtype == F32
            ratios.append(ratio(wide(a) @ wide(v) - wide(v) * w, norm(a) * norm(v), a))
            ratios.append(ratio(np.linalg.norm(wide(v), axis=0)[None] - 1, 1, a))
            ratios.append(ratio([[wide(w).sum() - np.trace(wide(a))]], n * norm(a), a))
    assert_stable(ratios)


@pytest.mark.cpu_only("too slow on the double")
@pytest.mark.parametrize("dtype", [F64, COMPLEXES[1]], ids=str)
def test_several_blocks_of_products(tensq, dtype):
    a = matrices.gaussian(np.random.default_rng(0), (211, 211) if SANITIZED else (613, 613), dtype)
    calls = "(inv(x), cholesky(x @ conj(x).mT), *qr(x), *eigh(x + conj(x).mT), *svd(x))"
    ((_, inverse, lower, q, r, w, v, u, s, vh),) = results(tensq, a[None], calls, 9)
    gram, even = a @ a.conj().T, a + a.conj().T
    ratios = [ratio(a @ inverse - np.eye(len(a)), norm(a) * norm(inverse), a)]
    ratios += [ratio(lower @ lower.conj().T - gram, norm(gram), a), ratio(q @ r - a, norm(a), a)]
    ratios += [ratio(v * w @ v.conj().T - even, norm(even), a), ratio(u * s @ vh - a, norm(a), a)]
    assert_stable(ratios + [ratio(y.conj().T @ y - np.eye(len(a)), 1, a) for y in (q, v, u, vh)])
