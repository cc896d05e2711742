/* The plug-in for HDF5. */
#include "io/hdf5/libhdf5/calls.h"

#include "io/hdf5/libhdf5/driver.h"
#include "io/hdf5/libhdf5/layout.h"
#include "io/hdf5/libhdf5/walk.h"
#include "io/plugin.h"

static const struct hdf5_calls calls = {h5_read, h5_has_netcdf_marks, h5_silence, h5_lay_out};
PLUGIN_EXPORT(calls);
