"""What the sweep is made of: cases, each one process with many results, at one of two sizes."""

from dataclasses import dataclass

SIGNED = ("i8", "i16", "i32", "i64")
UNSIGNED = ("u8", "u16", "u32", "u64")
INTEGERS = (*SIGNED, *UNSIGNED)
HALVES = ("f16", "bf16")
FLOATS = ("f32", "f64")
COMPLEXES = ("c64", "c128")
REALS = ("bool", *INTEGERS, *HALVES, *FLOATS)
DTYPES = (*REALS, *COMPLEXES)
STORAGE = (
    *(f"float8_{layout}" for layout in ("e4m3fn", "e5m2", "e4m3fnuz", "e5m2fnuz", "e8m0fnu")),
    "float4_e2m1fn",
)

# How each message starts.
OVERFLOW = "tensq: warning: integer overflow"
ZERO_DIVISOR = "tensq: warning: integer division by zero"
BAD_CAST = "tensq: warning: overflow in a cast"
NEGATIVE_POWER = "tensq: error: an integer to a negative integer power"


@dataclass(frozen=True)
class Case:
    """The fields name their inputs as DTYPE_KIND; sweep_data.py makes those."""

    name: str
    fields: list[str]
    messages: tuple[str, ...] = ()  # all that the CPU says, or the case misses its aim
    bindings: str = ""  # statements before the fields
    plan: str = ""  # TENSQ_TEST_PLAN
    piped: str = ""  # the input that comes through a pipe
    to_stdout: str = ""  # a format, for one result on standard output in place of .npy files


@dataclass(frozen=True)
class Size:
    name: str
    draws: int  # random values of each sort that an operation meets
    pool: int  # elements in an input that shapes are cut from
    long_pool: int  # the same for shapes that need many tasks; 0 leaves those out


FULL = Size("full", draws=30_000, pool=1_200_000, long_pool=12_000_000)
SMALL = Size("small", draws=700, pool=80_000, long_pool=0)
SIZES = {size.name: size for size in (FULL, SMALL)}


def bits_of(dtype: str) -> int:
    return 8 if dtype == "bool" else int(dtype.lstrip("bcfiu"))


def limits(dtype: str) -> tuple[int, int]:
    """The lowest and highest value of an integer dtype."""
    count = 1 << bits_of(dtype)
    return (-count // 2, count // 2 - 1) if dtype in SIGNED else (0, count - 1)
