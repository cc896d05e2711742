"""The everyday functions and Python's strings: one text is evaluated by Python and by tensq."""

import fnmatch
import json
import math
import re
import warnings

import numpy as np
import pytest

IMPORTS = "import numpy as np, math, re, fnmatch\n"
RANDOM = np.random.default_rng(15)
ARRAYS = {
    "a": RANDOM.normal(size=(4, 6)),
    "b": RANDOM.normal(size=(4, 6)).astype(np.float32),
    "c": RANDOM.normal(size=(2, 3, 4)),
    "z": RANDOM.normal(size=(3, 5)) + 1j * RANDOM.normal(size=(3, 5)),
    "h": np.where(RANDOM.random((5, 7)) < 0.3, np.nan, RANDOM.normal(size=(5, 7))),
    "i": RANDOM.integers(-20, 20, (4, 6)),
    "k": RANDOM.integers(0, 4, 11).astype(np.int32),
    "u": RANDOM.integers(0, 256, (3, 5)).astype(np.uint8),
    "v": RANDOM.normal(size=6),
    "t": np.sort(RANDOM.random(6)),
}
GROUPS = {
    "creation": """
        np.empty((2, 0)); np.empty_like(i).shape; np.copy(b); np.identity(3, np.int8)
        np.tri(3, 4, -1); np.logspace(0, 2, 5, base=2); np.logspace(1, 3, 4, endpoint=False)
        np.geomspace(1, 1000, 4); np.geomspace(-1, -8, 4); np.indices((2, 3))
        np.indices((2, 3), sparse=True); np.hanning(7); np.hamming(1); np.blackman(6); np.hanning(0)
        np.linspace(0, 1, 3, retstep=True); np.zeros_like(b, shape=(2,)); np.ix_([0, 1], [2])
        np.tril_indices(3); np.triu_indices(3, 1, 4)
    """,
    "dtypes": """
        np.result_type(u, k).name; np.result_type(b, 1.0).name
        np.result_type(np.int64, np.uint64).name; np.can_cast(np.int32, np.float32)
        np.can_cast(np.float64, np.float32, "same_kind"); np.finfo(np.float32).eps
        np.finfo(np.float16).max; np.finfo(np.complex64).bits; np.finfo(np.float64).smallest_normal
        np.iinfo(np.int8).min; np.iinfo(np.uint64).max; np.isdtype(np.uint8, "integral")
        np.isdtype(np.float32, ("bool", np.float64)); np.issubdtype(b.dtype, np.floating)
        b.view(np.int32); i.view(np.uint8); u[:, :4].copy().view(np.int16); b.itemsize; c.nbytes
        isinstance(a, np.ndarray); np.isscalar(1.5)
    """,
    "joins": """
        np.vstack([v, a]); np.hstack([v, t]); np.hstack([a, i]); np.dstack([a, b])
        np.dstack([v, t]); np.column_stack([v, a.T]); np.append(i, 3); np.append(a, [v], axis=0)
        np.append(b, 1.5); np.insert(v, 2, 9); np.insert(i, [1, 1, 4], 7, axis=1)
        np.insert(i, -1, [1, 2, 3, 4], axis=1); np.insert(k, [3, 0], [8, 9])
        np.insert(v, slice(0, 4, 2), 0); np.insert(k, 11, [5, 6]); np.delete(a, 1, 0)
        np.delete(i, [0, -1, 0], axis=1); np.delete(k, slice(None, None, 3)); np.delete(v, v > 0)
        np.delete(i, 5)
    """,
    "shapes": """
        np.vsplit(i, 2); np.hsplit(c, [1]); np.hsplit(v, 3)
        np.fliplr(c); np.flipud(v); np.rot90(i); np.rot90(c, 2); np.rot90(c, -1, (2, 1))
        np.atleast_1d(3); np.atleast_2d(v); np.atleast_2d(1, v); np.broadcast_arrays(v, i[:, :1])
        np.broadcast_shapes((3, 1), (2, 1, 4), 1); np.lib.stride_tricks.sliding_window_view(v, 3)
        np.lib.stride_tricks.sliding_window_view(c, (2, 2), axis=(2, 0))
        np.lib.stride_tricks.sliding_window_view(i, (2, 3))[::2]; np.linalg.trace(c)
        np.linalg.diagonal(c)
    """,
    "selection": """
        np.flatnonzero(i > 3); np.unravel_index(k * 5, (4, 6))
        np.unravel_index(7, (2, 3, 4), order="F"); np.ravel_multi_index((k, k), (4, 6))
        np.ravel_multi_index((k + 3, -k), (4, 6), mode="wrap")
        np.ravel_multi_index((k + 3, -k), (4, 6), mode="clip", order="F")
        np.select([i < 0, i > 9], [-i, a], 0.5); np.packbits(i > 0)
        np.packbits(u, axis=0, bitorder="little"); np.unpackbits(u)
        np.unpackbits(u, axis=1, count=-3, bitorder="little")
    """,
    "reductions": """
        np.amin(i, 0); np.amax(b); np.ptp(i, 1, keepdims=True); np.average(i); np.average(a, 1, t)
        np.average(b, 0, abs(a), returned=True); np.nanmedian(h); np.nanmedian(h, 0)
        np.nanquantile(h, [0, 0.3, 1], axis=1)
        np.nanpercentile(h, 40, method="higher", keepdims=True); np.nanargmin(h); np.nanargmax(h, 1)
        np.nancumsum(h, 0); np.nancumprod(h); np.nanvar(h, 1, ddof=1); np.add.reduce(i)
        np.multiply.reduce(a, 1); np.minimum.reduce(c, (0, 2)); np.maximum.reduce(u, None)
        np.add.accumulate(u); np.multiply.accumulate(b, 1); np.minimum.accumulate(h, 1)
        np.maximum.accumulate(k); np.add.outer(k, i); np.multiply.outer(v, b)
        np.minimum.outer(v, t); np.maximum.outer(k, 2); np.cov(a); np.cov(v, t, bias=True)
        np.cov(z); np.cov(a, rowvar=False, ddof=2); np.cov(v)
        np.cov(a, fweights=abs(i[0]) + 1, aweights=t); np.corrcoef(a); np.corrcoef(v, t)
        np.corrcoef(b, rowvar=False)
    """,
    "calculus": """
        np.gradient(v); np.gradient(i); np.gradient(a, 0.5, axis=1, edge_order=2); np.gradient(v, t)
        np.gradient(a, 2, t, edge_order=2); np.gradient(b, axis=0); np.trapezoid(a)
        np.trapezoid(a, t); np.trapezoid(i, dx=2, axis=0); np.interp(a, t, v); np.interp(t, t, v)
        np.interp(v, t, v, -1, 1); np.interp(a, t, v, period=1.5); np.interp(0.5, t[:5], z[0])
        np.unwrap(a * 9); np.unwrap(i, period=8, axis=0); np.unwrap(v * 9, 5); np.sinc(k)
        np.sinc(b); np.polyval(v, a); np.polyval([1, 2, 3], i); np.polyval(t, z)
        np.heaviside(i, 0.5); np.heaviside(h, 1); np.gcd(i, i[::-1]); np.lcm(i, 6); np.gcd(u, 0)
        np.ldexp(b, k[:6]); np.ldexp(1.0, -1074); np.frexp(a * 1e-310); np.frexp(b)
        np.frexp([0, np.inf, 8])
    """,
    "order": """
        np.digitize(a, t); np.digitize(k, [3, 2, 1], right=True); np.digitize(k, [1, 1, 2], True)
        np.lexsort((i[0], i[1] % 2)); np.lexsort(i % 3); np.partition(v, 2)[2]
        np.partition(i, -1, 0)[-1]; v[np.argpartition(v, 4)[4]]; np.intersect1d(i, k)
        np.intersect1d(k, i, return_indices=True); np.union1d(k, u); np.setdiff1d(i, k)
        np.sort(np.unique_values(i)); tuple(np.unique_all(k))
        np.unique_inverse(i % 3).inverse_indices; np.unique_counts(k).counts
        np.histogram2d(a.ravel(), b.ravel(), 3); np.histogram2d(v, t, [2, [0, 0.5, 1]], weights=t)
        np.histogram2d(v, t, (2, 3), [[-1, 1], [0, 1]], density=True)
    """,
    "products": """
        np.inner(a, b); np.inner(v, 2); np.inner(c, a.T); np.vdot(z, z); np.kron(i[:2, :2], k[:3])
        np.kron(c, b); np.cross(a[:, :3], v[:3]); np.cross(i[:3], i[1:], axis=0)
    """,
    "strings": r"""
        "é,b,,c".split(","); " a  b ".split(); "a b c".split(None, 1); "a.b.c".rsplit(".", 1)
        "abc"[::-1]; "héllo"[1:4]; len("héllo"); "-".join("abc"); "xxaxx".strip("x"); " a ".lstrip()
        "aB".upper(); "a.b".partition("."); "a.b.c".rpartition("."); "aaa".replace("a", "bb", 2)
        "ab".replace("", "-"); "a.w".endswith((".b", ".w")); "m.a".removeprefix("m.")
        "a.w".removesuffix("x"); "héé".find("é", 2); "abab".count("ab"); "12".isdigit()
        "a" < "b" <= "b"; "ab" * 2 + "c"; "b" in "abc"; sorted("bca")
        f"{1234.5678:12,.2f}|{42:#06x}|{0.25:.0%}|{'a':*^5}"
        f"{1e-7:g}|{-3:+d}|{2.0}|{1e16}|{7:08b}|{1.5:e}"; f"{'a'!r}{{}}{len(v):{3}}{2 > 1}{None}"
        "%s-%03d-%.1f" % ("a", 7, 0.25); "{1}{0}{k:>3}".format(1, 2, k=3); str(10**30)
        int("ff", 16); float(" 1e3 "); int(-2.7); round(2.5); round(2.675, 2); divmod(-7, 2)
    """,
    "patterns": r"""
        re.sub(r"\.(\d+)\.", r"/\1/", "h.12.a.3."); re.sub("x*", "-", "axb")
        re.sub("(?P<n>a)", r"\g<n>\g<1>", "aa", count=1)
        re.sub(r"\d+", lambda m: str(int(m.group()) + 1), "a9b10")
        re.search(r"(a)(x)?(é)", "baé").groups(); re.search("é+", "aééb").span()
        re.fullmatch("a|ab", "ab") is not None; re.match("b", "ab") is None
        re.findall(r"(\w)=(\d)", "a=1, b=2"); re.findall("A", "aA", re.I)
        re.split(r"(,)\s*", "a, b,c"); re.search(r"(?P<k>\w+)$", "a.b\n")["k"]; re.escape("a.b*")
        re.search(r"a\Z", "a\n") is None; fnmatch.fnmatch("h.1.w", "h.[0-3].*")
        fnmatch.fnmatch("a/b", "?[!.]b"); fnmatch.fnmatch("A", "a")
    """,
    "math": """
        math.log(8, 2); math.floor(-0.5); math.ceil(1e18); math.hypot(1, 2, 2)
        math.isclose(1, 1 + 1e-10); math.prod([2, 3, 4]); math.gcd(12, 18, 8); math.lcm(4, 6)
        math.factorial(20); math.comb(50, 25); math.isqrt(10**18 - 1); math.sqrt(2); math.tau
        2**100 // 3**40; pow(2, 10); abs(-(2**70)) >> 20
    """,
}


def agrees(ours, theirs):
    """Ours is typed JSON."""
    if isinstance(theirs, str) or theirs is None:
        return ours == theirs
    if isinstance(theirs, tuple | list):
        items = (
            ours
            if isinstance(ours, list)
            else [{**ours, "shape": [], "data": [x]} for x in ours["data"]]
        )
        return len(items) == len(theirs) and all(map(agrees, items, theirs))
    theirs = np.asarray(theirs)
    data = [complex(x["re"], x["im"]) if isinstance(x, dict) else x for x in ours["data"]]
    if (ours["dtype"], tuple(ours["shape"])) != (theirs.dtype.name, theirs.shape):
        return False
    if theirs.dtype.kind not in "fc":
        return data == theirs.ravel().tolist()
    tolerance = 100 * np.finfo(theirs.dtype).eps
    scale = np.abs(theirs[np.isfinite(theirs)]).max(initial=0)
    return np.allclose(
        np.array(data, theirs.dtype), theirs.ravel(), tolerance, tolerance * scale, True
    )


@pytest.mark.parametrize("group", GROUPS)
def test_as_in_python(tensq, group):
    names = {"np": np, "math": math, "re": re, "fnmatch": fnmatch, **ARRAYS}
    tensq.bind(**ARRAYS)
    faults = []
    for text in re.split(r"; |\s*\n\s*", GROUPS[group].strip()):
        with warnings.catch_warnings(action="ignore"):
            theirs = eval(text, names)
        done = tensq.run(IMPORTS + text, "--to", "typed-json")
        if done.returncode != 0 or not agrees(json.loads(done.stdout), theirs):
            faults.append(f"{text}\n  {(done.stdout + done.stderr).decode()[:300]}  {theirs!r}")
    assert not faults, "\n".join(faults)


# PyTorch's function, and the same in NumPy.
TORCH = {
    "c.permute(2, 0, 1)": "c.transpose(2, 0, 1)",
    "i.unsqueeze(-1)": "i[..., None]",
    "cat([a, b], dim=1)": "np.hstack([a, b])",
    "i.clamp(max=3)": "np.minimum(i, 3)",
    "i.to(f32).double()": "i.astype(float)",
    "v.expand(2, -1)": "np.stack([v, v])",
    "a.gather(1, i[:2] % 6)": "np.take_along_axis(a[:2], i[:2] % 6, 1)",
    "zeros(4).scatter(0, k[:1], 2.0)": "np.eye(4)[k[0]] * 2",
    "zeros(4).scatter_add(0, k[:6], v)": "np.bincount(k[:6], v, 4)",
    "b.masked_fill(i > 0, -inf)": "np.where(i > 0, np.float32(-np.inf), b)",
    "i.index_select(0, k)": "i[k]",
    "bmm(c, c.mT)": "c @ c.mT",
    "i.repeat_interleave(2, dim=1)": "i.repeat(2, 1)",
    "i.unbind(1)": "tuple(i.T)",
    "cdist(a, a[:2], p=1)": "abs(a[:, None] - a[:2]).sum(-1)",
    "cdist(b, b)": "np.linalg.norm(b[:, None] - b, axis=-1)",
    "logcumsumexp(a * 500, 1)": "np.logaddexp.accumulate(a * 500, 1)",
    "i.view(3, -1).contiguous()": "i.reshape(3, -1)",
    "F.pad(i, (1, 2))": "np.pad(i, ((0, 0), (1, 2)))",
}


def test_pytorchs_names(tensq):
    tensq.bind(**ARRAYS)
    for ours, theirs in TORCH.items():
        result = json.loads(tensq.output(ours, "--to", "typed-json"))
        assert agrees(result, eval(theirs, {"np": np, **ARRAYS})), ours
