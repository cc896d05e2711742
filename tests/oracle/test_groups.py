"""Text columns, groups and sorted rows, against pandas."""

import io
import json

import numpy as np
import pandas as pd
import pytest

WORDS = [
    "Oslo",
    "Rome, IT",
    'the "Hub"',
    "oslo",
    "Zürich",
    "two\nlines",
    " pad",
    "東京",
    "NA",
    "007",
]
METHODS = ["sum", "mean", "min", "max", "std", "var", "median"]


def table(rows, seed=0):
    random = np.random.default_rng(seed)
    gaps = random.random(rows) < 0.02
    return pd.DataFrame(
        {
            "city": random.choice(WORDS, rows),
            "one": "same",
            "small": random.integers(-3, 4, rows),
            "wide": random.choice([-(2**62), 5, 2**62 + 1], rows),
            "flag": random.random(rows) < 0.5,
            "level": random.choice([-0.5, 0.25, 7.0, np.nan], rows),
            "t": random.standard_normal(rows),
            "gappy": np.where(gaps, np.nan, random.standard_normal(rows)),
            "n": random.integers(0, 1000, rows),
        }
    )


def save(tensq, frame):
    frame.to_csv(tensq.folder / "t.csv", index=False)


def result(tensq, program, path="t.csv", **how):
    return json.loads(tensq.output(program, path, **how))


def assert_columns(found, frame):
    assert list(found) == list(frame.columns)
    for name in frame.columns:
        expected = frame[name].to_numpy()
        if expected.dtype.kind == "f":
            np.testing.assert_allclose(np.array(found[name], float), expected, 1e-12, 1e-12)
        else:
            assert found[name] == expected.tolist(), name


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "by", [["city"], ["one"], ["small"], ["wide"], ["level"], ["flag", "city", "level"], ["t", "n"]]
)
def test_groups(tensq, method, by):
    frame = table(700)[[*by, *(name for name in ("t", "gappy", "n") if name not in by)]]
    save(tensq, frame)
    groups = frame.groupby(by, dropna=False)
    options = {"ddof": 0} if method in ("std", "var") else {}
    expected = getattr(groups, method)(**options)
    # NumPy's reductions, unlike those of pandas, do not pass over NaN.
    expected["gappy"] = expected["gappy"].mask(groups["gappy"].count() < groups.size())
    assert_columns(result(tensq, f"groupby(x, {by}).{method}()"), expected.reset_index())
    counts = groups.size().rename("count").reset_index()
    assert_columns(result(tensq, f"groupby(x, {by}).count()"), counts)


@pytest.mark.parametrize("dtype", ["f64", "f32", "f16", "i64", "u8", "bool"])
def test_a_group_has_the_bits_and_the_dtype_of_its_own_reduction(tensq, dtype):
    save(tensq, table(3000))
    start = f"x = {{k: x.small, v: {dtype}(abs(x.t) * 9 // 0.37 % 50)}}; "
    if dtype.startswith("f"):
        start = f"x = {{k: x.small, v: {dtype}(x.t)}}; "
    grouped = ", ".join(f"groupby(x, 'k').{method}().v" for method in METHODS)
    apart = ", ".join(f"stack([{f}(x.v[x.k == k]) for k in range(-3, 4)])" for f in METHODS)
    found, expected = (
        tensq.output(f"{start}[{each}]", "t.csv", "--to=typed-json") for each in (grouped, apart)
    )
    assert found == expected


@pytest.mark.parametrize("method", METHODS)
def test_missing_keys_come_last_and_missing_values_are_passed_over(tensq, method):
    random = np.random.default_rng(3)
    pairs = zip(
        random.choice(["b", "a", None], 90), random.choice([1, 2, 7, None], 90), strict=True
    )
    rows = [{"k": k, "v": v} for k, v in pairs]
    (tensq.folder / "t.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    options = {"ddof": 0} if method in ("std", "var") else {}
    expected = getattr(pd.DataFrame(rows).groupby("k", dropna=False)["v"], method)(**options)
    found = result(tensq, f"groupby(x, 'k').{method}()", "t.jsonl")
    assert found["k"] == ["a", "b", None]
    np.testing.assert_allclose(found["v"], expected.to_numpy(), 1e-12)


@pytest.mark.parametrize("is_text", [False, True])
def test_a_million_groups(tensq, device_variables, is_text):
    count = 20_000 if device_variables else 1_000_000
    random = np.random.default_rng(4)
    keys = random.permutation(np.arange(count * 3 // 2) % count) * 1001
    frame = pd.DataFrame({"k": [f"k{key}" for key in keys] if is_text else keys, "v": keys % 97})
    save(tensq, frame)
    for method in ("sum", "max"):
        expected = getattr(frame.groupby("k"), method)().to_csv()
        assert tensq.output(f"groupby(x, 'k').{method}()", "t.csv", "--to=csv").decode() == expected


@pytest.mark.parametrize(
    ("by", "ascending"),
    [
        *((name, rises) for name in ("city", "wide", "level", "flag") for rises in (True, False)),
        (["level", "city"], [False, True]),
        (["small", "flag", "gappy"], False),
    ],
)
def test_sorted_rows(tensq, by, ascending):
    frame = table(500)
    save(tensq, frame)
    expected = frame.sort_values(by, ascending=ascending, kind="stable")
    assert_columns(result(tensq, f"sort_values(x, {by!r}, {ascending})"), expected)


def test_selections(tensq):
    frame = table(300)
    save(tensq, frame)
    cases = {
        "x[x.city > 'Rome']": frame[frame.city > "Rome"],
        "x[isin(x.city, ['NA', '東京', 'none'])]": frame[frame.city.isin(["NA", "東京"])],
        "x[x.city <= x.city[::-1]]": frame[frame.city <= frame.city.to_numpy()[::-1]],
        "x[x.city.startswith('the')]": frame[frame.city.str.startswith("the")],
        "x[-9::2][['n', 'city']]": frame.iloc[-9::2][["n", "city"]],
        "concat([x[[7, 0, -1]], x[:0], x[5:7]])": frame.iloc[[7, 0, -1, 5, 6]],
    }
    for program, expected in cases.items():
        assert_columns(result(tensq, program), expected)


def test_pandas_reads_the_text_that_we_write(tensq):
    frame = table(300)[["city", "n"]]
    save(tensq, frame)
    written = {to: io.BytesIO(tensq.output("x", "t.csv", "--to", to)) for to in ("csv", "jsonl")}
    assert pd.read_csv(written["csv"], keep_default_na=False).equals(frame)
    assert pd.read_json(written["jsonl"], lines=True, dtype=False).equals(frame)


@pytest.mark.parametrize("code", ["<U", ">U", "S"])
@pytest.mark.parametrize("order", "CF")
def test_strings_of_npy_in_both_directions(tensq, code, order):
    words = np.array([word for word in [*WORDS, ""] if code != "S" or word.isascii()] * 2)
    words = words.reshape(2, -1)
    np.save(tensq.folder / "t.npy", np.array(words.astype(f"{code}12"), order=order))
    assert result(tensq, "x", "t.npy") == words.tolist()
    expected = io.BytesIO()
    np.save(expected, words)
    assert tensq.output("x", "t.npy", "--to=npy") == expected.getvalue()
    archive = np.load(io.BytesIO(tensq.output("{w: x[0], n: [1]}", "t.npy", "--to=npz")))
    assert archive["w"].tolist() == words[0].tolist()


def test_a_field_of_strings_in_a_long_pipe(tensq):
    x = np.zeros(400_000, [("k", "U2"), ("v", "<i4")])
    x["k"], x["v"] = np.resize(["é", "ab"], len(x)), 1
    buffer = io.BytesIO()
    np.save(buffer, x)
    tensq.bind_files({"x": buffer.getvalue()})
    found = json.loads(tensq.output("groupby(x, 'k').sum()", piped=True))
    assert found == {"k": ["ab", "é"], "v": [200_000] * 2}
