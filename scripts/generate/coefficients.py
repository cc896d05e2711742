#!/usr/bin/env python3
"""Derives the constants and polynomials of src/scalar/math and writes coefficients.h.

With --check it writes nothing, and fails unless the header is what it would write. All of the
arithmetic is mpmath's, so the output does not depend on the machine. Changing any number here
changes the bits of tensq's results.
"""

import argparse
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from mpmath import mp

Real: TypeAlias = Any  # mpmath has no type stubs.
Function: TypeAlias = Callable[[Real], Real]

HEADER = Path(__file__).resolve().parents[2] / "src/scalar/math/coefficients.h"
PRECISION = {"float": 24, "double": 53}
NODES_PER_TERM = 6
REWEIGHTINGS = 6
# Horner's rule waits on its own chain, so terms are taken two at a time. These polynomials take
# their lowest terms singly: a few where the rounding of a pair would show in the result, and all
# where the square of a float would be subnormal for arguments that are not unusual.
ALL = sys.maxsize
SINGLE_TERMS = {
    "exp2_f32": 1,
    "log_f32": 1,
    "erf_far_f32": 1,
    "tanh_f32": ALL,
    "erf_near_f32": ALL,
    "exp_f64": 1,
    "log_precise": 1,
    "sin_f64": 1,
    "asin_f64": 1,
    "erf_near_f64": 2,
    "erf_far_f64": 2,
}
# Enough for the largest double, and for the window that angle.h reads beyond its exponent.
TWO_OVER_PI_WORDS = 40
TWO_OVER_PI_WHOLE_WORDS = 2
# Those of fixed.h, whose series is then good to 2^-180 for arguments of up to 0.9.
FIXED_FRACTION_BITS = 191
FIXED_FACTORIALS = 43

mp.prec = 256


@dataclass(frozen=True)
class Fit:
    """A polynomial P that makes weight(x) * (P(x) - target(x)) small on an interval."""

    name: str
    ctype: str
    terms: int
    meaning: str
    interval: tuple[Real, Real]
    target: Function
    weight: Function


def rounded(value: Real, bits: int) -> Real:
    with mp.workprec(bits):
        return +value


def literal(value: Real, ctype: str = "double") -> str:
    fraction, exponent = float(value).hex().split("p")
    return f"{fraction.rstrip('0').rstrip('.')}p{exponent}{'f' if ctype == 'float' else ''}"


def least_squares(
    powers: list[list[Real]], targets: list[Real], weights: list[Real], bits: int
) -> list[Real]:
    """Solves the normal equations, lowest coefficient first.

    Each coefficient is rounded to `bits` as it is found, so the later ones make up for it.
    """
    terms = (len(powers) + 1) // 2
    moments = [mp.fdot(weights, row) for row in powers]
    weighted = [weight * target for weight, target in zip(weights, targets, strict=True)]
    rows = [[*moments[i : i + terms], mp.fdot(weighted, powers[i])] for i in range(terms)]
    for pivot in reversed(range(terms)):
        for i in range(pivot):
            factor = rows[i][pivot] / rows[pivot][pivot]
            rows[i] = [a - factor * b for a, b in zip(rows[i], rows[pivot], strict=True)]
    found: list[Real] = []
    for i, row in enumerate(rows):
        found.append(rounded((row[-1] - mp.fdot(row[:i], found)) / row[i], bits))
    return found


def solve(fit: Fit) -> tuple[list[Real], Real]:
    """The coefficients and their worst weighted error at the nodes, by Lawson's iteration."""
    low, high = (mp.mpf(end) for end in fit.interval)
    count = NODES_PER_TERM * fit.terms
    nodes = [low + (high - low) * mp.sin(mp.pi * (i + 0.5) / count / 2) ** 2 for i in range(count)]
    powers = [[x**n for x in nodes] for n in range(2 * fit.terms - 1)]
    targets = [fit.target(x) for x in nodes]
    scales = [abs(fit.weight(x)) for x in nodes]

    def errors(coefficients: list[Real]) -> list[Real]:
        return [
            scale * abs(mp.fdot(coefficients, column[: fit.terms]) - target)
            for column, target, scale in zip(
                zip(*powers, strict=True), targets, scales, strict=True
            )
        ]

    weights = [scale**2 for scale in scales]
    for _ in range(REWEIGHTINGS):
        misses = errors(least_squares(powers, targets, weights, mp.prec))
        weights = [weight * miss for weight, miss in zip(weights, misses, strict=True)]
    coefficients = least_squares(powers, targets, weights, PRECISION[fit.ctype])
    return coefficients, max(errors(coefficients))


def odd_fit(name: str, ctype: str, terms: int, text: str, function: Function, limit: Real) -> Fit:
    """function(r) = r + r^3 P(r^2) for |r| <= limit, with a small relative error."""
    return Fit(
        name,
        ctype,
        terms,
        f"{text} = r + r^3 P(r^2)",
        (0, mp.mpf(limit) ** 2),
        lambda z: (function(mp.sqrt(z)) / mp.sqrt(z) - 1) / z,
        lambda z: z * mp.sqrt(z) / function(mp.sqrt(z)),
    )


def exponential_fits() -> list[Fit]:
    # A little over ln(2) / 2, since the multiple of ln(2) is chosen in rounded arithmetic.
    reach = mp.mpf("0.3467")

    def natural(name: str, ctype: str, terms: int, relative_to: Function) -> Fit:
        return Fit(
            name,
            ctype,
            terms,
            "exp(r) = 1 + r + r^2 P(r)",
            (-reach, reach),
            lambda r: (mp.expm1(r) - r) / r**2,
            lambda r: r**2 / relative_to(r),
        )

    def binary(name: str, ctype: str, terms: int, relative_to: Function) -> Fit:
        return Fit(
            name,
            ctype,
            terms,
            "2^r = 1 + r P(r)",
            (-0.5, 0.5),
            lambda r: mp.expm1(r * mp.ln2) / r,
            lambda r: r / relative_to(r * mp.ln2),
        )

    return [
        natural("exp_f32", "float", 5, mp.exp),
        natural("exp_f64", "double", 11, mp.expm1),
        binary("exp2_f32", "float", 6, mp.exp),
        binary("exp2_wide", "double", 7, mp.expm1),
        odd_fit("sinh_f64", "double", 5, "sinh(r)", mp.sinh, reach),
        Fit(
            "cosh_f64",
            "double",
            5,
            "cosh(r) = 1 + r^2 / 2 + r^4 P(r^2)",
            (0, reach**2),
            lambda z: (mp.cosh(mp.sqrt(z)) - 1 - z / 2) / z**2,
            lambda z: z**2,
        ),
        odd_fit("tanh_f32", "float", 6, "tanh(r)", mp.tanh, 0.875),
    ]


def logarithm_fits() -> list[Fit]:
    reach = mp.mpf("0.3432")  # 2 (m - 1) / (m + 1) at m = sqrt(2)

    def series(t: Real) -> Real:
        return 2 * mp.atanh(t / 2)

    return [
        Fit(
            "log_f32",
            "float",
            9,
            "log(1 + f) = f + f^2 P(f)",
            (mp.sqrt(0.5) - 1, mp.sqrt(2) - 1),
            lambda f: (mp.log1p(f) - f) / f**2,
            lambda f: f**2 / mp.log1p(f),
        ),
        odd_fit("log_wide", "double", 4, "2 atanh(r / 2)", series, reach),
        odd_fit("log_f64", "double", 7, "2 atanh(r / 2)", series, reach),
        Fit(
            "log_precise",
            "double",
            8,
            "2 atanh(r / 2) = r + r^3 / 12 + r^5 P(r^2)",
            (0, reach**2),
            lambda z: (series(mp.sqrt(z)) / mp.sqrt(z) - 1 - z / 12) / z**2,
            lambda z: z**2,
        ),
    ]


def circular_fits() -> list[Fit]:
    eighth_turn = mp.mpf("0.7855")
    return [
        odd_fit("sin_wide", "double", 5, "sin(r)", mp.sin, 2 * eighth_turn),
        odd_fit("tan_wide", "double", 7, "tan(r)", mp.tan, eighth_turn),
        odd_fit("sin_f64", "double", 7, "sin(r)", mp.sin, eighth_turn),
        Fit(
            "cos_f64",
            "double",
            6,
            "cos(r) = 1 - r^2 / 2 + r^4 P(r^2)",
            (0, eighth_turn**2),
            lambda z: (mp.cos(mp.sqrt(z)) - 1 + z / 2) / z**2,
            lambda z: z**2 / mp.cos(mp.sqrt(z)),
        ),
        odd_fit("asin_wide", "double", 6, "asin(r)", mp.asin, 0.5),
        odd_fit("asin_f64", "double", 13, "asin(r)", mp.asin, 0.5),
        odd_fit("atan_wide", "double", 5, "atan(r)", mp.atan, "0.4143"),
        odd_fit("atan_f64", "double", 9, "atan(r)", mp.atan, 0.25),
    ]


def error_function_fits() -> list[Fit]:
    def near(name: str, ctype: str, terms: int) -> Fit:
        return Fit(
            name,
            ctype,
            terms,
            "erf(r) = r + r P(r^2)",
            (0, 0.875**2),
            lambda z: mp.erf(mp.sqrt(z)) / mp.sqrt(z) - 1,
            lambda z: mp.sqrt(z) / mp.erf(mp.sqrt(z)),
        )

    def scaled_erfc(r: Real) -> Real:
        return mp.erfc(r) * mp.exp(r**2)

    def far_argument(u: Real) -> Real:
        return (1 + 3 * u) / (1 - u)

    def scaled_tail(u: Real) -> Real:
        return scaled_erfc((1 / u - 4) / mp.sqrt(2)) / 2 / u

    return [
        near("erf_near_f32", "float", 6),
        Fit(
            "erf_far_f32",
            "float",
            7,
            "erfc(r) = 2^P(r - 1)",
            (-0.125, 3),
            lambda u: mp.log(mp.erfc(u + 1), 2),
            lambda u: mp.erfc(u + 1) * mp.ln2,
        ),
        near("erf_near_f64", "double", 12),
        Fit(
            "erf_far_f64",
            "double",
            13,
            "erfc(r) = exp(-r^2) P((r - 1) / (r + 3))",
            (mp.mpf(-1) / 31, mp.mpf(5) / 9),
            lambda u: scaled_erfc(far_argument(u)),
            lambda u: mp.exp(-(far_argument(u) ** 2)),
        ),
        Fit(
            "normal_tail_wide",
            "double",
            11,
            "Phi(-r) = exp(-r^2 / 2) u P(u), u = 1 / (r + 4)",
            (mp.mpf(1) / 20, 0.25),
            scaled_tail,
            lambda u: 1 / scaled_tail(u),
        ),
    ]


def cube_root_fits() -> list[Fit]:
    reach = mp.mpf(1) / 160  # A little over three times the error of the guess.
    return [
        Fit(
            "cbrt_guess", "double", 6, "cbrt(m) = P(m)", (0.5, 4), mp.cbrt, lambda m: 1 / mp.cbrt(m)
        ),
        Fit(
            "cbrt_correction",
            "double",
            6,
            "cbrt(1 + d) = 1 + d P(d)",
            (-reach, reach),
            lambda d: (mp.cbrt(1 + d) - 1) / d,
            lambda d: d,
        ),
    ]


def evaluation_lines(fit: Fit, coefficients: list[Real]) -> list[str]:
    """Statements that leave the polynomial's value in p."""

    def constant(index: int) -> str:
        return literal(coefficients[index], fit.ctype)

    def plus(index: int) -> str:
        value = coefficients[index]
        return f"{'-' if value < 0 else '+'} {literal(abs(value), fit.ctype)}"

    single_terms = min(SINGLE_TERMS.get(fit.name, 0), fit.terms - 1)
    index = fit.terms - 1
    lines = [f"{fit.ctype} p = {constant(index)};"]
    while index > 0:
        if index > single_terms and (index - single_terms) % 2 == 0:
            lines.append(f"p = p * square + ({constant(index - 1)} * x {plus(index - 2)});")
            index -= 2
        else:
            lines.append(f"p = p * x {plus(index - 1)};")
            index -= 1
    if fit.terms - single_terms > 2:
        lines.insert(0, f"{fit.ctype} square = x * x;")
    return lines


def polynomial_lines(fit: Fit) -> list[str]:
    coefficients, error = solve(fit)
    low, high = (mp.nstr(mp.mpf(end), 4) for end in fit.interval)
    return [
        f"/* {fit.meaning}; P on [{low}, {high}], error 2^{mp.nstr(mp.log(error, 2), 3)}. */",
        f"SCALAR_INLINE {fit.ctype} polynomial_{fit.name}({fit.ctype} x)",
        "{",
        *(f"    {line}" for line in evaluation_lines(fit, coefficients)),
        "    return p;",
        "}",
        "",
    ]


def define(name: str, value: Real, ctype: str = "double") -> str:
    text = literal(rounded(value, PRECISION[ctype]), ctype)
    return f"#define MATH_{name} {f'({text})' if value < 0 else text}"


def parts(name: str, value: Real, widths: list[int], ctype: str = "double") -> list[str]:
    """Splits value into parts of the given widths in bits, and one of full width for the rest."""
    lines = [f"/* Parts of {', '.join(map(str, widths))} and {PRECISION[ctype]} bits. */"]
    for number, width in enumerate([*widths, PRECISION[ctype]], start=1):
        part = rounded(value, width)
        lines.append(define(f"{name}_PART{number}", part, ctype))
        value -= part
    return [*lines, ""]


def constant_lines() -> list[str]:
    def pair(name: str, value: Real) -> list[str]:
        return [define(name, value), define(f"{name}_LOW", value - rounded(value, 53))]

    return [
        "/* Rounded to nearest. A name that ends in _LOW is what that rounding left out. */",
        *pair("HALF_PI", mp.pi / 2),
        *pair("ATAN_HALF", mp.atan(0.5)),
        *pair("LN2", mp.ln2),
        *pair("TWELFTH", mp.mpf(1) / 12),
        define("TWO_OVER_PI", 2 / mp.pi),
        define("TAN_EIGHTH_PI", mp.tan(mp.pi / 8)),
        define("RADIANS_PER_DEGREE", mp.pi / 180),
        define("DEGREES_PER_RADIAN", 180 / mp.pi),
        define("SQRT_HALF", mp.sqrt(0.5)),
        define("SQRT_HALF_F32", mp.sqrt(0.5), "float"),
        define("LOG2_E", 1 / mp.ln2),
        define("LOG2_E_F32", 1 / mp.ln2, "float"),
        define("LOG10_E", 1 / mp.ln10),
        "",
        *parts("LN2_F32", mp.ln2, [15], "float"),
        *parts("LN2", mp.ln2, [40]),
        *parts("LOG2_E", 1 / mp.ln2, [32]),
        *parts("LOG10_E", 1 / mp.ln10, [32]),
        *parts("LOG10_2", mp.ln2 / mp.ln10, [40]),
        *parts("HALF_PI_WIDE", mp.pi / 2, [28]),
        *parts("HALF_PI", mp.pi / 2, [30, 30, 30]),
    ]


def two_over_pi_lines() -> list[str]:
    fraction_bits = 32 * (TWO_OVER_PI_WORDS - TWO_OVER_PI_WHOLE_WORDS)
    with mp.workprec(fraction_bits + 64):
        digits = f"{int(mp.ldexp(2 / mp.pi, fraction_bits)):0{8 * TWO_OVER_PI_WORDS}x}"
    words = [f"0x{digits[i : i + 8]}," for i in range(0, len(digits), 8)]
    return [
        f"enum {{ TWO_OVER_PI_WHOLE_WORDS = {TWO_OVER_PI_WHOLE_WORDS} }};",
        "",
        "/* 2 / pi in base 2^32, with TWO_OVER_PI_WHOLE_WORDS zeros before the point. The table is",
        " * inside a function so that host and device each get a copy. */",
        "SCALAR_INLINE uint32_t two_over_pi_word(int index)",
        "{",
        "    /* clang-format off */",
        f"    static const uint32_t words[{TWO_OVER_PI_WORDS}] = {{",
        *(f"        {' '.join(words[i : i + 5])}" for i in range(0, len(words), 5)),
        "    };",
        "    /* clang-format on */",
        "    return words[index];",
        "}",
        "",
    ]


def fixed_lines() -> list[str]:
    values = [mp.ln2, *(1 / mp.factorial(n) for n in range(1, FIXED_FACTORIALS + 1))]
    rows = [f"{int(mp.ldexp(value, FIXED_FRACTION_BITS)):048x}" for value in values]
    return [
        f"enum {{ FIXED_LN2 = 0, FIXED_FACTORIALS = {FIXED_FACTORIALS} }};",
        "",
        "/* The words of a struct fixed: ln(2), and after it 1 / index!. */",
        "SCALAR_INLINE uint64_t fixed_constant_word(int index, int word)",
        "{",
        "    static const uint64_t words[FIXED_FACTORIALS + 1][3] = {",
        *(f"        {{0x{row[:16]}, 0x{row[16:32]}, 0x{row[32:]}}}," for row in rows),
        "    };",
        "    return words[index][word];",
        "}",
        "",
    ]


def header_text() -> str:
    fits = [
        *exponential_fits(),
        *logarithm_fits(),
        *circular_fits(),
        *error_function_fits(),
        *cube_root_fits(),
    ]
    lines = [
        "/* The constants and polynomials of the maths functions.",
        " * Written by scripts/generate/coefficients.py: change that, not this. */",
        "#ifndef TENSQ_SCALAR_MATH_COEFFICIENTS_H",
        "#define TENSQ_SCALAR_MATH_COEFFICIENTS_H",
        "",
        '#include "scalar/bits.h"',
        "",
        *constant_lines(),
        *two_over_pi_lines(),
        *fixed_lines(),
        *(line for fit in fits for line in polynomial_lines(fit)),
        "#endif",
    ]
    return "\n".join(lines) + "\n"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="compare instead of writing")
    check = parser.parse_args().check
    text = header_text()
    if not check:
        HEADER.write_text(text)
    elif not HEADER.exists() or HEADER.read_text() != text:
        print(f"{HEADER} is out of date: run scripts/generate/coefficients.py", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
