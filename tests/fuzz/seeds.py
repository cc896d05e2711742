"""Writes each fuzz target's seeds and dictionary, from the help, the examples and the writers.

A seed's first byte is the target's choice of what to do with the rest.
"""

import argparse
import io
import itertools
import json
import re
import struct
import subprocess
import zipfile
from pathlib import Path

import format_seeds

ROOT = Path(__file__).resolve().parents[2]
CHECKS = 8  # 1 << READER_CHECK_BITS
INDEX_VARIANT = 4  # READER_MENDINGS, which makes the safetensors target read an index
SEED_SIZE_MAX = 3500

DTYPES = "bool i8 i16 i32 i64 u8 u16 u32 u64 f16 bf16 f32 f64 c64 c128"
LONG_DTYPES = "int8 uint16 int32 uint64 float16 bfloat16 float32 float64 complex64"
NUMBERS = """0 -1 2 3 17 33 65 257 1025 65536 2147483648 4294967296 4611686018427387904
    9223372036854775807 -9223372036854775808 18446744073709551615 1e18 1e308 5e-324 -0.0"""
WORDS = {
    "program": """x y r t d p d.a d.b t.a ** // << >> == != <= ... None null true nan inf 2j .T .mT
        .shape .dtype [:,None] [::-1] [] [[]] [[1,2],[],[3]] [1,null] {a:1} 2**62 2**31
        zeros([0,3]) zeros([2**40,0]) arange(300) ones([2,1,3]) eye(3) "ij,jk->ik" "...i" """,
    "json": r"""null true false NaN Infinity -Infinity "NaN" "re": "im": "dtype": "shape": "data":
        "a": {"re":1,"im":2} [] [[]] {} \u0000 \ud83d\ude00 \" "bool" """,
    "table": """NA n/a nan inf -inf True false , ; " "" # 1,5 1e5 (1+2j) 007 = @ a #I/T ms (s)
        1.5D+01 -nan(ind) 1700000000000000001""",
    "npy": """'descr': 'fortran_order': 'shape': True False '<f4' '>c16' '|b1' '<V2' '|V1' '<f1'
        '|O' '<U3' '|S2' '<M8[s]' '>i2' 2L () (0,) ('a','<i4') ('','|V3') (('t','b'),'<f2',(2,))""",
    "npz": """.npy a.npy arr_0.npy '<f4' '>i2' '<V2' True (0,) ('a','<i4') / data.pkl""",
    "safetensors": r""""dtype": "shape": "data_offsets": "__metadata__": "weight_map": "a": "s"
        "BOOL" "U8" "I16" "F16" "BF16" "F32" "F64" "C64" "F8_E4M3" "F8_E5M2" "F4" [] {} null
        "F8_E8M0" "F8_E4M3FNUZ" "-" ".." "a.bin" \u0000""",
    "raw": ": # #a x -1 x-1 = :float8_e4m3fn :float8_e5m2 GGUF " + " :".join(["", *DTYPES.split()]),
}
WORDS |= format_seeds.WORDS
BINARY_WORDS = [b"\xef\xbb\xbf", b"\r\n", b"\t", b"\xff" * 4, b"\x93NUMPY", b"PK\6\6", b"PK\6\7"]
VALUES = [
    *(f"astype(reshape(arange(6), [2, 3]), {dtype})" for dtype in DTYPES.split()),
    "0.0",
    "zeros([0, 3])",
    "[0, nan, inf, -1e300]",
    "{a: f32(arange(4)), b: i8(arange(4))}",
    "{a: bf16(1 - eye(2)), b: zeros(0), c: true}",
    "chunk(arange(5), 2)",
    "[[[1, 2], []], null, [[3.5, null]]]",
]
STRUCTURES = [
    ("[('a', '<i2'), ('b', '>f4', (2,))]", 10),
    ("[('a', '|b1'), ('', '|V3'), ('n', [('u', '<u2'), ('s', '|S2')], (2,))]", 12),
    ("[(('title', 'a'), '<c8'), ('h', '|V2')]", 10),
]


def tensq(binary, *arguments):
    """The output, which is empty where the format cannot hold the value."""
    return subprocess.run([binary, *arguments], capture_output=True, check=False).stdout


def written(binary, *formats):
    pairs = itertools.product(VALUES, formats)
    return [data for value, name in pairs if (data := tensq(binary, value, "--to", name))]


def stored(pattern):
    return [path.read_bytes() for path in sorted((ROOT / "tests" / "files").glob(pattern))]


def examples():
    paths = sorted([*ROOT.glob("docs/*.md"), *ROOT.glob("tests/cli/*.t")])
    return "".join(path.read_text(encoding="utf-8") for path in paths)


def texts():
    """What the examples echo and print, as JSON and as tables."""
    found = re.findall(r"(?:echo|printf) '([^'\n]+)'", examples())
    escapes = {r"\n": "\n", r"\r": "\r", r"\t": "\t"}
    plain = [re.sub(r"\\[nrt]", lambda match: escapes[match[0]], text).encode() for text in found]
    return (
        [text for text in plain if text[0] in b"[{"],
        [text for text in plain if text[0] not in b"[{" and b"\\" not in text],
    )


def structured():
    for (descr, size), order in itertools.product(STRUCTURES, (False, True)):
        header = f"{{'descr': {descr}, 'fortran_order': {order}, 'shape': (2, 2), }}\n".encode()
        yield b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header + bytes(range(4 * size))


def zipped(member, method, level):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writer:
        for name in ("a.npy", "arr_0.npy"):
            writer.writestr(zipfile.ZipInfo(name), member, method, level)
    return archive.getvalue()


def archives(members):
    """Level 0 leaves a deflated member's bytes where a mutation can reach them."""
    ways = [(zipfile.ZIP_STORED, None), (zipfile.ZIP_DEFLATED, 0), (zipfile.ZIP_DEFLATED, 9)]
    return [zipped(member, *way) for member, way in zip(members, itertools.cycle(ways))]


def chosen(seeds, choices=CHECKS, first=0):
    """The distinct seeds, with the choices dealt out among them."""
    distinct = [seed for seed in dict.fromkeys(seeds) if len(seed) <= SEED_SIZE_MAX]
    return [bytes([first + index % choices]) + seed for index, seed in enumerate(distinct)]


def all_seeds(binary, functions):
    programs = re.findall(r"tensq '([^']+)'", functions + examples())
    json_texts, table_texts = texts()
    npy = [*written(binary, "npy"), *stored("*.npy"), *structured()]
    long_npy = tensq(binary, "zeros([300, 300], dtype=u8)", "--to", "npy")
    npz = [*written(binary, "npz"), *stored("*.npz"), *archives(npy)]
    npz.append(zipped(long_npy, zipfile.ZIP_DEFLATED, 9))
    shards = [*written(binary, "safetensors"), *stored("*.safetensors")]
    index = json.dumps({"metadata": {}, "weight_map": {"a": "s", "b": "s", "c": "t"}}).encode()
    raw = [f":{dtype}:-1x2\n".encode() + bytes(range(64)) for dtype in DTYPES.split()]
    raw += [b"\n" + data for data in (npy[0], npz[0], shards[0], b"[1,2]", b"a,b\n1,2\n")]
    raw += [b"#a:f32:2x2\n" + data for data in written(binary, "npz", "json")[-8:]]
    return {
        "program": chosen([program.encode() for program in programs], 64),
        "json": chosen(json_texts + written(binary, "json", "typed-json", "jsonl"), 2 * CHECKS),
        "table": chosen(table_texts + written(binary, "csv", "tsv"), 2 * CHECKS),
        "npy": chosen([*npy, npy[0] + npy[1]]),
        "npz": chosen(npz),
        "safetensors": chosen(shards)
        + chosen([index + b"\0" + shard for shard in shards], first=INDEX_VARIANT * CHECKS),
        "raw": chosen(raw, 2 * CHECKS),
        "pt": chosen([*written(binary, "pt"), *stored("*.pt*")], first=INDEX_VARIANT * CHECKS),
        "gguf": chosen(format_seeds.gguf_files()),
        "onnx": chosen([*format_seeds.onnx_files(), *written(binary, "onnx")]),
        "zarr": chosen(format_seeds.zarr_3_stores())
        + chosen(format_seeds.zarr_2_stores(), first=CHECKS),
    }


def dictionary(target, functions):
    words = [*WORDS[target].split(), *NUMBERS.split()]
    if target == "program":
        signatures = re.findall(r"^(\w+\()(.*)\)$", functions, re.MULTILINE)
        words += [name for name, _ in signatures] + DTYPES.split() + [" for v in ", " and ", "not "]
        words += ["," + key for _, rest in signatures for key in re.findall(r"\w+=", rest)]
    if target == "json":
        words += [f'"{dtype}"' for dtype in LONG_DTYPES.split()]
    entries = dict.fromkeys([word.encode() for word in words] + BINARY_WORDS)
    return "".join('"' + "".join(f"\\x{byte:02x}" for byte in entry) + '"\n' for entry in entries)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    binary = arguments.binary.resolve()
    functions = tensq(binary, "help", "functions").decode()
    for target, seeds in all_seeds(binary, functions).items():
        folder = arguments.folder / target
        folder.mkdir(parents=True)
        for number, seed in enumerate(seeds):
            (folder / f"{number:04}").write_bytes(seed)
        folder.with_suffix(".dict").write_text(dictionary(target, functions), encoding="ascii")


if __name__ == "__main__":
    main()
