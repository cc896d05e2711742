"""Small files of the formats that tensq does not write, and the words of their dictionaries."""

import json
import struct
import zlib

WORDS = {
    "pt": """torch._utils _rebuild_tensor_v2 _rebuild_tensor_v3 _rebuild_parameter torch.storage
        UntypedStorage HalfStorage BoolStorage storage collections OrderedDict defaultdict Counter
        Size builtins complex conj neg uint16 float8_e5m2 torch._tensor _rebuild_from_type_v2 Tensor
        byteorder big constants.pkl""",
    "gguf": "general.alignment split.count split.no",
    "onnx": "location offset length .. /",
    "zarr": """"fill_value": "NaN" NaN -Infinity "0x7fc00001" "transpose" "order": "F" "big" "start"
        "crc32c" "gzip" "zlib" "numcodecs.shuffle" "elementsize": "fletcher32" "filters": "default"
        "<U2" "|S3" ">c8" "|b1" "uint64" "bfloat16" "complex64" "fixed_length_utf32" "group"
        "length_bytes": "attributes": "dimension_separator": null true [] {}""",
}

# The number of each type of GGUF, with the elements and the bytes of a block.
BLOCKS = [(0, 1, 4), (30, 1, 2), (2, 32, 18), (7, 32, 24), (8, 32, 34), (39, 32, 17), (10, 256, 84)]
BLOCKS += [(11, 256, 110), (13, 256, 176), (14, 256, 210), (23, 256, 136), (16, 256, 66)]


def counted(text):
    return struct.pack("<Q", len(text)) + text


def gguf_files():
    keys = counted(b"general.alignment") + struct.pack("<II", 4, 8)
    keys += counted(b"t") + struct.pack("<IIQ", 9, 8, 2) + counted(b"b") + counted(b"")
    keys += counted(b"n") + struct.pack("<IIQIQ2h", 9, 9, 1, 3, 2, 1, -1)
    for kind, block, size in BLOCKS:
        head = b"GGUF" + struct.pack("<IQQ", 3, 1, 3) + keys
        head += counted(b"a") + struct.pack("<I2QIQ", 2, block, 2, kind, 0)
        yield head + bytes(-len(head) % 8) + bytes(i % 60 for i in range(2 * size))


def field(number, value):
    """Of Protocol Buffers, for numbers and lengths below 128."""
    is_bytes = isinstance(value, bytes)
    return bytes([number << 3 | 2, len(value)]) + value if is_bytes else bytes([number << 3, value])


def onnx_files():
    external = field(13, field(1, b"location") + field(2, b"s")) + field(14, 1)
    contents = [
        (1, field(9, bytes(8))),
        (7, field(7, b"\1\x80\1")),
        (10, field(5, 1) + field(5, 2)),
    ]
    contents += [(8, field(6, b"a") + field(6, b"")), (11, field(10, bytes(16))), (2, external)]
    for kind, content in contents:
        tensor = field(1, 2) + field(2, kind) + field(8, b"a") + content
        yield tensor
        yield field(1, 8) + field(2, b"p") + field(7, field(5, tensor)) + field(8, field(2, 17))


def store(document, chunk):
    return json.dumps({"shape": [3, 4], "fill_value": 0} | document).encode() + b"\0" + chunk


def zarr_2_stores():
    common = {"zarr_format": 2, "chunks": [2, 2], "order": "F"}
    yield store(common | {"dtype": ">i2", "compressor": None}, bytes(range(8)))
    yield store(common | {"dtype": "<U1", "fill_value": ""}, "abcd".encode("utf-32-le"))
    yield store(common | {"dtype": "<f4", "compressor": {"id": "zlib"}}, zlib.compress(bytes(16)))


def zarr_3_stores():
    plain = [{"name": "bytes", "configuration": {"endian": "little"}}]
    turned = [{"name": "transpose", "configuration": {"order": [1, 0]}}, *plain]
    common = {"zarr_format": 3, "data_type": "uint8", "chunk_key_encoding": {"name": "v2"}}
    common["chunk_grid"] = {"name": "regular", "configuration": {"chunk_shape": [2, 4]}}
    yield store(common | {"codecs": turned, "attributes": {"a": [1, "b"]}}, bytes(range(8)))
    for location, start in (("end", 0), ("start", 32)):
        options = {"chunk_shape": [2, 2], "codecs": turned, "index_codecs": plain}
        codec = {
            "name": "sharding_indexed",
            "configuration": options | {"index_location": location},
        }
        index = struct.pack("<4q", start, 4, -1, -1)
        yield store(common | {"codecs": [codec]}, index + b"abcd" if start else b"abcd" + index)
