"""What nvcc made of the kernels: no spills, and no instruction that could give other bits.

The driver double compiles the kernels for the host, so it sees neither.
"""

import re
import subprocess
from pathlib import Path

import pytest

from .builds import BINARY, TOOLKIT

ROOT = Path(__file__).parents[2]
NVCC = TOOLKIT / "bin" / "nvcc"

FLOAT = r"b?f(16|32|64)(x2)?"
SUSPECT = re.compile(
    rf"""
      .*\.(approx|ftz|full)(\..*)?
    | (add|sub|mul)(\.sat)?\.{FLOAT}  # without a rounding mode, ptxas may contract these
    | (fma|mad)\..*{FLOAT}            # a contraction, or one of CUDA's own maths functions
    """,
    re.VERBOSE,
)

# Routines, the suspect instructions that they may have, and why those give the CPU's bits.
EXCUSES = [
    (
        r"map_(fmod|remainder|floor_divide)_f32",
        {"div.approx.f32", "rcp.approx.ftz.f32", "fma.rz.f32"},
        "CUDA's fmodf estimates a quotient and then corrects it; its result is exact",
    ),
    (
        r"map_(fmod|remainder|floor_divide)_f(32|64)",
        {"fma.rn.f32", "fma.rn.f64"},
        "scalar/division.h calls fma, on the CPU too",
    ),
    (
        "tensq_multiply(_broadly)?",
        {"fma.rn.f32", "fma.rn.f64"},
        "scalar/product.h calls fma, on the CPU too",
    ),
    (r"(real|complex)_steps\w+", {"fma.rn.f64"}, "matrix/steps/number.h calls fma, on the CPU too"),
]

STATEMENT = re.compile(r"(?:^|[;{:])\s*(?:@!?%?\w+\s+)?([a-z]\w*(?:\.\w+)+)(?=\s)", re.MULTILINE)
FUNCTION = re.compile(r"\.(?:func|entry)\s+(?:\([^)]*\)\s*)?([\w$]+)")
PROPERTIES = re.compile(
    r"Function properties for (\S+)\s+"
    r"(\d+) bytes stack frame, (\d+) bytes spill stores, (\d+) bytes spill loads"
)


def suspects(ptx):
    """Pairs of a mangled name and an instruction."""
    _, *parts = FUNCTION.split(re.sub(r"//.*", "", ptx))
    assert parts, "the PTX has no functions"
    return {
        (function, instruction)
        for function, body in zip(parts[::2], parts[1::2], strict=True)
        for instruction in STATEMENT.findall(body)
        if SUSPECT.fullmatch(instruction)
    }


def excused(found, excuse):
    routines, instructions, _ = excuse
    return {
        pair
        for pair in found
        if re.search(rf"\d{routines}E|^{routines}$", pair[0]) and pair[1] in instructions
    }


def unexcused(ptx):
    found = suspects(ptx)
    return sorted(found.difference(*(excused(found, excuse) for excuse in EXCUSES)))


def local_memory(report):
    """From `ptxas -v`, the functions that use any: their bytes of stack frame and of spills."""
    rows = PROPERTIES.findall(report)
    assert 0 < len(rows) == report.count("Function properties"), "the report has another form"
    sizes = {name: (int(stack), int(out) + int(back)) for name, stack, out, back in rows}
    return {name: pair for name, pair in sizes.items() if any(pair)}


@pytest.fixture(scope="module")
def fatbin():
    """The one in the binary. Its name lists its architectures, and its parts lie beside it."""
    named = re.search(r"\S+\.fatbin", (BINARY.parent / "cuda-choice").read_text())
    if not named:
        pytest.skip("tensq was built without nvcc")
    path = ROOT / named[0]
    assert path.read_bytes() in BINARY.read_bytes(), f"{BINARY} is older than {path}"
    return path


def architectures(fatbin):
    found = re.findall(r"-(\d+)", fatbin.name)
    assert found
    return found


@pytest.fixture(scope="module")
def sources(fatbin):
    """The PTX of each architecture, and that which the driver compiles for newer ones."""
    versions = {"80", *("75" if arch == "75" else "80" for arch in architectures(fatbin))}
    return {version: (fatbin.parent / f"compute_{version}.ptx").read_text() for version in versions}


def test_no_routine_spills_or_has_a_stack_frame(fatbin, sources):
    """Releases before 13, and so before PTX 9, may spill a few registers. That costs only time."""
    allowed = 32 if int(re.search(r"\.version (\d+)", sources["80"])[1]) < 9 else 0
    found = {
        (arch, routine): sizes
        for arch in architectures(fatbin)
        for routine, sizes in local_memory((fatbin.parent / f"sm_{arch}.txt").read_text()).items()
        if max(sizes) > allowed
    }
    assert found == {}


def test_no_instruction_approximates_flushes_or_contracts(sources):
    assert {version: unexcused(ptx) for version, ptx in sources.items()} == {x: [] for x in sources}


@pytest.mark.parametrize("excuse", EXCUSES, ids=lambda excuse: excuse[2])
def test_each_excuse_is_needed(sources, excuse):
    assert excused(suspects(sources["80"]), excuse)


@pytest.fixture
def compile_sample(tmp_path):
    if not NVCC.exists():
        pytest.skip("there is no nvcc")

    def run(statements, *options):
        source = tmp_path / "sample.cu"
        source.write_text(f"__global__ void sample(float *x, double *y, int n) {{ {statements}; }}")
        command = [NVCC, "-arch=sm_80", *options, source, "-o", tmp_path / "out"]
        report = subprocess.run(command, check=True, capture_output=True, text=True).stderr
        return (tmp_path / "out").read_text() if "-ptx" in options else report

    return run


@pytest.mark.parametrize(
    ("statements", "option", "wanted"),
    [
        ("x[0] = x[1] * x[2] + x[3] / sqrtf(x[4])", "--fmad=false", None),
        ("x[0] = x[1] * x[2]", "--fmad=true", "mul.f32"),
        ("y[0] = y[1] - y[2]", "--fmad=true", "sub.f64"),
        ("y[0] = y[1] * y[2] + y[3]", "--fmad=true", "fma.rn.f64"),
        ("y[0] = exp(y[1])", "--fmad=false", "fma.rn.f64"),
        ("x[0] = x[1] / x[2]", "--prec-div=false", "div.full.f32"),
        ("x[0] = sqrtf(x[1])", "--prec-sqrt=false", "sqrt.approx.f32"),
        ("y[0] = x[1]", "--ftz=true", "cvt.ftz.f64.f32"),
        ("x[0] = fmodf(x[1], x[2])", "--fmad=false", "div.approx.f32"),  # in no excused routine
    ],
)
def test_a_planted_instruction_is_found(compile_sample, statements, option, wanted):
    found = {
        instruction for _, instruction in unexcused(compile_sample(statements, "-ptx", option))
    }
    assert wanted in found if wanted else not found


ARRAY = "double v[64]; for (int i = 0; i < 64; i++) v[i] = y[i];"
ALL_ALIVE = f"""{ARRAY}
    while (n--) for (int i = 0; i < 64; i++) v[i] *= v[(i + 7) % 64];
    for (int i = 0; i < 64; i++) y[i] = v[i]"""


@pytest.mark.parametrize(
    ("statements", "registers", "has_stack_and_spills"),
    [
        (ALL_ALIVE, 255, []),
        (ALL_ALIVE, 32, [(True, True)]),
        (f"{ARRAY} y[0] = v[n]", 255, [(True, False)]),
    ],
    ids=["neither", "spills", "stack frame"],
)
def test_planted_local_memory_is_found(compile_sample, statements, registers, has_stack_and_spills):
    report = compile_sample(statements, "-cubin", "-Xptxas", "-v", f"-maxrregcount={registers}")
    assert [(a > 0, b > 0) for a, b in local_memory(report).values()] == has_stack_and_spills
