"""Text that is parsed in blocks on all threads, or past the budget, against Python's readers."""

import json
import random

import pytest

ROWS = 30_000
SMALL_BUDGET = {"TENSQ_MEMORY": "6M"}


def make_row(choose, number):
    row = {
        "id": number,
        "name": choose.choice(["a", 'q"}\n{"id', "é\\", "", None]),
        "v": [choose.random() for _ in range(choose.randrange(3))],
        "at": choose.choice([{"x": number / 4, "tags": [{"id": 1}, {"id": 2}]}, None]),
        "pair": [number, None],
    }
    return (
        dict(choose.sample(list(row.items()), 5 if number % 50 else 4)) if number % 7 == 0 else row
    )


def columns_of(rows):
    places = [row.get("at") or {} for row in rows]
    tags = [place.get("tags") for place in places]
    columns = {key: [row.get(key) for row in rows] for key in ("id", "name", "v", "pair")}
    ids = [each and [tag["id"] for tag in each] for each in tags]
    return columns | {"at": {"x": [place.get("x") for place in places], "tags": {"id": ids}}}


SPELLINGS = {
    "lines": lambda rows: "".join(json.dumps(row) + "\n" for row in rows),
    "tight": lambda rows: json.dumps(rows, separators=(",", ":"), ensure_ascii=False),
    "indented": lambda rows: json.dumps(rows, indent=1),
    "crlf": lambda rows: "\r\n".join(map(json.dumps, rows)),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_objects(tensq, spelling):
    choose = random.Random(5)
    rows = [make_row(choose, number) for number in range(ROWS)]
    rows[ROWS // 2]["id"] = 0.5
    rows[-9]["late"] = True
    (tensq.folder / "t.json").write_text(SPELLINGS[spelling](rows))
    expected = columns_of(rows) | {"late": [row.get("late") for row in rows]}
    for threads in (1, 3):
        assert json.loads(tensq.output("x", "t.json", threads=threads)) == expected
    for key, column in expected.items():
        assert json.loads(tensq.output(f"x.{key}", "t.json")) == column


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"a": 1, "b": "x", "a": 2}', "duplicate key"),
        ('{"a": 1, "b": null, "b": "x"}', "duplicate key"),
        ('{"a": 1, "b": "\\q"}', "escape"),
        ('{"a": 1, "b": "x",}', "a key"),
        ('{"a": 1, "b": "x", "c": 01}', "a value"),
        ('{"a": 1, "b": "x", "c": [1,]}', "a value"),
        ('{"a": "one", "b": "x"}', "not a number"),
    ],
)
def test_a_late_fault_is_found_in_a_field_that_is_not_used_too(tensq, line, cause):
    lines = ['{"a": 1, "b": "x", "c": 2}'] * ROWS * 2
    lines[ROWS] = line
    (tensq.folder / "t.jsonl").write_text("\n".join(lines))
    done = tensq.run("sum(x.a)", "t.jsonl", threads=3)
    assert done.returncode == 2
    assert f"line {ROWS + 1}," in done.stderr.decode() and cause in done.stderr.decode()


LONG = 600_000
LATE_CELLS = {"0.5": "float64", "": "float64", str(2**63): "uint64", "oops": "text"}


@pytest.mark.parametrize("piped", [False, True])
@pytest.mark.parametrize("late", LATE_CELLS)
def test_a_late_cell_of_a_table_past_the_budget(tensq, late, piped):
    cells = [*(str(row % 1000) for row in range(LONG)), late]
    tensq.bind_files({"x": "".join(f"{cell},k\n" for cell in ["v", *cells]).encode()})
    tensq.variables = tensq.variables | SMALL_BUDGET
    program = "[x.v.dtype, len(x.v), x.v[123_456], x.v[-1]]"
    found = json.loads(tensq.output(program, "--from=csv", piped=piped, threads=2))
    assert found[:3] == [LATE_CELLS[late], LONG + 1, "456" if late == "oops" else 456]
    assert str(found[3]) == (late or "nan")


@pytest.mark.parametrize("piped", [False, True])
@pytest.mark.parametrize("row", ['{{"k": "a", "v": {}}}', "[{}, 1]", '{{"v": [{}, null]}}'])
def test_json_lines_past_the_budget(tensq, row, piped):
    values = [*range(LONG), 0.5]
    tensq.bind_files({"x": "\n".join(map(row.format, values)).encode()})
    program = "sum(x[:, 0])" if row.startswith("[") else "sum(x.v)"
    roomy = tensq.output(program, "--from=jsonl")
    tensq.variables = tensq.variables | SMALL_BUDGET
    assert tensq.output(program, "--from=jsonl", piped=piped, threads=2) == roomy
    assert json.loads(roomy) == sum(values)


def test_too_many_strings_spoil_only_their_column(tensq):
    (tensq.folder / "t.csv").write_text("k,v\n" + "".join(f"key{i},1\n" for i in range(LONG)))
    tensq.variables = tensq.variables | SMALL_BUDGET
    assert tensq.output("sum(x[:].v)", "t.csv", threads=2) == b"%d\n" % LONG
    done = tensq.run("x.k[0]", "t.csv")
    assert done.returncode == 2 and b"t.csv#k: out of memory" in done.stderr
