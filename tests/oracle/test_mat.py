"""MAT-files, from SciPy and hdf5storage."""

import hdf5storage
import numpy as np
import pytest
import scipy.io
import scipy.sparse

from .formats import NUMPY_DTYPES, assert_members, assert_refuses, only_reads, printed, sample

pytestmark = only_reads

WRITERS = {
    "5": scipy.io.savemat,
    "5, compressed": lambda path, members: scipy.io.savemat(path, members, do_compression=True),
    "7.3": lambda path, members: hdf5storage.savemat(
        str(path), members, store_python_metadata=False
    ),
}


@pytest.mark.parametrize("version", WRITERS)
def test_arrays_keep_their_shapes_and_classes(tensq, version):
    members = {dtype.name: sample(dtype, 3, 5, 2) for dtype in NUMPY_DTYPES if dtype != "f2"}
    members |= {
        "long": sample("c16", 70, 90),
        "none": np.zeros((0, 3), "i2"),
        "one": np.int8([[3]]),
    }
    WRITERS[version](tensq.folder / "a.mat", members)
    assert_members(tensq, "a.mat", members)


@pytest.mark.parametrize("version", WRITERS)
def test_structs_cells_and_text(tensq, version):
    grid, people = np.empty((2, 3), object), np.zeros((1, 2), [("age", "O"), ("name", "O")])
    for i, j in np.ndindex(2, 3):
        grid[i, j] = np.array([[10.0 * i + j]])
    people[0, 0], people[0, 1] = (np.eye(1), "Zoë"), (np.zeros((1, 2)), "Al")
    members = {"grid": grid, "people": people, "s": {"inner": {"m": np.eye(2)}, "note": "größe"}}
    WRITERS[version](tensq.folder / "a.mat", members)
    assert printed(tensq, "a.mat") == {
        "grid": [[[[10 * i + j]] for j in range(3)] for i in range(2)],
        "people": [{"age": [[1]], "name": "Zoë"}, {"age": [[0, 0]], "name": "Al"}],
        "s": {"inner": {"m": [[1, 0], [0, 1]]}, "note": "größe"},
    }
    assert printed(tensq, "a.mat#people/1/name") == "Al"


def test_what_is_not_read_blocks_nothing_else(tensq):
    members = {
        "sparse": scipy.sparse.eye(3).tocsc(),
        "rows": np.array(["ab", "cd"]),
        "a": np.eye(1),
    }
    scipy.io.savemat(tensq.folder / "a.mat", members)
    assert printed(tensq, "a.mat", "[x.a, x.rows]") == [[[1]], ["ab", "cd"]]
    assert_refuses(tensq, "a.mat#sparse", "a.mat#sparse", "sparse matrix")


def test_a_changed_byte_fails_the_checksum(tensq):
    path = tensq.folder / "a.mat"
    scipy.io.savemat(path, {"a": sample("u1", 1, 4000)}, do_compression=True)
    content = bytearray(path.read_bytes())
    content[2000] ^= 1
    path.write_bytes(content)
    assert_refuses(tensq, "a.mat", "a.mat#a", "corrupt")
