"""ONNX, against the onnx package."""

import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper

from .compare import assert_same
from .dtypes import ALL
from .formats import (
    NUMPY_DTYPES,
    assert_members,
    assert_refuses,
    only_reads,
    printed,
    sample,
    write,
)

pytestmark = only_reads


def model_of(tensors):
    model = helper.make_model(helper.make_graph([], "g", [], [], tensors), producer_name="test")
    helper.set_model_props(model, {"run": "7"})
    return model


def typed(x, name):
    return helper.make_tensor(name, helper.np_dtype_to_tensor_dtype(x.dtype), x.shape, x.ravel())


@pytest.mark.parametrize("make", [numpy_helper.from_array, typed])
def test_initializers(tensq, make):
    members = {f"/a/{dtype.name}": sample(dtype, 3, 5) for dtype in ALL}
    members |= {"long": sample("i8", 9000), "none": np.zeros((2, 0), "i4"), "one": sample("f8")}
    words = helper.make_tensor("words", onnx.TensorProto.STRING, [2], ["é".encode(), b""])
    onnx.save(
        model_of([words, *(make(x, key) for key, x in members.items())]), tensq.folder / "a.onnx"
    )
    assert_members(tensq, "a.onnx", members)
    program = "m = metadata(x); [x.words, m.producer_name, m.run, m.opset_import['ai.onnx'] > 1]"
    assert printed(tensq, "a.onnx", program) == [["é", ""], "test", "7", True]


def test_external_data_stays_within_the_folder(tensq):
    members = {"a": sample("f4", 50), "b": sample("i2", 7, 9)}
    folder = tensq.folder / "model"
    folder.mkdir()
    model = model_of([numpy_helper.from_array(x, key) for key, x in members.items()])
    onnx.save(
        model, folder / "a.onnx", save_as_external_data=True, location="data", size_threshold=0
    )
    assert_members(tensq, "model/a.onnx", members)
    (tensq.folder / "blobs").mkdir()
    for name in ("data", "a.onnx"):
        (folder / name).rename(tensq.folder / "blobs" / f"blob of {name}")
        (folder / name).symlink_to(f"../blobs/blob of {name}")
        if name == "data":
            assert_refuses(tensq, "model/a.onnx#a", "outside")
    assert_members(tensq, "model/a.onnx", members)


@pytest.mark.parametrize("dtype", NUMPY_DTYPES, ids=str)
def test_onnx_reads_what_is_written(tensq, dtype):
    x = sample(dtype, 2, 130)
    assert_same(numpy_helper.to_array(onnx.load_tensor(write(tensq, "a.pb", x))), x, dtype)
