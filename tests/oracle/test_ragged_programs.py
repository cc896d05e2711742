"""Random chains of functions on ragged tensors give the reference's bits, and Awkward's values."""

import json
import re
from dataclasses import replace

import awkward as ak
import numpy as np
import pytest

from .command import ISAS, record_of
from .dtypes import ALL
from .programs import seeds_for
from .ragged_steps import Refused
from .ragged_steps_structure import STRUCTURE_STEPS
from .ragged_steps_values import VALUE_STEPS
from .ragged_terms import Inputs, from_json, pick, plain, random_structure

PROGRAMS, CHAINS, LINKS, BRANCHES = 12, 12, 4, 4
RANKS = (1, 2, 2, 2, 3, 3, 4)
HIGHEST_RANK, MOST_VALUES = 5, 150
PEER_TOLERANCE = 1e-4  # Awkward adds float32 as float32
REFUSAL = re.compile(rb"^tensq: error: .*(differ|out of range|needs a tensor of lists)")
WAYS = [
    {"plan": "tiny", "threads": 3, "isa": ISAS[0]},
    {"plan": "unfused", "threads": 1, "isa": ISAS[1]},
    {"plan": "unfused,tiny", "threads": 7, "piped": True},
]


def build(seed):
    """Each link of a chain takes several steps from one term, and goes on from one of them."""
    rng = np.random.default_rng(seed)
    inputs, terms, refused = Inputs(rng), [], []
    for _ in range(CHAINS):
        rank = pick(rng, RANKS)
        ends = [inputs.filled(random_structure(rng, rank), pick(rng, ALL), rank)]
        terms += ends
        for _ in range(LINKS):
            ends = [x for x in ends if x.is_ragged and not x.tolerance]
            ends = [x for x in ends if x.rank <= HIGHEST_RANK and x.values.size <= MOST_VALUES]
            if not ends:
                break
            x = pick(rng, ends)
            x, ends = replace(x, text=inputs.name(x.text)), []
            for _ in range(BRANCHES):
                try:
                    ends += filter(None, [pick(rng, STRUCTURE_STEPS + VALUE_STEPS)(inputs, x)])
                except Refused as refusal:
                    refused += refusal.args
            terms += ends
    return inputs, terms, refused


def evaluate(tensq, inputs, terms, arguments, **how):
    """Each term's value, and the name of its dtype. A lone null has none."""
    texts = [x.text for x in terms]
    texts += [f'"{x.dtype.name}"' if x.data is None else f"dtype({x.text})" for x in terms]
    printed = tensq.output(inputs.program(record_of(texts)), *arguments, "--to", "json", **how)
    fields = list(json.loads(printed).values())
    return list(zip(fields[: len(terms)], fields[len(terms) :], strict=True))


def agrees(a, b, tolerance):
    """The same structure, and the same bits or else values that are close."""
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(agrees(*pair, tolerance) for pair in zip(a, b, strict=True))
    if any(x is None or isinstance(x, list) for x in (a, b)):
        return a is b
    if not tolerance:
        return a.tobytes() == b.tobytes()
    a, b = complex(a), complex(b)
    return a == b or (a != a and b != b) or abs(a - b) <= tolerance * max(abs(b), 1)


def assert_results(tensq, inputs, terms, results):
    for x, (printed, dtype) in zip(terms, results, strict=True):
        right = dtype == x.dtype.name and agrees(from_json(printed, x.dtype), x.data, x.tolerance)
        assert right, f"{inputs.describe(x.text)}\ngot {dtype} {printed}\nwanted {plain(x.data)}"
    assert tensq.warnings <= set().union(*(x.warnings for x in terms))


@pytest.mark.parametrize("seed", seeds_for(PROGRAMS))
def test_random_chains(tensq, seed):
    inputs, terms, refused = build(seed)
    arguments = inputs.bind(tensq)
    results = evaluate(tensq, inputs, terms, arguments)
    assert_results(tensq, inputs, terms, results)

    compared = [(x, printed) for x, (printed, _) in zip(terms, results, strict=True) if x.peer]
    assert compared
    for x, printed in compared:
        wanted = ak.to_list(x.peer())
        assert agrees(from_json(printed, x.dtype), wanted, max(x.tolerance, PEER_TOLERANCE)), (
            f"{inputs.describe(x.text)}\ngot {printed}\nAwkward gives {wanted}"
        )

    for text in refused:
        done = tensq.run(inputs.program(text), *arguments)
        assert done.returncode == 2 and REFUSAL.search(done.stderr), inputs.describe(text)


@pytest.mark.cpu_only("tiny batches are slow there, and tests/gpu has them")
@pytest.mark.parametrize("seed", seeds_for(PROGRAMS))
def test_random_chains_however_they_run(tensq, seed):
    inputs, terms, _ = build([seed, 1])
    arguments = inputs.bind(tensq)
    first = evaluate(tensq, inputs, terms, arguments)
    assert_results(tensq, inputs, terms, first)
    way = WAYS[seed % len(WAYS)]
    again = evaluate(tensq, inputs, terms, arguments, **way)
    for x, actual, wanted in zip(terms, again, first, strict=True):
        assert repr(actual) == repr(wanted), f"{inputs.describe(x.text)}\nwith {way}"
