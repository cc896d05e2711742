"""Large files that are written at once, which a recent Linux caches in large pages, so that they
are read in place. Elsewhere they are copied, and these tests pass as well."""

import numpy as np
import pytest

from .archives import savez
from .command import encode_npy
from .compare import assert_same

pytestmark = pytest.mark.cpu_only("a device has no use for the host's pages")

X = np.random.default_rng(0).integers(-9, 9, (1501, 3001)).astype("f4")
CASES = {
    "sum(x, 1)": X.sum(1),
    "max(x, 0)": X.max(0),
    "x[::-1, ::-1] + x": X[::-1, ::-1] + X,
    "x[3:, 1::2] * 2": X[3:, 1::2] * 2,
    "x[:, 7] - x[::-1, -1]": X[:, 7] - X[::-1, -1],
    "x[:, 2990:] * 2": X[:, 2990:] * 2,
    "x @ x[-1]": X @ X[-1] + 0,
    "cumsum(-x, 1)[:, -1] + 0": -X.sum(1) + 0,
}


@pytest.mark.parametrize("threads", [1, 3])
def test_each_way_through_a_file(tensq, threads):
    tensq.bind(x=X)
    for text, expected in CASES.items():
        assert_same(tensq.tensor(text, threads=threads), expected, text)


def test_the_checksum_of_a_member_is_still_checked(tensq):
    tensq.bind(x=X)
    tensq.output("{w: x}", "-o", "aligned.pt")
    for data in (savez({"w": X}), (tensq.folder / "aligned.pt").read_bytes()):
        tensq.bind_files({"x": data})
        assert_same(tensq.tensor("sum(x.w, 1)", threads=2), X.sum(1), "sum")
        damaged = bytearray(data)
        damaged[len(data) * 2 // 3] ^= 1
        tensq.bind_files({"x": bytes(damaged)})
        assert b"CRC" in tensq.run("sum(x.w, 1)", threads=2).stderr


def test_a_sum_across_a_file_has_the_bits_of_one_along_it(tensq):
    x = X / np.float32(7)
    tensq.bind_files({"x": encode_npy(x), "y": encode_npy(x, fortran=True)})
    along, across = tensq.files(["sum(f64(x) / 3)", "sum(f64(y) / 3)"])
    assert along == across
