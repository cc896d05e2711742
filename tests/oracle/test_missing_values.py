"""What lies under a missing value never warns or fails, and a value that is present still does."""

import json

import pytest

from .elementwise import BAD_CAST, OVERFLOW, ZERO_DIVISOR

# A program on x, the dtype of x, a value that it accepts with its result, and one that it does not.
HAZARDS = [
    ("12 // x", "i64", 4, 3, 0, ZERO_DIVISOR),
    ("13 % x", "u8", 4, 1, 0, ZERO_DIVISOR),
    ("fmod(13, x)", "i32", 4, 1, 0, ZERO_DIVISOR),
    ("divmod(13, x)[1]", "i16", 4, 1, 0, ZERO_DIVISOR),
    ("12 // (x - 1)", "i64", 4, 4, 1, ZERO_DIVISOR),
    ("x + 127", "i8", -7, 120, 1, OVERFLOW),
    ("x - 1", "u8", 4, 3, 0, OVERFLOW),
    ("3 - x", "u8", 1, 2, 4, OVERFLOW),
    ("(x - 1) - 1", "u64", 4, 2, 1, OVERFLOW),
    ("-x", "i8", 4, -4, -128, OVERFLOW),
    ("abs(x)", "i16", -4, 4, -32768, OVERFLOW),
    ("square(x)", "i8", 4, 16, 12, OVERFLOW),
    ("x ** 3", "i32", 2, 8, 2000, OVERFLOW),
    ("x // -1", "i8", 4, -4, -128, OVERFLOW),
    ("cumsum(x, axis=-1) * 0", "i64", 1, 0, 2**63 - 1, OVERFLOW),
    ("cumprod(x + 1, axis=-1) * 0", "i64", 1, 0, 2**62, OVERFLOW),
    ("i32(x)", "f64", 2.5, 2, 1e30, BAD_CAST),
    ("astype(x, u8)", "f32", 2.5, 2, -1.0, BAD_CAST),
    ("i64(1 / x)", "f64", 0.5, 2, 0.0, BAD_CAST),
    ("i64(log(x))", "f16", 1.0, 0, 0.0, BAD_CAST),
    ("2 ** x", "i64", 3, 8, -1, None),
    ("2 ** (x - 1)", "i8", 3, 4, 0, None),
]

# Each hides the BAD of v = [[GOOD, BAD], [GOOD]], and has the structure beside it.
HIDINGS = [
    ("v[[[true, null], [true]]]", [[1, None], [1]]),
    ("v[[[0, null], [0]]]", [[1, None], [1]]),
    ("maximum(v, minimum(v, DTYPE([[0, null], [0]])))", [[1, None], [1]]),
    ("v[[null, true]]", [None, [1]]),
    ("pad_none(v[:, :1], 2)", [[1, None], [1, None]]),
    ("max(v[[[true, false], [false]]], axis=1)", [1, None]),
    ("DTYPE([[GOOD, null], null, [null]])", [[1, None], None, [None]]),
]


def with_value(structure, value):
    if isinstance(structure, list):
        return [with_value(entry, value) for entry in structure]
    return None if structure is None else value


@pytest.mark.parametrize(("program", "dtype", "good", "result", "bad", "warning"), HAZARDS)
def test_only_what_is_present_can_warn(tensq, program, dtype, good, result, bad, warning):
    prelude = f"v = {dtype}([[{good}, {bad}], [{good}]]); "
    hidden = [text.replace("DTYPE", dtype).replace("GOOD", str(good)) for text, _ in HIDINGS]
    text = prelude + f"[{program} for x in [{', '.join(hidden)}]]"
    for plan in (None, "unfused"):
        printed = json.loads(tensq.output(text, "--to", "json", plan=plan))
        assert printed == [with_value(structure, result) for _, structure in HIDINGS]
        assert tensq.warnings == set()

    exposed = f"{prelude}x = v[[[true, true], [null]]]; {program}"
    if warning:
        tensq.output(exposed)
        assert tensq.warnings == {warning}
    else:
        assert "negative integer power" in tensq.error(exposed)


def test_a_missing_operand_excuses_the_other(tensq):
    texts = ["[null, 6] // [0, 3]", "i8([null, 1]) + i8([127, 1])", "[null, 2] ** [-1, 1]"]
    texts.append("flatten([[null], [6]] // ragged([[0], [3]]))")
    printed = tensq.output(f"[{', '.join(texts)}]", "--to", "json")
    assert (json.loads(printed), tensq.warnings) == ([[None, 2]] * len(texts), set())


def test_a_shared_expression_warns_for_its_use_that_is_not_masked(tensq):
    prelude = "d = [0, 3]; a = [null, 6] * 0 + 6; "
    for fields in ("{masked: 6 // (d + 0 * a), bare: 6 // d}", "{bare: 6 // d, masked: a // d}"):
        printed = json.loads(tensq.output(prelude + fields, "--to", "json"))
        assert printed == {"masked": [None, 2], "bare": [0, 2]}
        assert tensq.warnings == {ZERO_DIVISOR}
