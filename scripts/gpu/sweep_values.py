"""The sweep's cases about values: every operation, cast and reduction, and every warning."""

import itertools

from sweep_case import (
    BAD_CAST,
    COMPLEXES,
    DTYPES,
    FLOATS,
    HALVES,
    INTEGERS,
    NEGATIVE_POWER,
    OVERFLOW,
    REALS,
    SIGNED,
    STORAGE,
    UNSIGNED,
    ZERO_DIVISOR,
    Case,
    Size,
    limits,
)

COMPLEX_UNARY = "negative abs sign sqrt reciprocal exp log sin cos tan sinh cosh tanh real imag"
FLOAT_UNARY = f"""{COMPLEX_UNARY} floor ceil trunc rint rsqrt cbrt exp2 expm1 log2 log10 log1p asin
    acos atan asinh acosh atanh deg2rad rad2deg erf sigmoid gelu silu signbit float_bits"""
ORDER = "minimum maximum equal not_equal less less_equal"
DIVISIONS = "floor_divide remainder fmod"
COMPLEX_BINARY = "add subtract multiply divide pow equal"
FLOAT_BINARY = f"""add subtract multiply divide pow {DIVISIONS} {ORDER} copysign nextafter atan2
    hypot logaddexp complex"""
BITWISE = "bitwise_and bitwise_or bitwise_xor"
QUIET_FOLDS = "mean var nanvar any all count_nonzero"
ORDERED_FOLDS = "min max argmin argmax nanmax"


def unary(functions: str, dtypes: tuple[str, ...]) -> list[str]:
    return [f"{name}({t}_values)" for t in dtypes for name in functions.split()]


def binary(functions: str, dtypes: tuple[str, ...]) -> list[str]:
    return [f"{name}({t}_pairs[0], {t}_pairs[1])" for t in dtypes for name in functions.split()]


def selections(dtypes: tuple[str, ...]) -> list[str]:
    return [f"where(bool_plain[:len({t}_values)], {t}_values, {t}_values[::-1])" for t in dtypes]


def with_constants(functions: str, dtypes: tuple[str, ...]) -> list[str]:
    forms = ("{name}({t}_values, {t}(3))", "{name}({t}(3), {t}_values)")
    return [
        form.format(name=name, t=t) for t in dtypes for name in functions.split() for form in forms
    ]


def operation_cases() -> list[Case]:
    bits = ("bool", *INTEGERS)
    quiet = [
        *unary("bitwise_invert", bits),
        *unary("sign", INTEGERS),
        *binary(f"{ORDER} {BITWISE}", bits),
        *binary("add multiply", ("bool",)),
        *binary("bitwise_left_shift bitwise_right_shift", INTEGERS),
        *with_constants("less bitwise_xor", bits),
        *selections(DTYPES),
    ]
    wrapping = [
        *unary("negative abs square", INTEGERS),
        *binary(f"add subtract multiply {DIVISIONS}", INTEGERS),
        *with_constants("subtract remainder", INTEGERS),
        *(f"{t}_pairs[0] ** ({t}_pairs[1] & {limits(t)[1]})" for t in INTEGERS),
    ]
    complex_fields = unary(COMPLEX_UNARY, COMPLEXES) + binary(COMPLEX_BINARY, COMPLEXES)
    halves = unary(FLOAT_UNARY, HALVES) + binary(FLOAT_BINARY, HALVES)
    return [
        Case("bits and comparisons", quiet),
        Case("integer arithmetic", wrapping, (OVERFLOW, ZERO_DIVISOR)),
        *(
            Case(
                f"{t} operations",
                unary(FLOAT_UNARY, (t,))
                + binary(FLOAT_BINARY, (t,))
                + with_constants("subtract pow remainder", (t,)),
            )
            for t in FLOATS
        ),
        Case("16-bit floats", halves),
        Case("complex operations", complex_fields + with_constants("divide", COMPLEXES)),
    ]


def cast_cases() -> list[Case]:
    pairs = [*itertools.product(DTYPES, REALS), *itertools.product(COMPLEXES, COMPLEXES)]
    stored = [f"{to}({t}_values)" for to in STORAGE for t in (*HALVES, *FLOATS, "i32")]
    for t in STORAGE:
        x = f"{t}(f16_values)"
        stored += [f"f32({x})", f"float_bits({x})", f"where(f16_values > 1, {x}, {x}[::-1])"]
    return [
        Case("casts", [f"{to}({t}_values)" for to, t in pairs], (BAD_CAST,)),
        Case("storage dtypes", stored, (BAD_CAST,)),
    ]


def cancelling_case() -> Case:
    """Operands whose exponentials add up to nearly 1, for which logaddexp has a slow path."""
    shares = [f"(rand([999], {t}, seed=1) + 1e-3) / 1.002" for t in FLOATS]
    return Case("logaddexp near 0", [f"logaddexp(log({p}), log1p(-{p}))" for p in shares])


def folds_of_edges(functions: str, dtypes: tuple[str, ...]) -> list[str]:
    """Every edge meets every edge, and then rare edges lie in short and long runs."""
    forms = (
        "{name}({t}_pairs, axis=0)",
        "{name}(reshape({t}_spiked[:3500], [500, 7]), axis=1)",
        "{name}(reshape({t}_spiked[:10008], [2, 5004]), axis=1)",
        "{name}(reshape({t}_spiked[:7021], [1003, 7]), axis=0)",
    )
    return [
        form.format(name=name, t=t) for t in dtypes for form in forms for name in functions.split()
    ]


def reduction_cases() -> list[Case]:
    floats = HALVES + FLOATS
    inexact = folds_of_edges(f"sum prod nansum nanprod {QUIET_FOLDS}", floats + COMPLEXES)
    ordered = folds_of_edges(ORDERED_FOLDS, ("bool", *INTEGERS, *floats))
    ordered += folds_of_edges("softmax logsumexp norm", floats)
    ordered += folds_of_edges("sum any all", ("bool",))
    return [
        Case("sums and products of edges", inexact),
        Case("extremes of edges", ordered),
        Case("integer totals of edges", folds_of_edges("sum prod", INTEGERS), (OVERFLOW,)),
    ]


def silent_case() -> Case:
    """Values up to the very limit, and lengths that leave idle threads beside the last element."""
    fields = []
    for t in INTEGERS:
        for name in f"add subtract multiply pow {DIVISIONS}".split():
            fields.append(f"{name}({t}_fitting_{name}[0], {t}_fitting_{name}[1])")
        fields += [f"{name}({t}_fitting_{name}[0])" for name in ("negative", "abs")]
        fields += [f"{t}({real}_within_{t})" for real in FLOATS]
        for length in (1, 5, 33, 1025, 4097):
            # Each of these would warn about a zero that pads the data.
            x = f"{t}_plain[:{length}]"
            fields += [f"100 // {x}", f"max(100 % {x})", f"min({t}(1 / f32({x})))"]
        fields.append(f"100 // max(reshape({t}_plain[:165], [33, 5]), axis=1)")
    # Totals that fit, though their parts do not.
    fields += [f"sum(where(arange({2 * n}) < {n}, 2**62, -2**62))" for n in (3, 5001)]
    fields += [f"prod(where(arange({n}) == {n - 1}, 0, 2**40))" for n in (3, 5001)]
    # What `where` discards.
    for t in INTEGERS:
        a, b = (f"{t}_pairs[{row}]" for row in (0, 1))
        fields.append(f"where(({b} != 0) & ({b} != -1), {a} // {b}, 0)")
        fields.append(f"where(({a} >= 0) & ({a} < 128), i8({a}), 0)")
    fields += [f"where(abs({t}_values) < 65520, f16({t}_values), 0)" for t in FLOATS]
    return Case("no reason to warn", fields)


# A template, and where its one offending element is. {x} holds that element among ones, and {op}
# is the operation: alone, before a reduction, and after one.
SETTINGS = (
    ("{op}", "{x}", 1, 0),
    ("{op}", "{x}", 4097, 4096),
    ("max({op})", "{x}", 20001, 12345),
    ("{op}", "{x}", 1023, 517),
    ("{op}", "{pick}(reshape({x}, [1000, 3]), axis=1)", 3000, 2999),
    ("min(reshape({op}, [33, 127]), axis=0)", "{x}", 4191, 31),
    ("{op}", "{pick}({x})", 20001, 20000),
)


def witness(number: int, call: str, dtype: str, offender: float) -> str:
    outer, inner, length, place = SETTINGS[number % len(SETTINGS)]
    x = f"where(arange({length}) == {place}, {dtype}({offender}), {dtype}(1))"
    return outer.format(op=call.format(inner.format(x=x, pick="min" if offender < 1 else "max")))


def overflows(size: Size) -> list[str]:
    calls = []
    for t in INTEGERS:
        low, high = limits(t)
        calls += [(call, t, high) for call in ("{} + 1", "{} * 2", "{} ** 3")]
        calls.append(("{} - 1", t, low))
        signed = t in SIGNED
        calls += [(call, t, low) for call in ("-{}", "abs({})", "{} // -1") if signed]
        calls += [] if signed else [("-({} - 1)", t, 2)]
    fields = [witness(number, *call) for number, call in enumerate(calls)]
    # Within a tile, over tiles and over tasks.
    for t, length in zip(("i64", "u64", "i64"), (3, 20001, size.long_pool or 5001), strict=True):
        ends = f"where(arange({length}) % {length - 1} == 0, {t}({limits(t)[1]}), {t}(1))"
        fields += [f"sum({ends})", f"prod({ends})"]
    return fields


def warning_cases(size: Size) -> list[Case]:
    """A process reports each kind of warning once, so it gets at most one cause of each kind."""
    divisions = itertools.product(("100 // {}", "100 % {}", "fmod(100, {})"), INTEGERS)
    casts: list[tuple[str, str, float]] = [
        *((to, t, 1e30) for to in INTEGERS for t in FLOATS),
        *((to, "u64", 2**63) for to in (*SIGNED, "f16")),
        *((to, t, -1) for to, t in zip(UNSIGNED, SIGNED, strict=True)),
        *((to, "f64", 1e300) for to in (*HALVES, "f32", *STORAGE)),
        *((to, "f32", 3.4e38) for to in HALVES),
    ]
    causes = {
        OVERFLOW: overflows(size),
        ZERO_DIVISOR: [witness(i + 2, call, t, 0) for i, (call, t) in enumerate(divisions)],
        BAD_CAST: [witness(i + 4, to + "({})", t, x) for i, (to, t, x) in enumerate(casts)],
    }
    cases = []
    for number in range(max(map(len, causes.values()))):
        here = {kind: fields[number] for kind, fields in causes.items() if number < len(fields)}
        cases.append(Case(f"warnings {number}", list(here.values()), tuple(here)))
    for number, t in ((1, "i8"), (2, "i64")):
        field = witness(number, "2 ** {}", t, -1)
        cases.append(Case(f"negative power of {t}", [field], (NEGATIVE_POWER,)))
    return cases


def random_case() -> Case:
    """The wide ranges would overflow if they were computed plainly. The slices pass 2^32."""
    fields = [
        f"{name}([37, 139], {t}, seed=7)" for name in ("rand", "randn") for t in HALVES + FLOATS
    ]
    ranges = ("-3, 4", "0, 2**32", "-2**40, 3**30", "-2**63, 2**63")
    fields += [f"randint({bounds}, [4099], seed={2**64 - 1})" for bounds in ranges]
    fields += [f"permutation({n}, seed=1)" for n in (3, 4096, 5003)]
    fields += ["randn([2**40], seed=0)[-999:]", "permutation(10**17, seed=0)[::10**14]"]
    return Case("random numbers", fields)


def value_cases() -> list[Case]:
    return [*operation_cases(), *cast_cases(), cancelling_case(), *reduction_cases(), random_case()]
