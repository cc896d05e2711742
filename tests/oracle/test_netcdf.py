"""NetCDF, against xarray."""

import itertools

import netCDF4
import numpy as np
import pytest
import xarray

from .compare import assert_same
from .formats import assert_members, assert_refuses, only_reads, printed, sample

pytestmark = pytest.mark.filterwarnings("ignore")

FORMATS = ["NETCDF3_CLASSIC", "NETCDF3_64BIT_OFFSET", "NETCDF3_64BIT_DATA", "NETCDF4"]


def by_xarray(path, **options):
    with xarray.open_dataset(path, decode_times=False, decode_timedelta=False, **options) as f:
        return {key: variable.values for key, variable in f.variables.items()}


@pytest.mark.parametrize("kind", ["NETCDF3_CLASSIC", "NETCDF4"])
def test_unpacking(tensq, kind):
    scales = [{}] + [{"scale_factor": t(0.1)} for t in (np.float32, np.float64)]
    offsets = [{}] + [{"add_offset": t(273.15)} for t in (np.float32, np.float64)]
    ways = itertools.product(["i1", "i2", "i4", "f4", "f8"], scales, offsets, range(4))
    with netCDF4.Dataset(tensq.folder / "a.nc", "w", format=kind) as f:
        f.createDimension("n", 12)
        for i, (dtype, scale, offset, mask) in enumerate(ways):
            x = sample(dtype, 12, seed=i)
            x[:3] = -1, 7, 9
            fill = [None, -1, -1, np.nan if dtype[0] == "f" else None][mask]
            variable = f.createVariable(f"v{i}", dtype, ("n",), fill_value=fill)
            variable.set_auto_maskandscale(False)
            variable.setncatts(scale | offset | {"units": "K"})
            if mask == 2:
                variable.setncatts(
                    {"missing_value": x[1:3]} | ({"_Unsigned": "true"} if dtype[0] == "i" else {})
                )
            variable[:] = x
    tensq.output("x", "a.nc", "-o", "out.npz")
    with np.load(tensq.folder / "out.npz") as ours:
        for key, expected in by_xarray(tensq.folder / "a.nc").items():
            assert_same(ours[key], expected, key)
    assert printed(tensq, "a.nc", "metadata(x.v34)") == {"units": "K"}


@only_reads
@pytest.mark.parametrize("kind", FORMATS)
@pytest.mark.parametrize("sharers", [1, 3])
def test_records_text_and_truncation(tensq, kind, sharers):
    path = tensq.folder / "a.nc"
    with netCDF4.Dataset(path, "w", format=kind) as f:
        f.title, f.levels = "run", [1.5, 2]
        for name, length in (("t", None), ("n", 3), ("letters", 4)):
            f.createDimension(name, length)
        f.createVariable("names", "S1", ("n", "letters"))[:] = (
            np.array([b"ab", b"wxyz", b""]).view("S1").reshape(3, 4)
        )
        for i, dtype in enumerate(["i2", "i1", "f8"][:sharers]):
            f.createVariable(f"r{i}", dtype, ("t", "n"))[: 5 - i] = sample(dtype, 5 - i, 3)
    expected = by_xarray(path)
    assert printed(tensq, "a.nc#names") == [name.decode() for name in expected.pop("names")]
    assert_members(tensq, "a.nc", expected)
    assert printed(tensq, "a.nc", "metadata(x)") == {"title": "run", "levels": [1.5, 2]}
    path.write_bytes(path.read_bytes()[:-3])
    assert_refuses(tensq, "a.nc", "a.nc", "truncated")


@only_reads
def test_groups_strings_and_a_name_that_a_dimension_has(tensq):
    with netCDF4.Dataset(tensq.folder / "unnamed", "w") as f:
        f.createDimension("n", 2)
        f.createDimension("m", 3)
        f.createVariable("n", "u8", ("m", "n"), compression="zlib")[:] = sample("u8", 3, 2)
        group = f.createGroup("g")
        group.setncattr_string("tags", ["b", "a"])
        group.createVariable("words", str, ("n",))[:] = np.array(["één", ""], object)
    assert_members(tensq, "unnamed", {"n": sample("u8", 3, 2)})
    expected = [["n", "g"], ["één", ""], {"tags": ["b", "a"]}]
    assert printed(tensq, "unnamed", "[keys(x), x.g.words, metadata(x.g)]") == expected
