"""Random numbers: their definitions, their pinned bytes, and their distributions.

The seeds are fixed, so the statistical tests cannot fail by chance from one run to the next."""

import hashlib
import itertools
import math

import numpy as np
import pytest

from . import generators
from .command import ISAS
from .dtypes import BF16, F16, F32, F64

SEEDS = (0, 1, 2**32, 2**64 - 1)
DIGITS = {"f64": (F64, 53), "f32": (F32, 24), "f16": (F16, 11), "bf16": (BF16, 8)}
RANGES = [
    (0, 1),
    (-2, 2),
    (5, 1005),
    (0, 2**32),
    (-1, 2**32),
    (0, 3 * 2**61),
    (-(2**63), -(2**63) + 3),
    (2**63 - 3, 2**63),
    (-(2**63), 2**63 - 1),
    (-(2**63), 2**63),
]
SIGMAS = 4.5
statistical = pytest.mark.cpu_only("the other tests show that the devices agree")


@pytest.mark.parametrize(
    ("counter", "key", "block"),
    [
        (0, 0, 0x99BA4EFE_6B200159),
        (2**64 - 1, 2**64 - 1, 0xBB002BE7_1CB996FC),
        (0x85A308D3_243F6A88, 0x03707344_13198A2E, 0x483DF7A0_C4923A9C),
    ],
)
def test_the_reference_gives_the_known_answers_of_random123(counter, key, block):
    assert generators.threefry(counter, key)[0] == block


@pytest.mark.parametrize("seed", SEEDS)
def test_floats_follow_their_definitions(tensq, seed):
    positions = np.arange(3 * 701)
    calls = [f"{f}([3, 701], {t}, seed={seed})" for f in ("rand", "randn") for t in DIGITS]
    results = tensq.tensors(calls)
    uniform, normal = results[: len(DIGITS)], results[len(DIGITS) :]
    expected = generators.randn(positions, seed)
    np.testing.assert_allclose(normal[0].ravel(), expected, rtol=2e-15)
    for (dtype, digits), u, z in zip(DIGITS.values(), uniform, normal, strict=True):
        assert (u.dtype, u.shape, z.dtype, z.shape) == (dtype, (3, 701)) * 2
        assert np.array_equal(u.astype(F64).ravel(), generators.rand(positions, seed, digits))
        np.testing.assert_allclose(z.astype(F64), normal[0], rtol=2.0**-digits, atol=2.0**-25)


@pytest.mark.parametrize("seed", SEEDS[1::2])
def test_integers_follow_their_definition_without_a_warning(tensq, seed):
    cases = [(*bounds, "i64") for bounds in RANGES]
    cases += [(-128, 128, "i8"), (0, 256, "u8"), (1, 2**64 - 1, "u64")]
    results = tensq.tensors([f"randint({a}, {b}, [999], {t}, seed={seed})" for a, b, t in cases])
    assert not tensq.warnings
    for (low, high, name), x in zip(cases, results, strict=True):
        assert x.dtype == np.dtype(f"{name[0]}{int(name[1:]) // 8}")
        assert x.tolist() == generators.randint(low, high, range(999), seed)


def test_permutations_follow_their_definition(tensq):
    sizes = [*range(1, 18), 255, 256, 257, 1000, 4097]
    results = tensq.tensors([f"permutation({n}, seed={n})" for n in sizes])
    assert not tensq.warnings
    for n, x in zip(sizes, results, strict=True):
        assert x.dtype == np.int64
        assert np.array_equal(np.sort(x), np.arange(n))
        assert np.array_equal(x, generators.permutation(n, range(n), n))


def test_a_slice_computes_only_its_part(tensq):
    n = 10**18 + 3
    positions = np.arange(n - 5, n)
    calls = [f"rand([{n}]", f"randint(0, 10**15, [{n}]", f"permutation({n}"]
    u, k, p = tensq.tensors([f"{call}, seed=9)[-5:]" for call in calls])
    assert np.array_equal(u, generators.rand(positions, 9))
    assert k.tolist() == generators.randint(0, 10**15, positions, 9)
    assert np.array_equal(p, generators.permutation(n, positions, 9))


PINNED = {
    "rand([4099], seed=1)": "f227134fb34854f7",
    "rand([4099], bf16, seed=1)": "83f2389fad69a54e",
    "randn([4099], seed=1)": "851877180cb792a7",
    "randn([4099], f32, seed=1)": "72cbcada379d0a65",
    "randint(-5, 1000, [4099], seed=1)": "8def2c8091a572b6",
    "randint(-2**62, 10**18, [4099], seed=1)": "e300f42aa5cdb3f3",
    "permutation(4099, seed=1)": "488b01badc3819f2",
}


@pytest.mark.parametrize(
    "how", [*({"isa": isa} for isa in ISAS), {"plan": "tiny", "threads": 3}], ids=str
)
def test_the_bytes_are_pinned(tensq, how):
    """A changed hash breaks users' golden files."""
    digests = [hashlib.sha256(data).hexdigest()[:16] for data in tensq.files(list(PINNED), **how)]
    assert dict(zip(PINNED, digests, strict=True)) == PINNED


def assert_fits(counts, shares=None):
    """Pearson's test, on both sides, by Wilson and Hilferty's normal approximation."""
    expected = counts.sum() * (np.full(counts.size, 1 / counts.size) if shares is None else shares)
    freedom = counts.size - 1
    spread = 2 / (9 * freedom)
    root = np.cbrt(((counts - expected) ** 2 / expected).sum() / freedom)
    assert abs(root - 1 + spread) < SIGMAS * math.sqrt(spread)


def assert_uniform(values, bins):
    assert_fits(np.bincount(values.astype(np.int64), minlength=bins))


@statistical
def test_rand_is_uniform_and_stays_below_one(tensq):
    for x in tensq.tensors([f"f64(rand([300000], {t}, seed=3))" for t in DIGITS]):
        assert x.min() >= 0 and x.max() < 1
        assert_uniform(x * 256, 256)
        assert_uniform(np.floor(x[::3] * 8) * 64 + np.floor(x[1::3] * 8) * 8 + x[2::3] * 8, 512)


@statistical
def test_randn_is_normal_far_into_its_tails(tensq):
    x = tensq.tensor("randn([4000000], f32, seed=4)")
    edges = [-np.inf, *np.arange(-4.25, 4.5, 0.25), np.inf]
    shares = np.diff([math.erfc(-edge / math.sqrt(2)) / 2 for edge in edges])
    assert_fits(np.histogram(x, edges)[0], shares)
    assert abs(x).max() > 4.8


@statistical
def test_randint_has_no_bias_where_a_remainder_or_a_product_would(tensq):
    """With 64 bits or 32 alone, a third of these values would be twice as likely as the rest."""
    for count in (3 * 2**62, 3 * 2**30):
        x = tensq.tensor(f"randint(0, {count}, [100000], u64, seed=5)")
        assert_uniform(x // (count // 48), 48)
        assert_uniform(x % 48, 48)


@statistical
def test_functions_and_neighbouring_seeds_are_uncorrelated(tensq):
    n = 50000
    calls = (f"rand([{n}]", f"randn([{n}]", f"randint(0, 999, [{n}]", f"permutation({n}")
    streams = tensq.tensors([f"{call}, seed={seed})" for call in calls for seed in (0, 1, 2)])
    series = [np.roll(x, lag).astype(F64) for x in streams for lag in (0, 1)]
    series += [abs(x) for x in (streams[3][::-1], streams[4][::-1])] + [np.arange(n)]
    correlations = np.corrcoef(series) - np.eye(len(series))
    assert abs(correlations).max() < SIGMAS / math.sqrt(n)
    # Box and Muller's radius would show in the magnitude.
    assert abs(np.corrcoef(streams[0], abs(streams[3]))[0, 1]) < SIGMAS / math.sqrt(n)


@statistical
def test_every_order_of_a_few_items_is_as_likely(tensq):
    orders = list(itertools.permutations(range(4)))
    drawn = tensq.tensor("[permutation(4, seed=s) for s in arange(360)]")
    assert_uniform(np.array([orders.index(tuple(order)) for order in drawn]), len(orders))


@statistical
@pytest.mark.parametrize("n", [2**18, 300007])
def test_a_long_permutation_keeps_no_pattern(tensq, n):
    p = tensq.tensor(f"permutation({n}, seed=6)")
    assert np.array_equal(np.sort(p), np.arange(n))
    assert_uniform(np.arange(n) * 32 // n * 32 + p * 32 // n, 1024)
    assert_uniform(np.arange(n) % 32 * 32 + p % 32, 1024)
    for step in (1, 512):
        assert_uniform((p[step:] - p[:-step]) % n * 512 // n, 512)
        assert_uniform((p[step:] - p[:-step]) % 512, 512)
