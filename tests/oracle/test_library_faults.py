"""A library that crashes or hangs while it reads. A preloaded function plays its part."""

import subprocess
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from cli.shell import SANITIZED

from .command import Tensq
from .formats import needs, only_reads

pytestmark = [
    only_reads,
    needs("Parquet"),
    pytest.mark.skipif(SANITIZED, reason="a sanitizer's library must be the first"),
]

FAILED, STUCK = "failed on it", "makes no progress"
FAULTS = {
    "raise(SIGSEGV);": FAILED,
    "raise(SIGBUS);": FAILED,
    "abort();": FAILED,
    "for (;;) {}": STUCK,
    "static pthread_mutex_t m; for (;;) pthread_mutex_lock(&m);": STUCK,
}
HEADERS = "".join(f"#include <{name}.h>\n" for name in ("pthread", "signal", "stdlib"))


def run_with(folder, fault):
    folder.mkdir()
    pq.write_table(pa.table({"a": [1, 2]}), folder / "a.parquet")
    source = f"{HEADERS}void duckdb_execute_pending(void) {{ {fault} }}"
    build = ["cc", "-shared", "-fPIC", "-xc", "-", "-o", folder / "fault.so"]
    subprocess.run(build, input=source, text=True, check=True)
    tensq = Tensq(folder, {"LD_PRELOAD": str(folder / "fault.so")})
    done = tensq.run("x", "a.parquet", "-o", "out.npz")
    return done.returncode, done.stderr.decode(), sorted(path.name for path in folder.iterdir())


def test_a_fault_is_an_error_that_names_the_file(tmp_path):
    with ThreadPoolExecutor(len(FAULTS)) as pool:
        outcomes = pool.map(run_with, [tmp_path / str(i) for i in range(len(FAULTS))], FAULTS)
    message = "tensq: error: a.parquet: corrupt: the library that reads it {}\n"
    assert list(outcomes) == [
        (2, message.format(words), ["a.parquet", "fault.so"]) for words in FAULTS.values()
    ]
