"""Random programs give NumPy's values, and the same bytes however they are run."""

import pytest

from .command import ISAS, decode_npy, encode_npy
from .compare import assert_same
from .programs import SCALES, Program, seeds

TINY_MOST, PRINTED_MOST = 1500, 50_000
WAYS = [
    {"plan": "unfused"},
    {"threads": 1, "isa": ISAS[0]},
    {"threads": 3, "isa": ISAS[1]},
    {"threads": 7, "isa": ISAS[2], "piped": True},
]
TINY_WAYS = [
    {"plan": "tiny", "threads": 1},
    {"plan": "tiny", "threads": 3, "piped": True},
    {"plan": "unfused,tiny", "threads": 7},
]


@pytest.mark.parametrize(("scale", "seed"), [(s, seed) for s in SCALES for seed in seeds(s)])
def test_random_program(tensq, scale, seed):
    program = Program(scale, seed)
    texts = [term.text for term in program.results] + program.inexact
    expected = [term.value for term in program.results]
    inputs = {name: (x.dtype.name, x.shape) for name, x in program.arrays.items()}
    tiny_ways = TINY_WAYS if program.scale.most <= TINY_MOST else []

    def check(actual):
        for text, tensor, value in zip(texts, actual, expected, strict=False):
            assert_same(tensor, value, f"{text} of {tensq.command}\n{inputs}")
        assert tensq.warnings <= program.warnings, tensq.command

    tensq.bind_files(program.files)
    first = tensq.files(texts, program.prelude)
    expected += [decode_npy(data) for data in first[len(expected) :]]
    check([decode_npy(data) for data in first])

    for way in WAYS + tiny_ways:
        files = tensq.files(texts, program.prelude, **way)
        check([decode_npy(data) for data in files])
        assert files == first

    # Standard output must be written in order, which takes other plans than a file does.
    for way in [{"threads": 3}, {"piped": True}, *tiny_ways[:2]]:
        check([tensq.tensor(program.prelude + texts[0], **way)])
    if sum(value.size for value in expected) <= PRINTED_MOST:
        check(tensq.printed(texts, program.prelude, plan="tiny" if tiny_ways else None, threads=3))

    tensq.bind_files({name: encode_npy(x) for name, x in program.arrays.items()})
    assert tensq.files(texts, program.prelude, piped=True) == first, tensq.command
