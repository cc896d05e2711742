"""Hard matrices, and LAPACK's test ratios: residuals in units of the rounding error that a
backward stable method may make. Its own tests pass below 30."""

import numpy as np

RATIO_MAX = 30


def gaussian(random, shape, dtype):
    x = random.normal(size=shape)
    return x + 1j * random.normal(size=shape) if dtype.kind == "c" else x


def spectrum(kind, count, eps):
    steps = np.linspace(0, 1, count)
    return {
        "geometric": (1000 * eps) ** steps,
        "deficient": (steps <= 0.4) * (1 + steps),
        "clustered": np.where(steps < 0.7, 1, 0.01) * (1 + 4 * eps * np.arange(count)),
    }.get(kind, 2 - steps)


def grading(count, dtype):
    return np.finfo(dtype).eps ** np.linspace(0, 1.5, count)


def scale_of(kind, dtype):
    """Near the ends of the range, where LAPACK's tests are."""
    info = np.finfo(dtype)
    small = 4 * float(info.smallest_normal) / float(info.eps)
    return {"tiny": small, "huge": 1 / small}.get(kind, 1)


INVERTIBLE = ("plain", "geometric", "clustered", "graded", "rising", "tiny", "huge")
KINDS = (*INVERTIBLE, "deficient")


def make(kind, shape, dtype, symmetry=None):
    """`symmetry` is None, 'hermitian' or 'definite'."""
    random, count = np.random.default_rng([KINDS.index(kind), *shape]), min(shape)
    u, v = (np.linalg.qr(gaussian(random, (n, count), dtype))[0] for n in shape)
    values = spectrum(kind, count, np.finfo(dtype).eps)
    if symmetry == "hermitian":
        values = values * random.choice([-1, 1], count)
    x = u * values @ (u if symmetry else v).conj().T
    if kind in ("graded", "rising"):
        rows, columns = (
            np.sqrt(grading(n, dtype))[:: 1 if kind == "graded" else -1] for n in shape
        )
        x = rows[:, None] * x * columns
    return (((x + x.conj().T) / 2 if symmetry else x) * scale_of(kind, dtype)).astype(dtype)


def awkward(size, dtype):
    """Matrices that have broken eigenvalue codes."""
    steps, ones = np.arange(size), np.ones(size - 1)
    wilkinson = np.diag(abs(steps - size // 2)) + np.diag(ones, 1) + np.diag(ones, -1)
    clement = np.diag(np.sqrt(steps[1:] * steps[:0:-1]), 1)
    holes = np.diag(steps % 3) + np.diag(ones, 1)
    companion = np.vstack([-np.poly(np.linspace(-1, 2, size))[1:], np.eye(size)[:-1]])
    jordan, cycle = np.eye(size) + np.diag(ones, 1), np.roll(np.eye(size), 1, 0)
    steep = np.diag(np.finfo(dtype).eps ** (steps[1:] / 5), 1)
    plain = [
        np.zeros((size, size)),
        np.eye(size),
        np.ones((size, size)),
        1 / (1 + steps + steps[:, None]),
    ]
    rest = [wilkinson, clement + clement.T, clement - clement.T, holes, companion, jordan, jordan.T]
    return np.array([*plain, *rest, cycle, steep + steep.T]).astype(dtype)


def wide(x):
    return np.asarray(x, np.clongdouble if np.iscomplexobj(x) else np.longdouble)


def adjoint(x):
    return wide(x).conj().T


def norm(x):
    return abs(wide(x)).sum(0).max()


def ratio(residual, size, a):
    """The residual beside that size, for a method on `a`."""
    error = norm(residual)
    return float(error and error / (size * max(a.shape) * np.finfo(a.dtype).eps / 2))


def orthogonality(q, a):
    return ratio(adjoint(q) @ wide(q) - np.eye(q.shape[1]), 1, a)


def has_standard_phases(vectors):
    leaders = np.take_along_axis(vectors, abs(vectors).argmax(0)[None], 0)
    return bool(np.all(leaders.real > 0) and np.all(leaders.imag == 0))
