"""WAV and FLAC, against SciPy and soundfile."""

import numpy as np
import pytest
import soundfile
from scipy.io import wavfile

from .compare import assert_same
from .formats import assert_reads, assert_refuses, only_reads, printed, sample, write

pytestmark = only_reads


@pytest.mark.parametrize("dtype", ["u1", "i2", "i4", "f4", "f8"])
@pytest.mark.parametrize("shape", [(301,), (40, 3), (0,)])
def test_scipy_and_tensq_read_each_other(tensq, dtype, shape):
    x = sample(dtype, *shape)
    wavfile.write(tensq.folder / "a.wav", 22050, x)
    assert_reads(tensq, "a.wav", x)
    tensq.output("x[::-1]", "a.wav", "-o", "b.wav")
    rate, written = wavfile.read(tensq.folder / "b.wav")
    assert rate == 22050
    assert_same(written, x[::-1], dtype)


@pytest.mark.parametrize(
    ("kind", "bits"), [("FLAC", 16), ("FLAC", 24), ("WAVEX", 24), ("RF64", 16)]
)
def test_long_files_are_read_anywhere(tensq, kind, bits):
    x = sample("i2", 400_000, 2) if bits == 16 else sample("i4", 400_000, 2) >> 8 << 8
    soundfile.write(tensq.folder / "a", x, 8000, f"PCM_{bits}", format=kind)
    assert_reads(tensq, "a", x[::-1], "x[::-1]", threads=3)
    assert printed(tensq, "a", "metadata(x).rate") == 8000


def test_a_wav_from_a_pipe_has_no_length(tensq):
    path = write(tensq, "a.wav", sample("i2", 50), "--meta", "rate=8000")
    content = bytearray(path.read_bytes())
    content[4:8] = content[40:44] = b"\xff" * 4
    path.write_bytes(content)
    assert_reads(tensq, "a.wav", sample("i2", 50))


def test_what_wav_needs(tensq):
    np.save(tensq.folder / "x.npy", sample("i2", 5))
    assert_refuses(tensq, "x.npy", "--meta rate", options=("-o", "a.wav"))
    assert_refuses(tensq, "x.npy", "1.5", options=("-o", "a.wav", "--meta", "rate=1.5"))
    assert_refuses(
        tensq, "x.npy", "int64", program="i64(x)", options=("-o", "a.wav", "--meta", "rate=1")
    )
    soundfile.write(tensq.folder / "a.wav", np.zeros(9), 8000, "ULAW")
    assert_refuses(tensq, "a.wav", "compressed")
